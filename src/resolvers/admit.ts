import { GraphQLError } from 'graphql';
import { LIMITS } from '../contracts/limits.js';
import type { Source } from '../contracts/source.js';
import type { Context } from './context.js';
import { tooLarge } from './document.js';
import { refusalOf } from './granted.js';
import { type Operation, type Selected, selectionOf } from './selected.js';

/** How many items a list with no `first` is taken to have. */
const USUAL_ITEMS = 20;

/** Why a valid operation may not run, if it may not: it is too costly, or beyond the caller's key. */
export function admit(operation: Operation, context: Context): GraphQLError | undefined {
  try {
    const selection = selectionOf(operation);
    if (!selection) return undefined;
    const values = countValues(selection.fields);
    if (values > LIMITS.queryValues) {
      return tooLarge(
        `The query could give ${values} values, and the limit is ${LIMITS.queryValues}. Lower "first", or nest fewer lists.`,
      );
    }
    const { sources } = context.services.catalog;
    context.reply.isRepeatable =
      selection.type === 'query' && selection.fields.every((field) => isPlainData(field, sources.get(field.name)));
    const refusal = context.grant && refusalOf(selection, context.grant, context.services.catalog);
    return refusal ? new GraphQLError(refusal, { extensions: { code: 'FORBIDDEN' } }) : undefined;
  } catch (error) {
    if (error instanceof GraphQLError) return error;
    throw error;
  }
}

/** `rows` is the `first` of the connection that these fields belong to. */
function countValues(fields: Selected[], rows?: number): number {
  return fields.reduce((sum, { args, isList, isBranch, children }) => {
    const first = typeof args.first === 'number' ? Math.min(Math.max(args.first, 0), LIMITS.rowsPerQuery) : undefined;
    // A tree is one value of one page, however deep the query follows it.
    const items = isList && !isBranch ? (first ?? rows ?? USUAL_ITEMS) : 1;
    return sum + 1 + items * countValues(children, isList ? undefined : first);
  }, 0);
}

/** A source's own fields come from the cache alone. A run's state, and an author's resolver, can change at any time. */
function isPlainData(field: Selected, source?: Source): boolean {
  const asksForRun = ({ name, children }: Selected): boolean => name === 'run' || children.some(asksForRun);
  return source !== undefined && !source.extend && !asksForRun(field);
}

import { type GraphQLSchema, getOperationAST, print } from 'graphql';
import { SitegraphError } from '../contracts/failure.js';
import type { SavedQuery, Services } from '../contracts/services.js';
import { parseDocument, placed, validateDocument } from './document.js';

/** The REST route has this parameter of its own. */
const RESERVED_VARIABLE = 'format';

export async function saveQuery(query: SavedQuery, schema: GraphQLSchema, services: Services): Promise<SavedQuery> {
  const fault = faultOf(query, schema);
  if (fault) throw new SitegraphError('BAD_INPUT', `The query "${query.name}" was not saved. ${fault}`);
  await services.savedQueries.put(query);
  return query;
}

function faultOf({ name, document: text }: SavedQuery, schema: GraphQLSchema): string | undefined {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(name))
    return 'Its name is part of an address: use up to 100 letters, digits, dots, dashes and _.';
  try {
    const document = parseDocument(text);
    const operation = getOperationAST(document);
    // A saved query is run by a GET, which anything may repeat.
    if (operation?.operation !== 'query') return 'It must hold one query, and no mutation or subscription.';
    if (variablesOf(text).some((variable) => variable.name === RESERVED_VARIABLE))
      return `Rename $${RESERVED_VARIABLE}, which chooses between JSON and CSV.`;
    return validateDocument(schema, document).map(placed).join(' ') || undefined;
  } catch (error) {
    return placed(error);
  }
}

export interface Variable {
  name: string;
  type: string;
  required: boolean;
}

export function variablesOf(document: string): Variable[] {
  const definitions = getOperationAST(parseDocument(document))?.variableDefinitions ?? [];
  return definitions.map(({ variable, type, defaultValue }) => ({
    name: variable.name.value,
    type: print(type),
    required: type.kind === 'NonNullType' && !defaultValue,
  }));
}

export async function findQuery(name: string, { savedQueries }: Services): Promise<SavedQuery> {
  const query = await savedQueries.get(name);
  if (query) return query;
  const names = (await savedQueries.list()).map((each) => each.name).join(', ');
  throw new SitegraphError('NOT_FOUND', `There is no saved query "${name}".`, {
    hint: names ? `There are: ${names}.` : 'Save one with saveQuery.',
  });
}

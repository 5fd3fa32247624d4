import { once } from 'node:events';
import { GraphQLError } from 'graphql';
import { z } from 'zod';
import { type Failure, failureOf, parseInput, SitegraphError, type Warning } from '../contracts/failure.js';
import { JsonObjectSchema, parsedJson } from '../contracts/json.js';
import { admit } from '../resolvers/admit.js';
import { parseDocument } from '../resolvers/document.js';
import { type Call, readBody, textHeaders, whenClosed } from './http.js';

const Request = z.strictObject({ query: z.string(), variables: JsonObjectSchema.optional() });
/** A site that is down fails every row. */
const MOST_MESSAGES = 20;

/** Every row of a query, as JSON Lines. The last line is `{ "_end": … }`, so that some of the rows cannot pass for all. */
export async function postRows({ gateway, context, request, response }: Call): Promise<void> {
  const body = parsedJson((await readBody(request, response)).toString());
  const { query, variables } = parseInput(Request, body, 'The request');
  const { writeAllRows } = await import('../datasets/all-rows.js');
  const { planOf } = await import('../datasets/plan.js');
  const operation = { schema: gateway.schema, document: parsed(query), variableValues: variables };
  planOf(operation, context.services.catalog, ['stored']);
  const refusal = admit(operation, context);
  if (refusal) throw new SitegraphError(refusal.extensions.code as Failure['code'], refusal.message);

  const gone = new AbortController();
  whenClosed(response, () => gone.abort());
  const end = { rows: 0, failed: 0, failures: [] as object[], warnings: [] as object[] };
  const said = new Set<string>();
  const note = (list: object[], trouble: Failure | Warning): void => {
    if (list.length < MOST_MESSAGES && !said.has(trouble.message) && said.add(trouble.message)) list.push(trouble);
  };
  const fail = (failure: Failure): void => {
    end.failed += 1;
    note(end.failures, failure);
  };
  response.writeHead(200, textHeaders('application/x-ndjson'));
  await writeAllRows(operation, context, 'jsonl', {
    async write(text, rows) {
      gone.signal.throwIfAborted();
      end.rows += rows;
      if (!response.write(text)) await once(response, 'drain', gone);
    },
    fail,
    warn: (warning) => note(end.warnings, warning),
  }).catch((error) => fail(failureOf(error)));
  response.end(`${JSON.stringify({ _end: end })}\n`);
}

function parsed(query: string): ReturnType<typeof parseDocument> {
  try {
    return parseDocument(query);
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    const [place] = error.locations ?? [];
    throw new SitegraphError(
      'BAD_INPUT',
      `${error.message}${place ? ` Line ${place.line}, column ${place.column}.` : ''}`,
    );
  }
}

import { type DocumentNode, type GraphQLSchema, getOperationAST, type OperationDefinitionNode } from 'graphql';
import { z } from 'zod';
import type { Dataset, Datasets, Webhook } from '../contracts/dataset.js';
import { type RunRecord, RunStatus, taskOf } from '../contracts/run.js';
import type { Services } from '../contracts/services.js';
import type { RunFilter } from '../contracts/store.js';
import type { Context } from './context.js';
import { parseDocument } from './document.js';
import { runQuery } from './execute.js';
import type { Result } from './reply.js';
import { checkFilter } from './runs.js';
import { findQuery } from './saved-queries.js';
import { type Operation, selectionOf } from './selected.js';
import { variablesFromText } from './variables.js';

export const FORMATS = ['json', 'csv'] as const;
export const Format = z.enum(FORMATS).default('json');
export type Format = z.infer<typeof Format>;

const MOST_RUNS = 10_000;

/** Which runs to export, as text from a command line or a query string. */
export const RunsExport = z.strictObject({
  format: Format,
  status: z.string().toUpperCase().pipe(RunStatus).optional(),
  source: z.string().optional(),
  tag: z.string().optional(),
  after: z.string().optional(),
  search: z.string().optional(),
  ids: z
    .string()
    .transform((ids) => ids.split(','))
    .optional(),
  first: z
    .string()
    .regex(/^(\d+|all)$/, 'Expected a whole number, or "all"')
    .transform((first) => (first === 'all' ? first : Number(first)))
    .refine((first) => first === 'all' || first <= MOST_RUNS, `Expected at most ${MOST_RUNS}, or "all"`)
    .default(1000),
});
type RunsExport = z.output<typeof RunsExport>;

/** A run as REST, exports and the commands show it. */
export function showRun({
  id,
  status,
  attempts,
  tier,
  request,
  output,
  recipe,
  failure,
  warnings,
  cost,
  createdAt,
  finishedAt,
}: RunRecord): Record<string, unknown> {
  const time = (at?: number): string | null => (at === undefined ? null : new Date(at).toISOString());
  const values = { tier: tier ?? null, output: output ?? null, recipe: recipe ?? null, failure: failure ?? null };
  return {
    id,
    status,
    attempts,
    task: taskOf(request),
    request,
    ...values,
    warnings,
    cost,
    createdAt: time(createdAt),
    finishedAt: time(finishedAt),
  };
}

export async function showRunWithEvents(run: RunRecord, { runs }: Services): Promise<Record<string, unknown>> {
  const events = await runs.events(run.id, 0);
  return { ...showRun(run), events: events.map((event) => ({ ...event, at: new Date(event.at).toISOString() })) };
}

/** A dataset as the commands and MCP show it. */
export async function showDataset(dataset: Dataset, datasets: Datasets): Promise<ShownDataset> {
  const { name, document, variables, key, schedule, count, seq, webhook } = dataset;
  const run = await datasets.lastSync(dataset);
  return {
    ...{ name, document, variables, key, schedule, count, seq },
    lastSync: run && { id: run.id, status: run.status, createdAt: new Date(run.createdAt).toISOString() },
    webhook: webhook && { origin: webhook.origin, delivered: webhook.delivered, failure: webhook.failure },
  };
}

interface ShownDataset extends Pick<Dataset, 'name' | 'document' | 'variables' | 'key' | 'schedule' | 'count' | 'seq'> {
  lastSync?: { id: string; status: RunStatus; createdAt: string };
  webhook?: Pick<Webhook, 'origin' | 'delivered' | 'failure'>;
}

export async function formatRuns(runs: RunRecord[], format: Format): Promise<string> {
  return format === 'csv' ? (await import('./csv.js')).runsToCsv(runs) : JSON.stringify(runs.map(showRun), null, 2);
}

export function filterOf({ status, first: _, format: __, ...filter }: RunsExport): Omit<RunFilter, 'limit'> {
  return { ...checkFilter(filter), statuses: status && [status] };
}

/** The newest runs that match, and whether there are more. They end early once their outputs pass `characters`. */
export async function findRuns(
  wanted: RunsExport,
  first: number,
  { runs }: Services,
  characters = Number.POSITIVE_INFINITY,
): Promise<{ runs: RunRecord[]; more: boolean }> {
  const found = await runs.list({ ...filterOf(wanted), limit: first + 1, isBrief: true });
  const whole: RunRecord[] = [];
  for (let left = characters; left > 0 && whole.length < Math.min(first, found.length); ) {
    const brief = found[whole.length] as RunRecord;
    const run = (await runs.get(brief.id)) ?? brief;
    left -= JSON.stringify(run.output)?.length ?? 0;
    whole.push(run);
  }
  return { runs: whole, more: found.length > whole.length };
}

/** CSV needs the selection, so that an empty list still has its header. A result with no data has no CSV. */
export async function formatResult(result: Result, operation: Operation, format: Format): Promise<string> {
  if (format === 'json') return JSON.stringify(result, null, 2);
  const selection = result.data ? selectionOf(operation) : undefined;
  return selection ? (await import('./csv.js')).resultToCsv(selection.fields, result) : '';
}

export async function runSavedQuery(
  name: string,
  given: Iterable<[string, string]>,
  schema: GraphQLSchema,
  context: Context,
): Promise<{ result: Result; operation: Operation }> {
  const document: DocumentNode = parseDocument((await findQuery(name, context.services)).document);
  const variables = variablesFromText(schema, getOperationAST(document) as OperationDefinitionNode, given);
  return {
    result: await runQuery(schema, context, { document, variables }),
    operation: { schema, document, variableValues: variables },
  };
}

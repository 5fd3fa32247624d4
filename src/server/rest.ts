import { z } from 'zod';
import { Time } from '../contracts/column.js';
import { datasetNamed } from '../contracts/dataset.js';
import { messageOf, parseInput, SitegraphError } from '../contracts/failure.js';
import { parsedJson } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import { RunInput } from '../contracts/run.js';
import {
  Format,
  filterOf,
  findRuns,
  formatResult,
  formatRuns,
  RunsExport,
  runSavedQuery,
  showRun,
  showRunWithEvents,
} from '../resolvers/export.js';
import { checkedArgs, rowQueryOf } from '../resolvers/stored.js';
import { type Call, readBody, send, sendJson, sendStream, statusOf, textHeaders } from './http.js';

const TYPES = { json: 'application/json', csv: 'text/csv', jsonl: 'application/x-ndjson' } as const;

export async function getSavedQuery({ gateway, context, response, url, parameters: [name = ''] }: Call): Promise<void> {
  const format = parseInput(Format, url.searchParams.get('format') ?? undefined, 'format');
  const given = [...url.searchParams].filter(([parameter]) => parameter !== 'format');
  const { result, operation } = await runSavedQuery(name, given, gateway.schema, context);
  const [error] = result.errors ?? [];
  if (!result.data) return sendJson(response, statusOf(error?.extensions.code), result);
  // A script that saves the reply must not take an outage for an empty list.
  if (error && !hasValue(result.data)) return sendJson(response, statusOf(error.extensions.code, 502), result);
  if (error) response.setHeader('sitegraph-errors', String(result.errors?.length));
  send(response, 200, TYPES[format], await formatResult(result, operation, format));
}

function hasValue(value: unknown): boolean {
  return value !== null && (typeof value !== 'object' || Array.isArray(value) || Object.values(value).some(hasValue));
}

const JsonText = z.string().transform(parsedJson).refine(Boolean, 'Expected JSON');
const DatasetExport = z.strictObject({
  format: z.enum(['csv', 'jsonl']).default('jsonl'),
  asOf: Time.optional(),
  where: JsonText.optional(),
  orderBy: JsonText.optional(),
});

export async function getDataset({ gateway, context, response, url, parameters: [name = ''] }: Call): Promise<void> {
  const { format, asOf, ...args } = parseInput(DatasetExport, Object.fromEntries(url.searchParams), 'A parameter');
  const { datasets } = context.services;
  const dataset = await datasetNamed(datasets, name);
  const seq = asOf === undefined ? dataset.seq : await datasets.seqAt(dataset, asOf);
  if (args.where ?? args.orderBy) await datasets.refresh();
  const query = { seq, ...rowQueryOf(dataset, checkedArgs(gateway.schema, name, args)) };
  const { datasetText } = await import('../datasets/text.js');
  const headers = { ...textHeaders(TYPES[format]), 'sitegraph-seq': seq };
  await sendStream(response, headers, datasetText(datasets, dataset, query, format));
}

export async function postRun({ context: { services, grant }, request, response }: Call): Promise<void> {
  if (grant?.readOnly) throw new SitegraphError('FORBIDDEN', `The key "${grant.name}" may only read.`);
  const text = new TextDecoder().decode(await readBody(request, response));
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `The body is not JSON: ${messageOf(error)}.`, {
      hint: 'Send { "source", "operation", "input" } or { "url" }.',
    });
  }
  const run = await services.runs.start(parseInput(RunInput, body, 'The request'));
  response.setHeader('location', `/api/runs/${run.id}`);
  sendJson(response, 202, showRun(run));
}

export async function getRun({ context: { services }, response, url, parameters: [id = ''] }: Call): Promise<void> {
  const format = parseInput(Format, url.searchParams.get('format') ?? undefined, 'format');
  const run = await services.runs.get(id);
  if (!run) throw new SitegraphError('NOT_FOUND', `There is no run "${id}".`);
  if (format === 'csv') send(response, 200, TYPES.csv, await formatRuns([run], format));
  else sendJson(response, 200, await showRunWithEvents(run, services));
}

export async function getRuns({ context, response, url }: Call): Promise<void> {
  const wanted = parseInput(RunsExport, Object.fromEntries(url.searchParams), 'A parameter');
  if (wanted.first === 'all') {
    const { runsText } = await import('../resolvers/runs-text.js');
    return sendStream(
      response,
      textHeaders(TYPES[wanted.format]),
      runsText(context.services.runs, filterOf(wanted), wanted.format),
    );
  }
  const { runs, more } = await findRuns(wanted, wanted.first, context.services, LIMITS.outputCharacters);
  url.searchParams.set('after', runs.at(-1)?.id ?? '');
  if (more) response.setHeader('link', `<${url.pathname}${url.search}>; rel="next"`);
  send(response, 200, TYPES[wanted.format], await formatRuns(runs, wanted.format));
}

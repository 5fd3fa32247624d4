import { z } from 'zod';
import { type Failure, SitegraphError, type Warning } from './failure.js';
import { isObject, type Json, JsonObjectSchema, JsonSchema } from './json.js';
import { Load } from './load.js';
import type { FieldResults, Provenance } from './reading.js';
import { LONGEST_EVIDENCE, type PackedRows } from './run-rows.js';
import { Tier } from './tier.js';

const count = z.int().min(0).optional();

/** What a caller will accept and pay. */
export const Policy = z.strictObject({
  maxAgeSeconds: count.describe('Take nothing older from the cache, in place of the ttl. 0 reads afresh.'),
  staleIfError: z.boolean().optional().describe('When the site is down, answer with what was last read, marked stale.'),
  maxTier: Tier.optional().describe('The costliest tier to try: AGENT when a model is named, else BROWSER.'),
  maxFetches: count.describe('The most requests and browser pages to spend.'),
  maxSteps: count.describe('The most steps that an agent may take.'),
  maxTokens: count.describe('The most model tokens to spend.'),
  maxMs: count.describe('The most time to wait.'),
  minConfidence: z.number().min(0).max(1).optional().describe('A learned value with less confidence fails as DRIFT.'),
  tag: z.string().max(200).optional().describe('Marks the runs, so that `activity(tag:)` can follow them.'),
});
export type Policy = z.infer<typeof Policy>;

/** What an answer took. */
export interface Cost {
  fetches: number;
  browserPages: number;
  modelCalls: number;
  modelTokens: number;
}

export function noCost(): Cost {
  return { fetches: 0, browserPages: 0, modelCalls: 0, modelTokens: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  for (const kind of Object.keys(more) as (keyof Cost)[]) total[kind] += more[kind];
}

export const RUN_MODES = ['CONTENT', 'INTERACTIVE', 'HYBRID'] as const;

/** What a caller may ask of a run: a source's operation, or any page. */
export const RunInput = z.strictObject({
  source: z.string().optional(),
  operation: z.string().optional(),
  input: JsonObjectSchema.optional(),
  url: z.url({ protocol: /^https?$/ }).optional(),
  objective: z.string().optional(),
  schema: JsonSchema.optional(),
  mode: z.enum(RUN_MODES).optional(),
  profile: z.string().optional(),
  policy: Policy.optional(),
  idempotencyKey: z.string().min(1).max(200).optional(),
  /** True unless set. */
  learn: z.boolean().optional(),
  allowWrites: z.boolean().optional(),
  screenshots: z.boolean().optional(),
});
export type RunInput = z.infer<typeof RunInput>;

/** All that a run is told. It is plain JSON, so that any queue can carry it. */
export const ScrapeRequest = RunInput.extend({
  id: z.string().optional(),
  /** The kind of work, from the engine's table of tasks. Each reads its own parameters from `input`. */
  task: z.string().optional(),
  /** A batch of records, or one page of a list, in place of `input`. */
  loads: z.array(Load).optional(),
  /** When the query that asks began, in epoch milliseconds. A page fetched since then need not be fetched again. */
  since: z.number().optional(),
  /** Parameters too large or too private to be stored with the run, such as a caller's HTML. */
  attachment: z.unknown().optional(),
});
export type ScrapeRequest = z.infer<typeof ScrapeRequest>;

type RunMode = (typeof RUN_MODES)[number];

/** A request as a program may write it: with `intent` for `objective`, and a mode in lower case. */
export type WrittenRequest = Omit<ScrapeRequest, 'mode'> & { intent?: string; mode?: RunMode | Lowercase<RunMode> };

export function spelledOut(written: WrittenRequest): ScrapeRequest {
  if (!isObject(written as unknown)) return written as ScrapeRequest;
  const { intent, mode, ...request } = written;
  if (intent !== undefined && (request.objective ?? intent) !== intent) {
    throw new SitegraphError('BAD_INPUT', 'The request has an intent and a different objective.', {
      hint: 'They are two names for one thing. Give one of them.',
    });
  }
  return {
    ...request,
    ...(intent !== undefined && { objective: intent }),
    ...(mode !== undefined && { mode: (typeof mode === 'string' ? mode.toUpperCase() : mode) as RunMode }),
  };
}

export function taskOf(request: ScrapeRequest): string {
  if (request.task) return request.task;
  if (request.source === undefined && request.operation !== undefined && request.url !== undefined) return 'workflow';
  if (request.source !== undefined || request.operation !== undefined) return 'operation';
  return request.objective !== undefined || request.schema !== undefined ? 'objective' : 'page';
}

/** A caller's query, or a person at a login, goes before batches, syncs and runs that were only started. */
export function isBackground({ since, task }: ScrapeRequest): boolean {
  return since === undefined && task !== 'login';
}

export const RUN_STATUSES = ['QUEUED', 'RUNNING', 'WAITING', 'SUCCEEDED', 'PARTIAL', 'FAILED', 'CANCELLED'] as const;
export const RunStatus = z.enum(RUN_STATUSES);
export type RunStatus = z.infer<typeof RunStatus>;

export const OPEN_STATUSES: readonly RunStatus[] = ['QUEUED', 'RUNNING', 'WAITING'];

export function hasEnded(status: RunStatus): boolean {
  return !OPEN_STATUSES.includes(status);
}

/** The part of a run that changes as it goes. */
export interface RunState {
  status: RunStatus;
  attempts: number;
  /** The costliest tier that gave a value. */
  tier?: Tier;
  output?: Json;
  recipe?: Json;
  provenance?: RunProvenance;
  /** Of a source's operation. It is stored apart, and `RunStore.rows` gives it. */
  rows?: PackedRows;
  failure?: Failure;
  warnings: Warning[];
  cost: Cost;
  effectStarted?: boolean;
  /** The `seq` of the last stored event. */
  lastSeq: number;
  finishedAt?: number;
}

/** A run as the store keeps it. */
export interface RunRecord extends RunState {
  id: string;
  request: ScrapeRequest;
  /** Epoch milliseconds. */
  createdAt: number;
}

/** How a run ended. Plain JSON. */
export interface Outcome extends RunState {
  id: string;
  /** The task's full answer, for the caller that waits. It is not stored. */
  detail?: unknown;
}

/** Where the fields of a run's first record came from. Its other records were read in the same way. */
export type RunProvenance = (Provenance & { field: string })[];

export function provenanceOf(record: FieldResults = {}): RunProvenance {
  return Object.entries(record).flatMap(([field, result]) =>
    result.state === 'failed'
      ? []
      : { ...result.from, field, evidence: result.from.evidence?.slice(0, LONGEST_EVIDENCE) },
  );
}

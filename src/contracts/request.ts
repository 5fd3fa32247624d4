import { z } from 'zod';
import { JsonObjectSchema, JsonSchema } from './json.js';
import { Load } from './load.js';
import { Policy } from './policy.js';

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

export function taskOf(request: ScrapeRequest): string {
  if (request.task) return request.task;
  if (request.source === undefined && request.operation !== undefined && request.url !== undefined) return 'workflow';
  if (request.source !== undefined || request.operation !== undefined) return 'operation';
  return request.objective !== undefined || request.schema !== undefined ? 'objective' : 'page';
}

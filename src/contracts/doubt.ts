import { z } from 'zod';
import { digest, JsonObjectSchema, JsonSchema } from './json.js';

/** A question about one page, whose answer would teach how the operation's other pages are read. */
export const Doubt = z.object({
  id: z.string(),
  source: z.string(),
  operation: z.string(),
  /** The profile that read the page. */
  profile: z.string().optional(),
  url: z.string(),
  /** None when the doubt is whether something is a row. */
  field: z.string().optional(),
  /** The row's other values, in a list. */
  row: JsonObjectSchema.optional(),
  question: z.string(),
  /** The likeliest first. Null is "it has none". Whether something is a row is true or false. */
  choices: z.array(JsonSchema),
  /** How many values of its page are in the same doubt. */
  weight: z.int(),
  /** An answer has dispelled it. It is kept for a while, since a caller may still hold its id. */
  settled: z.boolean().optional(),
});
export type Doubt = z.infer<typeof Doubt>;

/** An example that was given at run time: what one page shows. */
export const Answer = z.object({
  /** The same for the same statement about the same page. */
  id: z.string(),
  url: z.string(),
  /** One record, or some of a list's rows. */
  records: z.array(JsonObjectSchema),
  notRecords: z.array(JsonObjectSchema),
  profile: z.string().optional(),
  /** It gives way to a person's. */
  byModel: z.boolean().optional(),
  /** The values that it was chosen from. */
  choices: z.array(JsonSchema).optional(),
});
export type Answer = z.infer<typeof Answer>;

/** The id leaves the origin out, so that a promoted answer serves a mirror too. */
export function answerOf(given: Omit<Answer, 'id'>): Answer {
  const stated = JSON.stringify([given.url, given.records, given.notRecords]);
  return { ...given, id: digest(JSON.parse(stated.replace(/https?:\/\/[^/"\\]+/g, ''))) };
}

/** What the task `answer` takes: the answer to a doubt, or a correction. It gives the Revision as the run's `detail`. */
export const AnswerRequest = z.union([
  z.object({ doubt: z.string(), value: JsonSchema }),
  z.object({ url: z.string(), data: JsonSchema }),
]);
export type AnswerRequest = z.infer<typeof AnswerRequest>;

/** Doubts of one kind are about the same field of the same operation, so one answer is likely to settle them all. */
export function kindOf({ source, operation, field = '' }: Pick<Doubt, 'source' | 'operation' | 'field'>): string {
  return `${source}.${operation}.${field}`;
}

/** The doubts of each kind. The kind that affects most values comes first, and in it the doubt that tells most choices apart. */
export function byKind<Some extends Doubt>(doubts: Some[]): [Some, ...Some[]][] {
  const kinds = new Map<string, [Some, ...Some[]]>();
  for (const doubt of doubts.toSorted((a, b) => b.choices.length - a.choices.length))
    kinds.set(kindOf(doubt), [...(kinds.get(kindOf(doubt)) ?? []), doubt] as [Some, ...Some[]]);
  const weightOf = (kind: Some[]): number =>
    [...new Map(kind.map(({ url, weight }) => [url, weight])).values()].reduce((sum, weight) => sum + weight);
  return [...kinds.values()].sort((a, b) => weightOf(b) - weightOf(a));
}

/** One doubt of each kind, and then the others. */
export function mostTellingFirst<Some extends Doubt>(doubts: Some[]): Some[] {
  const kinds = byKind(doubts);
  return [...kinds.map(([first]) => first), ...kinds.flatMap(([, ...others]) => others)];
}

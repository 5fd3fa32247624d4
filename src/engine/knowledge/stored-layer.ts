import { z } from 'zod';
import { JsonObjectSchema } from '../../contracts/json.js';
import { RowsRule } from '../../contracts/list-rule.js';
import { Recipe } from '../../contracts/recipe.js';
import { Revision } from '../../contracts/revision.js';
import { Rules } from '../../contracts/rule.js';
import type { Subject } from '../../contracts/source.js';
import { StageData } from '../../contracts/steps.js';

/** A recipe learned from examples, on which the operation's revisions lie. */
export const LearnedLayer = z.object({
  cause: z.literal('examples'),
  recipe: Recipe,
  at: z.number(),
  /** Why it was not checked as it would have been. It is learned again once that no longer holds. */
  hindered: z.enum(['policy', 'outage']).optional(),
  /** One with faults stays with its profile, whose page its messages quote. Empty for an anonymous visitor. */
  profile: z.string().optional(),
  /** For `page.extract`: arrays of objects of which the examples give only some, and which are read as lists. */
  lists: z.record(z.string(), z.object({ rows: RowsRule, rules: Rules })).optional(),
});
export type LearnedLayer = z.infer<typeof LearnedLayer>;

/** What reading has shown about an operation that is no rule. It holds while the operation's contract does. */
export const Notes = z.object({
  cause: z.literal('notes'),
  contract: z.string(),
  /** By field: whether its value was last found on the static page or the rendered one, and since when that is known. */
  route: z.record(z.string(), z.object({ rendered: z.boolean(), at: z.number() })).default({}),
  /** By view, then by a field that no page has had: the markup of the pages on which a model looked for it. */
  neverSeen: z.record(z.string(), z.record(z.string(), z.array(z.string()))).default({}),
  /** Which of several stages that match together is to run, and the words on the page that say so. */
  choices: z.array(z.object({ among: z.array(z.string()), run: z.string(), sign: z.string() })).default([]),
  /** Stages that wait for the agent to bear them out, with digests of what they were learned for and laid over. */
  unproven: z.object({ stages: z.array(StageData), asked: z.string(), over: z.string() }).optional(),
  /** The calls that taught the stages in force, and where each ended. A repair must serve them too. */
  served: z
    .array(
      z.object({
        input: JsonObjectSchema,
        url: z.string().optional(),
        profile: z.string().optional(),
        end: z.string(),
      }),
    )
    .optional(),
  /** The JSON Schema that a model planned for an objective which came with none. */
  schema: JsonObjectSchema.optional(),
  /** A digest of answers that could not be learned, and why not. With `at`, an outage was the cause. */
  untaught: z.object({ answers: z.string(), message: z.string(), at: z.number().optional() }).optional(),
});
export type Notes = z.infer<typeof Notes>;

export const StoredLayer = z.discriminatedUnion('cause', [LearnedLayer, Notes, Revision]);
export type StoredLayer = z.infer<typeof StoredLayer>;

/** All that is stored of one operation's rules, oldest first. It is one document, so that a change is atomic. */
export const LayerList = z.object({ layers: z.array(StoredLayer), usedAt: z.number() });

export function isRevision(layer: StoredLayer): layer is Revision {
  return 'status' in layer;
}

export function notesIn(layers: StoredLayer[], contract: string): Notes {
  const notes = layers.find((layer): layer is Notes => layer.cause === 'notes' && layer.contract === contract);
  return notes ?? Notes.parse({ cause: 'notes', contract });
}

export function withNotes(
  layers: StoredLayer[],
  { operation }: Subject,
  change: (notes: Notes) => Partial<Notes>,
): StoredLayer[] {
  const notes = notesIn(layers, operation.contract);
  return [...layers.filter(({ cause }) => cause !== 'notes'), { ...notes, ...change(notes) }];
}

import { z } from 'zod';
import { ApiRecipe } from './api-recipe.js';
import { Paging, RowsRule } from './list-rule.js';
import { Rules } from './rule.js';
import { StageData } from './steps.js';

export const REVISION_CAUSES = ['repair', 'discovery', 'audit', 'model', 'agent', 'recording', 'answer'] as const;
/** RETIRED: it no longer applies, since its source was edited or too many newer ones are in force. */
export const REVISION_STATUSES = ['ACTIVE', 'PROPOSED', 'ROLLED_BACK', 'PROMOTED', 'RETIRED'] as const;
export type RevisionStatus = (typeof REVISION_STATUSES)[number];

/** One layer over an operation's selectors and recipe. What it leaves out is read as before. */
export const Change = z.object({
  cause: z.enum(REVISION_CAUSES),
  /** It was learned on the rendered page, and says nothing of the static one. */
  rendered: z.boolean(),
  /** For a record, or with `rows` for each row. */
  rules: Rules.optional(),
  rows: RowsRule.optional(),
  paging: Paging.optional(),
  /** Fields that the layers below still find, but wrongly. An audit's are wrong in the API, or with none on the static page. */
  overrules: z.array(z.string()).optional(),
  /** Fields that the rows used to show, and that were not found again. */
  lost: z.array(z.string()).optional(),
  api: ApiRecipe.optional(),
  /** The ids of the answers that it was learned from. It applies only while all of them count. */
  answers: z.array(z.string()).optional(),
});
export type Change = z.infer<typeof Change>;

/** One line of a diff. `part` is a field, `rows`, `paging`, `api` or `stages`. */
export const Difference = z.object({ part: z.string(), before: z.string().optional(), after: z.string().optional() });
export type Difference = z.infer<typeof Difference>;

/** A change made at run time, with its history. */
export const Revision = Change.extend({
  /** Empty for one that is not listed: what `page.extract` has learned, which belongs to no source. */
  id: z.string(),
  source: z.string(),
  operation: z.string(),
  origin: z.string(),
  /** A digest of what the author had written. When that changes, the revision no longer applies. */
  basis: z.string(),
  status: z.enum(REVISION_STATUSES),
  /** Epoch milliseconds. */
  at: z.number(),
  runId: z.string(),
  diff: z.array(Difference),
  evidence: z.array(z.string()),
  /** The id of the answer that it brought, which counts for as long as the revision is active. */
  answer: z.string().optional(),
  stages: z.array(StageData).optional(),
  /** Its rules are for the page that stages lead to, and not for the operation's own address. */
  staged: z.boolean().optional(),
  /** Lines for the playbook, by section. */
  playbook: z.record(z.string(), z.array(z.string())).optional(),
});
export type Revision = z.infer<typeof Revision>;

/** A change that is in force. One from a file has no id. */
export type Layer = Change & Partial<Pick<Revision, 'id' | 'stages' | 'staged'>>;

export function isForStagedPage({ staged, stages }: Layer): boolean {
  return staged === true || Boolean(stages?.length);
}

export function isByModel({ cause }: Change): boolean {
  return cause === 'model' || cause === 'agent';
}

/** `recipes/OPERATION.revised.json`: the promoted changes, oldest first. */
export const RevisedFile = z.object({ version: z.literal(1), basis: z.string(), changes: z.array(Change) });
export type RevisedFile = z.infer<typeof RevisedFile>;

export function describeDifference({ part, before, after }: Difference): string {
  return `${part}: ${before ?? 'nothing'} -> ${after ?? 'nothing'}`;
}

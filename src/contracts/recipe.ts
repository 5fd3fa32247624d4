import { z } from 'zod';
import { describeIssues, Failure, SitegraphError } from './failure.js';
import { isObject, parsedJson } from './json.js';
import { Paging, RowsRule } from './list-rule.js';
import { Rules } from './rule.js';

/** Version 1 differs in that its locators have a `weight`. */
export const RECIPE_VERSION = 2;

/** How the Snapshot that a recipe reads is got. */
export const Reach = z.object({ tier: z.enum(['HTML', 'BROWSER']) });
export type Reach = z.infer<typeof Reach>;

export const Verification = z.object({
  /** Pages that the rules were not learned from. */
  pages: z.array(z.string()),
  /** For each field, on how many of them it read what a list's row or the row's own page shows. A field with none is unverified. */
  fields: z.record(z.string(), z.int().nonnegative()),
  /** The next page was reached, and had other rows. */
  paging: z.boolean().optional(),
});
export type Verification = z.infer<typeof Verification>;

/** How to reach and read one operation. It holds no time, so learning an unchanged site again changes nothing. */
export const Recipe = z.object({
  version: z.literal([1, RECIPE_VERSION]),
  operation: z.string(),
  /** A digest of the fields and examples that it was learned for. When they change, it is out of date. */
  lesson: z.string(),
  /** The same of each list whose rows taught it a field. */
  rowLessons: z.array(z.string()).optional(),
  reach: Reach,
  /** Lists only. */
  rows: RowsRule.optional(),
  paging: Paging.optional(),
  /** Controls that looked as if they turned the page, and led to no other rows. */
  notPaging: z.array(z.string()).optional(),
  rules: Rules,
  /** For the rendered page, when it shows fields that the static one lacks. */
  rendered: Rules.optional(),
  /** Why fields that the examples give have no rule. */
  unlearned: z.array(Failure).optional(),
  learnedFrom: z.array(z.string()),
  verified: Verification,
});
export type Recipe = z.infer<typeof Recipe>;

/** The fields that it has a rule for, on the static page or the rendered one. */
export function ruledFields({ rules, rendered }: Pick<Recipe, 'rules' | 'rendered'>): string[] {
  return Object.keys({ ...rules.fields, ...rendered?.fields });
}

/** Reads one of the versioned JSON files of a site's folder. `what` is "a recipe", say; `file` names it in a failure. */
export function parseSiteFile<Value>(
  schema: z.ZodType<Value>,
  what: string,
  text: string,
  file: string,
  hint = 'Restore it, or delete it and run: sitegraph learn',
): Value {
  const json = parsedJson(text.replace(/^\uFEFF/, ''));
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  if (isObject(json) && Number(json.version) > 0 && error.issues.some(({ path }) => path[0] === 'version'))
    throw new SitegraphError('UNREADABLE', `${file} was written by a newer Sitegraph.`, { hint: 'Upgrade Sitegraph.' });
  const why = json === undefined ? 'is not JSON' : `is not ${what} (${describeIssues(error)})`;
  throw new SitegraphError('UNREADABLE', `${file} ${why}.`, { hint });
}

/** A recipe's file: its keys in a fixed order and one locator a line, so that a diff shows what changed. */
export function formatRecipe(recipe: Recipe): string {
  return formatJson(Recipe.parse(recipe));
}

export function formatJson(value: object): string {
  return `${format(value, '')}\n`;
}

function format(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const parts = entries.map(
    ([key, item]) => `${isList ? '' : `${JSON.stringify(key)}: `}${format(item, `${indent}  `)}`,
  );
  if (!parts.length) return isList ? '[]' : '{}';
  const isFlat = (item: unknown): boolean =>
    typeof item !== 'object' || (Array.isArray(item) && item.every(Number.isFinite));
  const line = parts.join(', ');
  if (entries.every(([, item]) => isFlat(item)) && (!isList || line.length <= 80))
    return isList ? `[${line}]` : `{ ${line} }`;
  const lines = parts.map((part) => `${indent}  ${part}`).join(',\n');
  return `${isList ? '[' : '{'}\n${lines}\n${indent}${isList ? ']' : '}'}`;
}

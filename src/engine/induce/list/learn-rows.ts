// The rules for the fields of rows that have been found one way.

import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { ListRule, RowIdentity } from '../../../contracts/list-rule.js';
import type { Scope } from '../../read/rules/scope.js';
import { type Induced, induce, type Problem } from '../induce.js';
import { badgedRows } from './badges.js';
import type { ExampleRow, ListExample, RowsFound } from './example-rows.js';
import { withoutOwnAnchors } from './own-anchors.js';
import { rowAddress } from './row-link.js';

export interface ListLesson {
  fields: Field[];
  examples: ListExample[];
  settings?: ValueContext;
  /** Given when each row has a page of its own. Its address is then learned too, as the field `url`. */
  identity?: RowIdentity;
  /** CSS for the rows, when the author has written it. */
  rows?: string;
}

export interface Learned {
  found: RowsFound;
  placed: Set<JsonObject>;
  rule: ListRule;
  problems: Problem[];
}

const SIBLINGS = 30;

export const ADDRESS: Field = { name: 'url', type: { kind: 'url' }, optional: false };

/** The fields of a row, with the address of its page when that is not one of them. */
export function rowFields(fields: Field[], identity?: RowIdentity): Field[] {
  return identity && !fields.some(({ name }) => name === ADDRESS.name) ? [...fields, ADDRESS] : fields;
}

export function learnRows(found: RowsFound, { fields, settings, identity }: ListLesson): Learned {
  const examples = identity ? found.examples.map((row) => withAddress(row, identity)) : found.examples;
  // A key is taken from the row's address, since a title that spells it may do so only by chance.
  const isInAddress = (name: string): boolean =>
    name === identity?.key && identity.template !== undefined && examples.every(({ values }) => ADDRESS.name in values);
  const siblings = found.others.slice(0, SIBLINGS);
  const learn = (more: ExampleRow[]): Induced =>
    induce({
      fields: rowFields(fields, identity).filter(({ name }) => !isInAddress(name)),
      examples: [...examples, ...more],
      siblings: siblings.filter((scope) => !more.some((row) => row.scope === scope)),
      settings,
    });
  const first = learn([]);
  const badged = badgedRows(first.rules, fields, { ...found, others: siblings }, settings);
  const second = badged.length ? learn(badged) : first;
  const induced = second.problems.length <= first.problems.length ? second : first;
  const { rules, problems: unplaced } = withoutOwnAnchors(induced.rules, found);
  const problems = [
    ...unplaced,
    ...induced.problems.filter(({ field }) => !unplaced.some((other) => other.field === field)),
  ];
  const given = (name: string): boolean => found.examples.some(({ values }) => name in values);
  return {
    found,
    placed: new Set(found.examples.map(({ values }) => values)),
    rule: { rows: found.rule, rules },
    problems: problems.filter(({ field }) => given(field.split('.')[0] ?? field)),
  };
}

function withAddress(row: ExampleRow, identity: RowIdentity): ExampleRow {
  const url = ADDRESS.name in row.values ? undefined : rowAddress(row.scope, row.values, identity);
  return url ? { scope: row.scope, values: { ...row.values, url } } : row;
}

/** Every example is a row, and every value of theirs has a rule. */
export function isWhole(learned: Learned | undefined, { examples }: ListLesson): boolean {
  return (
    learned?.found.examples.length === examples.flatMap(({ records }) => records).length &&
    learned.problems.every(({ kind }) => kind === 'ambiguous')
  );
}

export function rowsIn({ found }: Learned): number {
  return found.examples.length + found.others.length;
}

export function scopesOf({ found }: Learned): Scope[] {
  return [...found.examples.map(({ scope }) => scope), ...found.others];
}

// A list whose rows stand within rows: flat, or with each top row as a tree.
import { branchOf, type Field, itemType } from '../../../contracts/field.js';
import type { ElementRows, JsonRows, ListRule, RowsRule } from '../../../contracts/list-rule.js';
import { type Element, matches } from '../../page/dom.js';
import { elementsIn, lineOf } from '../../page/text.js';
import { findRows } from '../../read/list/read-list.js';
import type { Scope } from '../../read/rules/scope.js';
import { proposedRows } from '../nested.js';
import { atAnyDepth, childPaths, flattened, levelsFor } from '../tree.js';
import { subjectOf } from '../wanted.js';
import { type Lesson, type RowsFound, rowsInJson, rowsUnder } from './example-rows.js';

const RECORDS_SOUGHT = 6;

/** The field in which a list's row holds rows of its own type. */
export function repliesIn(fields: Field[]): Field | undefined {
  const names = (some: Field[]): string => some.map(({ name }) => name).join();
  return fields.find(({ name, type }) => {
    const item = itemType(type);
    return item.kind === 'object' && branchOf(item.fields)?.name === name && names(item.fields) === names(fields);
  });
}

/** The lesson with every reply as an example of its own. */
export function flatLesson<Given extends Lesson>(lesson: Given): Given {
  const replies = repliesIn(lesson.fields);
  return {
    ...lesson,
    fields: lesson.fields.filter((field) => field !== replies),
    examples: lesson.examples.map((example) => ({
      ...example,
      records: flattened(example.records, replies).map(({ values }) => values),
    })),
  };
}

/** Those of the rules by which every example is a row, and one is a reply. A tree's examples are each at their own depth. */
export function* nestedRows(rules: RowsRule[], lesson: Lesson, flat: Lesson): Generator<RowsFound> {
  const replies = repliesIn(lesson.fields);
  const depths = lesson.examples.flatMap(({ records }) => flattened(records, replies).map(({ depth }) => depth));
  for (const rule of rules) {
    const found = rowsUnder(rule, flat, true);
    if (found?.examples.length !== depths.length) continue;
    const own = depthsOf(found, flat);
    if (replies ? own.join() === depths.join() : hasReply(found, own)) yield found;
  }
}

/** Whether one example is within another, or in a box right after it. Rows differ in depth for other reasons too. */
function hasReply({ examples, others }: RowsFound, depths: number[]): boolean {
  const given = new Set(examples.map(({ scope }) => scope.original));
  const rows = new Set([...given, ...others.map(({ original }) => original)]);
  const isAbove = (at: Element): boolean => {
    const siblings = at.parent ? elementsIn(at.parent) : [];
    return given.has(at) || (!rows.has(at) && given.has(siblings[siblings.indexOf(at) - 1] ?? at));
  };
  return examples.some(
    ({ scope: { original } }, index) => depths[index] && (!original || lineOf(original).slice(1).some(isAbove)),
  );
}

function depthsOf({ rule, examples }: RowsFound, lesson: Lesson): number[] {
  const tops = lesson.examples.flatMap(({ snapshot }) => findRows({ ...rule, trees: true }, snapshot).scopes);
  const placeOf = ({ original, item }: Scope): unknown => original ?? item;
  const below = new Map(tops.flatMap(({ below = [] }) => below.map(({ scope, depth }) => [placeOf(scope), depth + 1])));
  return examples.map(({ scope }) => below.get(placeOf(scope)) ?? 0);
}

export function nestingsInElements(flat: Lesson & { rows?: string }, replies?: Field): ElementRows[] {
  const selectors = flat.rows === undefined ? selectorsFor(flat, replies !== undefined) : [flat.rows];
  return selectors.flatMap((css) => levelsFor(replies).map((level) => ({ css, level })));
}

/** Those that match what holds each example. There are none for flat examples at one depth, as those of most lists are. */
function selectorsFor({ fields, examples, settings = {} }: Lesson, isTree: boolean): string[] {
  const subject = subjectOf({ name: 'rows', type: { kind: 'object', fields }, optional: false }, [], settings);
  const proposals = examples.flatMap(({ snapshot, records }) =>
    records
      .slice(0, RECORDS_SOUGHT)
      .map((record) => proposedRows([{ scope: { snapshot }, objects: [record] }], fields, subject)),
  );
  const depths = new Set(proposals.map(({ holders: [holder] }) => holder && lineOf(holder).length));
  if (!proposals[0] || (!isTree && depths.size < 2)) return [];
  return atAnyDepth(proposals[0]).filter((css) =>
    proposals.every(({ holders }) => holders.some((holder) => matches(holder, css))),
  );
}

export function nestingsInJson(lesson: Lesson): JsonRows[] {
  const firsts = lesson.examples.map((example) => ({ ...example, records: example.records.slice(0, 1) }));
  const found = rowsInJson({ ...lesson, examples: firsts });
  if (!found || !('path' in found.rule)) return [];
  const { rule } = found;
  const items = [...found.examples.map(({ scope }) => scope), ...found.others].map(({ item }) => item ?? null);
  return childPaths(items).map((children) => ({ ...rule, children }));
}

/** The same list as one of trees, whose replies are read as its rows are. */
export function asTrees({ rows, rules }: ListRule, replies: Field): ListRule {
  const nesting = 'css' in rows ? { level: rows.level ?? 'nesting' } : { children: rows.children ?? '' };
  const fields = { ...rules.fields, [replies.name]: { nesting, fields: rules.fields } };
  return { rows: { ...rows, trees: true }, rules: { ...rules, fields } };
}

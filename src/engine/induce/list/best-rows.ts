// Of the ways to find the rows, in the page, a layout of it or its JSON, the one that the examples bear out best.

import type { Field } from '../../../contracts/field.js';
import { Layout, type RowsRule } from '../../../contracts/list-rule.js';
import { matches } from '../../page/dom.js';
import { laidOut } from '../../read/list/layouts.js';
import { hasValues } from '../../read/list/strangers.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { Scope } from '../../read/rules/scope.js';
import { objectsIn } from '../nested.js';
import { isShown, rowsInElements, rowsInJson, rowsUnder } from './example-rows.js';
import { ADDRESS, isWhole, type Learned, type ListLesson, learnRows, rowsIn, scopesOf } from './learn-rows.js';
import { asTrees, flatLesson, nestedRows, nestingsInElements, nestingsInJson, repliesIn } from './nested-rows.js';

const NESTINGS_TRIED = 4;

const ROWS_READ = 200;

export function bestRows(lesson: ListLesson): Learned | undefined {
  const replies = repliesIn(lesson.fields);
  return replies ? learnTrees(lesson, replies) : noWorseThanFromTwo(learnBest(lesson), lesson);
}

/** An example that cannot be learned beside the first two must not cost the rows that those taught. */
function noWorseThanFromTwo(learned: Learned | undefined, lesson: ListLesson): Learned | undefined {
  const [page, ...others] = lesson.examples;
  const isPlain = learned && !('layout' in learned.rule.rows) && isWhole(learned, lesson);
  if (!page || lesson.rows || isPlain || (page.records.length < 3 && !others.length)) return learned;
  const fromTwo = learnBest({ ...lesson, examples: [{ ...page, records: page.records.slice(0, 2) }] });
  if (!fromTwo) return learned;
  const keeps = (other: Learned | undefined): boolean =>
    other !== undefined &&
    [...fromTwo.placed].every((values) => other.placed.has(values)) &&
    rowsIn(other) * 2 > rowsIn(fromTwo);
  if (keeps(learned)) return learned;
  const found = rowsUnder(fromTwo.rule.rows, lesson, true);
  const underSameRows = found && learnRows(found, lesson);
  return keeps(underSameRows) ? underSameRows : fromTwo;
}

function learnBest(lesson: ListLesson): Learned | undefined {
  const inElements = lesson.rows ? rowsUnder({ css: lesson.rows }, lesson) : rowsInElements(lesson);
  const plain = inElements && learnRows(inElements, lesson);
  if (lesson.rows) return plain;
  // A rule for the depths that the examples have would miss deeper rows, or give a row its replies' values.
  const nested = learnNested(nestingsInElements(lesson), lesson);
  if (nested && (!plain || !isWhole(plain, lesson) || rowsIn(nested) >= rowsIn(plain))) return nested;
  const shown = learnLaidOut(lesson, plain) ?? plain;
  if (isWhole(shown, lesson)) return shown;
  // What a person sees comes first: embedded JSON often holds only some of the rows, or only the first page's.
  const inJson = rowsInJson(lesson);
  const embedded = inJson && learnRows(inJson, lesson);
  const best = embedded && (!shown || isBetter(embedded, shown)) ? embedded : shown;
  return isWhole(best, lesson) ? best : (learnNested(nestingsInJson(lesson), lesson) ?? best);
}

function learnTrees(lesson: ListLesson, replies: Field): Learned | undefined {
  const records = lesson.examples.flatMap((example) => example.records);
  // Examples with no reply say nothing of where one would stand.
  if (!records.some((record) => objectsIn(record[replies.name] ?? null).length)) return undefined;
  const flat = flatLesson(lesson);
  const learned =
    learnNested(nestingsInElements(flat, replies), lesson, flat) ??
    (lesson.rows ? undefined : learnNested(nestingsInJson(lesson), lesson, flat));
  return learned && { ...learned, placed: new Set(records), rule: asTrees(learned.rule, replies) };
}

/** Of the ways to rows within rows, the first that takes the fewest other things for rows. */
function learnNested(rules: RowsRule[], lesson: ListLesson, flat: ListLesson = lesson): Learned | undefined {
  let [best, fewest, tried]: [Learned | undefined, number, number] = [undefined, Infinity, 0];
  for (const found of nestedRows(rules, lesson, flat)) {
    const learned = learnRows(found, flat);
    const isBlank = (scope: Scope): boolean =>
      !hasValues(readRules(learned.rule.rules, flat.fields, scope, flat.settings));
    const blanks = isWhole(learned, flat) ? found.others.slice(0, ROWS_READ).filter(isBlank).length : Infinity;
    if (blanks < fewest) [best, fewest] = [learned, blanks];
    if (!fewest || ++tried === NESTINGS_TRIED) break;
  }
  return best;
}

/** The first layout in which the examples are whole rows, or else the one that teaches most, where the page as it is will not do. */
function learnLaidOut(lesson: ListLesson, plain: Learned | undefined): Learned | undefined {
  const { examples, identity } = lesson;
  const isIdentified = ({ rule: { rules } }: Learned): boolean =>
    !identity || identity.key in rules.fields || ADDRESS.name in rules.fields;
  const nodes = (plain ? scopesOf(plain) : []).flatMap((scope) => scope.nodes ?? []);
  // The examples may be the very rows that have all their cells.
  const hasSpans = nodes.some((node) => node.name === 'tr' && matches(node, ':has(> [rowspan])'));
  const isEnough = plain !== undefined && isWhole(plain, lesson) && isIdentified(plain);
  if (isEnough && !hasSpans) return undefined;
  if (
    !isEnough &&
    !examples.every(({ snapshot, records }) => records.every((record) => isShown(snapshot, record, lesson)))
  )
    return undefined;
  let [best, whole]: (Learned | undefined)[] = [plain];
  for (const layout of isEnough ? (['spans'] as const) : Layout.options) {
    if (examples.every(({ snapshot }) => laidOut(snapshot, layout) === snapshot)) continue;
    const found = rowsInElements(lesson, layout);
    const learned = found && learnRows(found, lesson);
    if (learned && isWhole(learned, lesson) && isIdentified(learned)) {
      // One with far fewer rows than the page as it is may have run them together.
      if (!plain || rowsIn(learned) * 2 > rowsIn(plain)) return learned;
      whole ??= learned;
    }
    if (learned && (!best || isBetter(learned, best)) && learned.placed.size > 1) best = learned;
  }
  return whole ?? best;
}

function isBetter(one: Learned, other: Learned): boolean {
  const fields = ({ rule }: Learned): number => Object.keys(rule.rules.fields).length;
  if (one.placed.size !== other.placed.size) return one.placed.size > other.placed.size;
  return fields(one) > fields(other) && rowsIn(one) >= rowsIn(other);
}

import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import { Layout, type ListRule, type RowIdentity, type RowsRule } from '../../../contracts/list-rule.js';
import { matches } from '../../page/dom.js';
import { textOf } from '../../page/text.js';
import { laidOut } from '../../read/list/layouts.js';
import { findRows } from '../../read/list/read-list.js';
import { hasValues } from '../../read/list/strangers.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { Scope } from '../../read/rules/scope.js';
import { type Induced, induce, type Problem } from '../induce.js';
import { objectsIn } from '../nested.js';
import { badgedRows } from './badges.js';
import {
  type ExampleRow,
  isShown,
  type ListExample,
  type RowsFound,
  rowsInElements,
  rowsInJson,
  rowsUnder,
} from './example-rows.js';
import type { PagingGuess } from './json-guesses.js';
import { guessPaging } from './learn-paging.js';
import { asTrees, flatLesson, nestedRows, nestingsInElements, nestingsInJson, repliesIn } from './nested-rows.js';
import { withoutOwnAnchors } from './own-anchors.js';
import { rowAddress } from './row-link.js';
import { sampleOf } from './sample.js';

export interface ListLesson {
  fields: Field[];
  examples: ListExample[];
  settings?: ValueContext;
  /** Given when each row has a page of its own. Its address is then learned too, as the field `url`. */
  identity?: RowIdentity;
  /** CSS for the rows, when the author has written it. */
  rows?: string;
}

export interface InducedList {
  /** None when the examples are not rows of their pages. Its paging is set only where the page leaves no doubt. */
  rule?: ListRule;
  problems: Problem[];
  /** Ways to the next page that a visit could confirm, the likeliest first. */
  pagings: PagingGuess[];
}

const SIBLINGS = 30;
const NESTINGS_TRIED = 4;
const ROWS_READ = 200;
const ADDRESS: Field = { name: 'url', type: { kind: 'url' }, optional: false };

/** The fields of a row, with the address of its page when that is not one of them. */
export function rowFields(fields: Field[], identity?: RowIdentity): Field[] {
  return identity && !fields.some(({ name }) => name === ADDRESS.name) ? [...fields, ADDRESS] : fields;
}

/** From a few rows of a page or a JSON reply, how to find all its rows, read each, and reach the next page. */
export function induceList(given: ListLesson): InducedList {
  const { examples } = given;
  const replies = repliesIn(given.fields);
  const samples = examples.map((example) => ({
    ...example,
    snapshot: sampleOf(example.snapshot, [...example.records, ...(example.notRecords ?? [])]),
  }));
  const isSampled = samples.some(({ snapshot }, index) => snapshot !== examples[index]?.snapshot);
  const sampled = isSampled ? bestRows({ ...given, examples: samples }) : undefined;
  const isEnough = sampled && holdsOnWhole(sampled, samples, examples);
  const lesson = isEnough ? { ...given, examples: samples } : given;
  const best = isEnough ? sampled : bestRows(given);
  if (replies && !best) return { problems: treeProblems(lesson, replies), pagings: [] };
  const lost = lesson.examples.flatMap((example) => problemsOfLost(example, best, lesson));
  if (!best || !Object.keys(best.rule.rules.fields).length)
    return { problems: [...lost, ...(best?.problems ?? [])], pagings: [] };

  const pagings = examples.flatMap(({ snapshot }) => guessPaging(findRows(best.rule.rows, snapshot)));
  const paging = pagings[0]?.sure ? pagings[0].paging : undefined;
  return { rule: { ...best.rule, ...(paging && { paging }) }, problems: [...lost, ...best.problems], pagings };
}

/** Every example is a row of the sample, and the rule finds each of the sample's rows on the whole page too. */
function holdsOnWhole({ rule, placed }: Learned, samples: ListExample[], wholes: ListExample[]): boolean {
  const textsOn = ({ snapshot }: ListExample): string[] => findRows(rule.rows, snapshot).elements.map(textOf);
  return samples.every((sample, index) => {
    const whole = new Set(textsOn(wholes[index] as ListExample));
    return sample.records.every((record) => placed.has(record)) && textsOn(sample).every((text) => whole.has(text));
  });
}

function bestRows(lesson: ListLesson): Learned | undefined {
  const inElements = lesson.rows ? rowsUnder({ css: lesson.rows }, lesson) : rowsInElements(lesson);
  const plain = inElements && learnRows(inElements, lesson);
  const shown = lesson.rows ? plain : (learnLaidOut(lesson, plain) ?? plain);
  // What a person sees comes first: embedded JSON often holds only some of the rows, or only the first page's.
  const inJson = isWhole(shown, lesson) || lesson.rows ? undefined : rowsInJson(lesson);
  const embedded = inJson && learnRows(inJson, lesson);
  return embedded && (!shown || isBetter(embedded, shown)) ? embedded : shown;
}

function problemsOfLost(
  { snapshot, records }: ListExample,
  best: Learned | undefined,
  { fields, settings }: ListLesson,
): Problem[] {
  return records
    .filter((values) => !best?.placed.has(values))
    .flatMap((values) => {
      const { problems } = induce({ fields, examples: [{ scope: { snapshot }, values }], settings });
      const missing = problems.filter(({ kind }) => kind === 'missing' || kind === 'invalid');
      return missing.length ? missing : [notARow(values, snapshot.url)];
    });
}

interface Learned {
  found: RowsFound;
  placed: Set<JsonObject>;
  rule: ListRule;
  problems: Problem[];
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

function treeProblems(lesson: ListLesson, { name: field }: Field): Problem[] {
  const { problems } = induceList(flatLesson(lesson));
  const url = lesson.examples[0]?.snapshot.url;
  const message = `The examples do not show where ${field} stand on ${url}.`;
  const hint = `Give an item that has ${field}, nested as the page nests them.`;
  const missing = problems.filter(({ kind }) => kind === 'missing' || kind === 'invalid');
  return missing.length
    ? missing
    : [{ field, kind: 'contradiction', url, failure: { code: 'NOT_LEARNED', message, hint, field } }];
}

function scopesOf({ found }: Learned): Scope[] {
  return [...found.examples.map(({ scope }) => scope), ...found.others];
}

/** Every example is a row, and every value of theirs has a rule. */
function isWhole(learned: Learned | undefined, { examples }: ListLesson): boolean {
  return (
    learned?.found.examples.length === examples.flatMap(({ records }) => records).length &&
    learned.problems.every(({ kind }) => kind === 'ambiguous')
  );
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

function rowsIn({ found }: Learned): number {
  return found.examples.length + found.others.length;
}

function learnRows(found: RowsFound, { fields, settings, identity }: ListLesson): Learned {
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

function isBetter(one: Learned, other: Learned): boolean {
  const fields = ({ rule }: Learned): number => Object.keys(rule.rules.fields).length;
  if (one.placed.size !== other.placed.size) return one.placed.size > other.placed.size;
  return fields(one) > fields(other) && rowsIn(one) >= rowsIn(other);
}

function notARow(values: JsonObject, url: string): Problem {
  const [field = '', value] = Object.entries(values)[0] ?? [];
  const message = `The item with ${field} ${JSON.stringify(value)} is on ${url}, but not as a row like the other items.`;
  const hint = 'Give two rows of the same list, with the values that each row shows.';
  return { field, kind: 'contradiction', url, failure: { code: 'NOT_LEARNED', message, hint, field } };
}

import type { Field } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import { textOf } from '../../page/text.js';
import { findRows } from '../../read/list/read-list.js';
import { induce, type Problem } from '../induce.js';
import { bestRows } from './best-rows.js';
import type { ListExample } from './example-rows.js';
import type { PagingGuess } from './json-guesses.js';
import { guessPaging } from './learn-paging.js';
import type { Learned, ListLesson } from './learn-rows.js';
import { flatLesson, repliesIn } from './nested-rows.js';
import { sampleOf } from './sample.js';

export interface InducedList {
  /** None when the examples are not rows of their pages. Its paging is set only where the page leaves no doubt. */
  rule?: ListRule;
  problems: Problem[];
  /** Ways to the next page that a visit could confirm, the likeliest first. */
  pagings: PagingGuess[];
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

function problemsOfLost(
  { snapshot, records }: ListExample,
  best: Learned | undefined,
  { fields, settings }: ListLesson,
): Problem[] {
  return records
    .filter((values) => !best?.placed.has(values))
    .flatMap((values) => {
      const { problems } = induce({ fields, examples: [{ scope: { snapshot }, values }], settings });
      const missing = problems.filter(({ kind, url }) => url && (kind === 'missing' || kind === 'invalid'));
      return missing.length ? missing : [notARow(values, snapshot.url)];
    });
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

function notARow(values: JsonObject, url: string): Problem {
  const [field = '', value] = Object.entries(values)[0] ?? [];
  const message = `The item with ${field} ${JSON.stringify(value)} is on ${url}, but not as a row like the other items.`;
  const hint = 'Give two rows of the same list, with the values that each row shows.';
  return { field, kind: 'contradiction', url, failure: { code: 'NOT_LEARNED', message, hint, field } };
}

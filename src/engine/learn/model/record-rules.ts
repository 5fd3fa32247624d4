import type { Field, ValueContext } from '../../../contracts/field.js';
import { digest, type JsonObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fieldsToRead } from '../../assist/question.js';
import { type Induced, induce } from '../../induce/induce.js';
import { refuted } from '../../induce/verify.js';
import { isValue } from '../../knowledge/memory.js';
import { snapshotOfSaved, type View, viewOf, type WholeExample } from '../../knowledge/saved-page.js';
import { markupOf } from '../../page/markup.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { readRules } from '../../read/rules/read-rules.js';
import { type Job, ownerOf } from '../../run/job.js';

/** How many of a model's pages are kept for each operation and view. */
export const MOST_SAMPLES = 3;
const MOST_MARKS = 3000;

interface Sample {
  snapshot: Snapshot;
  values: JsonObject;
}

/**
 * Induces rules from a model's readings and those before them. With `pagesNeeded` of 2, a field's rule is given only once
 * a rule from some of the pages has read the model's own value on another.
 */
export async function rulesFromAnswers(
  job: Job,
  snapshot: Snapshot,
  readings: Readings,
  pagesNeeded: 1 | 2,
): Promise<Rules | undefined> {
  const { examples } = job.run.deps.knowledge;
  const [owner, view] = [ownerOf(job), viewOf(snapshot)];
  const example = examples.exampleOf(owner, snapshot, [verifiedValues(readings)]);
  if (!example || !Object.keys(example.records[0] ?? {}).length) return undefined;

  const earlier = await examples.pages(owner, view);
  const same = earlier.find((other) => isSamePage(other, example));
  if (same?.page.body === example.page.body) example.records = [{ ...same.records[0], ...example.records[0] }];
  const kept = [example, ...earlier.filter((other) => other !== same)].slice(0, MOST_SAMPLES);
  await examples.keepPages(owner, view, kept);

  const samples = kept.map(({ page, records: [values = {}] }): Sample => ({ snapshot: snapshotOfSaved(page), values }));
  const [sample, ...others] = samples as [Sample, ...Sample[]];
  await noteNeverSeen(job, view, samples, pagesNeeded);
  // The earlier pages may be of another template, which must not spoil this one's rules.
  const groups = [others, ...(others.length > 1 ? others.map((other) => [other]) : []), ...(others.length ? [[]] : [])];
  const tried = groups.filter((group) => group.length + 1 >= pagesNeeded).map((group) => [sample, ...group]);
  const pages = samples.map((each) => each.snapshot);
  const rules = await onPages('bestRules', pages, tried, fieldsToRead(job), job.source.values, pagesNeeded);
  return rules && sizeOf(rules) ? rules : undefined;
}

// The samples refer to the pages that come first, and one message keeps those references.
export const WORK = {
  bestRules: (
    _: Snapshot[],
    groups: Sample[][],
    fields: Field[],
    settings: ValueContext | undefined,
    pagesNeeded: number,
  ): Rules | undefined =>
    groups
      .map((samples) => provenRules(samples, fields, settings, pagesNeeded))
      .sort((a, b) => sizeOf(b) - sizeOf(a))[0],
  markup: (pages: Snapshot[]): string[] => pages.flatMap((page) => markupOf(page)),
};
const onPages = threadedIfHeavy('learn/model/record-rules', WORK, 'learning');

function provenRules(
  samples: Sample[],
  fields: Field[],
  settings: ValueContext | undefined,
  pagesNeeded: number,
): Rules {
  const induceFrom = (some: Sample[]): Induced =>
    induce({ fields, settings, examples: some.map(({ snapshot, values }) => ({ scope: { snapshot }, values })) });
  const { rules, problems } = induceFrom(samples);
  const unproven = new Set(pagesNeeded > 1 ? Object.keys(rules.fields) : []);
  for (const held of samples) {
    if (!unproven.size) break;
    const { snapshot, values } = held;
    const read = readRules(induceFrom(samples.filter((other) => other !== held)).rules, fields, { snapshot }, settings);
    const wrong = refuted(fields, { url: snapshot.url, records: [read], known: [values] });
    for (const name of unproven) if (read[name] && name in values && !wrong.includes(name)) unproven.delete(name);
  }
  const proven = Object.entries(rules.fields).filter(([name]) => {
    const pages = samples.filter(({ values }) => values[name] !== undefined).length;
    // Rivals that have agreed on one more page are witnesses, and reading fails if they ever part.
    const isAmbiguous = problems.some(({ field }) => field === name);
    return !unproven.has(name) && pages >= pagesNeeded + Number(isAmbiguous);
  });
  return { ...rules, fields: Object.fromEntries(proven) };
}

/** Notes the fields that none of the pages has, with those pages' markup, and forgets those that the newest has. */
async function noteNeverSeen(job: Job, view: View, samples: Sample[], pagesNeeded: number): Promise<void> {
  const lacks = ({ values }: Sample, name: string): boolean => name in values && !isValue(values[name]);
  const unseen = fieldsToRead(job).filter(
    ({ name }) => samples.length >= pagesNeeded && samples.every((each) => lacks(each, name)),
  );
  const marks = unseen.length
    ? await onPages(
        'markup',
        samples.map(({ snapshot }) => snapshot),
      )
    : [];
  return job.run.deps.knowledge.layers.note(job, ({ neverSeen }) => {
    const known = neverSeen[view] ?? {};
    const still = Object.entries(known).filter(([name]) => !isValue(samples[0]?.values[name]));
    const added = unseen.map(({ name }) => [
      name,
      [...new Set([...marks, ...(known[name] ?? [])])].slice(0, MOST_MARKS),
    ]);
    return { neverSeen: { ...neverSeen, [view]: Object.fromEntries([...still, ...added]) } };
  });
}

/** Nothing that was judged or rejected is learned from. */
export function verifiedValues(readings: Readings): JsonObject {
  const values: JsonObject = {};
  for (const [name, reading] of Object.entries(readings)) {
    if (reading.state === 'absent') values[name] = null;
    else if (reading.state === 'found' && !reading.inferred) values[name] = reading.value;
  }
  return values;
}

function isSamePage(a: WholeExample, b: WholeExample): boolean {
  return a.page.body === b.page.body || (a.page.url === b.page.url && digest(a.records) === digest(b.records));
}

function sizeOf(rules: Rules): number {
  return Object.keys(rules.fields).length;
}

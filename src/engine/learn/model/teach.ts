import { digest } from '../../../contracts/digest.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { induce } from '../../induce/induce.js';
import { Sample, teachingsOf } from '../../knowledge/teachings.js';
import type { Run } from '../../run/run.js';
import { markupOf, type Topic } from './recall.js';

const MOST_SAMPLES = 3;
const MOST_TEMPLATES = 6;
const LARGEST_SAMPLE = 1_000_000;
const MOST_MARKS = 3000;

/**
 * Induces rules from a model's readings and those before them. A field's rule is kept once it has given the model's
 * own values on `proof` different pages. Returns the rules that were kept, if any.
 */
export async function teach(
  run: Run,
  topic: Topic,
  snapshot: Snapshot,
  readings: Readings,
  proof: 1 | 2,
): Promise<Rules | undefined> {
  const store = teachingsOf(run.deps);
  const sample = sampleOf(run, snapshot, readings);
  if (!sample || run.request.learn === false) return undefined;
  const earlier = (await store.samples(topic.key)) ?? [];
  const same = earlier.find((other) => isSamePage(other, sample));
  if (same?.snapshot.body === sample.snapshot.body) sample.values = { ...same.values, ...sample.values };
  const others = earlier.filter((other) => other !== same).slice(0, MOST_SAMPLES - 1);

  // The earlier pages may be of another template, which must not spoil this one's rules.
  const groups = [others, ...(others.length > 1 ? others.map((other) => [other]) : []), ...(others.length ? [[]] : [])];
  const [rules] = groups
    .filter((group) => group.length + 1 >= proof)
    .map((group) => provenRules([sample, ...group], topic, proof))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const kept = rules && sizeOf(rules) ? rules : undefined;
  const unseen = topic.fields.filter(
    ({ name }) => others.length + 1 >= proof && [sample, ...others].every(({ values }) => isNothing(values[name])),
  );
  const marks = unseen.length ? [sample, ...others].flatMap((each) => markupOf(each.snapshot)) : [];

  await store.keep(
    topic.key,
    (known) => {
      const stillUnseen = Object.entries(known.neverSeen).filter(([name]) => isNothing(sample.values[name] ?? null));
      const added = unseen.map(({ name }) => [
        name,
        [...new Set([...marks, ...(known.neverSeen[name] ?? [])])].slice(0, MOST_MARKS),
      ]);
      return {
        ...known,
        rules: [...(kept ? [kept] : []), ...known.rules].slice(0, MOST_TEMPLATES),
        neverSeen: Object.fromEntries([...stillUnseen, ...added]),
      };
    },
    [sample, ...others],
  );
  return kept;
}

function provenRules(
  samples: Sample[],
  { fields, settings }: { fields: Field[]; settings?: ValueContext },
  proof: number,
): Rules {
  const examples = samples.map(({ snapshot, values }) => ({ scope: { snapshot }, values }));
  const { rules, problems } = induce({ fields, examples, settings });
  const proven = Object.entries(rules.fields).filter(([name]) => {
    const pages = samples.filter(({ values }) => values[name] !== undefined).length;
    // Rivals that have agreed on so many pages are witnesses, and reading fails if they ever part.
    const isAmbiguous = problems.some(({ field }) => field === name);
    return pages >= (isAmbiguous ? Math.min(proof + 1, MOST_SAMPLES) : proof);
  });
  return { ...rules, fields: Object.fromEntries(proven) };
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

function sampleOf({ deps }: Run, snapshot: Snapshot, readings: Readings): Sample | undefined {
  const values = verifiedValues(readings);
  const language = snapshot.headers['content-language'];
  const sample = Sample.safeParse({
    snapshot: { ...snapshot, headers: language ? { 'content-language': language } : {} },
    values,
  });
  const isOfUse = sample.success && Object.keys(values).length && snapshot.body.length <= LARGEST_SAMPLE;
  return isOfUse ? deps.credentials.redact(sample.data) : undefined;
}

function isSamePage(a: Sample, b: Sample): boolean {
  return (
    a.snapshot.body === b.snapshot.body || (a.snapshot.url === b.snapshot.url && digest(a.values) === digest(b.values))
  );
}

function isNothing(value: unknown): boolean {
  return value === null || (Array.isArray(value) && !value.length);
}

function sizeOf(rules: Rules): number {
  return Object.keys(rules.fields).length;
}

import { parseFormAddress } from '../../../contracts/form.js';
import { isObject, type JsonObject } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fillTemplate, matchTemplate } from '../../../contracts/url-template.js';
import type { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import type { Job } from '../../run/job.js';
import { discover } from '../api/discover.js';
import { observe } from '../api/observe.js';
import { readToRemember } from '../examine.js';
import { remember } from '../memory/remember.js';

/**
 * Puts the pages that an operation was learned on to further use: their values are remembered for repairs, and their
 * traffic is tried as an API. Call it once the operation's recipe is kept.
 */
export async function afterLearning(plan: Plan, snapshots: Snapshot[], pages: Pages): Promise<void> {
  const { job, memory } = plan;
  // A list that was scrolled to learn its paging has a later Snapshot of the same address.
  const firsts = snapshots.filter(({ url }, index) => snapshots.findIndex((other) => other.url === url) === index);
  let last: Plan | undefined;
  const visit = async (snapshot: Snapshot): Promise<void> => {
    const pageRead = await readToRemember(plan, snapshot);
    remember(plan, pageRead);
    const input = inputOf(job, snapshot.url);
    const traffic = snapshots.findLast(({ url }) => url === snapshot.url)?.traffic ?? snapshot.traffic;
    const visitor = { ...plan, job: { ...job, url: snapshot.url, input: input ?? {} } };
    if (await observe(visitor, { ...snapshot, traffic }, input ? pageRead.rows.map(valuesOf) : [])) last = visitor;
  };
  for (const snapshot of firsts.toReversed()) await visit(snapshot);
  if (!last) return;
  const other = memory.api.visits.length === 1 ? otherSearch(plan) : undefined;
  const page = other && (await pages.ifAny(() => pages.get(other, true)));
  if (page) await visit(page);
  await discover(last);
}

/** The input that leads to a page. A list's later pages have none. */
function inputOf({ operation }: Job, url: string): JsonObject | undefined {
  const { byKey, shape, examples, url: template, kind } = operation;
  if (byKey && shape.key === 'url') return { url };
  const sent = parseFormAddress(url);
  if (sent.input || sent.page || operation.form) return sent.page ? undefined : sent.input;
  const example = examples.find((each) => each.url === url);
  if (example) return example.input;
  const values = template === undefined ? undefined : matchTemplate(template, url);
  return isObject(values) && (kind !== 'list' || fillTemplate(template as string, values) === url) ? values : undefined;
}

/** A search has one example, and its API must be verified on another: a word of one of its own rows will find something. */
function otherSearch({ job, memory }: Plan): string | undefined {
  const { kind, input, url } = job.operation;
  const [visit] = memory.api.visits;
  const text = input.find(({ name, type }) => type.kind === 'string' && url?.includes(`={${name}}`));
  if (kind !== 'list' || !text || !visit || !url) return undefined;
  const texts = visit.records.flatMap(({ url: _, ...record }) =>
    Object.values(record).filter((value) => typeof value === 'string'),
  );
  const words = texts.flatMap((each) => each.match(/\p{L}{3,}/gu) ?? []).map((word) => word.toLowerCase());
  const word = words.find((each) => each !== visit.inputs[text.name]?.toLowerCase());
  return word && fillTemplate(url, { ...visit.inputs, [text.name]: word });
}

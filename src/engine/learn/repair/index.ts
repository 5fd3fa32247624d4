import { digest, filterEntries } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { Backoff } from '../../knowledge/backoff.js';
import { shows } from '../../knowledge/memory.js';
import { operationKey } from '../../knowledge/shelf.js';

import { type Plan, replan } from '../../reach/plan.js';
import { nameOf } from '../../run/job.js';
import { examine } from '../examine.js';
import { marksIn, type PageRead } from '../memory/page-read.js';
import { learnPlaces } from '../memory/places.js';
import { remember } from '../memory/remember.js';
import { revise } from '../revise.js';
import type { Repair } from './decide.js';
import { repairList, repairPaging } from './repair-list.js';
import { repairRecord } from './repair-record.js';
import { Revisits } from './revisit.js';
import { PARTS, SIGNS, type Signs } from './sign.js';

type Doubts = Repair['doubts'];

const PAGES_REVISITED = 4;
/** The same signs are looked into at once on up to this many different layouts. After that, only as the back-off allows. */
const LAYOUTS_TRIED = 3;

/** One page, as the operation is read just now. */
interface Case {
  plan: Plan;
  pageRead: PageRead;
  signs: Signs;
}

export interface Repaired extends Case {
  /** By field: why the reading that there is must not be served. */
  doubts: Doubts;
}

/** Looks into the signs on a page, and repairs what it can. One repair at a time: those that wait find it made. */
export function repair(plan: Plan, snapshot: Snapshot): Promise<Repaired> {
  const { deps, signal } = plan.job.run;
  const key = operationKey(plan.job);
  return plan.job.run.holding(`heal/${key}`, async () => {
    signal.throwIfAborted();
    let now = await caseOf(plan, snapshot);
    if (now.signs.size && !lastDoubts(now)) {
      // Another process may have made the repair just now.
      deps.knowledge.layers.reload(key);
      now = await caseOf(plan, snapshot);
    }
    const doubts = now.signs.size ? lastDoubts(now) : {};
    return doubts ? { ...now, doubts } : settle(now);
  });
}

/** The fields whose values on the page are not to be remembered. */
export function unsettledIn({ signs, doubts }: Repaired): string[] {
  return [...signs].flatMap(([name, { kind }]) =>
    name in doubts || kind === 'failed' || kind === 'redesigned' ? name : [],
  );
}

async function caseOf(earlier: Plan, snapshot: Snapshot): Promise<Case> {
  const plan = await replan(earlier);
  return { plan, ...(await examine(plan, snapshot)) };
}

async function settle(before: Case): Promise<Repaired> {
  const { job } = before.plan;
  // The job's row says nothing about other pages.
  const plan = await replan(before.plan, { ...job, load: { ...job.load, row: undefined } });
  const revisits = new Revisits(plan, before.pageRead, before.signs);
  const { drafts, doubts } = accepted(before, await inquire({ ...before, plan }, revisits));
  for (const draft of drafts) await revise(job, { ...draft, over: plan.reader.recipe });

  // The pages that read well now show what the new design is made of.
  for (const { snapshot } of drafts.length ? [before, ...revisits.others].map(({ pageRead }) => pageRead) : []) {
    const { plan: repaired, pageRead, signs } = await caseOf(plan, snapshot);
    if ([...signs].some(([, { kind }]) => kind !== 'failed')) continue;
    remember(repaired, pageRead, [...signs.keys()]);
    repaired.memory.addMarks(marksIn(pageRead));
  }
  const now = drafts.length ? await caseOf(before.plan, before.pageRead.snapshot) : before;
  const repaired = { ...now, doubts: standing(now.signs, doubts) };
  if (now.signs.size && !revisits.interrupted) noteInquiry(repaired);
  return repaired;
}

/** A doubt stands for as long as its sign does. */
function standing(signs: Signs, doubts: Doubts): Doubts {
  return filterEntries(doubts, (_, name) => signs.has(name));
}

async function inquire({ plan, pageRead, signs }: Case, revisits: Revisits): Promise<Repair> {
  const { job } = plan;
  const seen = [...signs].map(([name, { kind }]) => `${name.replace('*', '')} ${kind}`).join(', ');
  job.run.emit({ type: 'Progress', message: `${nameOf(job)}: checking whether the site has changed (${seen}).` });
  if (signs.size === 1 && signs.has(PARTS.paging)) return repairPaging(plan, pageRead, revisits.pages);

  const isList = job.operation.kind === 'list';
  const { own } = revisits;
  const isKnown = own !== undefined && [...signs.keys()].some((name) => name === PARTS.rows || shows(own, name));
  if (!isList || !isKnown) await revisits.fetch(1);
  const isAsBefore = (): boolean =>
    revisits.others.length > 0 &&
    revisits.others.every(
      (other) => other.pageRead.rows.length && ![...signs.keys()].some((name) => other.signs.has(name)),
    );
  // A page that never had a value cannot show that the value is still in its place.
  for (const [name, { kind }] of signs) if (kind === 'vanished' && isAsBefore()) await revisits.witness(name);
  const isUnchanged = isAsBefore();
  if (isUnchanged && !isKnown) plan.memory.oddPages.miss();
  else if (revisits.others.length) plan.memory.oddPages.reset();
  // A page that differs alone is a variant, and no ground for a repair unless its own values are known.
  if (isUnchanged && !isKnown)
    return { drafts: [], doubts: doubtsOf(signs, ['never'], 'The remembered pages have not changed.') };
  if (!isList && !isUnchanged) await revisits.fetch(PAGES_REVISITED);
  if (revisits.interrupted && !revisits.others.length && !isKnown) {
    const doubts = doubtsOf(signs, ['never', 'if unchanged'], 'No remembered page could be fetched to compare.');
    return { drafts: [], doubts };
  }
  const changed = revisits.all.filter((revisit) => !isUnchanged || revisit === own);
  return isList
    ? repairList(plan, pageRead, signs, changed, revisits.pages)
    : repairRecord(plan, pageRead, signs, changed);
}

/** What was found to be harmless becomes familiar, so that it raises no sign again. */
function accepted({ plan, pageRead, signs }: Case, repair: Repair): Repair {
  const drafted = repair.drafts.flatMap(({ rules }) => Object.keys(rules?.fields ?? {}));
  const cleared = (kind: string): string[] =>
    [...signs].flatMap(([name, sign]) =>
      sign.kind === kind && !(name in repair.doubts) && !drafted.includes(name) ? name : [],
    );
  learnPlaces(plan, pageRead, cleared('displaced'));
  learnPlaces(plan, pageRead, cleared('mislabelled'), true);
  const isVariant = !drafted.length && !Object.keys(repair.doubts).length && cleared('vanished').length === signs.size;
  if (isVariant) plan.memory.addMarks(marksIn(pageRead));
  // A repair that ends as a proposal, since it was rolled back before, leaves the old reading in doubt.
  const replaced = [...signs].filter(([name, { kind }]) => drafted.includes(name) && kind !== 'redesigned');
  const pending = doubtsOf(
    new Map(replaced.filter(([, { kind }]) => kind !== 'failed')),
    Object.values(SIGNS),
    'A repair awaits approval.',
  );
  return { ...repair, doubts: { ...pending, ...repair.doubts } };
}

function nameOfInquiry({ plan: { layers }, pageRead, signs }: Case): string {
  const seen = [...signs].map(([name, { kind }]) => `${name} ${kind}`);
  return [layers.length, layers[0]?.id, pageRead.snapshot.rendered, ...seen].join('\n');
}

/** What the last inquiry into these signs found, while it is too soon for another. */
function lastDoubts(now: Case): Doubts | undefined {
  const { layouts = [], backoff, doubts } = now.plan.memory.inquiries.get(nameOfInquiry(now)) ?? {};
  const isTried = (): boolean => layouts.length >= LAYOUTS_TRIED || layouts.includes(layoutOf(now.pageRead));
  return backoff?.isWaiting() && isTried() ? doubts : undefined;
}

function noteInquiry(repaired: Repaired): void {
  const { job, memory } = repaired.plan;
  const name = nameOfInquiry(repaired);
  const { layouts = [], backoff = new Backoff('repair', job.run.deps.clock) } = memory.inquiries.get(name) ?? {};
  const tried = [...layouts, layoutOf(repaired.pageRead)].slice(-LAYOUTS_TRIED);
  memory.inquiries.set(name, { layouts: tried, backoff: backoff.miss(), doubts: repaired.doubts });
}

function layoutOf(pageRead: PageRead): string {
  const { rows, hasNext } = pageRead;
  // That a short list had no next page says nothing of a longer one.
  return digest([hasNext === false && rows.length, ...marksIn(pageRead).toSorted()]);
}

function doubtsOf(signs: Signs, served: string[], more: string): Doubts {
  return Object.fromEntries(
    [...signs].flatMap(([name, { kind, why }]) => (served.includes(SIGNS[kind]) ? [[name, `${why}. ${more}`]] : [])),
  );
}

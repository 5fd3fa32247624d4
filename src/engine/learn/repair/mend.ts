import { digest } from '../../../contracts/digest.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { keyOf, reloadLayers } from '../../knowledge/in-force.js';
import { shows } from '../../knowledge/memory.js';
import { marksOf } from '../../page/markup.js';
import { shared } from '../../run/deps.js';
import { type Job, nameOf } from '../../run/job.js';
import { revise } from '../revise.js';
import { learnPlaces } from './places.js';
import { remember } from './remember.js';
import type { Repair } from './repair.js';
import { repairList, repairPaging } from './repair-list.js';
import { repairRecord } from './repair-record.js';
import { Revisits } from './revisit.js';
import { look, type Sight, type Watch, watchOf } from './sight.js';
import { PARTS, SIGNS, type Signs, signsIn } from './signs.js';

type Doubts = Repair['doubts'];

const PAGES_REVISITED = 4;
/** The same signs are looked into for so many layouts at once, and after that less and less often. */
const PATIENCE = { layouts: 3, firstMs: 30_000, longestMs: 900_000, kept: 500 } as const;

/** What came of looking into one set of signs, when nothing was repaired. */
interface Inquiry {
  layouts: string[];
  at: number;
  doubts: Doubts;
}

const inquiriesOf = shared(() => new Map<string, Inquiry>());

/** One page, as the operation is read just now. */
interface Case {
  watch: Watch;
  sight: Sight;
  signs: Signs;
}

export interface Mended extends Case {
  doubts: Doubts;
}

/** Looks into the signs on a page, and repairs what it can. One repair at a time: those that wait find it made. */
export function mend(job: Job, snapshot: Snapshot): Promise<Mended> {
  const { deps, signal } = job.run;
  return deps.locks.hold(`heal/${keyOf(job)}`, async () => {
    signal.throwIfAborted();
    let now = await examine(job, snapshot);
    if (now.signs.size && !recall(now)) {
      // Another process may have made the repair just now.
      reloadLayers(deps);
      now = await examine(job, snapshot);
    }
    const doubts = now.signs.size ? recall(now) : {};
    const mended = doubts ? { ...now, doubts } : await settle(now);
    const unsettled = [...mended.signs].filter(
      ([name, { kind }]) => name in mended.doubts || kind === 'failed' || kind === 'redesigned',
    );
    remember(
      mended.watch,
      mended.sight,
      unsettled.map(([name]) => name),
    );
    return mended;
  });
}

async function examine(job: Job, snapshot: Snapshot): Promise<Case> {
  const watch = await watchOf(job);
  const sight = look(watch, snapshot);
  return { watch, sight, signs: signsIn(watch, sight) };
}

async function settle(before: Case): Promise<Mended> {
  const { job, reader } = before.watch;
  // The job's row says nothing about other pages.
  const elsewhere = { ...job, load: { ...job.load, row: undefined } };
  const watch = await watchOf(elsewhere);
  const revisits = new Revisits(watch, before.sight, before.signs);
  const { drafts, doubts } = accepted(before, await inquire({ ...before, watch }, revisits));
  for (const draft of drafts) await revise(job, { ...draft, over: reader.recipe });
  // The pages that read well now show what the new design is made of.
  for (const { snapshot } of drafts.length ? [before.sight, ...revisits.others.map(({ sight }) => sight)] : []) {
    const { watch: repaired, sight, signs } = await examine(elsewhere, snapshot);
    if ([...signs].some(([, { kind }]) => kind !== 'failed')) continue;
    remember(repaired, sight, [...signs.keys()]);
    repaired.memory.addMarks(marksOf(snapshot).keys());
  }
  const now = drafts.length ? await examine(job, before.sight.snapshot) : before;
  const mended = { ...now, doubts: standing(now.signs, doubts) };
  if (now.signs.size && !revisits.interrupted) record(mended);
  return mended;
}

/** A doubt stands for as long as its sign does. */
function standing(signs: Signs, doubts: Doubts): Doubts {
  return Object.fromEntries(Object.entries(doubts).filter(([name]) => signs.has(name)));
}

async function inquire({ watch, sight, signs }: Case, revisits: Revisits): Promise<Repair> {
  const { job } = watch;
  const seen = [...signs].map(([name, { kind }]) => `${name.replace('*', '')} ${kind}`).join(', ');
  job.run.emit({ type: 'Progress', message: `${nameOf(job)}: checking whether the site has changed (${seen}).` });
  if (signs.size === 1 && signs.has(PARTS.paging)) return repairPaging(watch, sight, revisits.pages);

  const isList = job.operation.kind === 'list';
  const { own } = revisits;
  const isKnown = own !== undefined && [...signs.keys()].some((name) => name === PARTS.rows || shows(own, name));
  if (!isList || !isKnown) await revisits.fetch(1);
  const isAsBefore = (): boolean =>
    revisits.others.length > 0 &&
    revisits.others.every(
      (other) => other.sight.rows.length && ![...signs.keys()].some((name) => other.signs.has(name)),
    );
  // A page that never had a value cannot show that the value is still in its place.
  for (const [name, { kind }] of signs) if (kind === 'vanished' && isAsBefore()) await revisits.witness(name);
  const isUnchanged = isAsBefore();
  if (revisits.others.length) watch.memory.variety.checked(isUnchanged && !isKnown);
  // A page that differs alone is a variant, and no ground for a repair unless its own values are known.
  if (isUnchanged && !isKnown)
    return { drafts: [], doubts: doubtsOf(signs, ['never'], 'The remembered pages have not changed.') };
  if (!isList && !isUnchanged) await revisits.fetch(PAGES_REVISITED);
  if (revisits.interrupted && !revisits.others.length && !isKnown) {
    return {
      drafts: [],
      doubts: doubtsOf(signs, ['never', 'if unchanged'], 'No remembered page could be fetched to compare.'),
    };
  }
  const changed = revisits.all.filter((revisit) => !isUnchanged || revisit === own);
  return isList ? repairList(watch, sight, signs, changed, revisits.pages) : repairRecord(watch, sight, signs, changed);
}

/** What was found to be harmless becomes familiar, so that it raises no sign again. */
function accepted({ watch, sight, signs }: Case, repair: Repair): Repair {
  const drafted = repair.drafts.flatMap(({ rules }) => Object.keys(rules?.fields ?? {}));
  const cleared = (kind: string): string[] =>
    [...signs].flatMap(([name, sign]) =>
      sign.kind === kind && !(name in repair.doubts) && !drafted.includes(name) ? name : [],
    );
  learnPlaces(watch, sight, cleared('displaced'));
  learnPlaces(watch, sight, cleared('mislabelled'), true);
  const isVariant = !drafted.length && !Object.keys(repair.doubts).length && cleared('vanished').length === signs.size;
  if (isVariant) watch.memory.addMarks(marksOf(sight.snapshot).keys());
  // A repair that ends as a proposal, since it was rolled back before, leaves the old reading in doubt.
  const replaced = [...signs].filter(([name, { kind }]) => drafted.includes(name) && kind !== 'redesigned');
  const pending = doubtsOf(
    new Map(replaced.filter(([, { kind }]) => kind !== 'failed')),
    Object.values(SIGNS),
    'A repair awaits approval.',
  );
  return { ...repair, doubts: { ...pending, ...repair.doubts } };
}

function nameOfInquiry({ memory, layers }: Watch, { snapshot }: Sight, signs: Signs): string {
  return [
    memory.key,
    layers.length,
    layers[0]?.id,
    snapshot.rendered,
    ...[...signs].map(([name, { kind }]) => `${name} ${kind}`),
  ].join('\n');
}

function layoutOf({ snapshot, rows, hasNext }: Sight): string {
  // That a short list had no next page says nothing of a longer one.
  return digest([hasNext === false && rows.length, ...[...marksOf(snapshot).keys()].sort()]);
}

/** What the last inquiry into these signs found, while it is too soon for another. */
function recall({ watch, sight, signs }: Case): Doubts | undefined {
  const { deps } = watch.job.run;
  const inquiry = inquiriesOf(deps).get(nameOfInquiry(watch, sight, signs));
  if (!inquiry) return undefined;
  const { layouts, at, doubts } = inquiry;
  const isRecent = deps.clock() - at < Math.min(PATIENCE.firstMs * 2 ** (layouts.length - 1), PATIENCE.longestMs);
  return isRecent && (layouts.length >= PATIENCE.layouts || layouts.includes(layoutOf(sight))) ? doubts : undefined;
}

function record({ watch, sight, signs, doubts }: Mended): void {
  const { deps } = watch.job.run;
  const inquiries = inquiriesOf(deps);
  const name = nameOfInquiry(watch, sight, signs);
  const layouts = [...(inquiries.get(name)?.layouts ?? []), layoutOf(sight)].slice(-10);
  if (inquiries.size >= PATIENCE.kept) inquiries.clear();
  inquiries.set(name, { layouts, at: deps.clock(), doubts });
}

function doubtsOf(signs: Signs, served: string[], more: string): Doubts {
  return Object.fromEntries(
    [...signs].flatMap(([name, { kind, why }]) => (served.includes(SIGNS[kind]) ? [[name, `${why}. ${more}`]] : [])),
  );
}

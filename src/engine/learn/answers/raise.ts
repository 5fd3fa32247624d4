import { kindOf } from '../../../contracts/doubt.js';
import type { Failure } from '../../../contracts/failure.js';
import { quoted } from '../../../contracts/quoted.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { StoredDoubt } from '../../knowledge/doubts.js';
import { loadContext } from '../../page/threads/facts.js';
import type { Plan } from '../../reach/plan.js';
import { type Job, nameOf, ownerOf } from '../../run/job.js';
import { readPage } from '../examine.js';
import { doubtsOn, type Read, withAnswers } from './doubts-on.js';

/** A page's reading once its doubts are stored. */
export interface Doubted {
  /** Each failure that an answer would settle names its doubt. */
  rows: Readings[];
  /** That things which look like rows were left out. */
  leftOut?: Failure;
  /** One open doubt for each kind that the page raised. */
  doubts: StoredDoubt[];
}

/** Only a source's own operation can be answered about: `page.extract` and an objective have nowhere to keep an example. */
export function canBeAnswered({ run, source, operation }: Job): boolean {
  return run.deps.catalog.sources.get(source.name)?.operations[operation.name] !== undefined;
}

/** Stores the doubts that a page raises, and closes those that it no longer does. */
export async function raiseDoubts(plan: Plan, snapshot: Snapshot, given: Read): Promise<Doubted> {
  const { job } = plan;
  const { knowledge, locks } = job.run.deps;
  if (plan.answers.length || given.unsure?.length) await loadContext(snapshot);
  const [owner, read] = [ownerOf(job), withAnswers(plan, snapshot, given)];
  const raised = doubtsOn(owner, snapshot, read);
  if (!raised.length && !(await knowledge.doubts.isInDoubt(owner, snapshot.url)))
    return { rows: read.rows, doubts: [] };
  // A batch would otherwise store a hundred pages at once, where there is room for ten.
  const open = await locks.hold(`doubts/${nameOf(job)}`, () =>
    knowledge.doubts.raise(
      owner,
      snapshot,
      raised.map(({ doubt }) => doubt),
    ),
  );
  const keptFor = (doubt: StoredDoubt): StoredDoubt | undefined =>
    open.find(({ id }) => id === doubt.id) ?? open.find((other) => kindOf(other) === kindOf(doubt));

  const hint = `To settle it, run: sitegraph doubts ${job.source.name}`;
  const rows = new Map(read.rows.map((row) => [row, { ...row }]));
  for (const { doubt, row } of raised) {
    const [copy, field = ''] = [row && rows.get(row), doubt.field];
    const reading = copy?.[field];
    if (!copy || reading?.state !== 'failed') continue;
    // With no choices the cause may lie elsewhere, as in a changed site, so the reader's own advice stays.
    const own = doubt.choices.length ? undefined : reading.failure.hint;
    const advice = own ? `${own} To give the value, run: sitegraph doubts ${job.source.name}` : hint;
    copy[field] = { ...reading, failure: { ...reading.failure, hint: advice, doubt: keptFor(doubt)?.id } };
  }
  const unsure = raised.filter(({ row }) => !row);
  const [count, sample] = [unsure.length, quoted(read.unsure?.[0]?.text)];
  const what =
    count > 1
      ? `${count} things that look like rows were left out, such as ${sample}`
      : `${sample} looks like a row, and was left out`;
  const message = `${nameOf(job)} may lack rows: on ${snapshot.url}, ${what}.`;
  return {
    rows: [...rows.values()],
    leftOut: unsure[0] && { code: 'DRIFT', message, hint, doubt: keptFor(unsure[0].doubt)?.id },
    doubts: [
      ...new Map(
        raised
          .toReversed()
          .flatMap(({ doubt }) => keptFor(doubt) ?? [])
          .map((doubt) => [kindOf(doubt), doubt]),
      ).values(),
    ],
  };
}

/**
 * Once the rules have changed, reads the page of each open doubt again, under every profile. A doubt stays only if it is
 * raised again. One whose page was not kept is closed, and is raised by the next read if need be.
 */
export async function reviewDoubts(plan: Plan): Promise<void> {
  const { source, operation, run } = plan.job;
  const { doubts: store } = run.deps.knowledge;
  const all = (await store.list(source.name)).filter((doubt) => doubt.operation === operation.name && !doubt.settled);
  for (const profile of new Set(all.map((doubt) => doubt.profile))) {
    const owner = { source, operation, profile };
    const own = all.filter((doubt) => doubt.profile === profile);
    await store.update(owner, (doubts) => doubts.map((doubt) => ({ ...doubt, settled: true })));
    for (const doubt of new Map(own.map((each) => [each.url, each])).values()) {
      const saved = await store.pageOf(owner, doubt);
      const snapshot = saved && { ...saved, url: doubt.url };
      const again = snapshot
        ? doubtsOn(owner, snapshot, withAnswers(plan, snapshot, await readPage(plan, snapshot)))
        : [];
      if (snapshot && again.length)
        await store.raise(
          owner,
          snapshot,
          again.map((each) => each.doubt),
        );
    }
  }
}

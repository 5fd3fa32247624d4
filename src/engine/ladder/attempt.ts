import { entryOf } from '../../contracts/entry-of.js';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import { filterEntries, stableJson } from '../../contracts/json.js';
import { hasState, type Readings, valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { onPage as onAnswersPage, soughtBy } from '../learn/answers/on-page.js';
import { counterpart, type PageRead } from '../learn/memory/page-read.js';
import { countReads } from '../learn/repair/count-reads.js';
import type { Repaired } from '../learn/repair/index.js';
import type { Plan } from '../reach/plan.js';
import { signedIn } from '../reach/session.js';
import { heldToSchema } from '../read/schema.js';
import type { Run } from '../run/run.js';
import { loadUses } from '../run/selector-use.js';
import { withDoubts } from './doubts.js';
import { missingIfGone } from './gone.js';
import { unreadExamples } from './list-bounds.js';
import { isInThread, onPage } from './on-page.js';
import { readStaticPage } from './rungs/html.js';

import { type Attempt, isList, type Rung, type Seen, seenOn, type Tried, type Turns, type Want } from './rungs/rung.js';

/** Reaches, reads and checks. Throws what the rung throws, and for a notice that came in place of the page. */
export async function tryRung(rung: Rung, plan: Plan, want: Want, turns: Turns): Promise<Tried> {
  const attempt = await reach(rung, plan, want, turns);
  if (attempt.state !== 'read' || !attempt.snapshot || !rung.followUps?.includes('repair')) return { plan, attempt };
  const { snapshot } = attempt;
  const again = async (repaired: Plan): Promise<Attempt> =>
    snapshot.rendered
      ? reach(rung, repaired, want, turns)
      : checked(repaired, await readStaticPage(repaired, snapshot));
  const tried = await withDoubts(await inspect(plan, attempt, snapshot, again), snapshot, want, again);
  const seen = tried.attempt;
  if (!isList(plan) || seen.state !== 'read' || seen.failure) return tried;
  const page = seen.snapshot ?? snapshot;
  const bounds = await onPage(
    'bounds',
    tried.plan,
    page,
    seen.rows.length,
    seen.next,
    unreadExamples(tried.plan, page, seen.rows),
  );
  return { ...tried, attempt: { ...seen, ...bounds } };
}

async function reach(rung: Rung, plan: Plan, want: Want, turns: Turns): Promise<Attempt> {
  try {
    const attempt = await signedIn(plan.job, async (job) => {
      const seen = await rung.read({ ...plan, job }, want, turns);
      return rung.followUps?.includes('repair') ? missingIfGone(plan, seen) : seen;
    });
    return attempt.state === 'read' && attempt.snapshot ? checked(plan, attempt) : attempt;
  } catch (error) {
    // A page that is not found is an answer. An API's rung decides for itself whether to believe a 404.
    if (rung.tier === 'API' || failureOf(error).code !== 'NOT_FOUND') throw error;
    return { state: 'missing', fetchedAt: plan.job.run.deps.clock() };
  }
}

function checked({ job }: Plan, seen: Seen): Seen {
  return { ...seen, rows: seen.rows.map((row) => heldToSchema(job.operation.shape, row, seen.url)) };
}

/** Looks for signs that the site has changed. The rung has given its tab back by now, since a repair may need tabs of its own. */
async function inspect(
  plan: Plan,
  seen: Seen,
  snapshot: Snapshot,
  again: (plan: Plan) => Promise<Attempt>,
): Promise<Tried> {
  const { rows, failure, next } = seen;
  // A staged operation's address alone would show another page, so none can be fetched to compare.
  if (plan.isStaged || (failure && failure.code !== 'DRIFT')) return { plan, attempt: seen };
  const read = { rows, failure, hasNext: isList(plan) ? next !== undefined : undefined };
  const signs = await onPage('signs', plan, snapshot, read);
  const mayBeRemembered = isInThread(plan, snapshot) && !plan.memory.pageAt(snapshot.url, snapshot.rendered);
  const pageRead = {
    ...read,
    snapshot,
    layout: mayBeRemembered ? await onPage('layout', plan, snapshot, read) : undefined,
  };
  const standIn = signs.size ? await onPage('standIn', plan, snapshot) : undefined;
  if (standIn?.notice) throw SitegraphError.from(standIn.notice);
  const showsAnything = (): boolean => rows.some((row) => hasState(row, 'found'));
  if (standIn?.isShell && !showsAnything()) return { plan, attempt: seen };
  await loadUses(plan.job);
  countReads(plan, pageRead, signs);
  if (!signs.size) return { plan, attempt: seen, example: { pageRead, unsettled: [] } };

  const { repair, unsettledIn } = await import('../learn/repair/index.js');
  const repaired = await repair(plan, snapshot);
  const result = { plan: repaired.plan, example: { pageRead: repaired.pageRead, unsettled: unsettledIn(repaired) } };
  if (!isList(plan)) {
    const record = await withRefusals(repaired.pageRead.rows[0] ?? {}, repaired);
    return {
      ...result,
      attempt: { ...seen, ...seenOn(snapshot, await onPage('record', repaired.plan, snapshot, record)) },
    };
  }
  const attempt =
    repaired.pageRead.failure || isSameList(repaired.pageRead, pageRead) ? seen : await again(repaired.plan);
  if (attempt.state !== 'read') return { ...result, attempt };
  return {
    ...result,
    attempt: { ...attempt, rows: await Promise.all(attempt.rows.map((row) => withRefusals(row, repaired))) },
  };
}

/** A browser goes on past the rows of its first Snapshot. */
function isSameList(now: PageRead, before: PageRead): boolean {
  const hasMore = now.hasNext && !before.hasNext && before.rows.length <= now.rows.length;
  return !before.failure && !hasMore && stableJson(now.rows) === stableJson(before.rows.slice(0, now.rows.length));
}

/** A value that a repair would not vouch for fails. If it has taken an earlier one's place, a person can choose between them. */
async function withRefusals(readings: Readings, { plan, doubts, pageRead }: Repaired): Promise<Readings> {
  const { url, rendered } = pageRead.snapshot;
  const now = valuesOf(readings);
  const before = counterpart(plan, now, plan.memory.pageAt(url, rendered)?.records ?? []) ?? {};
  const hint = 'The site may have changed. See the proposals with: sitegraph revisions';
  const doubted = filterEntries(before, (_, name) => name in doubts);
  const [gone = []] = Object.keys(doubted).length
    ? await onAnswersPage('lacking', pageRead.snapshot, soughtBy(plan.job), [doubted])
    : [];
  const failures = Object.entries(doubts).map(([field, why]) => {
    const [earlier, read] = [before[field], now[field]];
    const isOpen = earlier !== undefined && read !== undefined && stableJson(earlier) !== stableJson(read);
    const choices = isOpen && !gone.includes(field) ? [earlier, read] : readings[field]?.choices;
    return [field, { state: 'failed', failure: { code: 'DRIFT', field, message: `On ${url}, ${why}`, hint }, choices }];
  });
  return { ...readings, ...Object.fromEntries(failures) };
}

/** Runs `work`, and then lets go of the locks that it took. */
export async function withTurns<Result>(run: Run, work: (turns: Turns) => Promise<Result>): Promise<Result> {
  const held = new Map<string, Promise<() => void>>();
  const take = (name: string): Promise<() => void> =>
    new Promise((taken, reject) =>
      run.holding(name, () => new Promise<void>((release) => taken(release))).catch(reject),
    );
  try {
    return await work({ take: (name) => entryOf(held, name, () => take(name)) });
  } finally {
    for (const turn of held.values())
      turn.then(
        (release) => release(),
        () => {},
      );
  }
}

import { entryOf } from '../../contracts/entry-of.js';
import { FAILURES, failureOf } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Ready, Tab } from '../../contracts/tab.js';
import type { Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { type Cheapest, cheapestPage, orInBrowser } from './cheapest-page.js';

import { accessFor, signedIn } from './session.js';
import { fetchPage, visitPage } from './visit.js';

/** With fewer fetches than this left in its budget, a run spends none on checks. */
const SPARE_FETCHES = 12;

/** The pages that one learning or repair looks at. Each is fetched, or rendered, once; none is an error, a wall or a login page. */
export class Pages {
  /** Why checks were left out: the caller's policy, or a site that failed. */
  readonly hindrances = new Set<'policy' | 'outage'>();
  readonly #seen = new Map<string, Promise<Snapshot>>();

  /** With `isForQuery`, the pages also serve the rest of the query that set the learning off. */
  constructor(
    readonly visitor: Visitor,
    readonly isForQuery = false,
  ) {}

  /** `ready` ends the wait for a rendered page early. */
  get(url: string, rendered = false, ready?: Ready): Promise<Snapshot> {
    const { visitor, isForQuery } = this;
    const inBrowser = (): Promise<Snapshot> => this.inTab(url, ready, async (snapshot) => snapshot);
    const plainly = (): Promise<Snapshot> => signedIn({ ...visitor, url }, (who) => fetchPage(who, url));
    const load = (): Promise<Snapshot> => (rendered ? inBrowser() : orInBrowser(visitor, plainly, inBrowser));
    return entryOf(this.#seen, `${rendered} ${url}`, async () => {
      if (!isForQuery) return load();
      const snapshot = recentPage(visitor, url, rendered) ?? (await load());
      // A page that belongs to this visit's session is no use to another.
      if (visitor.access.jar?.isEmpty() === false) return snapshot;
      visitor.run.deps.knowledge.recentPages.set(recentKey(visitor, url, rendered), {
        runId: visitor.run.id,
        snapshot,
      });
      return snapshot;
    });
  }

  /** A page that the run already has. */
  offer(snapshot: Snapshot): void {
    this.#seen.set(`${snapshot.rendered} ${snapshot.url}`, Promise.resolve(snapshot));
  }

  /** For pages that only sharpen or check what is learned: nothing, when the budget is short or the site fails. */
  async ifAny<Result>(visit: () => Promise<Result>): Promise<Result | undefined> {
    const { policy, state, signal } = this.visitor.run;
    const left = (policy.maxFetches ?? Number.POSITIVE_INFINITY) - state.cost.fetches - state.cost.browserPages;
    if (left < SPARE_FETCHES) return void this.hindrances.add('policy');
    try {
      return await visit();
    } catch (error) {
      signal.throwIfAborted();
      const { code } = failureOf(error);
      if (code === 'CRASH') this.visitor.run.deps.report(error);
      if (code === 'BUDGET') this.hindrances.add('policy');
      if (FAILURES[code].retry || code === 'NO_BROWSER') this.hindrances.add('outage');
      return undefined;
    }
  }

  async inTab<Result>(
    url: string,
    ready: Ready | undefined,
    use: (snapshot: Snapshot, tab: Tab) => Promise<Result>,
  ): Promise<Result> {
    this.visitor.run.require('BROWSER', url);
    return signedIn({ ...this.visitor, url }, (who) =>
      visitPage(who, url, { settle: (tab) => tab.settle(ready), use }),
    );
  }

  /** `cheapestPage`, with a line in the run's log when the browser is tried. */
  cheapest<Result>(
    work: (rendered: boolean) => Promise<Result>,
    wantsBrowser: (plain: Result) => boolean | Promise<boolean>,
    render = false,
  ): Promise<Cheapest<Result>> {
    const told = (rendered: boolean): Promise<Result> => {
      if (rendered && !render) this.say('Some values are not on the static page; trying the browser.');
      return work(rendered);
    };
    return cheapestPage(told, wantsBrowser, render);
  }

  say(message: string): void {
    this.visitor.run.emit({ type: 'Progress', message });
  }
}

/** Pages at a caller's own addresses, which have no source's rights at the gate. */
export async function callersPages(run: Run, url: string): Promise<Pages> {
  return new Pages({ run, access: await accessFor(run, { url }) });
}

/** The page, if learning has loaded it in this run or since this run's query began. */
export function recentPage(visitor: Visitor, url: string, rendered = false): Snapshot | undefined {
  const { id, request, deps } = visitor.run;
  const recent = deps.knowledge.recentPages.get(recentKey(visitor, url, rendered));
  const since = request.since ?? Number.POSITIVE_INFINITY;
  return recent && (recent.runId === id || recent.snapshot.fetchedAt >= since) ? recent.snapshot : undefined;
}

function recentKey({ run, source, operation }: Visitor, url: string, rendered: boolean): string {
  return JSON.stringify([source?.name, operation?.auth, operation?.form, run.request.profile, rendered, url]);
}

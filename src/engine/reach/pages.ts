import { FAILURES, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Run } from '../run/run.js';
import { pageViews } from '../views/page-views.js';
import { failureOfReply } from '../web/status.js';
import { accessFor, checkSignedIn, signedIn } from './session.js';
import { fetchSnapshot, logVisit, type Visitor, withPage } from './visit.js';

/** With fewer fetches than this left in its budget, a run spends none on checks. */
const SPARE_FETCHES = 12;

/** Makes one visit. `check` throws for an error page, a wall or a login page: nothing is learned from those. */
export type Guard = <Result>(
  url: string,
  visit: (check: (snapshot: Snapshot) => void) => Promise<Result>,
) => Promise<Result>;

/** The pages that one learning looks at. Each is fetched, or rendered, once. */
export class Pages {
  /** Why checks were left out: the caller's policy, or a site that failed. */
  readonly hindrances = new Set<'policy' | 'outage'>();
  private readonly seen = new Map<string, Promise<Snapshot>>();

  constructor(
    readonly visitor: Visitor,
    private readonly guard: Guard,
  ) {}

  /** `ready` ends the wait for a rendered page early. */
  get(url: string, rendered = false, ready?: (snapshot: Snapshot) => boolean): Promise<Snapshot> {
    const key = `${rendered} ${url}`;
    let page = this.seen.get(key);
    if (!page) {
      page = rendered ? this.inTab(url, ready, async (snapshot) => snapshot) : this.fetch(url);
      this.seen.set(key, page);
    }
    return page;
  }

  /** A page that the run already has. */
  offer(snapshot: Snapshot): void {
    this.seen.set(`${snapshot.rendered} ${snapshot.url}`, Promise.resolve(snapshot));
  }

  /** The static page, if this learning has fetched it. */
  fetched(url: string): Promise<Snapshot | undefined> | undefined {
    return this.seen.get(`false ${url}`)?.catch(() => undefined);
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
    ready: ((snapshot: Snapshot) => boolean) | undefined,
    use: (snapshot: Snapshot, tab: Tab) => Promise<Result>,
  ): Promise<Result> {
    const { run } = this.visitor;
    if (!run.allows('BROWSER')) {
      throw new SitegraphError(
        'BUDGET',
        `${url} needs the tier BROWSER, and the policy stops at ${run.policy.maxTier}.`,
        { hint: 'Raise maxTier.' },
      );
    }
    const started = performance.now();
    return this.guard(url, (check) =>
      withPage(this.visitor, url, async (tab) => {
        const snapshot = await tab.settle(ready);
        logVisit(run, snapshot, 'BROWSER', started);
        check(snapshot);
        return use(snapshot, tab);
      }),
    );
  }

  say(message: string): void {
    this.visitor.run.emit({ type: 'Progress', message });
  }

  private fetch(url: string): Promise<Snapshot> {
    return this.guard(url, async (check) => {
      const snapshot = await fetchSnapshot(this.visitor, { url }, 'HTML');
      check(snapshot);
      return pageViews.readable(snapshot);
    });
  }
}

/** The examples' pages. One that is gone is passed over, unless all are: that is no proof that a record is missing. */
export async function examplePages<Example extends { url?: string; snapshot?: Snapshot }>(
  examples: Example[],
  get: (url: string, example: Example) => Promise<Snapshot>,
): Promise<(Example & { snapshot: Snapshot })[]> {
  const pages = await Promise.all(
    examples.map(async (example) => {
      try {
        const snapshot = example.snapshot ?? (example.url === undefined ? undefined : await get(example.url, example));
        return snapshot ? [{ ...example, snapshot }] : [];
      } catch (error) {
        if (failureOf(error).code !== 'NOT_FOUND') throw error;
        return [];
      }
    }),
  );
  if (pages.flat().length || !examples.length) return pages.flat();
  throw new SitegraphError('NOT_LEARNED', `the example page ${examples[0]?.url} was not found.`, {
    hint: 'Give an example from a page that exists.',
  });
}

/** Pages at a caller's own addresses, which have no source's rights at the gate. */
export async function callersPages(run: Run, url: string): Promise<Pages> {
  const visitor = { run, access: await accessFor(run, { url }) };
  return new Pages(visitor, (address, visit) => {
    const who = { ...visitor, url: address };
    return signedIn(who, () =>
      visit((snapshot) => {
        const failure = failureOfReply(snapshot);
        if (failure) throw SitegraphError.from(failure);
        checkSignedIn(who, snapshot);
        if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
      }),
    );
  });
}

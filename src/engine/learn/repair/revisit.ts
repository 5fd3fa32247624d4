import { failureOf } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import { type KnownPage, shows } from '../../knowledge/memory.js';
import { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { wasSentAway } from '../../reach/sent-away.js';
import { examine, onPage } from '../examine.js';
import { knownPages, type PageRead } from '../memory/page-read.js';
import type { Signs } from './sign.js';

/** A remembered page as it is now, with the values that it had. */
export interface Revisit {
  pageRead: PageRead;
  signs: Signs;
  records: JsonObject[];
}

/** The remembered pages of one repair. Each is fetched, or rendered, as the page that raised the doubt was. */
export class Revisits {
  readonly pages: Pages;
  /** The page in doubt, if it is a remembered one. */
  readonly own?: Revisit;
  readonly others: Revisit[] = [];
  /** Some page could not be had just now, so what it would have shown is not known. */
  interrupted = false;
  private readonly waiting: KnownPage[];

  constructor(
    private readonly plan: Plan,
    private readonly pageRead: PageRead,
    signs: Signs,
  ) {
    const { job } = plan;
    const known = knownPages(plan, pageRead.snapshot);
    const isOwn = ({ url }: KnownPage): boolean => url === pageRead.snapshot.url || url === job.url;
    const worth = (page: KnownPage): number => [...signs.keys()].filter((name) => shows(page, name)).length;
    const own = known.find(isOwn);
    this.pages = new Pages(job);
    this.own = own && { pageRead, signs, records: own.records };
    this.waiting = known.filter((page) => !isOwn(page)).sort((a, b) => worth(b) - worth(a));
  }

  get all(): Revisit[] {
    return this.own ? [this.own, ...this.others] : this.others;
  }

  /** Fetches until there are so many other pages, or none is left. */
  async fetch(count: number): Promise<void> {
    while (this.others.length < count && this.waiting.length && !this.interrupted) {
      const revisits = await Promise.all(
        this.waiting.splice(0, count - this.others.length).map((page) => this.revisit(page)),
      );
      this.others.push(...revisits.flat());
    }
  }

  /** Fetches a page that had this field, unless one has been. */
  async witness(name: string): Promise<void> {
    const at = this.waiting.findIndex((page) => shows(page, name));
    if (at < 0 || this.others.some((other) => shows(other, name))) return;
    this.others.push(...(await this.revisit(this.waiting.splice(at, 1)[0] as KnownPage)));
  }

  private async revisit({ url, records }: KnownPage): Promise<Revisit[]> {
    const { plan } = this;
    try {
      const snapshot = await this.pages.get(url, this.pageRead.snapshot.rendered);
      if (await onPage('notice', plan, snapshot)) this.interrupted = true;
      else {
        const { pageRead, signs } = await examine(plan, snapshot);
        // A record that has been deleted says nothing of the site's design.
        if (wasSentAway(plan.job, url, snapshot, pageRead.rows[0] ?? {})) plan.memory.drop(url);
        else return [{ pageRead, signs, records }];
      }
    } catch (error) {
      plan.job.run.signal.throwIfAborted();
      if (failureOf(error).code === 'NOT_FOUND') plan.memory.drop(url);
      else this.interrupted = true;
    }
    return [];
  }
}

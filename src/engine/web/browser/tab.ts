import type { Download, Page } from 'playwright-core';
import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { NextPage } from '../../../contracts/reading.js';
import type { Exchange, Snapshot } from '../../../contracts/snapshot.js';
import type { PageState, Step, StepResult, StepScope, Target } from '../../../contracts/steps.js';
import type { Place, Ready, Tab } from '../../../contracts/tab.js';
import { UnreadRobots } from '../robots.js';
import { clickOn, reveal, scrollOn } from './advance.js';
import type { Context, GuardedPage, Outside } from './context.js';
import { Driver } from './driver.js';
import { firstLine } from './errors.js';
import type { Loan } from './guard.js';
import { outlineOf, passwordFields, showingSecrets } from './outline.js';
import { perform } from './perform.js';
import { placeOf } from './place.js';
import { calm, settle } from './settle.js';
import { shows, targetOf } from './target.js';

/** Chromium's names for a reply that came, but that it has no page to show for. */
const ANSWERED = /ERR_HTTP_RESPONSE_CODE_FAILURE|ERR_INVALID_AUTH_CREDENTIALS/;
const OPENING_MS = 5000;

interface Window {
  page: Page;
  guarded: Promise<GuardedPage>;
}

/** One loan of a page. */
export class LentTab implements Tab {
  /** Somebody has had the page itself, and may have left anything on it. */
  driven = false;
  readonly #context: Context;
  readonly #outside: Outside;
  readonly #loan: Loan;
  readonly #windows: Window[];
  #current: GuardedPage;

  constructor(first: GuardedPage, context: Context, outside: Outside, loan: Loan) {
    this.#current = first;
    this.#context = context;
    this.#outside = outside;
    this.#loan = loan;
    this.#windows = [{ page: first.driver.page, guarded: Promise.resolve(first) }];
    first.guard.lend(loan);
    first.driver.page.on('popup', this.#adopt).on('download', this.#decline);
  }

  get page(): Page {
    this.driven = true;
    return this.#current.driver.page;
  }

  get traffic(): readonly Exchange[] {
    return this.#current.driver.traffic.exchanges;
  }

  goto(url: string): Promise<void> {
    const { profile } = this.#loan.access;
    if (!profile || !URL.canParse(url)) return this.#open(url);
    // A site that rotates its cookie takes each one once, so the next visit must start from what this one is given.
    return profile.inTurn(url, async (alone) => {
      if (alone) await this.#context.loadCookies(profile);
      await this.#open(url);
      if (alone) await this.#context.keepStorage(profile);
    });
  }

  async #open(url: string): Promise<void> {
    for (;;) {
      try {
        return await this.#navigate(url);
      } catch (error) {
        if (!(error instanceof UnreadRobots)) throw error;
        await this.#navigate(error.url);
        const { status, body } = await this.snapshot();
        await error.take(status, body);
      }
    }
  }

  async #navigate(url: string): Promise<void> {
    const { driver, guard } = this.#current;
    const { page } = driver;
    await guard.admit(url, this.#loan);
    // With only its fragment changed, the address would load nothing and the old content would pass for new.
    if (url.includes('#') && page.url().split('#')[0] === new URL(url).href.split('#')[0])
      await page.goto('about:blank');
    try {
      await driver.open(url, LIMITS.fetchMs);
    } catch (error) {
      if (/ERR_CERT_AUTHORITY_INVALID/.test(messageOf(error)) && this.#context.proxy.verify(guard.destination)) {
        await page.waitForURL(/^chrome-error:/, { waitUntil: 'domcontentloaded', timeout: OPENING_MS }).catch(() => {});
        return this.#navigate(url);
      }
      const redirected = /interrupted by another navigation/.test(messageOf(error)) && !guard.refusal;
      if (!redirected && !ANSWERED.test(messageOf(error))) throw this.#navigationFailure(error);
      await page.waitForURL((now) => redirected || now.protocol === 'chrome-error:', { waitUntil: 'domcontentloaded' });
    }
    const response = driver.traffic.documents.get(page.mainFrame());
    if (response) await this.#outside.gate.heed(response.url(), response.status(), response.headers());
  }

  snapshot(): Promise<Snapshot> {
    return this.#checked(this.#current.driver.snapshot());
  }

  settle(ready?: Ready): Promise<Snapshot> {
    return this.#checked(settle(this.#current.driver, ready));
  }

  async advance(next: Exclude<NextPage, { kind: 'url' }>, rowsCss?: string): Promise<boolean> {
    const { driver } = this.#current;
    const advanced = await (next.kind === 'scroll' ? scrollOn(driver, rowsCss) : clickOn(driver, next.css, rowsCss));
    this.#throwRefusal();
    return advanced;
  }

  reveal(): Promise<boolean> {
    return reveal(this.#current.driver);
  }

  outline(): Promise<string> {
    return outlineOf(this.#current.driver.page);
  }

  async targetOf(ref: string, inputs: StepScope['inputs'] = {}): Promise<Target> {
    const { page } = this.#current.driver;
    const found =
      /^\w+$/.test(ref) &&
      (await page
        .getByRef(ref)
        .count()
        .catch(() => 0));
    if (found) return targetOf(page.getByRef(ref), inputs);
    throw new SitegraphError('DRIFT', `The page has no element with the ref ${ref} any more.`, {
      hint: 'Take a new outline.',
    });
  }

  placeOf(ref: string, inputs: StepScope['inputs']): Promise<Place> {
    return placeOf(this.#current.driver.page.getByRef(ref), inputs);
  }

  async perform(step: Step, scope: StepScope): Promise<StepResult> {
    const result = await perform(step, { ...scope, tab: this, profile: this.#loan.access.profile });
    await calm(this.#current.driver);
    this.#throwRefusal();
    return result;
  }

  shows(state: PageState, inputs: StepScope['inputs']): Promise<boolean> {
    return shows(this.#current.driver.page, state, inputs);
  }

  async screenshot(png?: { full: boolean }): Promise<Uint8Array> {
    const { page } = this.#current.driver;
    const mask = [...passwordFields(page), ...(await showingSecrets(page, this.#loan.access.profile))];
    const covered = { mask, maskColor: '#444' };
    if (!png) return page.screenshot({ type: 'jpeg', quality: 60, ...covered });
    const size = await page.evaluate(() =>
      Math.max(document.documentElement.scrollHeight, document.documentElement.scrollWidth),
    );
    if (png.full && size > LIMITS.screenshotPixels) {
      const message = `${page.url()} is ${size} pixels long, and a screenshot may be ${LIMITS.screenshotPixels}.`;
      throw new SitegraphError('TOO_LARGE', message, { hint: 'Take one of the window alone.' });
    }
    // An image that is slow to come is left out.
    const haveCome = (): boolean => [...document.images].every(({ complete }) => complete);
    await page.waitForFunction(haveCome, undefined, { timeout: OPENING_MS, polling: 100 }).catch(() => {});
    return page.screenshot({ type: 'png', fullPage: png.full, ...covered });
  }

  windows(): string[] {
    return this.#windows.map(({ page }) => page.url());
  }

  async switchTo(index: number): Promise<void> {
    if (index === this.#windows.length) await this.page.waitForEvent('popup', { timeout: OPENING_MS }).catch(() => {});
    const window = this.#windows[index];
    if (!window || window.page.isClosed()) throw new SitegraphError('DRIFT', `The page has no window ${index} open.`);
    this.driven = true;
    this.#current = await window.guarded;
  }

  /** Ends the loan, and closes every window but the first. */
  async end(): Promise<void> {
    const [first, ...others] = this.#windows;
    first?.page.off('popup', this.#adopt).off('download', this.#decline);
    await Promise.allSettled(others.map(({ page }) => page.close()));
  }

  /** A page that is only being read has no business filling the disk. */
  readonly #decline = (download: Download): void => {
    if (!this.driven) download.cancel().catch(() => {});
  };

  readonly #adopt = (page: Page): void => {
    const guarded = Driver.of(page).then((driver) => this.#context.guarded(driver, this.#loan.access));
    guarded.then(({ guard }) => guard.lend(this.#loan)).catch(() => {});
    this.#windows.push({ page, guarded });
    page.on('popup', this.#adopt);
  };

  /** A navigation that the page began itself can fail as `goto` can, and what is left is not the page asked for. */
  async #checked(taken: Promise<Snapshot>): Promise<Snapshot> {
    const snapshot = await taken;
    this.#throwRefusal();
    const lost = this.#current.driver.page.url().startsWith('chrome-error:') && snapshot.status < 400;
    if (lost) throw this.#navigationFailure(new Error('the connection failed'));
    return snapshot;
  }

  /** Once only: the page has stayed where it was, and whoever drives it can go on from there. */
  #throwRefusal(): void {
    const { guard } = this.#current;
    const { refusal } = guard;
    guard.refusal = undefined;
    if (refusal) throw refusal;
  }

  #navigationFailure(error: unknown): unknown {
    this.#throwRefusal();
    const { destination } = this.#current.guard;
    const cause = /net::\w+/.exec(messageOf(error))?.[0] ?? firstLine(error);
    if (error instanceof Error && error.name === 'TimeoutError') {
      return new SitegraphError('TIMEOUT', `${destination} did not load in ${LIMITS.fetchMs / 1000} s.`);
    }
    if (/Download is starting|ERR_ABORTED/.test(cause)) {
      return new SitegraphError('UNREADABLE', `${destination} is not a page that a browser can show.`);
    }
    return (
      this.#context.proxy.refusalOf(destination) ??
      new SitegraphError('NETWORK', `${destination} did not load: ${cause}.`)
    );
  }
}

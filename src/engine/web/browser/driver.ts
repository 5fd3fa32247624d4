import type { CDPSession, Page } from 'playwright-core';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { capture } from './capture.js';
import { isNavigation, within } from './errors.js';
import { Traffic } from './traffic.js';

const ANSWER_MS = 30_000;
/** A page that redirects by script can lose several documents in a row under one Snapshot. */
const CAPTURE_TRIES = 5;

/** One Chromium page, with its own line to it and a watch on its traffic. It outlives the runs that borrow it. */
export class Driver {
  readonly page: Page;
  readonly cdp: CDPSession;
  readonly traffic: Traffic;

  private constructor(page: Page, cdp: CDPSession, traffic: Traffic) {
    this.page = page;
    this.cdp = cdp;
    this.traffic = traffic;
  }

  static async of(page: Page, traffic: Traffic = new Traffic(page)): Promise<Driver> {
    const cdp = await page.context().newCDPSession(page);
    cdp.on('Page.frameNavigated', ({ frame }) => frame.parentId ?? traffic.documentReplaced());
    await cdp.send('Page.enable');
    return new Driver(page, cdp, traffic);
  }

  /** Resolves once the document is parsed, or has given up: one that starts a navigation which is stopped never ends. */
  async open(url: string, timeout: number): Promise<void> {
    const { cdp, page } = this;
    let topFrame: string | undefined;
    let stop = (): void => {};
    const stopped = new Promise<void>((resolve) => {
      stop = resolve;
    });
    const onCommit = ({ frame }: { frame: { id: string; parentId?: string; unreachableUrl?: string } }): void => {
      if (!frame.parentId && !frame.unreachableUrl) topFrame = frame.id;
    };
    const onStop = ({ frameId }: { frameId: string }): void => void (frameId === topFrame && stop());
    cdp.on('Page.frameNavigated', onCommit).on('Page.frameStoppedLoading', onStop);
    try {
      await Promise.race([page.goto(url, { waitUntil: 'domcontentloaded', timeout }), stopped]);
    } finally {
      cdp.off('Page.frameNavigated', onCommit).off('Page.frameStoppedLoading', onStop);
    }
  }

  /** Runs `inPage` in the top document. Playwright's `evaluate` would first install its own script in each new one. */
  async call<Argument, Result>(inPage: (argument: Argument) => Result, argument: Argument): Promise<Awaited<Result>> {
    const expression = `(${inPage})(${JSON.stringify(argument)})`;
    const evaluated = this.cdp.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
    const { result, exceptionDetails } = await within(ANSWER_MS, this.page.url(), evaluated);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  async snapshot(): Promise<Snapshot> {
    for (let tries = 1; ; tries++) {
      try {
        return await capture(this);
      } catch (error) {
        if (tries === CAPTURE_TRIES || !isNavigation(error)) throw error;
        await this.page.waitForLoadState('domcontentloaded');
      }
    }
  }
}

import type { Frame, Page } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import type { Driver } from './driver.js';
import { isNavigation } from './errors.js';
import { backToTop, type ListView, nextScreen, viewList } from './in-page/scroll.js';
import { calm, isSameSite, PATIENCE, Watch } from './settle.js';

/** How long a control may be covered or moving before it is clicked by script. */
const CLICKABLE_MS = 2000;
const REVEALED_SCREENS = 20;
const NO_ROWS = ':not(*)';

/** Scrolls on until other rows are shown. False at the end of the list. */
export async function scrollOn(driver: Driver, rowsCss = NO_ROWS): Promise<boolean> {
  const list = await listOn(driver, rowsCss);
  const before = await list.view();
  while (await list.scroll()) {
    const view = await list.when((now) => !now.gap);
    if (view.rows !== before.rows) return true;
  }
  // At the bottom, a changed text is a clock's more likely than a new row's, unless a reply came with it.
  const replies = driver.traffic.exchanges.length;
  const grown = (now: ListView): boolean =>
    now.extent !== before.extent || (now.rows !== before.rows && driver.traffic.exchanges.length > replies);
  return grown(await list.when(grown)) || list.end();
}

/** Shows each screen of the page once. False if there was no need. */
export async function reveal(driver: Driver): Promise<boolean> {
  let screens = 0;
  while (screens < REVEALED_SCREENS && (await driver.call(nextScreen, undefined))) screens++;
  if (!screens) return false;
  // A handler that waits for the scrolling to stop must find the page still at its end.
  await calm(driver);
  await driver.call(backToTop, undefined);
  return true;
}

/** Clicks "load more" or "next". False when the control is gone, disabled or does nothing. */
export async function clickOn(driver: Driver, css: string, rowsCss = NO_ROWS): Promise<boolean> {
  const list = await listOn(driver, rowsCss);
  const before = await list.view();
  const control = (await frameWith(driver.page, css))?.locator(`css=${css}`).filter({ visible: true }).first();
  if (!control || !(await control.count()) || !(await control.isEnabled())) return false;
  // A real click that timed out may have landed, and a second one would skip a page.
  const clickable = await control.click({ trial: true, timeout: CLICKABLE_MS }).then(
    () => true,
    () => false,
  );
  await (clickable ? control.click() : control.dispatchEvent('click'));
  const changed = (now: ListView): boolean =>
    now.rows !== before.rows && !now.rows.startsWith('0:') === !before.rows.startsWith('0:');
  return (await list.when(changed)).rows !== before.rows || list.end();
}

interface List {
  view(): Promise<ListView>;
  scroll(): Promise<boolean>;
  /** The first view that `ready` accepts while nothing is loading, or the last once the page has gone quiet. */
  when(ready: (view: ListView) => boolean): Promise<ListView>;
  /** False, or a throw if the list stopped because the request for more of it failed. */
  end(): false;
}

async function listOn(driver: Driver, rowsCss: string): Promise<List> {
  const { page, traffic } = driver;
  const frame = await frameWith(page, rowsCss);
  const rows = frame?.locator(`css=${rowsCss}`) ?? page.locator(NO_ROWS);
  const view = (): Promise<ListView> => rows.evaluateAll(viewList, false);
  const own = (url: string): boolean => isSameSite(url, page.url());
  return {
    view,
    scroll: async () => (await rows.evaluateAll(viewList, true)).moved,
    async when(ready) {
      const watch = new Watch(driver);
      for (;;) {
        await watch.look();
        if (watch.overdue) return view();
        if (!watch.isCalm(PATIENCE.ready)) continue;
        const now = await view().catch((error: unknown) => (isNavigation(error) ? undefined : Promise.reject(error)));
        if (now && (ready(now) || watch.isCalm(PATIENCE.missing))) return now;
      }
    },
    end() {
      const last = traffic.exchanges.findLast(({ url }) => own(url));
      const lost = traffic.unanswered.findLast(own) ?? new Watch(driver).unfinished()[0];
      if (lost) throw new SitegraphError('NETWORK', `The list on ${page.url()} stopped: ${lost} gave no reply.`);
      if (!last || (last.status < 500 && last.status !== 429)) return false;
      const code = last.status === 429 ? 'RATE_LIMITED' : 'UPSTREAM';
      throw new SitegraphError(code, `The list on ${page.url()} stopped: ${last.url} answered ${last.status}.`);
    },
  };
}

/** A Snapshot inlines its frames, so what a selector matched there may lie in any of them. */
async function frameWith(page: Page, css: string): Promise<Frame | undefined> {
  for (const frame of page.frames()) {
    if (
      await frame
        .locator(`css=${css}`)
        .count()
        .catch(() => 0)
    )
      return frame;
  }
  return undefined;
}

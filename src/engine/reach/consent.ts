// A page that asks for consent is declined, never accepted, and the page behind it is asked for again.
import { type FailureCode, SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import { consentOn } from '../page/stand-ins/index.js';

/** Clicks the way to decline, and opens `url` again. False if the tab shows no consent page, or that has no such way. */
export async function declineInTab(tab: Tab, snapshot: Snapshot, url: string): Promise<boolean> {
  const name = (await consentOn(snapshot, url))?.decline?.caption;
  if (name === undefined) return false;
  const { page } = tab;
  const button = page.getByRole('button', { name, exact: true }).or(page.getByRole('link', { name, exact: true }));
  const clicked = await button
    .first()
    .click({ timeout: 3000 })
    .then(
      () => true,
      () => false,
    );
  if (!clicked) return false;
  await tab.settle();
  await tab.goto(url);
  return true;
}

/** Throws for a consent page that stands in the place of `url`. */
export async function checkConsent(snapshot: Snapshot, url: string, code: FailureCode = 'BLOCKED'): Promise<void> {
  if (!(await consentOn(snapshot, url))) return;
  const message = `${url} is behind the consent page ${snapshot.url.replace(/[?#].*/s, '')}, which could not be declined.`;
  throw new SitegraphError(code, message, {
    hint: 'Sitegraph never accepts for you. Make your choice in a browser, and save its cookies as a profile.',
  });
}

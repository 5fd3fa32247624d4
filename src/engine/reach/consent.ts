// A page that asks for consent is declined, never accepted, and the page behind it is asked for again.
import { type FailureCode, SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { WebRequest } from '../../contracts/web.js';
import { contextOf } from '../page/context.js';
import type { Element } from '../page/dom.js';
import { formOf, submits, typeOf } from '../page/form/controls.js';
import { requestOf } from '../page/form/submission.js';
import { captionOf, consentOn } from '../page/stand-ins/consent.js';

/** The request that a browser with no scripts would send on declining, if there is one. */
export function declineRequest(
  snapshot: Snapshot,
  control: Element,
): Omit<WebRequest, 'access' | 'signal'> | undefined {
  const form = submits(control) ? formOf(control, snapshot) : undefined;
  if (form?.element) {
    // Boxes that come ticked would say yes to something.
    const offered = form.controls.filter((each) => typeOf(each) !== 'hidden');
    return requestOf(form, new Map(offered.map((each) => [each, []])), control);
  }
  const { href = '#' } = control.attribs;
  const url = href.startsWith('#') ? null : URL.parse(href, contextOf(snapshot).baseUrl);
  return url && /^https?:$/.test(url.protocol) ? { url: url.href } : undefined;
}

/** Clicks the way to decline, and opens `url` again. False if the tab shows no consent page, or that has no such way. */
export async function declineInTab(tab: Tab, snapshot: Snapshot, url: string): Promise<boolean> {
  const control = consentOn(snapshot, url)?.decline;
  if (!control) return false;
  const { page } = tab;
  const name = captionOf(control);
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
export function checkConsent(snapshot: Snapshot, url: string, code: FailureCode = 'BLOCKED'): void {
  if (!consentOn(snapshot, url)) return;
  const message = `${url} is behind the consent page ${snapshot.url.replace(/[?#].*/s, '')}, which could not be declined.`;
  throw new SitegraphError(code, message, {
    hint: 'Sitegraph never accepts for you. Make your choice in a browser, and save its cookies as a profile.',
  });
}

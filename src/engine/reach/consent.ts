// A page that asks for consent is declined, never accepted, and the page behind it is asked for again.
import { type FailureCode, SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { WebRequest } from '../../contracts/web.js';
import { contextOf } from '../page/context.js';
import { all, documentOf, type Element, matches } from '../page/dom.js';
import { captionOf, consentOn } from '../page/stand-ins/consent.js';
import { formOf, SUBMIT_BUTTONS } from '../web/login/static-form.js';

/** The request that a browser with no scripts would send on declining, if there is one. */
export function declineRequest(
  snapshot: Snapshot,
  control: Element,
): Omit<WebRequest, 'access' | 'signal'> | undefined {
  const { baseUrl } = contextOf(snapshot);
  const { href, formaction, formmethod } = control.attribs;
  const form = matches(control, SUBMIT_BUTTONS) ? formOf(control, documentOf(snapshot)) : undefined;
  const address = form ? (formaction ?? form.attribs.action ?? snapshot.url) : href?.startsWith('#') ? undefined : href;
  const url = address === undefined ? null : URL.parse(address, baseUrl);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  if (!form) return { url: url.href };
  // Boxes that come ticked would say yes to something.
  const sent = [...all(form, 'input[type=hidden i]'), control].filter(({ attribs }) => attribs.name);
  const fields = new URLSearchParams(sent.map(({ attribs }) => [attribs.name ?? '', attribs.value ?? '']));
  if (!/^post$/i.test(formmethod ?? form.attribs.method ?? ''))
    return { url: Object.assign(url, { search: `${fields}` }).href };
  const headers = { 'content-type': 'application/x-www-form-urlencoded', origin: new URL(snapshot.url).origin };
  return { url: url.href, method: 'POST', headers, body: `${fields}` };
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

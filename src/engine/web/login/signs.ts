import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { newNotices } from '../../page/form/notices.js';
import { pageText } from '../../page/text.js';
import { factOf } from '../../page/threads/facts.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { demandOf } from './controls.js';
import { controlsOf } from './static-form.js';

const PASSWORD_FIELD = /<input\b[^<>]{0,500}type=["']?password/i;
const LOGIN_PATH = /(^|[/_.-])(log_?-?[io]n|sign_?-?in|sso|auth|authorize|sessions\/new)($|[/.])/i;
/** A page that says more than this has content of its own, and a login box beside it. */
const LOGIN_PAGE_CHARACTERS = 800;

export const WORK = { wasSentToLogin, isLoginPage, hasLoginForm, complaintIn };
export const onPage = threadedIfHeavy('web/login/signs', WORK, 'recipe');

export function showsSignedIn(snapshot: Snapshot, { signedIn }: Login): Promise<boolean> {
  return factOf('shows', snapshot, signedIn);
}

function hasLoginForm(snapshot: Snapshot, login?: Login): boolean {
  return (
    PASSWORD_FIELD.test(snapshot.body) && demandOf([...controlsOf(snapshot, login).keys()])?.password !== undefined
  );
}

/** Whether a request for `askedUrl` ended on a login page that it did not ask for. */
export function wasSentToLogin(snapshot: Snapshot, askedUrl: string | undefined, login?: Login): boolean {
  if (!askedUrl || snapshot.url === askedUrl || !URL.canParse(askedUrl)) return false;
  const [asked, arrived] = [placeOf(askedUrl), placeOf(snapshot.url)];
  if (asked === arrived || LOGIN_PATH.test(asked)) return false;
  // With `open`, the login's address is an ordinary page, to which a site may send anyone.
  if (login && !login.open && arrived === placeOf(login.url) && new URL(login.url).pathname !== '/') return true;
  return LOGIN_PATH.test(arrived) && hasLoginForm(snapshot, login);
}

/** A login form, and little else. Some sites answer an expired login with one under the address asked for, and a 200. */
export function isLoginPage(snapshot: Snapshot, login?: Login): boolean {
  return hasLoginForm(snapshot, login) && pageText(snapshot).length < LOGIN_PAGE_CHARACTERS;
}

/** The error that a page shows and `before` did not, in the site's own words. */
export function complaintOf(snapshot: Snapshot, before: Snapshot): Promise<string | undefined> {
  return onPage('complaintIn', [snapshot, before]);
}

function complaintIn([snapshot, before]: [Snapshot, Snapshot]): string | undefined {
  return newNotices(snapshot, before)
    .filter(({ isAlert, tone }) => isAlert && tone !== 'success')
    .map(({ text }) => text)
    .sort((a, b) => b.length - a.length)[0];
}

function placeOf(address: string): string {
  const { host, pathname, hash } = new URL(address);
  return host + pathname.replace(/\/$/, '') + (/^#!?\//.test(hash) ? hash.replace(/\?.*/s, '') : '');
}

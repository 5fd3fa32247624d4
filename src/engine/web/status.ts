import { STATUS_CODES } from 'node:http';
import type { Failure, FailureCode } from '../../contracts/failure.js';
import { howToSaveProfile } from '../../contracts/profile.js';
import type { HeaderMap, Snapshot } from '../../contracts/snapshot.js';
import { wallOf } from './walls.js';

type Meaning = [code: FailureCode, hint?: string];

const MEANINGS: Record<number, Meaning> = {
  401: ['LOGIN_REQUIRED', `Name a profile that is signed in to this site. ${howToSaveProfile()}`],
  403: ['FORBIDDEN', 'The site refuses this visitor. Pass a profile that may see the page.'],
  404: ['NOT_FOUND'],
  407: ['NETWORK', "Check the outbound proxy's user and password."],
  408: ['TIMEOUT', 'Try again.'],
  410: ['NOT_FOUND'],
  413: ['TOO_LARGE', 'Send less.'],
  429: ['RATE_LIMITED', 'Try again later, and lower --fetch-rate if it recurs.'],
  451: ['FORBIDDEN', 'The site withholds this page for legal reasons.'],
};
const REJECTED: Meaning = ['BAD_INPUT', 'The site rejected the request. Check the address and the inputs.'];
const OUTAGE: Meaning = ['UPSTREAM', 'Try again when the site is back.'];

/** What is wrong with a reply, judged by its status and by the signs of a wall. Undefined for a page to read, and for a 304. */
export function failureOfReply(snapshot: Snapshot): Failure | undefined {
  const { status, headers, fetchedAt } = snapshot;
  const page = snapshot.url.replace(/[?#].*/s, '');
  const wall = wallOf(snapshot);
  if (wall) return blocked(page, wall);
  if (status < 300 || status === 304) return undefined;
  const wait = retryAfterMs(headers, fetchedAt);
  // Some APIs say "too fast" with a 403.
  const limited = status === 403 && (wait !== undefined || headers['x-ratelimit-remaining'] === '0');
  const [code, hint] = MEANINGS[limited ? 429 : status] ?? (status >= 400 && status < 500 ? REJECTED : OUTAGE);
  const waits = wait !== undefined && (code === 'RATE_LIMITED' || code === 'UPSTREAM');
  const answered = `${page} answered ${[status, STATUS_CODES[status]].join(' ').trim()}`;
  return {
    code,
    message: waits ? `${answered}, and asks us to wait ${Math.ceil(wait / 1000)} s.` : `${answered}.`,
    ...(hint && { hint }),
    ...(waits && { retryAfterMs: wait }),
  };
}

export function blocked(page: string, wall: string): Failure {
  return {
    code: 'BLOCKED',
    message: `${page} is behind a wall against bots: ${wall}.`,
    hint: "Sitegraph does not solve or evade these. Use the site's API, or ask its owner for access. If it guards only the login, run: sitegraph login",
  };
}

/** How long a reply asks us to wait. Undefined when it does not say, or says it in no known form. */
export function retryAfterMs(headers: HeaderMap, now: number): number | undefined {
  const value = headers['retry-after']?.trim();
  if (!value) return undefined;
  if (/^\d+(\.\d+)?$/.test(value)) return Math.min(Math.ceil(Number(value) * 1000), Number.MAX_SAFE_INTEGER);
  const until = httpDate(value);
  // The server's clock wrote the date, so the server's clock says how far off it is.
  return until === undefined ? undefined : Math.max(0, until - (httpDate(headers.date ?? '') ?? now));
}

function httpDate(text: string): number | undefined {
  if (!/\d\d:\d\d:\d\d/.test(text)) return undefined;
  // The oldest of HTTP's three date forms names no zone, and means GMT.
  const time = Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
  return Number.isNaN(time) ? undefined : time;
}

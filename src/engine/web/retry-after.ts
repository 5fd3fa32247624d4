import type { HeaderMap } from '../../contracts/snapshot.js';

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

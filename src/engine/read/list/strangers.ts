import type { Readings } from '../../../contracts/reading.js';
import type { Scope } from '../rules/scope.js';
import { classesOf } from './regions.js';

export interface ReadRow {
  scope: Scope;
  readings: Readings;
}

/** These name a notice as often as a row that is on offer, so they count only beside another sign. */
const NOTICE_NAME = /(^|[-_])(promo|promotion|banner|newsletter|cta|partner|house|upsell|notice|interstitial)([-_]|$)/i;
/** The share of rows that must stay on the site for one that leaves it to stand out. */
const USUAL = 0.75;

/** Leaves out what wears a row's markup and is none: a heading, a spacer, a notice, an advert with no mark. */
export function withoutStrangers(read: ReadRow[]): ReadRow[] {
  const rows = read.filter(({ readings }) => hasValues(readings));
  const staying = rows.filter((row) => leavesSite(row) === false);
  const namesOf = ({ scope }: ReadRow): string[] => (scope.nodes?.[0] ? classesOf(scope.nodes[0]) : []);
  return rows.filter((row) => {
    const isOutward = leavesSite(row) === true && staying.length >= rows.length * USUAL;
    if (!isOutward && !Object.values(row.readings).some(({ state }) => state === 'failed')) return true;
    const own = namesOf(row).filter(
      (name) => rows.filter((other) => namesOf(other).includes(name)).length <= Math.max(1, rows.length * (1 - USUAL)),
    );
    return !own.some((name) => NOTICE_NAME.test(name));
  });
}

function hasValues(readings: Readings): boolean {
  return Object.values(readings).some(
    (reading) =>
      reading.state === 'found' && reading.value !== false && !(Array.isArray(reading.value) && !reading.value.length),
  );
}

function leavesSite({ scope, readings: { url } }: ReadRow): boolean | undefined {
  if (url?.state !== 'found' || !URL.canParse(String(url.value))) return undefined;
  return new URL(String(url.value)).host !== new URL(scope.snapshot.url).host;
}

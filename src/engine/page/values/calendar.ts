import { rememberedByText } from './plain.js';

/** A date, and perhaps a time, as a text gives them. */
export interface Moment {
  /** The wall clock, as epoch milliseconds of the same reading in UTC. */
  wall: number;
  hasTime: boolean;
  /** Minutes east of UTC, if the text says. */
  offset?: number;
  /** The text names its zone by an abbreviation that several zones share. */
  unclearZone?: string;
}

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

/** Midnight of that day, or undefined if there is no such day. */
export function dayOf(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return year >= 1 && year <= 9999 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? date.getTime()
    : undefined;
}

export function midnightOf(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

const offsetFormat = rememberedByText(
  (timeZone) => new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }),
);

/** Minutes east of UTC in a zone at an instant. */
function offsetAt(instant: number, timezone: string | undefined): number {
  if (!timezone) return 0;
  const [, sign, hours, minutes] = /GMT([-+−])(\d+):(\d+)/.exec(offsetFormat(timezone).format(instant)) ?? [];
  return sign ? (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) : 0;
}

export function momentAt(instant: number, timezone: string | undefined): Moment {
  const offset = offsetAt(instant, timezone);
  return { wall: instant + offset * MINUTE, hasTime: true, offset };
}

/** The offset depends on the instant, which depends on the offset, so a first estimate is corrected once. */
export function offsetOfWall(wall: number, timezone: string | undefined): number {
  return offsetAt(wall - offsetAt(wall, timezone) * MINUTE, timezone);
}

function instantOf({ wall, offset }: Moment, timezone: string | undefined): number {
  return wall - (offset ?? offsetOfWall(wall, timezone)) * MINUTE;
}

/** `YYYY-MM-DD`: the day as written, or the day in `timezone` when the text is an instant. */
export function isoDate(moment: Moment, timezone: string | undefined): string {
  const { wall } = timezone && moment.offset !== undefined ? momentAt(instantOf(moment, timezone), timezone) : moment;
  return new Date(wall).toISOString().slice(0, 10);
}

/** In UTC, so that one instant has one text however it was written. */
export function isoInstant(moment: Moment, timezone: string | undefined): string {
  return new Date(instantOf(moment, timezone)).toISOString().replace('.000Z', 'Z');
}

/** Says no more than the text did: a day, a time with no zone, or an instant. */
export function isoMoment(moment: Moment, timezone: string | undefined): string {
  if (!moment.hasTime) return isoDate(moment, undefined);
  const instant = isoInstant(moment, timezone);
  return timezone || moment.offset !== undefined ? instant : instant.slice(0, -1);
}

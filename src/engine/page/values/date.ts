import type { ValueContext } from '../../../contracts/field.js';
import { dayOf, isoDate, MINUTE, type Moment, momentAt, offsetOfWall } from './calendar.js';
import { type Clock, clockIn } from './clock.js';
import { type Days, namedDays, numericDays, weekdayDays } from './day.js';
import { inOurCalendar, isForeignYear } from './eras.js';
import { LONGEST_VALUE } from './numerals.js';
import { ambiguous, found, invalid, type Outcome } from './parsed.js';
import { folded, plain } from './plain.js';
import { relativeMoment } from './relative-date.js';

const ISO =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ]([01]\d|2[0-3]):?([0-5]\d)(?::?([0-5]\d)(?:[.,](\d+))?)? ?(?:(Z|UTC)|([-+])([01]\d)(?::?([0-5]\d))?)?)?$/i;
/** Seconds or milliseconds, from 2001 to 2033: other long numbers are more likely to be identifiers. */
const EPOCH = /^1\d{9}(?:\d{3})?$/;
/** The "at" of "yesterday at 10:00". */
const AT = /(?:^| )(?:at|um|a|as|a las?|alle(?: ore)?|om|kl\.?|klo|o|v|u|в|о|у|uhr|on)(?= |$)/g;
const DURATION = /^\d+ ?h(?: ?\d+ ?m(?:in)?)?$/;
const LONGEST_DATE = 200;

/** The one date, with or without a time, in a text. */
export function readMoment(written: string, context: ValueContext): Outcome<Moment> {
  const { locale } = context;
  const moment = momentIn(written.length > LONGEST_VALUE ? plain(written) : inOurCalendar(written, locale), context);
  return moment.state === 'found' && isForeignYear(new Date(moment.value.wall).getUTCFullYear(), written, locale)
    ? ambiguous(plain(written), "may be a date of another calendar: set the source's locale, or read it as a string")
    : moment;
}

function momentIn(text: string, context: ValueContext): Outcome<Moment> {
  const exact = isoMomentOf(text) ?? (EPOCH.test(text) ? epochMoment(Number(text), context) : undefined);
  if (exact) return found(exact);
  if (text.length > LONGEST_DATE || DURATION.test(text)) return invalid(text, 'is not a date');
  const lower = folded(text).replace(/(?<=\d)t(?=\d\d:)/, ' ');
  const clock = clockIn(lower);
  // Loading every language's words takes a while, so the page's own goes first.
  for (const widely of [false, true]) {
    const relative = relativeMoment(lower, context, widely);
    if (relative) return found(relative);
    const days = daysIn(clock?.rest ?? lower, clock !== undefined, context, widely);
    if (days) return momentOn(days, clock, text, context);
  }
  return invalid(text, 'is not a date');
}

/** Takes seconds or milliseconds: as seconds, the smallest count of milliseconds would be in the year 5138. */
export function epochMoment(count: number, { timezone }: ValueContext): Moment | undefined {
  const instant = Math.round(Math.abs(count) < 1e11 ? count * 1000 : count);
  return Math.abs(instant) < 1e13 ? momentAt(instant, timezone) : undefined;
}

function isoMomentOf(text: string): Moment | undefined {
  const match = ISO.exec(text);
  if (!match || (text.length === 8 && !/^(?:19|20)/.test(text))) return undefined;
  const [, year, month, day, hour, minute, second = 0, fraction = '', utc, sign, hours, minutes = 0] = match;
  const midnight = dayOf(Number(year), Number(month), Number(day));
  if (midnight === undefined) return undefined;
  if (!hour) return { wall: midnight, hasTime: false };
  const time = (Number(hour) * 60 + Number(minute)) * MINUTE + Number(second) * 1000;
  const offset = sign ? (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) : utc ? 0 : undefined;
  return { wall: midnight + time + Number(fraction.padEnd(3, '0').slice(0, 3)), hasTime: true, offset };
}

function daysIn(text: string, hasClock: boolean, context: ValueContext, widely: boolean): Days | undefined {
  const written = numericDays(text, context) ?? namedDays(text, context, widely);
  if (written) return written;
  const words = hasClock ? text.replaceAll(',', ' ').replace(AT, ' ').trim() : text;
  const relative = hasClock ? relativeMoment(words || 'today', context, widely) : undefined;
  return relative && !relative.hasTime ? [relative.wall] : weekdayDays(words, hasClock, context, widely);
}

function momentOn(days: Days, clock: Clock | undefined, text: string, context: ValueContext): Outcome<Moment> {
  const [day, other] = days;
  if (day === undefined || Number.isNaN(clock?.ms)) return invalid(text, 'is not a date that exists');
  if (other !== undefined) {
    const [one, two] = [day, other].map((wall) => isoDate({ wall, hasTime: false }, undefined));
    return ambiguous(text, `could be ${one} or ${two}: set the source's locale, or give a pattern`);
  }
  if (!clock) return found({ wall: day, hasTime: false });
  const wall = day + clock.ms;
  return found({ wall, hasTime: true, offset: clock.offset, ...zoneOf(clock, wall, context) });
}

/** "ET" follows the seasons of New York. "CST" and "IST" are left to the source's timezone. */
function zoneOf({ unclearZone }: Clock, wall: number, context: ValueContext): Partial<Moment> {
  if (!unclearZone) return {};
  const city = { et: 'New_York', ct: 'Chicago', mt: 'Denver', pt: 'Los_Angeles' }[unclearZone];
  if (city) return { offset: offsetOfWall(wall, `America/${city}`) };
  return context.timezone ? {} : { unclearZone };
}

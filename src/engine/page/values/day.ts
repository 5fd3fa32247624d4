import type { ValueContext } from '../../../contracts/field.js';
import { DAY, dayOf, midnightOf, momentAt } from './calendar.js';
import { meaningsOf, nearLanguages, WORD } from './date-words.js';
import { dateOrderOf } from './locale.js';

/** The days that a text could mean, as midnights: none if it names a day that does not exist. */
export type Days = number[];

const EAST_ASIAN = /(?:(\d{4}) ?[年년] ?|(?<![年년\d] ?))(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일号號]?/g;
const VIETNAMESE = /(\d{1,2}) (?:thang|thg) (\d{1,2}),? (?:nam )?(\d{4})/g;
const NUMERIC = /(?<![\d.]|\d[/-]|\bv|version )(\d{1,4}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{1,4})(?![./-]?\d)/g;
const TOKEN = new RegExp(`\\d+|${WORD.source}`, 'gu');
/** Words that may stand between a day, its month and its year. */
const LINKING = /^(?:st|nd|rd|th|of|the|de|del|d|er|e|o|º|°|u|го|г|m|ngay|წლის|লা|ই|শে|রা|ঠা|พศ|คศ)$/;

function todayOf({ now, timezone }: ValueContext): number {
  return midnightOf(momentAt(now ?? Date.now(), timezone).wall);
}

function existing(...days: (number | undefined)[]): Days {
  return [...new Set(days.filter((day) => day !== undefined))];
}

/** Two digits mean the year that is at most twenty years ahead. */
function fullYear(digits: string, context: ValueContext): number {
  if (digits.length > 2) return Number(digits);
  const limit = new Date(todayOf(context)).getUTCFullYear() + 20;
  // A Thai page shortens the Buddhist year: 67 is 2567, our 2024.
  const ours = Number(digits) + (context.locale?.startsWith('th') && Number(digits) > 45 ? 57 : 0);
  return limit - ((limit - ours) % 100);
}

/** With no year, a page means the nearest such day, and more often a past one. */
function nearestDay(month: number, day: number, context: ValueContext): number | undefined {
  const today = todayOf(context);
  const year = new Date(today).getUTCFullYear();
  return existing(...[1, 0, -1].map((step) => dayOf(year + step, month, day))).find((each) => each < today + 92 * DAY);
}

/** The days of a date written in digits alone; undefined if the text has none. */
export function numericDays(text: string, context: ValueContext): Days | undefined {
  if (!/\d\D+\d/.test(text)) return undefined;
  const dates = [
    ...Array.from(text.matchAll(EAST_ASIAN), ([, year, month, day]) =>
      existing(
        year ? dayOf(Number(year), Number(month), Number(day)) : nearestDay(Number(month), Number(day), context),
      ),
    ),
    ...Array.from(text.matchAll(VIETNAMESE), ([, day, month, year]) =>
      existing(dayOf(Number(year), Number(month), Number(day))),
    ),
    ...Array.from(text.matchAll(NUMERIC), (match) => orderedDays(match, context)),
  ];
  return dates.length ? existing(...dates.flat()) : undefined;
}

function orderedDays([, a = '', mark, b = '', c = '']: RegExpMatchArray, context: ValueContext): Days {
  // With two digits, an Iranian page's year could be of either calendar.
  if (context.locale?.startsWith('fa') && a.length < 4 && c.length < 4) return [];
  if (a.length === 4) return c.length > 2 ? [] : existing(dayOf(fullYear(a, context), Number(b), Number(c)));
  if (a.length === 3 || c.length % 2) return [];
  const order = context.locale && dateOrderOf(context.locale);
  if (order === 'year' && c.length === 2) return existing(dayOf(fullYear(a, context), Number(b), Number(c)));
  const dayFirst = dayOf(fullYear(c, context), Number(b), Number(a));
  const monthFirst = dayOf(fullYear(c, context), Number(a), Number(b));
  // Countries that put the month first use slashes, so dots overrule a locale that was left at its default.
  if (order === 'day' || (mark === '.' && order !== 'month')) return existing(dayFirst ?? monthFirst);
  return order === 'month' && mark !== '.' ? existing(monthFirst ?? dayFirst) : existing(dayFirst, monthFirst);
}

/** The days of a date with a named month; undefined if the text has none. */
export function namedDays(text: string, context: ValueContext, widely: boolean): Days | undefined {
  if (!/(?<!\d)\d\d?(?!\d)/.test(text)) return undefined;
  const joined = text.replace(/([\u0e01-\u0e4e])\./g, '$1').replace(/เดือน|(?<= )ב(?=\p{L}{3})/gu, '');
  const tokens = (joined.match(TOKEN) ?? []).filter((token) => !LINKING.test(token));
  const dates = tokens.flatMap((token, index) => {
    const parts = isNumber(token) ? undefined : partsAround(tokens, index);
    const months = parts ? meaningsOf(token, 'month', widely ? [] : nearLanguages(context.locale)) : [];
    return parts && months.length ? [{ ...parts, months }] : [];
  });
  // In "mar. 5 nov. 2024" the first word is a weekday, which only the date without a year would take for a month.
  const dated = dates.filter(({ year }) => year);
  if (!dates.length || (!dated.length && tokens.some((token) => /^\d{4}$/.test(token)))) return undefined;
  // The first day of "May 3 - June 5, 2024" borrows its year from the second.
  const [start, end] = dates;
  if (start && !start.year && end?.year && /\d ?(?:[-–—]|to|until) ?\p{L}|\p{L} ?[-–—] ?\d\d? /u.test(text))
    dated.unshift({ ...start, year: end.year });
  const thai = /[\u0e01-\u0e4e]/.test(text) ? { ...context, locale: 'th' } : context;
  return existing(
    ...(dated.length ? dated : dates).flatMap(({ days, year, months }) =>
      months.flatMap((month) =>
        days.map((day) => (year ? dayOf(fullYear(year, thai), month, day) : nearestDay(month, day, context))),
      ),
    ),
  );
}

function isNumber(token: string): boolean {
  return token.charCodeAt(0) <= 57;
}

/** The day and the year that stand around a month's name. Two days, as in "3-5 May", are a range. */
function partsAround(tokens: string[], index: number): { days: number[]; year?: string } | undefined {
  const [far = '', before = '', after = '', next = '', last = ''] = [-2, -1, 1, 2, 3].map(
    (step) => tokens[index + step],
  );
  const isDay = (token: string): boolean => /^\d\d?$/.test(token);
  const isYear = (token: string): boolean => /^\d{4}$/.test(token);
  if (isDay(before) && isYear(after)) return { days: [far, before].filter(isDay).map(Number), year: after };
  if (isDay(after) && isYear(next)) return { days: [Number(after)], year: next };
  if (isDay(after) && isDay(next) && isYear(last)) return { days: [Number(after), Number(next)], year: last };
  if (isYear(before) && isDay(after)) return { days: [Number(after)], year: before };
  if (isYear(far) && isDay(before)) return { days: [Number(before)], year: far };
  // In "12 May, 10 comments" the second number counts something.
  if (isDay(before) && /^\d\d$/.test(after) && !next) return { days: [Number(before)], year: after };
  if (isDay(after) && /^\d\d$/.test(next) && /^(?:at)?$/.test(last)) return { days: [Number(after)], year: next };
  if (tokens.length > 6) return undefined;
  return isDay(before) || isDay(after) ? { days: [Number(isDay(before) ? before : after)] } : undefined;
}

/** A weekday alone is the latest such day, as in a list of messages. */
export function weekdayDays(text: string, hasClock: boolean, context: ValueContext, widely: boolean): Days | undefined {
  const [word, ...others] = text.replace(/-feira/, '').match(TOKEN) ?? [];
  // With no time beside them, "Sun" and "Die" are just words.
  if (!word || others.length || isNumber(word) || (!hasClock && /^[a-z]{1,4}$/.test(word))) return undefined;
  const today = todayOf(context);
  const weekdays = meaningsOf(word, 'weekday', widely ? [] : nearLanguages(context.locale));
  return weekdays.length
    ? weekdays.map((day) => today - ((new Date(today).getUTCDay() - day + 7) % 7) * DAY)
    : undefined;
}

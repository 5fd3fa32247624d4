// Dates in calendars other than the Gregorian. Read as ours, 1446/02/10 هـ would be a day in the Middle Ages.
import { DAY } from './calendar.js';
import { folded, plain, rememberedByText } from './plain.js';

type Calendar = 'persian' | 'islamic-umalqura';

/** Eras that keep our months, each with the year before its first. */
const ERAS: Record<string, number> = {
  ...{ 令和: 2018, 平成: 1988, 昭和: 1925, 大正: 1911, 明治: 1867, R: 2018, H: 1988, S: 1925 },
  ...{ 令: 2018, 平: 1988, 昭: 1925, 民國: 1911, 民国: 1911 },
};
const ERA_DATE =
  /(令和|平成|昭和|大正|明治|民[國国]|[令平昭]|\b[RHS](?=\d)) ?(元|\d{1,3}) ?[年./] ?(\d\d?) ?[月./] ?(\d\d?)(?!\d)日?/g;
const TAIWANESE = /(?<![\d./-])(1\d\d) ?[年./-] ?(\d\d?) ?[月./-] ?(\d\d?)(?![\d./-])日?/g;
const YEAR_FIRST = /(?<!\d)(?<year>1[34]\d\d) ?[./-] ?(?<month>\d\d?) ?[./-] ?(?<day>\d\d?)(?!\d)/;
const YEAR_LAST =
  /(?<!\d)(?<day>\d\d?) ?(?:[./-] ?(?<month>\d\d?) ?[./-]|(?<name>\p{L}[\p{L}\p{M} ]*)،?) ?(?<year>1[34]\d\d)(?!\d)/u;
const SOLAR = /(?<!\p{L})(?:ه\.? ?ش|ش|شمسی|SH|AP)(?!\p{L})/u;
const LUNAR = /(?<!\p{L})(?:هـ|ه\.? ?ق|ه|هجري|هجرية|قمری|A\.?H\.?|H|[hH]ijr[ia]\w*|[hH]icri)(?!\p{L})/u;
const BUDDHIST = { years: /(?<![\d.,:])(?:24[4-9]|25\d|26[0-4])\d(?![\d:])/g, ahead: 543 } as const;
/** When each calendar's year 0 began, and the length of its years in days. */
const EPOCHS: Record<Calendar, [start: number, yearDays: number]> = {
  persian: [Date.UTC(621, 2, 21), 365.2422],
  'islamic-umalqura': [Date.UTC(621, 6, 29), 354.367],
};

const formatOf = rememberedByText(
  (calendar) => new Intl.DateTimeFormat('en', { calendar, timeZone: 'UTC', dateStyle: 'short' }),
);

/** Intl only writes other calendars, so the day is looked for around where it must be. */
function gregorian(calendar: Calendar, year: number, month: number, day: number): string | undefined {
  const [start, yearDays] = EPOCHS[calendar];
  const near = start + Math.round((year + (month - 1) / 12) * yearDays + day - 1) * DAY;
  for (let time = near - 8 * DAY; time <= near + 8 * DAY; time += DAY) {
    const parts = Object.fromEntries(
      formatOf(calendar)
        .formatToParts(time)
        .map(({ type, value }) => [type, +value]),
    );
    if (parts.month === month && parts.day === day) return new Date(time).toISOString().slice(0, 10);
  }
  return undefined;
}

const monthsOf = rememberedByText((calendar): Map<string, number> => {
  const format = new Intl.DateTimeFormat(calendar === 'persian' ? 'fa' : 'ar', { calendar, month: 'long' });
  const months = Array.from({ length: 12 }, (_, index) => index + 1);
  return new Map(
    months.map((month) => [
      folded(format.format(new Date(gregorian(calendar as Calendar, 1400, month, 15) ?? 0))),
      month,
    ]),
  );
});

function calendarOf(text: string, locale: string): Calendar | undefined {
  if (SOLAR.test(text)) return 'persian';
  if (LUNAR.test(text)) return 'islamic-umalqura';
  return /^(?:fa|ps)\b/i.test(locale) ? 'persian' : /^ar-SA/i.test(locale) ? 'islamic-umalqura' : undefined;
}

/** The `plain` text, with a date of another calendar rewritten in ours where the text or the locale says which it is. */
export function inOurCalendar(written: string, locale = ''): string {
  const isoDay = (year: number, month: string, day: string): string => ` ${year}/${month}/${day} `;
  let text = plain(written).replace(ERA_DATE, (_, era, year, month, day) =>
    isoDay((ERAS[era] as number) + (year === '元' ? 1 : Number(year)), month, day),
  );
  if (/^zh-(?:TW|Hant)/i.test(locale))
    text = text.replace(TAIWANESE, (_, year, month, day) => isoDay(1911 + Number(year), month, day));
  if (/^(?:th|lo)\b/i.test(locale) || /[\u0e01-\u0edf]|\bB\.?E\b/.test(written))
    text = text.replace(BUDDHIST.years, (year) => String(Number(year) - BUDDHIST.ahead));
  const match = YEAR_FIRST.exec(text) ?? YEAR_LAST.exec(text);
  if (!match) return text.trim();
  const { year, month, day, name } = match.groups as Record<string, string | undefined>;
  const monthIn = (calendar: string): number | undefined => monthsOf(calendar).get(folded(name?.trim() ?? ''));
  const calendar = name ? (Object.keys(EPOCHS) as Calendar[]).find(monthIn) : calendarOf(text, locale);
  const ours = calendar && gregorian(calendar, Number(year), Number(month ?? monthIn(calendar)), Number(day));
  return ours ? text.replace(match[0], ours).replace(SOLAR, '').replace(LUNAR, '').trim() : text;
}

/** Whether a year that was read as ours is more likely another calendar's. */
export function isForeignYear(year: number, written: string, locale = ''): boolean {
  // The Chinese, Korean and Vietnamese lunar months keep our year's number.
  if (/农历|農曆|阴历|陰曆|旧暦|음력|âm lịch/i.test(written)) return true;
  // Two digits may be the end of a Hijri year, or a year of the Republic of China.
  if (!/\d{3}/.test(plain(written)) && /\d[./-]\d\d?[./-]\d/.test(plain(written))) {
    const isPast = year < 2000 && /^zh-(?:TW|Hant)/i.test(locale);
    if (isPast || (year % 100 > 35 && (/^ar\b/i.test(locale) || LUNAR.test(written)))) return true;
  }
  if (year >= 1300 && year < 1500) {
    const isEastern =
      /^(?:ar|fa|ps|ur|ku|ckb|ms|id|bn|tr|\w+-(?:IR|AF|SA))\b/i.test(locale) ||
      /[\u0600-\u06ff\u0980-\u09ff]/.test(written);
    // Historians name the month, or write ISO 8601.
    return isEastern || SOLAR.test(written) || LUNAR.test(written) || /\d[./]\d\d?[./]\d|\d-\d{4}/.test(written);
  }
  // The Buddhist, Hebrew and Korean years.
  if ((year >= 2440 && year < 2650) || (year >= 5600 && year < 5900) || (year >= 4250 && year < 4400)) return true;
  // Nepal's years are 57 ahead of ours, and Ethiopia's 7 behind, both with other months.
  if (year >= 2050 && (/^ne\b|-NP/i.test(locale) || /[\u0900-\u097f]|\bB\.?S\b/.test(written))) return true;
  return /ዓ[./]? ?ም|\bE\.C\b|शक|\bSaka\b/.test(written) || (/^(?:am|ti)\b/i.test(locale) && !/[a-z]/i.test(written));
}

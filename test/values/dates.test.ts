import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDate, parseValue } from '../../src/engine/page/values/index.js';

const now = Date.UTC(2024, 2, 31, 12);
const LOCALES = 'en-US en-GB de fr es it pt-BR nl ru pl cs uk tr sv fi hu el ro ca ja zh ko vi id hi he ar-EG th'.split(
  ' ',
);

describe('a date', () => {
  it.each([
    ['03/05/2024', 'en-US', '2024-03-05'],
    ['03/05/2024', 'en-GB', '2024-05-03'],
    ['03/05/2024', 'de', '2024-05-03'],
    ['13/05/2024', undefined, '2024-05-13'],
    ['05/05/2024', undefined, '2024-05-05'],
    ['03.05.24', undefined, '2024-05-03'],
    ['Published on March 5th, 2024 by Ann', 'en', '2024-03-05'],
    ['5 May 1821', 'en', '1821-05-05'],
    ['mar. 5 nov. 2024', 'fr', '2024-11-05'],
    ['1er août 2023', undefined, '2023-08-01'],
    ['5 listopada 2020', 'pl', '2020-11-05'],
    ['5 listopada 2020', 'hr', '2020-10-05'],
    ['Posted 12 May, 10 comments', 'en', '2024-05-12'],
    ['5 March 2024 10:00-11:00', 'en', '2024-03-05T10:00:00'],
    ['Dec 24', 'en', '2023-12-24'],
    ['2016年3月20日 午後9時40分', undefined, '2016-03-20T21:40:00'],
    ['March 5, 2024 at 12:30 am', 'en', '2024-03-05T00:30:00'],
    ['Tue, 05 Mar 2024 10:00:00 -0500', undefined, '2024-03-05T15:00:00Z'],
    ['Tue Mar 05 2024 10:00:00 GMT+0100 (Central European Standard Time)', undefined, '2024-03-05T09:00:00Z'],
    ['Tue Mar 5 10:00:00 UTC 2024', undefined, '2024-03-05T10:00:00Z'],
    ['2024-03-05 10:00:00 +0000 UTC', undefined, '2024-03-05T10:00:00Z'],
    ['July 4, 2023 9:00 AM ET', 'en', '2023-07-04T13:00:00Z'],
    ['2024-03-05T10:00:00.250+01:00', undefined, '2024-03-05T09:00:00.250Z'],
    ['yesterday at 10:15', 'en', '2024-03-30T10:15:00'],
    ['vor 3 Stunden', undefined, '2024-03-31T09:00:00Z'],
    ['il y a un mois', 'fr', '2024-02-29'],
    ['Updated 2 days ago', 'en', '2024-03-29'],
    ['1 year, 2 months ago', 'en', '2023-01-31'],
    ['3h ago', 'en', '2024-03-31T09:00:00Z'],
    ['3 часа назад', 'ru', '2024-03-31T09:00:00Z'],
  ])('%s in %s is %s', (text, locale, expected) => {
    expect(parseDate(text, { locale, now })).toBe(expected);
  });

  it.each([
    ['03/05/2024'],
    ['03/05/2024', 'en'],
    ['5 listopada 2020'],
    ['3-5 May 2024'],
    ['2024-01-01 to 2024-02-01'],
    ['May 3 - June 5, 2024'],
  ])('%s is ambiguous', (text, locale) => {
    expect(parseValue(text, { kind: 'date' }, { locale }).state).toBe('ambiguous');
    expect(parseDate(text, { locale })).toBeNull();
  });

  it.each([
    '2023-02-29',
    'March 2024',
    '2024',
    '31 April 2024',
    '2024-03-05 25:61',
    '1.2.3',
    'v1.2.10',
    'soon',
    '2 sets',
    '3 days',
    '5 h',
    'Sun',
    'Die',
    'Jan',
  ])('%s is none', (text) => {
    expect(parseDate(text, { now })).toBeNull();
  });

  it("puts a time with no zone in the source's timezone, summer time included", () => {
    const instant = (text) => parseValue(text, { kind: 'datetime' }, { timezone: 'Europe/Berlin' }).value;
    expect([instant('5 Jan 2024 10:00'), instant('5 Jul 2024 10:00')]).toEqual([
      '2024-01-05T09:00:00Z',
      '2024-07-05T08:00:00Z',
    ]);
  });

  it('keeps the day as written, unless the source has a timezone', () => {
    const day = (timezone) => parseValue('2024-03-05T23:30:00-05:00', { kind: 'date' }, { timezone }).value;
    expect([day(undefined), day('Asia/Tokyo')]).toEqual(['2024-03-05', '2024-03-06']);
  });

  it('does not choose among the zones that share an abbreviation', () => {
    const parsed = (timezone) => parseValue('5 Jan 2024 10:00 IST', { kind: 'datetime' }, { timezone });
    expect(parsed(undefined).state).toBe('ambiguous');
    expect(parsed('Asia/Kolkata').value).toBe('2024-01-05T04:30:00Z');
  });

  it('names an option that is wrong', () => {
    expect(() => parseDate('today', { timezone: 'Mars/Olympus' })).toThrow('"Mars/Olympus" is not a time zone.');
    expect(() => parseDate('today', { now: 'whenever' })).toThrow('"whenever" cannot be the option now.');
  });

  it('reads back whatever a locale writes', () => {
    const minutes = fc.integer({ min: 0, max: 35_000_000 });
    const property = fc.property(
      fc.constantFrom(...LOCALES),
      fc.constantFrom('medium', 'long', 'full'),
      minutes,
      (locale, dateStyle, count) => {
        const date = new Date(count * 60_000);
        const text = date.toLocaleString(locale, { dateStyle, timeStyle: 'short', timeZone: 'UTC' });
        expect(parseDate(text, { locale }), text).toBe(date.toISOString().slice(0, 19));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it('reads back how long ago a locale says it was', () => {
    const property = fc.property(fc.constantFrom(...LOCALES), fc.integer({ min: 1, max: 59 }), (locale, days) => {
      const text = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }).format(-days, 'day');
      expect(parseDate(text, { locale, now }), text).toBe(new Date(now - days * 86_400_000).toISOString().slice(0, 10));
    });
    fc.assert(property, { seed: 6, numRuns: 500 });
  });

  it('is a real date or nothing, whatever the text', () => {
    const unit = fc.constantFrom(...'0129:./- T', '2024', '31', 'May', 'pm', 'ago', 'years', '+0100');
    const property = fc.property(fc.string({ unit, maxLength: 10 }), (text) => {
      expect(parseDate(text, { now }) ?? '2024-01-01').toMatch(/^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{3})?Z?)?$/);
    });
    fc.assert(property, { seed: 7, numRuns: 3000 });
  });
});

import { knownLocale } from './locale.js';
import { folded, plain, rememberedByText } from './plain.js';

/** Tried when the page's own language and English explain nothing. Their words come from Intl. */
export const LANGUAGES = (
  'de fr es it pt nl ru pl cs sk uk be bg sr sr-Latn hr sl ro hu el tr sv da nb fi et lv lt ca id ms fil vi th ' +
  'hi bn ta ar ar-SY he fa ja zh zh-Hant ko ka hy sw af is'
).split(' ');

export type WordKind = 'month' | 'weekday';
/** Each name with its number: months from 1, weekdays from Sunday as 0. */
type Names = [name: string, number: number][];

export const WORD = /[\p{L}\p{M}]+/gu;

function namesFrom(language: string, styles: Intl.DateTimeFormatOptions[], kind: WordKind): Names {
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
    return Array.from({ length: kind === 'month' ? 12 : 7 }).flatMap((_, index): Names => {
      const date = kind === 'month' ? Date.UTC(2023, index, 15) : Date.UTC(2023, 0, 1 + index);
      const name = bareWord(format.formatToParts(date).find(({ type }) => type === kind)?.value ?? '');
      return name ? [[name, kind === 'month' ? index + 1 : index]] : [];
    });
  });
}

/** A name as one word: "de gener" is "gener", "ต.ค." is "ตค", and a numbered month has none. */
function bareWord(name: string): string | undefined {
  if (/\d/.test(plain(name))) return undefined;
  return folded(name)
    .replace(/^d[e'’] ?(?=\p{L}{3})(?<=[ '’])|-feira$/u, '')
    .match(WORD)
    ?.join('');
}

const NAMES: Record<WordKind, (language: string) => Names> = {
  // Beside a day, many languages inflect the month.
  month: rememberedByText((language) =>
    namesFrom(language, [{ month: 'long' }, { month: 'long', day: 'numeric' }, { month: 'short' }], 'month'),
  ),
  weekday: rememberedByText((language) => namesFrom(language, [{ weekday: 'long' }, { weekday: 'short' }], 'weekday')),
};

function numbersOf(word: string, names: Names, test: (word: string, name: string) => boolean): number[] {
  return [...new Set(names.filter(([name]) => test(word, name)).map(([, number]) => number))];
}

const isSame = (word: string, name: string): boolean => word === name;
const isShortFor = (word: string, name: string): boolean => word.length >= 3 && name.startsWith(word);
/** Slavic months take endings that Intl does not list, and Indic ones are spelt with either last vowel. */
const isInflected = (word: string, name: string): boolean =>
  name.length >= 6 &&
  word.startsWith(name.slice(0, -1)) &&
  /^(?:om|em|u|e|ssa|е|і|\p{M})$/u.test(word.slice(name.length - 1));

const lookUp = rememberedByText((key): number[] => {
  const [kind, languages = '', word = ''] = key.split('|');
  const names = (languages ? languages.split(' ') : LANGUAGES).flatMap(NAMES[kind as WordKind]);
  for (const test of [isSame, isShortFor, isInflected]) {
    const numbers = numbersOf(word, names, test);
    if (numbers.length) return numbers;
  }
  return [];
});

/** The months or weekdays that a folded word can name in these languages; with none given, in any. */
export function meaningsOf(word: string, kind: WordKind, languages: string[] = []): number[] {
  return word.length > 24 ? [] : lookUp(`${kind}|${languages.join(' ')}|${word}`);
}

/** The page's language, then English, which pages of every language fall back on. */
export function nearLanguages(locale: string | undefined): string[] {
  const known = locale && knownLocale(locale);
  return known && !known.startsWith('en') ? [known, 'en'] : ['en'];
}

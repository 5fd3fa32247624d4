import { memoize } from '../page/dom.js';
import { parseValue } from '../page/values/index.js';
import { likenessOf, meaningOf } from './names.js';
import type { Lesson, Subject, Wanted } from './wanted.js';

const LONGEST = 40;
const MOST_WORDS = 5;
/** So many digits in a row are a code, which is as long on every page. */
const CODE = /^\d{6,}$/;

/** How a text is built, as a locator's `like`, if that says what it is: a date, a phone number, a code, an amount with its unit. */
export const patternOf = memoize(({ value }: Wanted): string | undefined => {
  if (typeof value !== 'string' || value.length > LONGEST || /[*…\n]/.test(value)) return undefined;
  if (CODE.test(value)) return '9'.repeat(value.length);
  const pattern = value.replace(/\d+(?:[.,]\d+)*/g, '9').replace(/\s+/g, ' ');
  if (!pattern.includes('9') || pattern === '9' || (pattern.match(/\p{L}+/gu)?.length ?? 0) > MOST_WORDS)
    return undefined;
  const isDate =
    /\p{L}/u.test(value) && /\D\d{4}$/.test(value) && parseValue(value, { kind: 'date' }, {}).state === 'found';
  if (isDate) return pattern.replace(/\p{L}+\.?/gu, '*');
  // A unit is written small and after its number. Other letters are a name's or a code's, and change from page to page.
  return /^\p{L}|\p{Lu}/u.test(pattern) ? undefined : pattern;
});

/** The label that the examples were copied with, as a locator's `like`. Words before a colon may also be part of a title. */
export function openingOf(lessons: Lesson[], { field, type }: Subject): string | undefined {
  const texts = [...new Set(lessons.flatMap(({ items }) => items.map(({ written }) => written.trim())))];
  const label = type.kind === 'string' ? /^\p{L}[^:*…\n]{1,30}:(?!\/)/u.exec(texts[0] ?? '')?.[0] : undefined;
  if (!label || !texts.every((text) => text.startsWith(label))) return undefined;
  const isLabel = likenessOf(label, field) > 0.3 || (texts.length > 2 && !meaningOf(field)?.names.includes('title'));
  return isLabel ? `${label}**` : undefined;
}

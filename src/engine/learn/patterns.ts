import { remembered } from '../read/remembered.js';
import { parseValue } from '../read/values/index.js';
import type { Wanted } from './wanted.js';

const LONGEST = 40;
const MOST_WORDS = 5;
/** So many digits in a row are a code, which is as long on every page. */
const CODE = /^\d{6,}$/;

/** How a text is built, as a locator's `like`, if that says what it is: a date, a phone number, a code, an amount with its unit. */
export const patternOf = remembered(({ value }: Wanted): string | undefined => {
  if (typeof value !== 'string' || value.length > LONGEST || /[*…\n]/.test(value)) return undefined;
  if (CODE.test(value)) return '9'.repeat(value.length);
  const pattern = value.replace(/\d+(?:[.,]\d+)*/g, '9').replace(/\s+/g, ' ');
  if (!pattern.includes('9') || pattern === '9' || (pattern.match(/\p{L}+/gu)?.length ?? 0) > MOST_WORDS)
    return undefined;
  const isDate = /\d{4}/.test(value) && parseValue(value, { kind: 'date' }, {}).state === 'found';
  if (isDate) return pattern.replace(/\p{L}+\.?/gu, '*');
  // Units are written small. A word with a capital is a name, and changes from page to page.
  return /\p{Lu}\p{Ll}/u.test(pattern) ? undefined : pattern;
});

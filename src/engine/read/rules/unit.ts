import type { Money } from '../../../contracts/field.js';
import { isObject } from '../../../contracts/json.js';
import type { Hit } from './locate.js';

/** A number, a sign of a rate, and the word after them. Scripts with no spaces have a counter of one character there. */
const COUNTED =
  /(\d(?:[\d.,]*\d)?)\+? ?(?:\p{Sc} ?)?(\/ ?|(?:per|pro|par|an?) )?([%\p{sc=Han}\p{sc=Hangul}]|°?\p{L}+)/gu;
/** Words that start with this many of the same letters are taken for forms of one, such as its plural. */
const STEM = 3;

/** The word that the page shows after a number: the `kg` of "1.2 kg". A price has one only as a rate, as in "$9 / month". */
export function unitOf({ value, piece: { raw, machine } }: Hit): string | undefined {
  const amount = isObject(value) ? Number((value as Money).amount) : value;
  if (typeof amount !== 'number' || typeof raw !== 'string' || machine) return undefined;
  const isAmount = (number = ''): boolean =>
    [number.replaceAll(',', ''), number.replaceAll('.', '').replace(',', '.')].map(Number).includes(Math.abs(amount));
  const [, , rate, unit] = [...raw.matchAll(COUNTED)].find(([, number]) => isAmount(number)) ?? [];
  return rate || (!/\p{Sc}/u.test(raw) && !isObject(value)) ? unit?.toLowerCase() : undefined;
}

export function isSameUnit(one: string, other: string): boolean {
  const stemOf = (word: string): string => word.replace(/(?<=..)s$/, '').slice(0, STEM);
  return stemOf(one) === stemOf(other);
}

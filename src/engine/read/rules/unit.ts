// What stands beside a number or a date, and says what it means.

import type { Money } from '../../../contracts/field.js';
import { isObject } from '../../../contracts/json.js';
import type { Hit } from './locate.js';

/** A number, a sign of a rate, and the word after them. Scripts with no spaces have a counter of one character there. */
const COUNTED =
  /(\d(?:[\d.,]*\d)?)\+? ?(?:\p{Sc} ?)?(\/ ?|(?:per|pro|par|an?) )?([%\p{sc=Han}\p{sc=Hangul}]|°?\p{L}+)/gu;
const PREFIXED = /^(\p{L}+(?: \p{L}+){0,3}) ?[:：][^:：\n]{1,40}(?::\d\d.{0,10})?$/u;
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

/** The one currency or percent sign in the text of a plain number. */
export function symbolOf({ value, piece: { raw, machine } }: Hit): string | undefined {
  if (typeof value !== 'number' || typeof raw !== 'string' || machine) return undefined;
  const [symbol, other] = new Set(raw.normalize('NFKC').match(/[\p{Sc}%]/gu));
  return other ? undefined : symbol;
}

/** The label in a short text such as "Opens: 3 May", in lower case. */
export function prefixOf({ piece: { raw, machine } }: Hit): string | undefined {
  return typeof raw === 'string' && !machine ? PREFIXED.exec(raw)?.[1]?.toLowerCase() : undefined;
}

/** "Price" and "Sale price" are taken for one. */
export function isSamePrefix(one: string, other: string): boolean {
  return one.split(' ').some((word) => other.split(' ').some((each) => isSameUnit(word, each)));
}

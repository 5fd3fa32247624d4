// What stands beside a number or a date, and says what it means.

import type { Money, ValueType } from '../../../contracts/field.js';
import { isObject } from '../../../contracts/json.js';
import type { Hit } from './locate.js';

/** A number, a sign of a rate, and the word after them. Scripts with no spaces have a counter of one character there. */
const COUNTED =
  /(\d(?:[\d.,]*\d)?)\+? ?(?:\p{Sc} ?)?(\/ ?|(?:per|pro|par|an?) )?([%\p{sc=Han}\p{sc=Hangul}]|°?\p{L}+)/gu;
const PREFIXED = /^(\p{L}+(?: \p{L}+){0,3}) ?[:：][^:：\n]{1,40}(?::\d\d.{0,10})?$/u;
/** The words of a longer text are about other things than its number. */
const LONGEST_REMARK = 80;
/** An amount that is not what the thing costs. */
const NOT_ITS_OWN =
  /(?<!\p{L})(?:sav(?:e|ings?)|off|discount|was|rrp|msrp|deposit|up to|under|over|spar(?:e|en)|rabatt|uvp|[ée]conomisez|remise|ahorr[ae]s?|descuento|risparmia?|sconto|bespaar|korting)(?!\p{L})|^\+|^\(.*\)$/iu;
const FOR_SEVERAL = /^\d+ ?(?:for|für|pour|por|voor|payments of|[x×/]) ?(?:\p{Sc} ?[\d.,]+|[\d.,]+ ?\p{Sc})$/iu;
/** A percentage, or words on both sides. One word on either side may only name the number, as in "30 reviews". */
const WORDED = /%|\p{L}{2} \D*\d\S* ?\p{L}{2}/u;
const SCORE = /\d ?(?:stars? )?(?:\/|out of|of|von|sur|de|su|van) ?(5|10|20|100)(?![.,]?\d)/i;
/** Words that start with this many of the same letters are taken for forms of one, such as its plural. */
const STEM = 3;

/** The word that the page shows after a number: the `kg` of "1.2 kg". A price has one only as a rate, as in "$9 / month". */
export function unitOf({ value, piece: { raw, machine } }: Hit): string | undefined {
  const amount = isObject(value) ? Number((value as Money).amount) : value;
  if (typeof amount !== 'number' || typeof raw !== 'string' || machine) return undefined;
  const isOwn = (number = ''): boolean =>
    [number.replaceAll(',', ''), number.replaceAll('.', '').replace(',', '.')].map(Number).includes(Math.abs(amount));
  const [, , rate, unit] = [...raw.matchAll(COUNTED)].find(([, number]) => isOwn(number)) ?? [];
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

/**
 * Whether its text makes a number another thing than a plain one would be. A price may be a rate, a saving, an instalment or
 * a debit in brackets, or no price at all, as in "Only 3 left". Any number may count something else, as in "Back in 3 weeks".
 */
export function isQualified(hit: Hit, ofMoney: boolean): boolean {
  const { raw, machine } = hit.piece;
  if (typeof raw !== 'string' || machine || raw.length > LONGEST_REMARK) return false;
  const text = raw.trim();
  if (!ofMoney) return isLone(text) && WORDED.test(text);
  const hasSign = isObject(hit.value) ? Boolean(hit.value.symbol) : /\p{Sc}/u.test(text);
  if (!hasSign) return /\d/.test(text) && /\p{L}{2}/u.test(text);
  return isLone(text) ? NOT_ITS_OWN.test(text) || unitOf(hit) !== undefined : FOR_SEVERAL.test(text);
}

function isLone(text: string): boolean {
  return text.match(/\d(?:[\d.,]*\d)?/g)?.length === 1;
}

/** The top of a score's usual scale: the `/5` of "4.5 out of 5". */
export function scaleOf({ value, piece: { raw, machine } }: Hit): string | undefined {
  const top = typeof value === 'number' && typeof raw === 'string' && !machine ? SCORE.exec(raw)?.[1] : undefined;
  return top && `/${top}`;
}

/** The label in a short text such as "Opens: 3 May", in lower case. */
export function prefixOf({ piece: { raw, machine } }: Hit): string | undefined {
  return typeof raw === 'string' && !machine ? PREFIXED.exec(raw)?.[1]?.toLowerCase() : undefined;
}

/** "Price" and "Sale price" are taken for one. */
export function isSamePrefix(one: string, other: string): boolean {
  return one.split(' ').some((word) => other.split(' ').some((each) => isSameUnit(word, each)));
}

/** Money, or a plain number that had a currency sign in the examples. */
export function isMoney(type: ValueType, symbol = ''): boolean {
  return type.kind === 'money' || /\p{Sc}/u.test(symbol);
}

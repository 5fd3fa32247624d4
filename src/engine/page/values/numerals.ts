import { ambiguous, found, invalid, type Outcome } from './parsed.js';
import { endsWithScale, scaleOf } from './scales.js';

/** A number as a text writes it, before its separators are understood. */
export interface Numeral {
  digits: string;
  start: number;
  /** After the multiplier, if there is one. */
  end: number;
  /** The power of ten that a following "k" or "million" stands for. NaN where that cannot be told. */
  power: number;
}

/** Says what the mark in `1.249` or `1,249` is, if anything settles it. */
export type MarkRole = (mark: string, fraction: string) => 'decimal' | 'group' | undefined;

/** A longer text is a passage, in which a lone number could be anything. */
export const LONGEST_VALUE = 1000;
const NUMERAL = /\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+(?![.,]?\d)/gu;
const GROUPED = /^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d{2})+_\d{3})$/;
const WHOLE = /^\d+$|^\d{1,3}(?:,\d{3})+$/;
const LONGEST_SCALE = 32;

/** The numerals of a `plain` text, in order. `signBeside` gives the currency of the digits from `start` to `end`. */
export function numeralsIn(
  text: string,
  locale: string | undefined,
  signBeside?: (start: number, end: number) => string | undefined,
): Numeral[] {
  const runs: Numeral[][] = [];
  for (const { 0: digits, index: start } of text.matchAll(NUMERAL)) {
    const end = start + digits.length;
    const after = text.slice(end, end + LONGEST_SCALE);
    const scale = /^ ?\p{L}/u.test(after) ? scaleOf(after, { locale, sign: signBeside?.(start, end) }) : undefined;
    const power = endsWithScale(text.slice(Math.max(0, start - LONGEST_SCALE), start)) ? Number.NaN : scale?.power;
    const numeral = { digits, start, end: end + (scale?.length ?? 0), power: power ?? 0 };
    const run = runs.at(-1);
    if (run && continues(text, run.at(-1) as Numeral, numeral)) run.push(numeral);
    else runs.push([numeral]);
  }
  return runs.map((run) => (run.length > 1 ? sumOf(run) : (run[0] as Numeral)));
}

/** Whether two numerals are parts of one number, as in "1億2000万" and "2 tỷ 500 triệu". */
function continues(text: string, last: Numeral, next: Numeral): boolean {
  const gap = text.slice(last.end, next.start);
  if (!last.power || (gap !== '' && gap !== ' ')) return false;
  if (gap === '' || (next.power > 0 && next.power < last.power)) return true;
  return !next.power && /[만억천ỷỉ]$|triệu$/.test(text.slice(last.start, last.end));
}

function sumOf(run: Numeral[]): Numeral {
  const [first, last] = [run[0] as Numeral, run.at(-1) as Numeral];
  const whole = { digits: first.digits, start: first.start, end: last.end, power: Number.NaN };
  // In speech the last scale is left out: "1万5" is 15,000, and "2 tỷ 500" is 2.5 milliard.
  const isSpoken = !last.power && (last.digits.length < 2 || (run.at(-2) as Numeral).power > 4);
  if (isSpoken || run.some(({ digits, power }) => !WHOLE.test(digits) || Number.isNaN(power))) return whole;
  const terms: { value: bigint; power: number }[] = [];
  for (const { digits, power } of run) {
    let count = BigInt(digits.replaceAll(',', ''));
    // A larger scale takes in the smaller ones before it: "2千500万".
    while ((terms.at(-1)?.power ?? power) < power) count += terms.pop()?.value ?? 0n;
    terms.push({ value: count * 10n ** BigInt(power), power });
  }
  return { ...whole, digits: String(terms.reduce((sum, { value }) => sum + value, 0n)), power: 0 };
}

export function isSameNumeral(one: Numeral, other: Numeral): boolean {
  return one.digits === other.digits && Object.is(one.power, other.power);
}

/** A hyphen after a word or a number joins or ranges; only a free one is a sign. */
export function hasMinus(text: string, start: number): boolean {
  return /(?:^|[\s(:=])[-–]$/.test(text.slice(Math.max(0, start - 2), start));
}

export function unknownScale(digits: string): Outcome<never> {
  return ambiguous(digits, "has a word after it that may multiply it: set the source's locale, or give a pattern");
}

/** The exact decimal that a numeral stands for. */
export function decimalOf({ digits, power }: Numeral, roleOf: MarkRole): Outcome<string> {
  if (Number.isNaN(power)) return unknownScale(digits);
  const [, head = digits, mark, fraction = ''] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  if (!mark) return found(shifted(digits.replace(/\D/g, ''), '', power));
  if (head.includes(mark)) {
    if (!GROUPED.test(digits.replaceAll(mark, '_'))) return invalid(digits, 'is not a number');
    return found(shifted(digits.replace(/\D/g, ''), '', power));
  }
  if (/\D/.test(head) && !GROUPED.test(head.replace(/\D/g, '_'))) return invalid(digits, 'is not a number');
  const role = fraction.length === 3 && /^[1-9]\d{0,2}$/.test(head) ? roleOf(mark, fraction) : 'decimal';
  if (!role) return ambiguous(digits, `could be ${head}${fraction} or ${head}.${fraction}: set the source's locale`);
  const whole = head.replace(/\D/g, '');
  return found(role === 'group' ? shifted(whole + fraction, '', power) : shifted(whole, fraction, power));
}

/** Moves the point in the text itself, since 1.1 * 1000 is not 1100. */
export function shifted(whole: string, fraction: string, power: number): string {
  const integer = (whole + fraction.slice(0, power).padEnd(power, '0')).replace(/^0+/, '') || '0';
  return fraction.length > power ? `${integer}.${fraction.slice(power)}` : integer;
}

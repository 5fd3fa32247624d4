import { ambiguous, found, invalid, type Outcome } from './parsed.js';

/** A number as a text writes it, before its separators are understood. */
export interface Numeral {
  digits: string;
  start: number;
  /** After the multiplier, if there is one. */
  end: number;
  /** The power of ten that a following "k" or "million" stands for. */
  power: number;
}

/** Says what the mark in `1.249` or `1,249` is, if anything settles it. */
export type MarkRole = (mark: string, fraction: string) => 'decimal' | 'group' | undefined;

/** A longer text is a passage, in which a lone number could be anything. */
export const LONGEST_VALUE = 1000;
const NUMERAL = /\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+(?![.,]?\d)/gu;
const GROUPED = /^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d{2})+_\d{3})$/;
const MULTIPLIERS: [RegExp, number][] = [
  [/^(?:[kK]| k| ?(?:[tT]housand|Tsd\.?|тыс\.?|tys\.?))(?![\p{L}\d])|^千/u, 3],
  [/^ ?[万萬만]/, 4],
  [/^ ?(?:la(?:kh|c)s?)(?!\p{L})/iu, 5],
  [
    /^(?:M| ?(?:[mM]illion(?:s|en)?|mill[oó]n(?:es)?|milh(?:ão|ões)|milion[ei]|Mio\.?|mln\.?|mn|млн\.?))(?![\p{L}\d])/u,
    6,
  ],
  [/^ ?crores?(?!\p{L})/iu, 7],
  [/^ ?[亿億억]/, 8],
  [/^(?: ?(?:billion|bn|Mrd\.?|[mM]illiard(?:s|en?)?|mld\.?|млрд\.?))(?![\p{L}\d])/u, 9],
];

/** The numerals of a `plain` text, in order. */
export function numeralsIn(text: string): Numeral[] {
  return Array.from(text.matchAll(NUMERAL), ({ 0: digits, index: start }) => {
    const end = start + digits.length;
    const after = text.slice(end, end + 14);
    for (const [pattern, power] of after ? MULTIPLIERS : []) {
      const word = pattern.exec(after)?.[0];
      if (word) return { digits, start, end: end + word.length, power };
    }
    return { digits, start, end, power: 0 };
  });
}

/** A hyphen after a word or a number joins or ranges; only a free one is a sign. */
export function hasMinus(text: string, start: number): boolean {
  return /(?:^|[\s(:=])[-–]$/.test(text.slice(Math.max(0, start - 2), start));
}

/** The exact decimal that a numeral stands for. */
export function decimalOf({ digits, power }: Numeral, roleOf: MarkRole): Outcome<string> {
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

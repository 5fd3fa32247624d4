import type { ValueContext } from '../../../contracts/field.js';
import { decimalMarkOf } from './locale.js';
import { decimalOf, hasMinus, isSameNumeral, LONGEST_VALUE, type MarkRole, numeralsIn } from './numerals.js';
import { ambiguous, found, invalid, type Outcome } from './parsed.js';
import { plain } from './plain.js';

const SIMPLE = /^-?\d+$|^-?\d(?:\.\d+)?e[-+]?\d+$/i;
const VULGAR = /^[^\d¼-¾⅐-⅞-]*(?:(\d+) ?)?([¼-¾⅐-⅞])[^\d¼-¾⅐-⅞]*$/;
/** What stands between a score and its scale: "4.5 out of 5". */
const OUT_OF = /^ ?(?:stars? )?(?:\/|out of|of|von|sur|de|su|van|av|af|из|z|na) ?$/i;

/** In "–/5" the score is missing, and the number is its scale. */
const SCALE_ALONE = /^[-–—?]+ ?(?:\/|out of) ?$/i;

/** "< 5" is not 5. After a word, such a sign may be an arrow. */
const BOUND = /^[<>≤≥]=? ?\p{Sc}?$/u;

/** The one number in a text such as "288 pages", "1.2k" or "4.5 out of 5". */
export function readNumber(written: string, kind: 'int' | 'number', context: ValueContext): Outcome<number> {
  if (SIMPLE.test(written)) return checkedNumber(Number(written), kind, written);
  if (written.length > LONGEST_VALUE) return invalid(written, 'is too long to be a number');
  const text = plain(written).replace(/(?<=\d ?[ck]?m)[23]\b/g, '');
  const vulgar = VULGAR.exec(text);
  if (vulgar) return checkedNumber(Number(vulgar[1] ?? 0) + fractionValue(vulgar[2] ?? ''), kind, text);
  const numerals = numeralsIn(text, context.locale, (start) => /\p{Sc}(?= ?$)/u.exec(text.slice(0, start))?.[0]);
  const [numeral, second] = numerals;
  if (!numeral) return invalid(text, 'has no number');
  const isScore = second && numerals.length === 2 && OUT_OF.test(text.slice(numeral.end, second.start));
  const isFraction =
    /[¼-¾⅐-⅞]/.test(text) || (isScore && /^[1-7]\/[23468]$/.test(text.slice(numeral.start, second.end)));
  if (isFraction || (!isScore && numerals.some((other) => !isSameNumeral(other, numeral)))) {
    return ambiguous(text, 'has several numbers: narrow the selector, or give a pattern');
  }
  if (SCALE_ALONE.test(text.slice(0, numeral.start))) return invalid(text, 'has a scale but no score');
  if (BOUND.test(text.slice(0, numeral.start))) return ambiguous(text, 'is a bound, not a number: read it as a string');
  const decimal = decimalOf(numeral, markRole(kind === 'int' && !numeral.power, context));
  if (decimal.state !== 'found') return decimal;
  const negative = hasMinus(text, numeral.start - Number(/\p{Sc}/u.test(text[numeral.start - 1] ?? '')));
  return checkedNumber(negative ? -decimal.value : Number(decimal.value), kind, text);
}

function fractionValue(sign: string): number {
  const [numerator, denominator] = sign.normalize('NFKC').split('⁄');
  return Number(numerator) / Number(denominator);
}

function markRole(whole: boolean, { locale }: ValueContext): MarkRole {
  return (mark) => {
    const decimalMark = locale && decimalMarkOf(locale);
    if (decimalMark) return mark === decimalMark ? 'decimal' : 'group';
    return whole ? 'group' : undefined;
  };
}

export function checkedNumber(value: number, kind: 'int' | 'number', text: string): Outcome<number> {
  if (!Number.isFinite(value)) return invalid(text, 'is not a finite number');
  if (kind === 'int' && !Number.isInteger(value)) return invalid(text, 'is not a whole number');
  if (kind === 'int' && !Number.isSafeInteger(value))
    return invalid(text, 'is too large to be exact: read it as a string');
  return found(value === 0 ? 0 : value);
}

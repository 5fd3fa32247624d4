import type { Money, ValueContext } from '../../../contracts/field.js';
import {
  currencyOf,
  isCurrencyCode,
  signFrom,
  signIn,
  signUntil,
  THREE_DECIMALS,
  WHOLE_CURRENCIES,
} from './currencies.js';
import { decimalMarkOf } from './locale.js';
import {
  decimalOf,
  hasMinus,
  isSameNumeral,
  LONGEST_VALUE,
  type MarkRole,
  type Numeral,
  numeralsIn,
  unknownScale,
} from './numerals.js';
import { ambiguous, found, invalid, type Outcome } from './parsed.js';
import { plain } from './plain.js';

export interface MoneyContext extends ValueContext {
  /** Text from beside the price that may name its currency. */
  currencyHint?: string;
}

/** A numeral with the currency sign that belongs to it. */
interface Priced extends Numeral {
  sign?: string;
  signFollows?: boolean;
  /** Where the price starts and ends, its sign included. */
  from: number;
  to: number;
}

const FREE = /^(?:free|gratis|gratuite?|gratuito|kostenlos|бесплатно|zdarma|za darmo|ücretsiz|無料|免费|무료)[.!]?$/i;
/** After a number, these show that it counts something other than money. */
const UNIT = /^ ?(?:%|(?:[kcm]?m|[km]?g|ml|ft|oz|lbs?|[kmgt]b|pcs|inch(?:es)?|items?|reviews?|days?|stars?)(?!\p{L}))/u;
const SUPERSEDED =
  /(?<!\p{L})(?:was|rrp|msrp|uvp|statt|list(?: price)?|reg(?:\.|ular)?(?: price)?|old price|original price(?: was)?|compare at|save|avant|antes|au lieu de)[ :]*$/iu;
/** In running text, "40L" is a size and "AMD 5600" a processor. */
const DOUBTFUL_SIGN = /^(?:[LQR]|KM|MK|LE|DT|SR|QR|BD|ALL|TOP|TRY|CUP|GEL|PEN|MAD|SOS|AMD|PHP)$/;
/** Where these are at home, a point marks the decimals. */
const POINT_SIGN = /^(?:\$|£|US\$|USD|GBP)$/;
/** Words that follow a price and leave its amount alone. */
const QUALIFIER =
  /^(?:ea|each|only|off|net|nett|netto|brutto|gross|total|ttc|ht|iva|vat|btw|mwst|kdv|in[ck]l|ex[ck]l|pp|pcm|pw|ono|obo|vb|vhb|neu|new|used|sale|monthly|yearly|mtl|monatlich|mensuel|mensual|mensal|cada|st|stk|stück|pz|szt|ks|шт|versand|seulement|pièce|chacun|c|un|ud|cad|税込|税抜|起|から|부터)$/i;
const THRESHOLD = /orders? (?:over |above |of )?$/i;
const REMARK = /\([^()]*\p{L}[^()]*$/u;
const RANGE = /^ ?(?:[-–—~]|to|bis|à|до) ?$/;
const STARTING = /^(?:from|ab|von|de|desde|vanaf|od|от) $/i;
/** Other ways to write a price, such as "1.837, 32 €", "19€99", "$19⁹⁹", "50,-" and "99p", each made plain. */
const REPAIRS: [RegExp, string | ((...parts: string[]) => string)][] = [
  [/(\p{Sc})\.+(\d\d)(?![.,]?\d)/gu, '$1 0.$2'],
  [/(\d) ?([.,]) ?(\d\d)(?![\d%]|[.,]\d)/g, '$1$2$3'],
  [/^(\D*\d[\d .]*?) ?€ ?(\d\d)(?![\d.,]| ?[€%\p{L}])/gu, '$1,$2 €'],
  [/(\d)[.,]?([⁰¹²³⁴-⁹]{2})/g, (_, last, cents = '') => `${last}.${cents.normalize('NFKC')}`],
  [
    /(\d[\d.]*),(?: ?[-–—]{1,2})(?!\d)|(\d)\.[-–—]{1,2}(?!\d)/g,
    (_, grouped, last = '') => grouped?.replaceAll('.', '') ?? last,
  ],
  [/^(\p{Sc} ?\d+) (\d\d)$/gu, '$1.$2'],
  [/\b(US|AU|CA?|NZ|HK) \$/g, '$1$$'],
  [/(?<![\d.,£$])(\d\d?)(¢|p$)/g, (_, cents = '', sign) => `${sign === 'p' ? '£' : '$'}0.${cents.padStart(2, '0')}`],
];

/** The one price in a text. */
export function readMoney(written: string, context: MoneyContext): Outcome<Money> {
  if (written.length > LONGEST_VALUE) return invalid(written, 'is too long to be a price');
  const text = repaired(plain(written));
  const all = pricedIn(text, context);
  if (!all.length && FREE.test(text)) return found(moneyOf('0', undefined, context));
  const prices = likeliest(text, all);
  const [price] = prices;
  if (!price) return invalid(text, 'has no price');
  const range = rangeWith(text, price, all);
  // "From 26 to 50 €" states a starting price, as "From 26 €" does.
  const start = range && STARTING.test(text.slice(0, range[0].from)) ? range[0] : undefined;
  if (start && start.power === range?.[1].power) return amountOf(text, { ...start, sign: price.sign }, context);
  if (range || prices.some((other) => !isSameNumeral(other, price))) {
    return ambiguous(text, 'has several prices: narrow the selector, or give a pattern');
  }
  if (mayBeScaled(text, price, context)) return unknownScale(price.digits);
  const sign = price.sign ?? signIn(text) ?? signIn(plain(context.currencyHint ?? ''));
  return amountOf(text, { ...price, sign }, context);
}

/** A price in running text, with the words between it and its neighbours. */
export interface Mention {
  money: Money;
  before: string;
  after: string;
}

/** Every amount in a text that has a currency sign beside it. */
export function priceMentions(written: string, context: ValueContext): Mention[] {
  const text = repaired(plain(written));
  const all = pricedIn(text, context);
  const withRanges = all.map((price, index) => {
    const next = all[index + 1];
    return !price.sign && next?.signFollows && RANGE.test(text.slice(price.to, next.from))
      ? { ...price, sign: next.sign }
      : price;
  });
  const prices = withRanges.filter(({ sign, from, to, digits }) => {
    const isAlone = to - from === text.length && digits.length > 3;
    return sign && (isAlone || !DOUBTFUL_SIGN.test(sign) || currencyOf(sign, context) === context.currency);
  });
  return prices.flatMap((price, index) => {
    const money = amountOf(text, price, context);
    const [before, after] = [
      text.slice(prices[index - 1]?.to ?? 0, price.from),
      text.slice(price.to, prices[index + 1]?.from),
    ];
    return money.state === 'found' ? [{ money: money.value, before, after }] : [];
  });
}

export function pricesIn(text: string, context: ValueContext): Money[] {
  return priceMentions(text, context).map(({ money }) => money);
}

export function moneyOf(amount: string, sign: string | undefined, context: ValueContext): Money {
  return { amount, currency: currencyOf(sign, context), symbol: sign ?? null };
}

function repaired(text: string): string {
  return REPAIRS.reduce((result, [pattern, by]) => result.replace(pattern, by as string), text);
}

function amountOf(text: string, price: Priced, context: ValueContext): Outcome<Money> {
  const decimal = decimalOf(price, markRole(price, context));
  if (decimal.state !== 'found') return decimal;
  const negative = hasMinus(text, price.from) || (price.from < price.start && text[price.start - 1] === '-');
  return found(moneyOf(`${negative && Number(decimal.value) ? '-' : ''}${decimal.value}`, price.sign, context));
}

/** Signed numbers before bare ones, and the current price before one that it replaces or one in brackets. */
function likeliest(text: string, all: Priced[]): Priced[] {
  const before = ({ from }: Priced): string => text.slice(Math.max(0, from - 24), from);
  const signed = all.filter(({ sign }) => sign);
  const isCount = (price: Priced): boolean =>
    UNIT.test(text.slice(price.end, price.end + 12)) || REMARK.test(before(price));
  const prices = (signed.length ? signed : all.filter((price) => !isCount(price))).filter(
    (price) => !THRESHOLD.test(before(price)),
  );
  const current = prices.filter((price) => !SUPERSEDED.test(before(price)) && !/\([^()]*$/.test(before(price)));
  return current.length ? current : prices;
}

/** The two ends of the range that a price is one end of. In "10 - 20 €" only one of them has the sign. */
function rangeWith(text: string, price: Priced, all: Priced[]): [Priced, Priced] | undefined {
  const index = all.indexOf(price);
  const [previous, next] = [all[index - 1], all[index + 1]];
  const joined = (left: Priced, right: Priced): boolean => RANGE.test(text.slice(left.to, right.from));
  if (previous && joined(previous, price)) return [previous, price];
  return next && joined(price, next) && !/^ ?[%\p{L}]/u.test(text.slice(next.to)) ? [price, next] : undefined;
}

/** Whether a word that no table knows stands where a scale would: alone after a small amount, or before its currency. */
function mayBeScaled(
  text: string,
  { digits, end, power, sign, signFollows }: Priced,
  { locale }: ValueContext,
): boolean {
  if (power || (sign && signFollows)) return false;
  const [written, word = ''] = /^ ?([\p{L}\p{M}]+)\.? ?/u.exec(text.slice(end)) ?? [];
  if (!written || QUALIFIER.test(word) || signFrom(text, end + Number(text[end] === ' '))) return false;
  // In "5 UK£" the letters belong to the sign.
  if (end + written.length < text.length)
    return !sign && !/^ ?[A-Z]{2,3}$/.test(written) && signFrom(text, end + written.length) !== undefined;
  if (!/^\d{1,3}(?:[.,]\d\d?)?$/.test(digits)) return false;
  if (/[.,]\d$/.test(digits) || (/^\d[.,]/.test(digits) && /^(?:₹|Rs)/.test(sign ?? ''))) return true;
  // Cents show a price that is written out, in a currency that has them.
  if (/[.,]/.test(digits)) return WHOLE_CURRENCIES.has(currencyOf(sign, {}) ?? '') || (!locale && /[^ -ɏ]/.test(word));
  return !(locale ? /^en\b/i.test(locale) : POINT_SIGN.test(sign ?? '$')) || /[^ -~]/.test(word);
}

function pricedIn(text: string, { locale }: ValueContext): Priced[] {
  let taken = 0;
  const numerals = numeralsIn(text, locale, (start, end) => {
    const letters = /^ ?\p{L}{1,2} ?/u.exec(text.slice(end, end + 4))?.[0] ?? '';
    const before = signUntil(text, start - Number(text[start - 1] === ' '));
    // In "5 KM" and "20 TL" the letters are the currency.
    return (
      before ?? (signFrom(text, end + Number(text[end] === ' ')) ? undefined : signFrom(text, end + letters.length))
    );
  });
  return numerals.map((numeral, index) => {
    const price = withSign(text, numeral, taken, numerals[index + 1]);
    taken = price.to;
    return price;
  });
}

function withSign(text: string, numeral: Numeral, taken: number, next?: Numeral): Priced {
  const { start, end } = numeral;
  const beforeEnd = start - (/[ .-]{0,2}$/.exec(text.slice(Math.max(0, start - 2), start))?.[0].length ?? 0);
  const signEnd = text[beforeEnd] === '.' && signUntil(text, beforeEnd + 1) ? beforeEnd + 1 : beforeEnd;
  const afterStart = text[end] === ' ' ? end + 1 : end;
  const leading = signUntil(text, signEnd);
  const before = leading && signEnd - leading.length >= taken ? leading : undefined;
  const trailing = signFrom(text, afterStart);
  // In "2 $5.00" the sign clings to the next number.
  const clings = trailing && next?.start === afterStart + trailing.length && (afterStart > end || before);
  const after = clings ? undefined : trailing;
  if (!before)
    return { ...numeral, sign: after, signFollows: true, from: start, to: after ? afterStart + after.length : end };
  const from = signEnd - before.length;
  const code = [after, signUntil(text, text[from - 1] === ' ' ? from - 1 : from)].find(
    (sign) => sign && isCurrencyCode(sign),
  );
  return { ...numeral, sign: code ?? before, from, to: code && code === after ? afterStart + code.length : end };
}

/** The currency is evidence as well as the locale, since few currencies have three decimals. */
function markRole({ sign, signFollows, power }: Priced, context: ValueContext): MarkRole {
  return (mark, fraction) => {
    const currency = currencyOf(sign, context) ?? '';
    const decimalMark = context.locale && decimalMarkOf(context.locale);
    if (WHOLE_CURRENCIES.has(currency) && !power) return 'group';
    if (decimalMark && mark !== decimalMark) return THREE_DECIMALS.has(currency) && mark === '.' ? 'decimal' : 'group';
    if (THREE_DECIMALS.has(currency)) return mark === '.' || decimalMark ? 'decimal' : undefined;
    if (decimalMark) {
      // "1.249 €" on a page that claims to be English is not written the English way.
      const foreign = sign && (mark === '.' ? signFollows || !POINT_SIGN.test(sign) : !signFollows);
      return foreign || (sign && fraction === '000') ? undefined : 'decimal';
    }
    if (!sign && !currency) return undefined;
    const pointIsDecimal = POINT_SIGN.test(sign ?? currency) && fraction !== '000';
    return mark === '.' && pointIsDecimal ? undefined : 'group';
  };
}

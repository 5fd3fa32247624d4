import type { ValueContext } from '../../../contracts/field.js';
import { regionOf } from './locale.js';

/** Each currency's signs and names. One that stands under several currencies settles none of them. */
const SIGNS: Record<string, string> = {
  USD: '$ US$ $US U$S U$ dollar dollars 美元',
  EUR: '€ euro euros евро ευρώ eurų',
  GBP: '£',
  JPY: '¥ ￥ 円 JP¥ yen',
  CNY: '¥ ￥ 元 CN¥ RMB yuan',
  CAD: '$ C$ CA$ CAD$ CDN$ Can$ $CA dollar dollars',
  AUD: '$ A$ AU$ $AU dollar dollars',
  NZD: '$ NZ$ dollar dollars',
  SGD: '$ S$ SG$',
  HKD: '$ HK$',
  TWD: '$ NT$ 元',
  MXN: '$ MX$ Mex$ pesos',
  ARS: '$ AR$ pesos',
  CLP: '$ CL$ CLP$ pesos',
  COP: '$ COL$ pesos',
  UYU: '$ $U',
  DOP: 'RD$',
  JMD: 'J$',
  TTD: 'TT$',
  BZD: 'BZ$',
  XCD: 'EC$',
  NAD: 'N$',
  TOP: 'T$',
  MOP: 'MOP$',
  BRL: 'R$ BR$ $R reais',
  PEN: 'S/ S/.',
  BOB: 'Bs Bs.',
  VES: 'Bs Bs.',
  PYG: '₲ Gs Gs.',
  CRC: '₡',
  GTQ: 'Q',
  PAB: 'B/.',
  CHF: 'Fr Fr. SFr SFr. ₣ Franken',
  XOF: 'Fr Fr. ₣ CFA FCFA',
  XAF: 'CFA FCFA',
  DJF: 'Fdj',
  SEK: 'kr kr. :- kronor Skr',
  NOK: 'kr kr. kroner Nkr',
  DKK: 'kr kr. kroner Dkr',
  ISK: 'kr kr.',
  PLN: 'zł zl złotych',
  CZK: 'Kč Kc',
  HUF: 'Ft forint',
  RON: 'lei leu L',
  MDL: 'lei leu L',
  BGN: 'лв лв. лева',
  RSD: 'din din. dinara дин дин.',
  MKD: 'ден ден.',
  HRK: 'kn',
  BAM: 'KM',
  ALL: 'Lek Lekë L',
  RUB: '₽ руб руб. рублей рубля рубль р р. py6 pуб pуб.',
  BYN: 'Br б.р. руб руб. рублей рубля рубль р р.',
  UAH: '₴ грн грн. гривень',
  KZT: '₸ тг тг. тенге',
  UZS: "сум so'm",
  KGS: 'сом',
  GEL: '₾ ლარი',
  AMD: '֏ դր դր.',
  AZN: '₼',
  MNT: '₮',
  TRY: '₺ TL',
  ILS: '₪ ש"ח ש״ח NIS',
  AED: 'د.إ Dhs درهم',
  MAD: 'د.م. DH Dhs درهم',
  SAR: 'ر.س SR ريال ﷼',
  QAR: 'ر.ق QR ريال ﷼',
  IRR: 'ریال ريال ﷼',
  KWD: 'د.ك KD',
  BHD: 'BD',
  JOD: 'JD',
  TND: 'د.ت DT',
  EGP: 'E£ ج.م جنيه LE',
  AFN: '؋',
  INR: '₹ Rs Rs. ₨ रु र rupees',
  PKR: 'Rs Rs. ₨ rupees',
  LKR: 'Rs Rs. ₨',
  NPR: 'Rs Rs. ₨ रु',
  BDT: '৳ Tk Tk.',
  IDR: 'Rp Rp.',
  MYR: 'RM',
  THB: '฿ บาท baht',
  VND: '₫ đ VNĐ đồng',
  PHP: '₱',
  KRW: '₩ ￦ 원',
  KHR: '៛',
  LAK: '₭',
  ZAR: 'R',
  NGN: '₦',
  GHS: '₵ GH₵ GH¢',
  KES: 'KSh',
  TZS: 'TSh',
  UGX: 'USh',
  MWK: 'MK',
  ZWL: 'Z$',
  BTN: 'Nu.',
  ETB: 'Br',
  // These have no ISO code.
  '': '₿ تومان تومن',
};

/** Codes that are also everyday words or abbreviations, and so count only beside a number. */
const WORD_LIKE = /^(?:ALL|TOP|TRY|CUP|GEL|PEN|MAD|BOB|SOS|AMD|PHP|MOP|RON|BAM|\p{L}{1,2}\.?)$/u;
/** Amounts in these are whole in practice, so three digits after a mark are thousands. */
export const WHOLE_CURRENCIES = new Set('JPY KRW VND IDR CLP COP HUF ISK PYG IRR UZS XOF XAF UGX TZS'.split(' '));
export const THREE_DECIMALS = new Set('KWD BHD OMR JOD TND LYD IQD'.split(' '));

const CODES = new Set(Intl.supportedValuesOf('currency'));
const CODES_BY_SIGN = new Map<string, string[]>();
for (const [code, signs] of Object.entries(SIGNS)) {
  for (const sign of signs.toLowerCase().split(' '))
    CODES_BY_SIGN.set(sign, [...(CODES_BY_SIGN.get(sign) ?? []), code]);
}
/** Leaves out the endings that are sold the world over. */
const COUNTRY_DOMAIN = /^https?:\/\/[^/]+\.(?!io|co|ai|me|tv)([a-z]{2})(?:[:/]|$)/;
const LONGEST_SIGN = 7;
const SPACED_LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Arabic}]/u;

export function isCurrencyCode(text: string): boolean {
  return CODES.has(text);
}

function isSign(text: string): boolean {
  if (CODES.has(text)) return true;
  const lower = text.toLowerCase();
  // "5 km" and "16 ft" are lengths, while "5 KM" and "16 Ft" are prices.
  if (/^(?:km|ft|l|q|r|le|dt|sr|qr|bd|kd|jd|br|gs|bs)$/.test(text)) return false;
  return CODES_BY_SIGN.has(lower) || /^(?:eur|usd|gbp|chf|pln|czk|sek|nok|dkk|huf|uah|vnd|rub|inr)$/.test(lower);
}

function splitsWord(text: string, at: number): boolean {
  return SPACED_LETTER.test(text[at - 1] ?? '') && SPACED_LETTER.test(text[at] ?? '');
}

/** The longest sign that starts at this place. */
export function signFrom(text: string, start: number): string | undefined {
  for (let end = Math.min(text.length, start + LONGEST_SIGN); end > start; end--) {
    if (isSign(text.slice(start, end)) && !splitsWord(text, end)) return text.slice(start, end);
  }
  return undefined;
}

/** The longest sign that ends at this place. */
export function signUntil(text: string, end: number): string | undefined {
  for (let start = Math.max(0, end - LONGEST_SIGN); start < end; start++) {
    if (isSign(text.slice(start, end)) && !splitsWord(text, start)) return text.slice(start, end);
  }
  return undefined;
}

/** The first sign anywhere in a text, leaving out those that could be ordinary words. */
export function signIn(text: string): string | undefined {
  if (isSign(text)) return text;
  for (const { index } of text.matchAll(/\p{L}+|\p{Sc}/gu)) {
    const sign = signFrom(text, index);
    if (sign && (!WORD_LIKE.test(sign) || /[^ -~]|kr|TL/.test(sign))) return sign;
  }
  return undefined;
}

/** The ISO code that a sign stands for here, or null if that is not settled. */
export function currencyOf(sign: string | undefined, { currency, locale, baseUrl }: ValueContext): string | null {
  if (!sign) return currency ?? null;
  const codes = CODES_BY_SIGN.get(sign.toLowerCase());
  if (!codes) return sign.toUpperCase();
  if (currency && codes.includes(currency)) return currency;
  if (codes.length === 1) return codes[0] || null;
  const region = locale && regionOf(locale);
  // Shops the world over leave their language at en-US, so a country's own domain overrules it.
  const country = region === 'US' ? (COUNTRY_DOMAIN.exec(baseUrl ?? '')?.[1]?.toUpperCase() ?? region) : region;
  return (country && codes.find((code) => code.startsWith(country))) || null;
}

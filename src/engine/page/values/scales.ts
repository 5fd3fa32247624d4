// Words that multiply the number before them: "1.2k", "2,3 M€", "1.25 Cr".
import { LANGUAGES } from './date-words.js';
import { knownLocale } from './locale.js';
import { plain, rememberedByText } from './plain.js';

/** `power` is NaN for a word that may be a scale, and may not. */
export interface Scale {
  /** Of the word, with the space before it. */
  length: number;
  power: number;
}

/** Words that mean one thing on a page of any language, by their power of ten. Intl adds those of the page's own. */
const EVERYWHERE: Record<number, string> = {
  2: 'hundred',
  3:
    'thousand thousands tsd tausend тыс тысяч тысяча тысячи тис тисяч хил tys tysięcy tysiące tis tisíc duizend tusen ' +
    'tusind tuhat ezer ribu nghìn ngàn hazar हज़ार हजार হাজার ألف الف آلاف هزار ہزار אלף χιλ',
  5: 'lakh lakhs lac lacs लाख লাখ লক্ষ لاکھ',
  6:
    'million millions millionen millón millon millones milhão milhões milione milioni milion miliona miliony milionów ' +
    'milionů milioane milió milions millió miljoen miljon miljoner millioner miljoonaa milyon mio mln mn mill milj ' +
    'млн миллион миллиона миллионов мільйон мільйони мільйонів juta triệu مليون ملايين میلیون ملین מיליון εκατ',
  7: 'crore crores करोड़ करोड কোটি کروڑ',
  9:
    'billion billions bn bln mrd mld mds mdr milliard milliards milliarde milliarden milliarder miliard miliardo miliardi ' +
    'miliarde miliardów miljard miljarder milliárd milyar miliar bilhão bilhões млрд миллиард миллиарда миллиардов ' +
    'tỷ tỉ مليار میلیارد מיליארד अरब δισ',
  12: 'trillion trillions trn billionen billón billones trilhão trilhões triliun trilyon трлн',
};
/** These are other words in other languages. Intl lacks them. */
const REGIONAL: Record<string, Record<string, number>> = {
  it: { mila: 3, mille: 3 },
  fr: { mille: 3 },
  vi: { tr: 6 },
};
/** Scripts that put no space after the word. */
const UNSPACED: Record<string, number> = {
  ...{ 百: 2, 千: 3, 万: 4, 萬: 4, 亿: 8, 億: 8, 兆: 12 },
  ...{ 백: 2, 천: 3, 만: 4, 억: 8, 조: 12 },
  ...{ พัน: 3, หมื่น: 4, แสน: 5, ล้าน: 6 },
};
/** A kilometre, a percentage and the like open with the same character. */
const UNSPACED_WORD = new RegExp(`^ ?(${Object.keys(UNSPACED).join('|')})(?![米克瓦卡帕赫分字])`, 'u');
const WORD = /^ ?([\p{L}\p{M}]+)\.?/u;
/** After a letter or two, these make another word of it: "T-shirt", "M&S", the Dutch "k.k.". */
const JOINED = /^(?:[-&']\p{L}|\.\p{L}(?!\p{L}))/u;
/** What is counted in thousands and millions, and never measured in kelvins, metres or bytes. */
const COUNTED =
  /^\+? (?:followers|subscribers|views|likes|users|members|downloads|installs|plays|reviews|ratings|votes|people|sold)\b/i;
/** Swahili and Hausa put the word first. */
const LEADING = /(?<![\p{L}\d]|\d )(?:[mb]ili(?:oni|yoni|yan)|elfu|laki|dubu) $/iu;
/** Spellings of a million and more that no table has, and short forms whose meaning depends on the language. */
const MAY_BE_SCALE =
  /^(?:(?:m|b|tr)[iıy]l+[ijy]+[oóöaáu]+[nr]\p{L}{0,5}|\p{L}+illions?|(?:м|б|тр)[иі]л+ь?[иійя]+[оа]?[нр]\p{L}{0,5}|mil|mia|mrd?|cr|jt|rb|dozens?|k[ao]ro[dr]e?)$/u;
/** Beside a currency, a letter can be nothing else. */
const MONEY_LETTERS: Record<string, number> = { k: 3, m: 6, mm: 6, b: 9, t: 12, tn: 12 };
const RUPEE_WORDS: Record<string, number> = { l: 5, cr: 7, crs: 7, arab: 9, kharab: 11 };
/** "M€", "TEUR", "mkr". */
const PREFIXED_CURRENCY = /^ ?([kmt]|md)(?=€|(?<!t)[$£₽]|(?:eur|usd|gbp|chf|sek|nok|dkk|pln|kr|zł|kč|ft)(?!\p{L}))/iu;
const PREFIXES: Record<string, number> = { k: 3, t: 3, m: 6, md: 9 };

const POWERS = new Map(
  Object.entries(EVERYWHERE).flatMap(([power, words]) => words.split(' ').map((word) => [word, Number(power)])),
);

/** A language's own words. One of a letter or two keeps its case, since "m" is a metre. */
const wordsIn = rememberedByText((tag): Map<string, number> => {
  const locale = knownLocale(tag);
  if (!locale || locale.startsWith('en')) return new Map();
  const words = new Map(Object.entries(REGIONAL[locale.slice(0, 2)] ?? {}));
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay, numberingSystem: 'latn' });
    for (let power = 3; power <= 12; power++) {
      // Between them, these take every plural form.
      for (const count of [1, 1.5, 2, 5]) {
        const [, shown, word] =
          /^([\d.,]+) ?([\p{L}\p{M}]+)\.?$/u.exec(plain(format.format(count * 10 ** power))) ?? [];
        if (word && Number(shown?.replace(',', '.')) === count) words.set(keyOf(word), power);
      }
    }
  }
  return words;
});

/** The words of every language, for a page that does not name its own, or quotes another. */
const wordsAnywhere = rememberedByText(
  (languages) => new Set(languages.split(' ').flatMap((tag) => [...wordsIn(tag).keys()])),
);

function isForeignScale(word: string, locale: string): boolean {
  // Minutes are more common than Azerbaijani thousands.
  if (word.length < 3 || word === 'min' || (/^en\b/i.test(locale) && /^[a-z]+$/.test(word))) return false;
  return wordsAnywhere(`${LANGUAGES.join(' ')} te kn ml mr gu pa ur ne si kk uz az mn sq mk am`).has(word);
}

/** Whether `before`, the text before a number, ends with a scale. */
export function endsWithScale(before: string): boolean {
  return LEADING.test(before);
}

function keyOf(word: string): string {
  return word.length > 2 ? word.toLowerCase() : word;
}

export interface ScaleContext {
  locale?: string;
  /** The currency sign beside the number, if it is a price. */
  sign?: string;
}

/** The scale that `after`, the text that follows a number, opens with. Several multiply: "2 mil millones", "3千万". */
export function scaleOf(after: string, context: ScaleContext): Scale | undefined {
  const scale = wordOf(after, context);
  const next = scale && wordOf(after.slice(scale.length), { locale: context.locale });
  return next && next.power > scale.power
    ? { length: scale.length + next.length, power: scale.power + next.power }
    : scale;
}

function wordOf(after: string, { locale = '', sign }: ScaleContext): Scale | undefined {
  const unspaced = UNSPACED_WORD.exec(after);
  if (unspaced) return { length: unspaced[0].length, power: UNSPACED[unspaced[1] as string] as number };
  const [written, word] = WORD.exec(after) ?? [];
  if (!written || !word) return undefined;
  const lower = word.toLowerCase();
  const own = wordsIn(locale).get(keyOf(word));
  const [prefix, letter = ''] = PREFIXED_CURRENCY.exec(after) ?? [];
  if (prefix && (own === undefined || letter !== word))
    return { length: prefix.length, power: PREFIXES[letter.toLowerCase()] as number };
  // "5 m²", "4K2" and "3 M/s" are other things.
  if (word.length <= 2 && /^(?:[\d²³]|\/s\b)/.test(after.slice(written.length)) && own === undefined) return undefined;
  const isApart = written.startsWith(' ');
  const rest = after.slice(word.length + Number(isApart));
  if (isApart && word.length <= 2 && JOINED.test(rest)) return undefined;
  const power = own ?? POWERS.get(lower) ?? letterPower(word, isApart, rest, { locale, sign });
  // "Mille-feuille" and "Mill Creek" are names.
  const mayBeName = isApart && /^(?:Mille?|Hundred|Thousand)$/.test(word) && /^[- ]\p{L}/u.test(rest);
  if (power !== undefined) return { length: written.length, power: mayBeName ? Number.NaN : power };
  const mayBeScale =
    MAY_BE_SCALE.test(lower) ||
    (sign !== undefined && (lower === 'grand' || rest.startsWith('׳'))) ||
    isForeignScale(lower, locale);
  return mayBeScale ? { length: written.length, power: Number.NaN } : undefined;
}

function letterPower(word: string, isApart: boolean, rest: string, context: ScaleContext): number | undefined {
  const { locale = '', sign } = context;
  const lower = word.toLowerCase();
  if (/^[kmb]$/.test(lower) && COUNTED.test(rest)) return MONEY_LETTERS[lower];
  // A watt, or the short form of 万.
  if (word === 'w' && locale.startsWith('zh')) return Number.NaN;
  if (sign !== undefined) {
    // A tonne, a millimetre, or a size.
    if (isApart && (lower === 't' || word === 'mm' || (lower === 'b' && /^ \p{L}/u.test(rest)))) return Number.NaN;
    if (/^(?:₹|₨|Rs|INR|PKR|NPR)/i.test(sign) && Object.hasOwn(RUPEE_WORDS, lower)) return RUPEE_WORDS[lower];
    // "€5 m" may be the price of a metre, and "Rp 2 M" is a milliard.
    if (lower === 'm' && ((isApart && word === 'm') || /^(?:Rp|IDR)/i.test(sign))) return Number.NaN;
    if (Object.hasOwn(MONEY_LETTERS, lower)) return MONEY_LETTERS[lower];
  }
  if (word === 'k' || (word === 'K' && !isApart)) return 3;
  if (word === 'M' && !isApart) return 6;
  return word === 'M' || (word === 'B' && !isApart) ? Number.NaN : undefined;
}

import { entryOf } from '../../../contracts/entry-of.js';
import type { Money, ValueType } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import { memoize } from '../../page/dom.js';
import { parseValue, valueFromJson } from '../../page/values/index.js';
import { spotIn } from './haystack.js';
import type { PageText } from './page-text.js';

/** A value, and the page's own words for it. */
export interface Sighting {
  value: Json;
  evidence?: string;
}

interface Numeral {
  text: string;
  start: number;
}

const NUMERALS = [
  /(?:(?<![\p{L}\p{N}])[-−])?\d(?:[\d.,'’]*\d)?(?:[kKMB]\b)?/gu,
  /(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)/gu,
];
const PRICE_WORD = /price|cost|total|fee|amount|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена|価格|价格/i;
const LONGEST_PHRASE = 200;
const DENIAL = /(\b(not|no|never|non|nicht|kein\w*|pas|niet|não|nie)|n['’]t)( (longer|yet|currently|mehr|plus))?[ -]$/i;

/** Finds one of a model's scalars on the page. A string is the reason why not; undefined is a blank. */
export function sight(given: Json, type: ValueType, page: PageText): Sighting | string | undefined {
  const isText = typeof given === 'string' || (type.kind === 'string' && typeof given === 'number');
  const copied = isText ? copyOf(String(given), page) : undefined;
  const isAddress = type.kind === 'url' || type.kind === 'link';
  // Words that the page has are read as the page's, by its locale. Anything else is in a machine's format.
  const parsed =
    copied !== undefined && !isAddress
      ? parseValue(copied, type, page.context)
      : valueFromJson(given, type, page.context);
  if (parsed.state === 'blank') return undefined;
  if (parsed.state !== 'found') return parsed.reason;
  const { value } = parsed;
  const isSettled = copied !== undefined && !isAddress && (type.kind !== 'money' || (value as Money).symbol);
  const sighting = isSettled ? { value, evidence: copied } : search(value, type, page);
  if (sighting) return sighting;
  const missing = `${JSON.stringify(given).slice(0, 120)} is not on the page`;
  return type.kind === 'boolean' ? `${missing}: no words there say it.` : `${missing}.`;
}

/** The page's spelling of a text, if it has it. */
export function copyOf(text: string, { words, markup }: PageText): string | undefined {
  const unmarked = text.replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/\\(?=\S)|\*+|`/g, '');
  for (const [haystack, needle] of [
    [words, text],
    [words, unmarked],
    [markup, text],
  ] as const) {
    const spot = spotIn(haystack, needle);
    if (spot) return haystack.text.includes(needle) ? needle : haystack.text.slice(spot.start, spot.end);
  }
  return undefined;
}

/** Looks for a value that the model wrote in another form than the page does. */
function search(value: Json, type: ValueType, page: PageText): Sighting | undefined {
  const means = (text: string): boolean => {
    const parsed = parseValue(text, type, page.context);
    return parsed.state === 'found' && parsed.value === value;
  };
  const among = (texts: Iterable<string>): Sighting | undefined => {
    const evidence = [...texts].find(means);
    return evidence === undefined ? undefined : { value, evidence };
  };
  switch (type.kind) {
    case 'int':
    case 'number': {
      const numeral = numeralsOf(page).get(Number(value))?.[0];
      return numeral && { value, evidence: numeral.text };
    }
    case 'money':
      return searchPrice(value as Money, page);
    case 'url':
      return page.addresses.has(String(value)) ? { value, evidence: String(value) } : undefined;
    case 'link':
      if (type.key && !type.template) return copyOf(String(value), page) ? { value } : undefined;
      return among(page.addresses);
    case 'date':
    case 'datetime':
      return among(phrasesOf(page, /\n|\||": ?"?|",/).filter((phrase) => /\d/.test(phrase)));
    case 'boolean':
    case 'enum':
      return among(phrasesOf(page, /[\n|:,."·]/).filter((phrase) => !/^\d*$/.test(phrase)));
    default:
      return undefined;
  }
}

/** A number is a price only where the page writes it as one: "15 years" is not. */
function searchPrice(claimed: Money, page: PageText): Sighting | undefined {
  const { text } = page.words;
  const stated = claimed.currency && spotIn(page.words, claimed.currency) ? claimed.currency : undefined;
  const context = { ...page.context, currency: page.context.currency ?? stated };
  const sightings = (numeralsOf(page).get(Number(claimed.amount)) ?? []).flatMap((numeral) => {
    const end = numeral.start + numeral.text.length;
    const before = /[^\n|\t]*$/.exec(text.slice(Math.max(0, numeral.start - 40), numeral.start))?.[0] ?? '';
    const after = /^[^\n|\t]*/.exec(text.slice(end, end + 40))?.[0] ?? '';
    const isLabelled = PRICE_WORD.test(before) || !(before + after).trim();
    const prefix = /[^\s\d]+\s?$/.exec(before)?.[0] ?? '';
    const suffix = /^\s?[^\s\d]+/.exec(after)?.[0] ?? '';
    return [numeral.text, prefix + numeral.text, numeral.text + suffix].flatMap((evidence) => {
      const parsed = parseValue(evidence, { kind: 'money' }, context);
      const value = parsed.state === 'found' ? (parsed.value as Money) : undefined;
      const agrees = value && (!value.currency || !claimed.currency || value.currency === claimed.currency);
      return agrees && (value.symbol || isLabelled) ? [{ value, evidence }] : [];
    });
  });
  return sightings.find(({ value }) => value.symbol) ?? sightings[0];
}

const numeralsOf = memoize((page: PageText): Map<number, Numeral[]> => {
  const byValue = new Map<number, Numeral[]>();
  for (const match of NUMERALS.flatMap((pattern) => [...page.words.text.matchAll(pattern)])) {
    const inJson = page.words.text.slice(Math.max(0, match.index - 4), match.index).includes('": ');
    const parsed = (inJson ? valueFromJson : parseValue)(match[0], { kind: 'number' }, page.context);
    if (parsed.state === 'found')
      entryOf(byValue, Number(parsed.value), () => []).push({ text: match[0], start: match.index });
  }
  return byValue;
});

/** Whether a word of denial stands before these words, wherever the page has them. */
export function isAlwaysDenied(quote: string, { words }: PageText): boolean {
  let spot = spotIn(words, quote);
  if (!spot) return false;
  while (spot && DENIAL.test(words.text.slice(Math.max(0, spot.start - 30), spot.start)))
    spot = spotIn(words, quote, spot.end);
  return !spot;
}

function phrasesOf({ words }: PageText, parting: RegExp): string[] {
  const phrases = words.text.split(parting).map((phrase) => phrase.trim());
  return [...new Set(phrases)].filter((phrase) => phrase.length <= LONGEST_PHRASE);
}

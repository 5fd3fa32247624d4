import type { Field, ValueContext, ValueType } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import { parseValue } from '../../page/values/index.js';

/** A field that nobody asked for, and why it is thought to be one. */
export interface Guess extends Field {
  basis: string;
}

/** Digits that name a thing: nobody adds them up, and their zeros count. */
const CODE_NAME =
  /(sku|isbn|gtin|ean|upc|mpn|zip|post(al)?code|phone|tel|code|version|title|name|slug|ref|serial)\d*$/i;
const PRICE_NAME = /price|cost|fee|salary|rent$|preis|prix|precio/i;
const ADDRESS_NAME = /url$|link$|href|image|photo|picture|thumbnail|website/i;
const CURRENCY = String.raw`(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|CZK|INR|BRL|CNY|kr\.?|zł|Kč|円|元)`;
const AMOUNT = String.raw`-?\d[\d.,'\s]*(?:,-)?`;
const PRICE = new RegExp(`^(?:${CURRENCY}\\s?${AMOUNT}|${AMOUNT}\\s?${CURRENCY})$`, 'u');
const HAS_DATE =
  /^\D{0,20}(\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{4}|(\d{1,2}\S* )?(de )?\p{L}{3,}\.? (de )?(\d{1,2}\S{0,3} )?(\d{4}|['’]\d\d))/u;
/** What follows a date that has a time. */
const CLOCK = /^@,? (at |UTC )?(\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]\.?m\.?)?|\d\d? ?[ap]\.?m\.?|noon|midnight)( UTC)?$/i;

/** In order: the first type that every text looks like, and can be read as, is the field's. */
const LOOKS: [ValueType['kind'], (text: string, name: string) => boolean][] = [
  ['url', (text, name) => /^https?:\/\/\S+$/.test(text) || (ADDRESS_NAME.test(name) && /^\/\S*$/.test(text))],
  ['string', (_, name) => CODE_NAME.test(name)],
  ['money', (text, name) => PRICE.test(text) || (PRICE_NAME.test(name) && /^\d[\d.,]*$/.test(text))],
  ['boolean', (text) => /^(true|false)$/i.test(text)],
  ['int', (text) => /^-?(0|[1-9]\d{0,11}|[1-9]\d{0,2}(,\d{3})+)$/.test(text)],
  ['number', (text) => /^-?(0|[1-9]\d{0,11})([.,]\d+)?$/.test(text)],
  ['datetime', (text) => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text) || CLOCK.test(text.replace(HAS_DATE, '@'))],
  ['date', (text) => text.length <= 32 && HAS_DATE.exec(text)?.[0].length === text.length && /\d+\D+\d/.test(text)],
];

/** The type that a field of this name, with these values, most likely has. */
export function guessType(name: string, values: Json[], context: ValueContext = {}): ValueType {
  const known = values.filter((value) => value !== null);
  if (known.some(Array.isArray)) return { kind: 'array', of: guessType(name, known.flat(), context) };
  const texts = known.map((value) => String(value).trim());
  const fits = ([kind, looks]: (typeof LOOKS)[number]): boolean =>
    texts.every((text) => looks(text, name) && parseValue(text, { kind } as ValueType, context).state === 'found');
  return { kind: (texts.length && LOOKS.find(fits)?.[0]) || 'string' } as ValueType;
}

/** A label or a class name as a GraphQL name. Nothing, when it has no Latin letter. */
export function nameFrom(text: string): string | undefined {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').replace(/ß/g, 'ss');
  const words = plain
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .match(/[a-z][a-z\d]*/g);
  return words
    ?.slice(0, 4)
    .map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word))
    .join('');
}

/** `name`, or with the lowest number after it that makes it new. */
export function unusedName(name: string, taken: { name: string }[]): string {
  const isTaken = (candidate: string): boolean => taken.some((field) => field.name === candidate);
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${name}${number}`;
  return candidate;
}

import type { ValueType } from '../../../src/contracts/field.js';
import type { Dice } from '../dice.js';

/** One thing that a made-up site says of each record. */
export interface Fact {
  name: string;
  /** What a user may declare it as. */
  types: ValueType['kind'][];
  /** What a page may call it. The later ones do not resemble its name. */
  labels: string[];
  /** Its place in schema.org's Product. */
  property?: string;
  /** Facts of one kind can be mistaken for each other. */
  kind: string;
  /** `manner` is the same for all of a site's records. */
  make(dice: Dice, manner: number): string | string[];
}

const WORDS = 'oak ash linen copper quiet little winter harbour lantern kite loom drum garden paper river stone'.split(
  ' ',
);
const SYLLABLES = 'an bel cor da el fen gar hol is jo ka lum mer no or pa ri sto tam vik'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);
const some = <Item>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);
const words = (dice: Dice, least: number, most: number): string =>
  capital(some(dice.between(least, most), () => dice.pick(WORDS)).join(' '));
const name = (dice: Dice): string => capital(some(dice.between(2, 3), () => dice.pick(SYLLABLES)).join(''));
const person = (dice: Dice): string => some(dice.pick([2, 2, 2, 3, 1]), () => name(dice)).join(' ');
const two = (number: number): string => String(number).padStart(2, '0');

export function priceOf(cents: number, manner: number): string {
  const amount = (cents / 100).toFixed(2);
  return [`$${amount}`, `£${amount}`, `€${amount}`, `${amount} €`][manner % 4];
}

function date(dice: Dice, manner: number): string {
  const [year, month, day] = [dice.between(2019, 2024), dice.between(1, 12), dice.between(1, 28)];
  return [
    `${year}-${two(month)}-${two(day)}`,
    `${MONTHS[month - 1]} ${day}, ${year}`,
    `${day} ${MONTHS[month - 1]} ${year}`,
  ][manner % 3];
}

function fact(name: string, kind: string, types: string, labels: string, make: Fact['make'], property?: string): Fact {
  return { name, kind, types: types.split(' ') as Fact['types'], labels: labels.split(','), make, property };
}

const count = (name: string, labels: string, most: number): Fact =>
  fact(name, 'count', 'int', labels, (dice) => String(dice.between(0, most)));
const price: Fact['make'] = (dice, manner) => priceOf(dice.between(300, 40_000), manner);

export const TITLE = fact(
  'title',
  'title',
  'string',
  'Title,Name',
  (dice) => {
    const tail = dice.chance(0.2)
      ? `${dice.pick([', ', ' - ', ': ', ' & '])}${words(dice, 1, 2)}`
      : dice.chance(0.15)
        ? ` ${dice.between(2, 900)}`
        : '';
    return words(dice, 1, dice.pick([3, 3, 9])) + tail;
  },
  'name',
);

export const FACTS: Fact[] = [
  fact('price', 'price', 'money money number string', 'Price,Our price,Preis', price, 'offers.price'),
  fact('deposit', 'price', 'money', 'Deposit,Pfand', price),
  fact('author', 'person', 'string', 'Author,Written by,Verfasser', person, 'author'),
  fact('owner', 'person', 'string', 'Owner,Kept by', person),
  fact('translator', 'person', 'string', 'Translator,Übersetzung', person),
  fact('brand', 'word', 'string', 'Brand,Maker,Marke', name, 'brand'),
  fact('city', 'word', 'string', 'City,Town,Ort', name),
  fact('status', 'word', 'string', 'Status,Lage', (dice) => dice.pick(['Open', 'Closed', 'In review', 'Open'])),
  fact('published', 'date', 'date date string', 'Published,Date,Erschienen', date, 'datePublished'),
  fact('updated', 'date', 'date', 'Updated,Stand', date),
  count('replies', 'Replies,Antworten', 12),
  count('views', 'Views,Gesehen', 900),
  count('stock', 'Stock,Vorrat', 30),
  count('pages', 'Pages,Umfang', 700),
  fact('rating', 'rating', 'number', 'Rating,Note', (dice) => (dice.between(10, 50) / 10).toFixed(1)),
  fact(
    'sku',
    'code',
    'string',
    'SKU,Item number,Nr.',
    (dice, manner) => `${['', 'AB-', 'K'][manner % 3]}${dice.between(100_000, 999_999)}`,
    'sku',
  ),
  fact(
    'phone',
    'code',
    'string',
    'Phone,Tel,Ruf',
    (dice) => `(555) ${dice.between(100, 999)}-${dice.between(1000, 9999)}`,
  ),
  fact(
    'summary',
    'text',
    'string',
    'Summary,Kurz',
    (dice) => some(dice.pick([1, 1, 2, 6]), () => `${words(dice, 3, 12)}.`).join(' '),
    'description',
  ),
  fact(
    'tags',
    'tags',
    'array',
    'Tags,Topics,Themen',
    (dice) =>
      dice
        .shuffled(WORDS)
        .slice(0, dice.between(1, 4))
        .map((word) => (dice.chance(0.2) ? `old ${word}` : word)),
    'keywords',
  ),
];

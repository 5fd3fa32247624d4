import type { Money, ValueContext } from '../../../contracts/field.js';
import { type AnyNode, type Element, isElement, isText } from '../html.js';
import { lineOf, namesOf, type Spot } from '../metadata/scene.js';
import { BLOCKS, collapse, UNSEEN } from '../text.js';
import { pricesIn, readMoney } from '../values/money.js';
import { folded } from '../values/plain.js';
import { FORMER_PRICE, OTHER_AMOUNT } from './words.js';

export interface ShownPrice {
  money: Money;
  /** Struck through, or labelled as the price before a lower one. */
  former: boolean;
  struck: boolean;
  /** The higher, the likelier that this is the product's own price. */
  score: number;
  spot: Spot;
}

/** What each piece of evidence adds to a price's score. */
const WEIGHT = {
  namedPrice: 3,
  namedCurrent: 1,
  signed: 1,
  wordy: -1.5,
  beforeHeadline: -1,
  hidden: -3,
  linked: -2,
  otherAmount: -4,
  /** One of several different prices in elements of one make: a table of other offers or products. */
  amongPeers: -2,
  /** For each doubling of the distance from the headline. */
  distance: -0.6,
} as const;

const PRICE_NAME = /pric|prix|preis|prezz|preci?o|prijs|pris|cena|fiyat|cost\b|amount|\bprc/i;
const CURRENT_NAME = /(?<![a-z])(?:current|final|sale|special|now|new|our|actual|main|offer|deal|reduced)/;
const FORMER_NAME = /(?<![a-z])(?:old|was|before|previous|original|compare|rrp|msrp|uvp|list-?price|price-+list)(?!er)/;
const STRUCK_NAME = /(?<![a-z])(?:strike|struck|streich|cross(?:ed)?\b|barre|line-?through)/;
const OTHER_NAME =
  /(?<![a-z])(?:sav(?:e|ing)|shipping|deliver|instal+ment|monthly|financ|credit|per-?unit|unit-?price|base-?price|coupon|bonus|total-cart|warrant|eco-?(?:tax|part))/;
const LONGEST = 90;
const MOST_PRICES = 100;

/** The prices that the page shows for its own product, likeliest first. */
export function shownPrices(scene: Spot[], context: ValueContext): ShownPrice[] {
  const seen = new Set<Element>();
  const prices = scene.flatMap((spot) => {
    const holder = /\d/.test(spot.text) && spot.text.length <= LONGEST ? holderOf(spot.element, context) : undefined;
    if (!holder || seen.has(holder.element)) return [];
    seen.add(holder.element);
    return holder.prices.map((money, index) => {
      const price = judged(money, { ...spot, element: holder.element }, holder.text);
      return { ...price, score: price.score - index / 2 };
    });
  });
  const ranked = withPeersMarked(prices.filter(({ money }) => Number(money.amount) > 0))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_PRICES);
  return ranked.map((price) => ({ ...price, former: price.struck || (price.former && isUndercut(price, ranked)) }));
}

/** Themes call a price "regular" or "original" whether or not there is a sale. */
function isUndercut({ money, spot, score }: ShownPrice, all: ShownPrice[]): boolean {
  return all.some(
    (other) =>
      !other.struck &&
      Number(other.money.amount) < Number(money.amount) &&
      isBeside(other.spot, spot) &&
      other.score > score + WEIGHT.otherAmount + 0.5,
  );
}

export function isBeside(one: Spot, other: Spot): boolean {
  return Math.abs(one.distance - other.distance) <= 8;
}

function withPeersMarked(prices: ShownPrice[]): ShownPrice[] {
  const makeOf = ({ spot }: ShownPrice): string =>
    lineOf(spot.element, 3)
      .map(({ name, attribs }) => `${name}.${attribs.class?.split(' ', 1)}`)
      .join();
  const peers = new Map<string, string[]>();
  for (const price of prices) {
    if (peers.has(makeOf(price))) peers.get(makeOf(price))?.push(price.money.amount);
    else peers.set(makeOf(price), [price.money.amount]);
  }
  const crowded = new Set(
    [...peers].filter(([, amounts]) => amounts.length > 4 || new Set(amounts).size > 2).map(([make]) => make),
  );
  return prices.map((price) =>
    crowded.has(makeOf(price)) ? { ...price, score: price.score + WEIGHT.amongPeers } : price,
  );
}

/** The sign, the units and the cents often have an element each, so the price is read from the least that has all. */
function holderOf(
  element: Element,
  context: ValueContext,
): { element: Element; text: string; prices: Money[] } | undefined {
  const line = lineOf(element, 3);
  for (const [level, holder] of line.entries()) {
    const text = priceText(holder);
    if (text === undefined || (level > 0 && text.length > 30)) break;
    const prices = pricesIn(text, context);
    const parent = line[level + 1];
    const outer = parent && priceText(parent);
    if (outer && continuesWithCents(text, outer)) continue;
    if (prices.length > (level ? 1 : 2)) break;
    if (prices.length) return { element: holder, text, prices };
  }
  // A style sheet or a picture may supply the sign.
  const text = priceText(element) ?? '';
  const bare = /^[\d\s.,'-]+$/.test(text) && line.slice(0, 2).some((each) => PRICE_NAME.test(namesOf(each)));
  const money = bare ? readMoney(text, context) : undefined;
  return money?.state === 'found' ? { element, text, prices: [money.value] } : undefined;
}

function continuesWithCents(text: string, outer: string): boolean {
  return outer.length <= 30 && outer.startsWith(text) && /^\s?[.,]\s?\d\d(?!\d)/.test(outer.slice(text.length));
}

/** An element's text if it is short, with raised cents put after a decimal point. */
function priceText(element: Element): string | undefined {
  let text = '';
  let left = 60;
  const add = (node: AnyNode): void => {
    left--;
    if (isText(node)) text += node.data.replace(/\s+/g, ' ').replace(/^ (?=\d\d ?$)/, /\d[.,]$/.test(text) ? '' : ' ');
    if (!isElement(node) || UNSEEN.has(node.name)) return;
    const [first] = node.children;
    const start = first && isText(first) ? first.data.trim() : '';
    const isCents = node.children.length === 1 && /^\d\d$/.test(start) && /\d ?$/.test(text);
    const isApart = BLOCKS.has(node.name) || node.name === 'br' || (/\d$/.test(text) && /^\d/.test(start));
    if (isCents) text = text.trimEnd() + (/\.\d{3} ?$/.test(text) ? ',' : '.');
    else if (isApart) text += ' ';
    for (const child of node.children) if (left > 0) add(child);
  };
  add(element);
  const whole = collapse(text);
  return left > 0 && whole.length <= LONGEST ? whole : undefined;
}

function judged(money: Money, spot: Spot, text: string): ShownPrice {
  const line = lineOf(spot.element, 3);
  const names = line.map((element) =>
    namesOf(element)
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .replaceAll('_', '-')
      .toLowerCase(),
  );
  // An ancestor describes this price only as long as it holds no other number.
  const digits = (each: string | undefined): string | undefined => each?.replace(/\d+ ?%|\D/g, '');
  const own = line.map(priceText).filter((each, level) => level === 0 || digits(each) === digits(text)) as string[];
  const ownNames = names.slice(0, own.length).join(' ');
  const words = folded(own.at(-1) ?? text);
  const label = words.split(/\d/, 1)[0] ?? '';
  const struck = line.some(
    ({ name, attribs }) => /^(?:s|del|strike)$/.test(name) || /line-through/.test(attribs.style ?? ''),
  );
  const evidence: Partial<Record<keyof typeof WEIGHT, boolean | number>> = {
    namedPrice: names.slice(0, 3).some((name) => PRICE_NAME.test(name)) || spot.element.attribs.itemprop === 'price',
    namedCurrent: CURRENT_NAME.test(ownNames),
    signed: money.symbol !== null,
    wordy: text.length > 32,
    beforeHeadline: spot.distance < 0,
    hidden: spot.hidden,
    linked: line.some(({ name, attribs }) => name === 'a' && /^(?!#|javascript:)./.test(attribs.href ?? '')),
    otherAmount:
      OTHER_NAME.test(ownNames) ||
      OTHER_AMOUNT.test(label) ||
      OTHER_AMOUNT.test(folded(text)) ||
      /^[(+-]|\/ ?\d* ?(?:k?g|m?l|m)\b/.test(text),
    distance: Math.log2(1 + Math.abs(spot.distance)),
  };
  const score = Object.entries(evidence).reduce(
    (sum, [key, amount]) => sum + WEIGHT[key as keyof typeof WEIGHT] * Number(amount),
    0,
  );
  return {
    money,
    struck: struck || STRUCK_NAME.test(ownNames),
    former: FORMER_NAME.test(ownNames) || FORMER_PRICE.test(label),
    score,
    spot,
  };
}

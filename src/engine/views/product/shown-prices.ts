import type { Money, ValueContext } from '../../../contracts/field.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Document, documentOf, type Element, isElement } from '../../page/dom.js';
import { isLinkAway, namesOf, type Spot, sceneOf } from '../../page/metadata/scene.js';
import { isStruck } from '../../page/struck.js';
import { lineOf } from '../../page/text.js';
import type { Mention } from '../../page/values/money.js';
import { folded } from '../../page/values/plain.js';
import { type Holder, holderOf, LONGEST_TEXT, PRICE_NAME, priceText } from './price-text.js';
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
  /** The second price in one text: without tax, or in another currency. */
  second: -0.5,
  beforeHeadline: -1,
  hidden: -3,
  linked: -2,
  /** It follows a link to another page, as the price of a tile does. */
  afterLink: -3,
  otherAmount: -4,
  /** For each doubling of the distance from the headline. */
  distance: -0.6,
} as const;
/** For one of many prices in elements of one make: a table of other offers or products. */
const AMONG_PEERS = -2;

const CURRENT_NAME = /(?<![a-z])(?:current|final|sale|special|now|new|our|actual|main|offer|deal|reduced)/;
const FORMER_NAME =
  /(?<![a-z])(?:old|was|before|previous|original|initial|full-?price|compare|rrp|msrp|uvp|list-?price|price-+list)(?!er)/;
const STRUCK_NAME = /(?<![a-z])(?:strike|streich|cross(?:ed)?\b|barre)/;
const OTHER_NAME =
  /(?<![a-z])(?:sav(?:e|ing)|shipping|deliver|instal+ment|monthly|financ|credit|per-?unit|unit-?price|base-?price|coupon|bonus|warrant|eco-?(?:tax|part))/;
/** A surcharge, a remark in brackets, or the price of a kilogram. */
const ASIDE = /^[(+-]|\/ ?\d* ?(?:k?g|m?l|m)\b/;
const DISCOUNT = /(?:^[-−–(] ?|^save |^(?=\d+ ?% off))(\d\d?) ?%/i;
const MOST_PRICES = 100;
const NEAREST_TEXTS = 1500;

/** The prices that the page shows for its own product, likeliest first. */
export function shownPrices(snapshot: Snapshot, context: ValueContext): ShownPrice[] {
  const document = documentOf(snapshot);
  const seen = new Set<Element>();
  const prices = sceneOf(snapshot).flatMap((spot) => {
    const mayBePrice =
      /\d/.test(spot.text) && spot.text.length <= LONGEST_TEXT && Math.abs(spot.distance) < NEAREST_TEXTS;
    const holder = mayBePrice ? holderOf(spot.element, document, context) : undefined;
    if (!holder || seen.has(holder.element)) return [];
    seen.add(holder.element);
    return holder.mentions.map((mention) => judged(mention, holder, { ...spot, element: holder.element }, document));
  });
  const ranked = withPeersMarked(prices.filter(({ money }) => Number(money.amount) > 0))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_PRICES);
  const discounts = sceneOf(snapshot).filter(({ text }) => text.length < 24 && DISCOUNT.test(text));
  return ranked.map((price) => ({
    ...price,
    former: price.struck || (price.former && isUndercut(price, ranked)) || isDiscounted(price, ranked, discounts),
  }));
}

/** Where class names say nothing, "−20%" beside two prices shows which of them is the former. */
function isDiscounted({ money, spot }: ShownPrice, all: ShownPrice[], discounts: Spot[]): boolean {
  const percents = discounts.filter((each) => isBeside(each, spot)).map(({ text }) => Number(DISCOUNT.exec(text)?.[1]));
  const cuts = all
    .filter((other) => isBeside(other.spot, spot))
    .map((other) => 100 - (100 * Number(other.money.amount)) / Number(money.amount));
  return percents.some((percent) => percent > 0 && cuts.some((cut) => Math.abs(cut - percent) < 1));
}

export function isBeside(one: Spot, other: Spot): boolean {
  return Math.abs(one.distance - other.distance) <= 8;
}

/** Themes call a price "regular" or "original" whether or not there is a sale. */
function isUndercut({ money, spot, score }: ShownPrice, all: ShownPrice[]): boolean {
  const rivals = all.filter((other) => !other.struck && isBeside(other.spot, spot) && other.score > score - 3.5);
  return rivals.some((other) => Number(other.money.amount) < Number(money.amount));
}

function withPeersMarked(prices: ShownPrice[]): ShownPrice[] {
  const makes = prices.map(({ spot }) =>
    lineOf(spot.element)
      .slice(0, 4)
      .map(({ name, attribs }) => `${name}.${attribs.class?.split(' ', 1)}`)
      .join(),
  );
  const peers = new Map<string | undefined, string[]>(makes.map((make) => [make, []]));
  for (const [index, { money }] of prices.entries()) peers.get(makes[index])?.push(money.amount);
  return prices.map((price, index) => {
    const amounts = peers.get(makes[index]) ?? [];
    const isCrowded = price.spot.remove > 1 && (amounts.length > 4 || new Set(amounts).size > 2);
    return isCrowded ? { ...price, score: price.score + AMONG_PEERS } : price;
  });
}

function judged(mention: Mention, { text, mentions }: Holder, spot: Spot, document: Document): ShownPrice {
  const line = lineOf(spot.element).slice(0, 4);
  const names = line.map((element) =>
    namesOf(element)
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .replaceAll('_', '-')
      .toLowerCase(),
  );
  // An ancestor describes this price only as long as it holds no other number.
  const digits = (each: string | undefined): string | undefined => each?.replace(/\d+ ?%|\D/g, '');
  const own = line.map((each) => priceText(each)).filter((each, level) => level === 0 || digits(each) === digits(text));
  const ownNames = names.slice(0, own.length).join(' ');
  const label = folded(
    own.length > 1 && mentions.length === 1 ? (own.at(-1)?.split(/\d/, 1)[0] ?? '') : mention.before,
  );
  const words = `${label} ${mention === mentions.at(-1) ? folded(mention.after) : ''}`;
  const evidence: Record<keyof typeof WEIGHT, boolean | number> = {
    namedPrice: names.slice(0, 3).some((name) => PRICE_NAME.test(name)) || spot.element.attribs.itemprop === 'price',
    namedCurrent: CURRENT_NAME.test(ownNames),
    signed: mention.money.symbol !== null,
    // Notes on tax and postage follow a price, while a sentence leads up to one.
    wordy: text.length > 32 && (mention !== mentions[0] || mention.before.trim() !== ''),
    second: mention !== mentions[0],
    beforeHeadline: spot.distance < 0,
    hidden: spot.hidden,
    linked: line.some(isLinkAway),
    afterLink: followsLink(spot.element),
    otherAmount: OTHER_NAME.test(ownNames) || OTHER_AMOUNT.test(words) || (mentions.length === 1 && ASIDE.test(text)),
    distance: Math.log2(1 + Math.abs(spot.distance)),
  };
  const score = Object.entries(WEIGHT).reduce(
    (sum, [key, weight]) => sum + weight * Number(evidence[key as keyof typeof WEIGHT]),
    0,
  );
  const struck = isStruck(spot.element, document) || STRUCK_NAME.test(ownNames);
  return { money: mention.money, struck, former: FORMER_NAME.test(ownNames) || FORMER_PRICE.test(label), score, spot };
}

function followsLink(element: Element): boolean {
  const siblings = element.parent?.children.slice(0, 12).filter(isElement) ?? [];
  const [first] = siblings;
  return siblings.length <= 3 && !!first && first !== element && isLinkAway(first);
}

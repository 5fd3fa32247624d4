import type { Money, ValueContext } from '../../../contracts/field.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Features } from '../../judge/judge.js';
import { type Document, documentOf, type Element, isElement } from '../../page/dom.js';
import { isLinkAway, namesOf, type Spot, sceneOf } from '../../page/metadata/scene.js';
import { isStruck } from '../../page/struck.js';
import { lineOf } from '../../page/text.js';
import type { Mention } from '../../page/values/money.js';
import { folded } from '../../page/values/plain.js';
import { type Holder, holderOf, LONGEST_TEXT, PRICE_NAME, priceText } from './price-text.js';
import { isBuyButton } from './stock.js';
import { FORMER_PRICE, OTHER_AMOUNT, WITHOUT_TAX } from './words.js';

export interface ShownPrice {
  money: Money;
  /** Struck through, or labelled as the price before a lower one. */
  former: boolean;
  struck: boolean;
  spot: Spot;
  features: Features;
}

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
/** So many texts away, a thing is half as close. */
const HALF_CLOSE = 10;
const NEAREST_TEXTS = 1500;

export function closeness(texts: number): number {
  return HALF_CLOSE / (HALF_CLOSE + Math.abs(texts));
}

/** Nothing marks it as a former price, another amount, another product's, or the price before tax. */
export function isPlausible({ former, features }: ShownPrice): boolean {
  const { priceHidden, priceOfOther, priceLinked, priceBesideTaxed } = features;
  return !former && !priceHidden && !priceOfOther && !priceLinked && !priceBesideTaxed;
}

/** The prices that the page shows: the plausible ones first, and then by their distance from the headline. */
export function shownPrices(snapshot: Snapshot, context: ValueContext): ShownPrice[] {
  const document = documentOf(snapshot);
  const seen = new Set<Element>();
  const prices = sceneOf(snapshot).flatMap((spot) => {
    const mayBePrice =
      /\d/.test(spot.text) && spot.text.length <= LONGEST_TEXT && Math.abs(spot.distance) < NEAREST_TEXTS;
    const holder = mayBePrice ? holderOf(spot.element, document, context) : undefined;
    if (!holder || seen.has(holder.element)) return [];
    seen.add(holder.element);
    return holder.mentions.map((mention) => described(mention, holder, { ...spot, element: holder.element }, document));
  });
  const nearest = withPeersMarked(prices.filter(({ money }) => Number(money.amount) > 0))
    .sort((a, b) => Math.abs(a.spot.distance) - Math.abs(b.spot.distance))
    .slice(0, MOST_PRICES);
  const discounts = sceneOf(snapshot).filter(({ text }) => text.length < 24 && DISCOUNT.test(text));
  const buttons = sceneOf(snapshot).filter((spot) => !spot.hidden && isBuyButton(spot));
  const [button] = buttons.sort((a, b) => Math.abs(a.distance) - Math.abs(b.distance));
  return nearest
    .map((price): ShownPrice => {
      const { money, spot, struck, features } = price;
      const beside = nearest.filter(
        (other) => isBeside(other.spot, spot) && !other.features.priceOfOther && !other.spot.hidden,
      );
      const isUndercut = beside.some((other) => !other.struck && Number(other.money.amount) < Number(money.amount));
      const isHigher = (other: ShownPrice): boolean => Number(other.money.amount) > Number(money.amount);
      // Themes call a price "regular" or "original" whether or not there is a sale.
      const former = struck || (price.former && isUndercut) || isDiscounted(price, nearest, discounts);
      const among = {
        priceFormer: former,
        priceUndercut: isUndercut,
        priceReplaces: beside.some((other) => (other.struck || other.former) && isHigher(other)),
        // A trade shop may show no other.
        priceBesideTaxed:
          !!features.priceWithoutTax &&
          beside.some((other) => !other.struck && !other.features.priceWithoutTax && isHigher(other)),
        priceByButton: button ? closeness(button.distance - spot.distance) : 0,
      };
      return { ...price, former, features: { ...features, ...among } };
    })
    .sort((a, b) => Number(isPlausible(b)) - Number(isPlausible(a)));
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
    return isCrowded ? { ...price, features: { ...price.features, priceAmongPeers: true } } : price;
  });
}

function described(mention: Mention, { text, mentions }: Holder, spot: Spot, document: Document): ShownPrice {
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
  const after = mention === mentions.at(-1) ? folded(mention.after) : '';
  // "$4 shipping" is another amount, and "$40 plus shipping" is not.
  const isOther = OTHER_AMOUNT.test(label) || OTHER_AMOUNT.exec(after.trim())?.index === 0;
  const features = {
    priceNamed: names.slice(0, 3).some((name) => PRICE_NAME.test(name)) || spot.element.attribs.itemprop === 'price',
    priceNamedCurrent: CURRENT_NAME.test(ownNames),
    priceUnsigned: mention.money.symbol === null,
    // Notes on tax and postage follow a price, while a sentence leads up to one.
    priceInSentence: text.length > 32 && (mention !== mentions[0] || mention.before.trim() !== ''),
    priceBare: mentions.length === 1 && !/\p{L}{3}/u.test(mention.before + mention.after),
    // Without tax, or in another currency.
    priceSecond: mention !== mentions[0],
    priceBeforeHeadline: spot.distance < 0,
    priceHidden: spot.hidden,
    priceLinked: line.some(isLinkAway),
    // As the price of a tile does.
    priceAfterLink: followsLink(spot.element),
    priceOfOther: OTHER_NAME.test(ownNames) || isOther || (mentions.length === 1 && ASIDE.test(text)),
    priceWithoutTax: WITHOUT_TAX.test(`${label} ${after}`),
    priceWithNote: OTHER_AMOUNT.test(after),
    priceClose: closeness(spot.distance),
    priceFar: Math.log2(1 + Math.abs(spot.distance)) / 10,
    priceCloseInTree: 1 / (1 + spot.remove),
  };
  const struck = isStruck(spot.element, document) || STRUCK_NAME.test(ownNames);
  return {
    money: mention.money,
    struck,
    former: FORMER_NAME.test(ownNames) || FORMER_PRICE.test(label),
    spot,
    features,
  };
}

function followsLink(element: Element): boolean {
  const siblings = element.parent?.children.slice(0, 12).filter(isElement) ?? [];
  const [first] = siblings;
  return siblings.length <= 3 && !!first && first !== element && isLinkAway(first);
}

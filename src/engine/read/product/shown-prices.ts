import type { Money, ValueContext } from '../../../contracts/field.js';
import { type AnyNode, type Element, isElement, isText } from '../html.js';
import { lineOf, namesOf, type Spot } from '../metadata/scene.js';
import { BLOCKS, collapse, UNSEEN } from '../text.js';
import { pricesIn, readMoney } from '../values/money.js';
import { folded } from '../values/plain.js';
import { FORMER_PRICE, OTHER_AMOUNT } from './words.js';

export interface ShownPrice {
  money: Money;
  /** Struck through, or labelled as the price before. */
  former: boolean;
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
  /** For each doubling of the distance from the headline. */
  distance: -0.6,
} as const;

const PRICE_NAME = /pric|prix|preis|prezz|preci?o|prijs|pris|cena|fiyat|cost\b|amount|\bprc/i;
const CURRENT_NAME = /(?<![a-z])(?:current|final|sale|special|now|new|our|actual|main|offer|deal|reduced)/;
const FORMER_NAME =
  /(?<![a-z])(?:old|was|before|previous|original|compare|rrp|msrp|uvp|strike|struck|streich|crossed|barre|line-?through|list-?price|price-+list)(?!er)/;
const OTHER_NAME =
  /(?<![a-z])(?:sav(?:e|ing)|shipping|deliver|instal+ment|monthly|financ|credit|per-?unit|unit-?price|base-?price|coupon|bonus|total-cart|warrant|eco-?(?:tax|part))/;
const LONGEST = 90;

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
  return prices.filter(({ money }) => Number(money.amount) > 0).sort((a, b) => b.score - a.score);
}

/** The sign, the units and the cents often have an element each, so the price is read from the least that has all. */
function holderOf(
  element: Element,
  context: ValueContext,
): { element: Element; text: string; prices: Money[] } | undefined {
  const line = lineOf(element, 2);
  for (const [level, holder] of line.entries()) {
    const text = priceText(holder);
    if (text === undefined || (level > 0 && text.length > 30)) break;
    const prices = pricesIn(text, context);
    const outer = level === 0 && line[1] && priceText(line[1]);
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
    if (isText(node)) text += node.data.replace(/\s+/g, ' ');
    if (!isElement(node) || UNSEEN.has(node.name)) return;
    const [only] = node.children;
    const isCents = node.children.length === 1 && only && isText(only) && /^\s*\d\d\s*$/.test(only.data);
    if (isCents && /\d ?$/.test(text)) text = text.trimEnd() + (/\.\d{3} ?$/.test(text) ? ',' : '.');
    else if (
      BLOCKS.has(node.name) ||
      node.name === 'br' ||
      node.name === 'td' ||
      (/\d$/.test(text) && isText(only ?? node) && /^\d/.test((only as { data: string }).data))
    )
      text += ' ';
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
  const evidence: Record<keyof typeof WEIGHT, boolean | number> = {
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
  return { money, former: struck || FORMER_NAME.test(ownNames) || FORMER_PRICE.test(label), score, spot };
}

import type { Warning } from '../../../contracts/failure.js';
import { type Element, isElement } from '../../page/dom.js';
import { namesOf, type Spot } from '../../page/metadata/scene.js';
import { lineOf, textOf } from '../../page/text.js';
import { folded } from '../../page/values/plain.js';
import type { Offer, Stock } from './claims.js';
import { BUY, IN_STOCK, NEGATION, SOLD_OUT } from './words.js';

/** What the page shows about buying the product. */
export interface ShownStock {
  /** A statement of its own, such as "Sold out". */
  stated?: Stock;
  /** The statement stands in an element that is named for the purpose, in the buy button, or just under the title. */
  isPlain: boolean;
  canBuy: boolean;
}

const STOCK_NAME = /stock|availab|sold-?out|inventory|dispon|verfueg|nalich/i;
const CART_NAME = /add[-_]?to[-_]?(?:cart|bag|basket)|buy[-_]?(?:now|button|btn)/i;
/** One size or one branch can be sold out while the product is not. */
const PARTIAL_NAME =
  /swatch|sizes|(?:size|colou?r|variant|variation|option)[-_]*(?:select|list|option|pick|item|button|value|label)|pickup|store-/i;
/** "Delivery not available", "Tell me if it is unavailable". */
const ABOUT_ANOTHER =
  /\b(?:if|when|back|wieder|image|video|delivery|shipping|pickup|collect|size|colou?r|stores?|reviews?|price)\b|\?/;
const REACH = { before: -60, after: 60, underTitle: 6 } as const;

export function shownStock(scene: Spot[]): ShownStock {
  const near = scene.filter(({ hidden, distance }) => !hidden && distance > REACH.before && distance < REACH.after);
  const statements = near.flatMap((spot) => {
    const stated = statementIn(spot);
    if (!stated) return [];
    const isNamed = lineOf(spot.element)
      .slice(0, 3)
      .some((each) => each.name === 'button' || STOCK_NAME.test(namesOf(each)));
    const isPlain = isNamed || (spot.distance > 0 && spot.distance <= REACH.underTitle && spot.text.length < 60);
    return isPlain || spot.text.length < 30 ? [{ stated, isNamed, isPlain, away: Math.abs(spot.distance) }] : [];
  });
  const [best] = statements.sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || a.away - b.away);
  return { stated: best?.stated, isPlain: best?.isPlain ?? false, canBuy: near.some(isBuyButton) };
}

function statementIn({ text, element }: Spot): Stock | undefined {
  if (!text || text.length > 90) return undefined;
  const words = folded(text);
  const isStocked = words.length < 40 && IN_STOCK.test(words);
  const stated = SOLD_OUT.test(words) || (isStocked && NEGATION.test(words)) ? 'OUT_OF_STOCK' : isStocked && 'IN_STOCK';
  if (!stated || ABOUT_ANOTHER.test(words) || isOneOfBadges(element)) return undefined;
  return lineOf(element)
    .slice(0, 3)
    .some((each) => each.name === 'label' || PARTIAL_NAME.test(namesOf(each)))
    ? undefined
    : stated;
}

/** Themes write every badge, "Sale" and "Sold out" alike, and show one by a style sheet. */
function isOneOfBadges(element: Element): boolean {
  const isBadge = (each: Element): boolean => /badge/.test(namesOf(each));
  return isBadge(element) && (element.parent?.children.filter(isElement).filter(isBadge).length ?? 0) > 1;
}

export function isBuyButton({ element }: Spot): boolean {
  const { name, attribs } = element;
  const isControl =
    name === 'button' ||
    name === 'a' ||
    attribs.role === 'button' ||
    (name === 'input' && /^(?:submit|button|image)$/.test(attribs.type ?? ''));
  if (
    !isControl ||
    'disabled' in attribs ||
    attribs['aria-disabled'] === 'true' ||
    /\bdisabled\b/.test(attribs.class ?? '')
  )
    return false;
  const words = folded(textOf(element) || attribs.value || attribs.alt || attribs['aria-label'] || '');
  // "How to buy" and "Buy again" are links to other pages.
  const isWholly = words.replace(BUY, '').replace(/\P{L}/gu, '').length < (name === 'a' ? 1 : 16);
  return (
    !SOLD_OUT.test(words) &&
    ((isWholly && BUY.test(words)) || (name !== 'a' && words !== '' && CART_NAME.test(namesOf(element))))
  );
}

/** `offers` are those that apply: the chosen variant's, or else all of them. */
export function stockOf(offers: Offer[], shown: ShownStock): { stock?: Stock; warning?: Warning } {
  const stocks = offers.flatMap(({ stock }) => stock ?? []);
  const claimed = stocks.includes('IN_STOCK') ? 'IN_STOCK' : stocks[0];
  // Templates keep a "sold out" notice ready and hide it by a style sheet, so a live buy button outweighs one.
  const stated = shown.stated === 'OUT_OF_STOCK' && shown.canBuy ? undefined : shown.stated;
  if (!claimed) return { stock: stated ?? (shown.canBuy && !(shown.stated && shown.isPlain) ? 'IN_STOCK' : undefined) };
  if (!stated || stated === claimed || !shown.isPlain) return { stock: claimed };
  const stock = stated === 'OUT_OF_STOCK' || shown.canBuy ? stated : claimed;
  const message = `The page shows ${stated}, but its structured data says ${claimed}. ${stock} is given.`;
  return { stock, warning: { code: 'CONFLICT', message, field: 'availability' } };
}

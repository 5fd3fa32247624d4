import type { ValueContext } from '../../../contracts/field.js';
import { type AnyNode, type Document, type Element, isElement, isText } from '../../page/dom.js';
import { namesOf } from '../../page/metadata/scene.js';
import { isStruck } from '../../page/struck.js';
import { BLOCKS, collapse, lineOf, UNSEEN } from '../../page/text.js';
import { type Mention, priceMentions, readMoney } from '../../page/values/money.js';

/** The least element that holds a whole price. */
export interface Holder {
  element: Element;
  text: string;
  mentions: Mention[];
}

export const PRICE_NAME = /pric|prix|preis|prezz|preci?o|prijs|pris|cena|fiyat|cost\b|amount|\bprc/i;
export const LONGEST_TEXT = 90;
/** An ancestor with more text than this holds more than one price's parts. */
const LONGEST_PARTS = 30;
const MOST_NODES = 60;

/** The sign, the units and the cents often have an element each. */
export function holderOf(element: Element, document: Document, context: ValueContext): Holder | undefined {
  const line = lineOf(element).slice(0, 4);
  const texts = line.map((each) => priceText(each, document));
  for (const [level, holder] of line.entries()) {
    const text = texts[level];
    if (text === undefined || (level > 0 && text.length > LONGEST_PARTS)) break;
    if (continuesWithCents(text, texts[level + 1] ?? '')) continue;
    const mentions = mentionsIn(text, context);
    if (mentions.length > (level ? 1 : 2)) break;
    if (mentions.length) return { element: holder, text, mentions };
  }
  // A style sheet or a picture may supply the sign, or it is one that no table has.
  const [text = ''] = texts;
  const isBare =
    /^(?:\p{L}{1,8}: ?)?[\d\s.,'-]+[\p{L}.*]{0,5}$/u.test(text) &&
    line.slice(0, 2).some((each) => PRICE_NAME.test(namesOf(each)));
  const money = isBare ? readMoney(text, context) : undefined;
  return money?.state === 'found'
    ? { element, text, mentions: [{ money: money.value, before: '', after: '' }] }
    : undefined;
}

/** In an unknown language "$3.499" is ambiguous, but few shops ask for tenths of a cent. */
function mentionsIn(text: string, context: ValueContext): Mention[] {
  const mentions = priceMentions(text, context);
  return mentions.length || !/[1-9]\d*\.\d{3}(?!\d)/.test(text)
    ? mentions
    : priceMentions(text, { ...context, locale: 'es' });
}

function continuesWithCents(text: string, outer: string): boolean {
  return (
    outer.length <= LONGEST_PARTS && outer.startsWith(text) && /^\s?[.,]\s?\d\d(?!\d)/.test(outer.slice(text.length))
  );
}

/** An element's text if it is short, with raised cents put after a decimal point. A struck part is a price of its own. */
export function priceText(element: Element, document?: Document): string | undefined {
  const parts = nodesIn(element);
  if (!parts) return undefined;
  const skipsStruck =
    document && parts.some((node) => node !== element && isElement(node)) && !isStruck(element, document);
  let text = '';
  for (const node of parts) {
    if (isElement(node)) text = separated(text, node);
    else if (!isText(node) || (skipsStruck && /\S/.test(node.data) && isStruck(node.parent as Element, document)))
      continue;
    else text += /\d[.,]$/.test(text) ? node.data.trimStart() : node.data.replace(/\s+/g, ' ');
  }
  const whole = collapse(text);
  return whole.length <= LONGEST_TEXT ? whole : undefined;
}

/** In document order; undefined if there are too many for a price. */
function nodesIn(root: Element): AnyNode[] | undefined {
  const nodes: AnyNode[] = [];
  const add = (node: AnyNode): boolean => {
    if (isElement(node) && UNSEEN.has(node.name)) return true;
    return nodes.push(node) <= MOST_NODES && (!isElement(node) || node.children.every(add));
  };
  return add(root) ? nodes : undefined;
}

/** The text so far, with what must stand between it and the next element. */
function separated(text: string, { name, children }: Element): string {
  const [first] = children;
  const start = first && isText(first) ? first.data.trim() : '';
  const isCents = children.length === 1 && /^\d\d$/.test(start) && /\d ?$/.test(text) && !/[.,]\d\d ?$/.test(text);
  if (isCents) return text.trimEnd() + (/\.\d{3} ?$/.test(text) ? ',' : '.');
  return BLOCKS.has(name) || name === 'br' || (/\d$/.test(text) && /^\d/.test(start)) ? `${text} ` : text;
}

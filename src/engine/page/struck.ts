import {
  type AnyNode,
  all,
  checkCss,
  type Document,
  type Element,
  isElement,
  isText,
  matches,
  memoize,
} from './dom.js';
import { BLOCKS, collapse, elementsIn, isHidden, isUnseen, lineOf, rawTextOf, textOf } from './text.js';

const STRUCK_TAGS = new Set(['del', 's', 'strike']);
const STRUCK_NAME =
  /(?:^|[\s_-])(?:strike\w*|struck|line-?through|crossed\w*|was|(?:old|was|former|previous)[_-]*price|price[_-]*(?:old|was))(?:$|[\s_-])/i;
/** On a price, these class words say that it no longer holds. */
const OLD = 'old|previous|former';
/** These say so only beside a lower price, since many shops keep them on the price that holds. */
const USUAL = 'orig|original|regular|normal|compare|before|prev|list|retail|rrp|msrp|uvp';
const OLD_NAME = new RegExp(`(?<![a-z])(?:${OLD})(?![a-z])`);
const USUAL_NAME = new RegExp(`(?<![a-z])(?:${USUAL})(?![a-z])`);
const MAY_BE_NAMED = new RegExp(`${OLD}|${USUAL}`, 'i');
const PRICE_NAME = /price|amount|cost/;
const LONE_PRICE = /^\D{0,16}?(?:\p{Sc}\s?(\d[\d.,]*)|(\d[\d.,\s]*)\p{Sc})\D{0,4}$/u;
/** Words before a value that strike it through as well as a line does. */
const FORMER =
  /(?:^|[\s(])(?:was|formerly|previously|(?:old|previous|former) price|statt|vorher|avant|antes)\s*:?\s*$/i;
/** A line through an element further up is not about one value. */
const LEVELS = 3;

/** The selectors of the page's own style rules that draw a line through text. */
const struckBy = memoize((document: Document): string[] =>
  all(document, 'style').flatMap((style) => {
    const sheet = rawTextOf(style);
    const selectors: string[] = [];
    for (let at = sheet.indexOf('line-through'); at >= 0; at = sheet.indexOf('line-through', at + 1)) {
      const open = sheet.lastIndexOf('{', at);
      const start = Math.max(sheet.lastIndexOf('}', open), sheet.lastIndexOf('{', open - 1));
      const css = sheet.slice(start + 1, open).trim();
      if (css.length < 300 && !checkCss(css)) selectors.push(css);
    }
    return selectors;
  }),
);

function isCalledFormer(element: Element): boolean {
  const [start] = element.children;
  const own =
    element.children.length === 1 && start && isText(start)
      ? /^(\D*?)\p{Sc}?\s*[\d.,]+\D{0,4}$/u.exec(start.data)?.[1]
      : undefined;
  const before = element.prev && isText(element.prev) && element.prev.data.length < 40 ? element.prev.data : '';
  return FORMER.test(own ?? '') || FORMER.test(before);
}

/** An element's one price, in hundredths and only for comparing. */
function priceIn(element: Element): number | undefined {
  const [, leading, trailing] = (element.children.length < 6 && LONE_PRICE.exec(textOf(element))) || [];
  const digits = (leading ?? trailing)?.trim();
  return digits ? Number(digits.replace(/\D/g, '')) * (/[.,]\d\d$/.test(digits) ? 1 : 100) : undefined;
}

function classWords({ attribs }: Element): string {
  return (attribs.class ?? '').replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}

const isNamedFormer = memoize((element: Element): boolean => {
  const words = classWords(element);
  const isOld = OLD_NAME.test(words);
  const price = isOld || USUAL_NAME.test(words) ? priceIn(element) : undefined;
  if (isOld) return price !== undefined || (PRICE_NAME.test(words) && /^\D*[\d.,\s]+\D*$/.test(textOf(element)));
  if (price === undefined || !element.parent) return false;
  const isCurrent = (other: Element): boolean =>
    /price|sale|special|now|current/.test(classWords(other)) &&
    !/sav(?:e|ing)|unit|per|ship|member|month|tax|vat|net/.test(
      `${classWords(other)} ${textOf(other).toLowerCase()}`,
    ) &&
    !USUAL_NAME.test(classWords(other)) &&
    !isHidden(other) &&
    (priceIn(other) || price) < price;
  return elementsIn(element.parent).some(isCurrent);
});

function strikes(element: Element, document: Document): boolean {
  const { class: classes = '', style = '' } = element.attribs;
  if (STRUCK_TAGS.has(element.name) || STRUCK_NAME.test(classes) || style.includes('line-through')) return true;
  if (isCalledFormer(element) || (MAY_BE_NAMED.test(classes) && isNamedFormer(element))) return true;
  return struckBy(document).some((css) => matches(element, css));
}

/** Struck through, as a former price is. */
export function isStruck(element: Element, document: Document): boolean {
  return lineOf(element).some((at, level) => level <= LEVELS && strikes(at, document));
}

/** An element's text, parted into what stands and what is struck through. Undefined if nothing in it is struck. */
export function partStruck(element: Element, document: Document): { standing: string; struck: string } | undefined {
  const parts = { standing: '', struck: '' };
  const visit = (node: AnyNode, into: keyof typeof parts): void => {
    if (isText(node)) parts[into] += node.data;
    if (!isElement(node) || isUnseen(node)) return;
    const inner = into === 'struck' || strikes(node, document) ? 'struck' : 'standing';
    if (BLOCKS.has(node.name) || node.name === 'br') parts[inner] += ' ';
    for (const child of node.children) visit(child, inner);
  };
  visit(element, isStruck(element, document) ? 'struck' : 'standing');
  return parts.struck.trim() ? { standing: collapse(parts.standing), struck: collapse(parts.struck) } : undefined;
}

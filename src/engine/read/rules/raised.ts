// Figures that are set apart by their size or height alone, and would run on into the number before them.

import type { ValueType } from '../../../contracts/field.js';
import { type AnyNode, all, type Element, isElement, isText, type Text } from '../../page/dom.js';
import { parentOf, rawTextOf } from '../../page/text.js';
import { isWithin } from './label-of.js';

const LONGEST = 100;
/** The cents stand within this many levels of the whole amount. */
const LEVELS = 3;
const WHOLE = /(\d(?:[\d.,' \u00a0\u202f]*\d)?)[.,]?\s*$/;
const CENTS = /^\s*[.,]?(\d\d)\s*\p{Sc}?\s*$/u;
const CENTS_NAME = /cents?\b|fraction|decimal|pence|penny|\bsup/i;

function textsIn(node: AnyNode): Text[] {
  if (isText(node)) return /[^\s.,]/.test(node.data) ? [node] : [];
  return isElement(node) ? node.children.flatMap(textsIn) : [];
}

function textAfter(node: Text): Text | undefined {
  let at: AnyNode | null = node;
  for (let level = 0; at && level < LEVELS; level++, at = at.parent) {
    for (let next = at.next; next; next = next.next) {
      if (isElement(next) && next.children.length > LEVELS) return undefined;
      const [text] = textsIn(next);
      if (text) return text;
    }
  }
  return undefined;
}

function isSetAsCents({ name, attribs }: Element): boolean {
  return name === 'sup' || CENTS_NAME.test(attribs.class ?? '');
}

/** An element's text, with the decimal mark that `$<b>12</b><sup>50</sup>` leaves to the eye. */
function withCents(text: string, element: Element): string {
  if (text.length > LONGEST) return text;
  return textsIn(element).reduce((mended, node) => {
    const whole = WHOLE.exec(node.data)?.[1]?.replace(/\s/g, ' ');
    const next = whole && !/[.,]\d\d?$/.test(whole) ? textAfter(node) : undefined;
    const [cents, holder] = [next && CENTS.exec(next.data)?.[1], next && parentOf(next)];
    if (!whole || !cents || !holder) return mended;
    const isInside = isWithin(holder, element);
    const isRunOn = isInside && /\p{Sc}/u.test(text) && text.includes(`${whole}${cents}`);
    if (!isRunOn && !isSetAsCents(holder)) return mended;
    const digits = whole.replaceAll('.', '\\.').replaceAll(' ', '\\s');
    const written = new RegExp(`(?<![\\d.,])${digits}${isInside ? `\\s*${cents}` : '[.,]?'}(?!\\d)`);
    return mended.replace(written, `${whole}${whole.includes('.') ? ',' : '.'}${cents}`);
  }, text);
}

/** Without the mark of a note in `81<sup>1</sup>`. What may be a power or cents stays a second number, and is refused. */
function withoutMarks(text: string, element: Element): string {
  return all(element, 'sup').reduce((mended, raised) => {
    const number = raised.prev && /\d+$/.exec(rawTextOf(raised.prev))?.[0];
    const mark = rawTextOf(raised).trim();
    return number && /\d/.test(mark)
      ? mended.replace(`${number}${mark}`, () =>
          /^(?:2|10)$/.test(number) || /^\d\d/.test(mark) ? `${number} (${mark})` : number,
        )
      : mended;
  }, text);
}

/** An element's text, as the eye reads the number or the price in it. */
export function withRaisedFigures(text: string, element: Element, { kind }: ValueType): string {
  if (kind !== 'money' && kind !== 'number' && kind !== 'int') return text;
  const isAmount = kind === 'money' || (kind === 'number' && /\p{Sc}/u.test(text));
  const mended = isAmount ? withCents(text, element) : text;
  return text.length <= LONGEST ? withoutMarks(mended, element) : mended;
}

import { isText } from 'domhandler';
import type { Way } from '../../../contracts/rule.js';
import type { Element } from '../../page/dom.js';
import { elementsIn, isHidden, lineOf, namesOf } from '../../page/text.js';
import { distinct } from './ballots.js';
import { valueKey } from './keys.js';
import type { Hit, Search } from './locate.js';
import { parsePiece } from './locate.js';
import { fromElement } from './pieces.js';
import { formOf } from './shape.js';
import { shownText } from './shown.js';

const LEVELS = 3;
/** A box with more text holds more than one thing's prices. */
const LONGEST_BOX = 200;
const NO_PRICE = /sav(?:e|ing)|ship|deliver|postage|unit|\bper\b|month|tax|vat|deposit|member/i;
const LEAD = /^\p{L}+:?\s*(?=\P{L})/u;

/** The prices nearest to one, written just as it is and not struck through. One of them may have replaced it. */
export function pricesBeside(own: Hit, way: Way, search: Search): Hit[] {
  const { element, raw, machine, struck } = own.piece;
  // Only a currency sign shows that a number beside a price is a price too.
  if (!element || machine || !/\p{Sc}/u.test(String(raw))) return [];
  const form = formOf(String(raw).replace(LEAD, ''));
  const hitsIn = (holder: Element): Hit[] =>
    fromElement(holder, {}, search.scope).flatMap((piece) => {
      const text = String(piece.raw).replace(LEAD, '');
      const isPrice = !piece.struck && formOf(text) === form;
      const parsed = isPrice ? parsePiece({ ...piece, raw: text }, { locale: way.locale }, search) : undefined;
      return parsed?.state === 'found' ? { value: parsed.value, key: valueKey(parsed.value, search.type), piece } : [];
    });
  for (const box of lineOf(element).slice(1, 1 + LEVELS)) {
    const text = shownText(box);
    if (!struck && text.length > LONGEST_BOX) break;
    const parts = /\p{Sc}.*\p{Sc}/su.test(text) ? [box, ...elementsIn(box).filter((child) => !isHidden(child))] : [];
    const hits = distinct(parts.flatMap(hitsIn)).filter((hit) => hit.key !== own.key && !NO_PRICE.test(wordsOf(hit)));
    if (hits.length) return hits.slice(0, 3);
    if (search.scope.nodes?.includes(box)) break;
  }
  return [];
}

/** The words and classes of a price's own element, and the words just before it. */
export function wordsOf({ piece: { element } }: Hit): string {
  const lead = element?.prev && isText(element.prev) ? element.prev.data.slice(-20) : '';
  return element ? `${namesOf(element)} ${lead} ${shownText(element)}` : '';
}

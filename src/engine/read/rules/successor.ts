import type { Locator } from '../../../contracts/rule.js';
import type { Element } from '../../page/dom.js';
import { elementsIn, isHidden, lineOf } from '../../page/text.js';
import { type Ballot, distinct, keysOf, type Poll } from './ballots.js';
import { valueKey } from './keys.js';
import { type Hit, parsePiece } from './locate.js';
import { fromElement } from './pieces.js';
import { formOf } from './shape.js';

const LEVELS = 3;
const NOW = /^(?:now|sale|jetzt|nur|ahora|maintenant)\b:?\s*/i;

/** The price that has replaced a struck-through one: the only thing beside it that is written just as it is. */
export function successorOf(former: Hit, locator: Locator, poll: Poll): Ballot | undefined {
  const { element, raw } = former.piece;
  const form = formOf(String(raw));
  // Only a currency sign shows that a number beside a price is a price too.
  if (!element || poll.isArray || !/\p{Sc}/u.test(form)) return undefined;
  const hitsIn = (holder: Element): Hit[] =>
    fromElement(holder, {}, poll.scope).flatMap((piece) => {
      const text = String(piece.raw).replace(NOW, '');
      const parsed =
        !piece.struck && formOf(text) === form ? parsePiece({ ...piece, raw: text }, locator, poll) : undefined;
      return parsed?.state === 'found' ? { value: parsed.value, key: valueKey(parsed.value, poll.type), piece } : [];
    });
  for (const around of lineOf(element).slice(1, 1 + LEVELS)) {
    const hits = distinct([around, ...elementsIn(around).filter((child) => !isHidden(child))].flatMap(hitsIn));
    if (hits.length)
      return hits.length === 1 ? { locator, hits, keys: keysOf(hits, false), weight: locator.weight } : undefined;
    if (poll.scope.nodes?.includes(around)) break;
  }
  return undefined;
}

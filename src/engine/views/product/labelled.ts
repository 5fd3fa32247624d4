import type { Spot } from '../../page/metadata/scene.js';
import { textOf } from '../../page/text.js';
import { folded, plain } from '../../page/values/plain.js';

/** A short text that holds a label, and the text that follows the label. */
export interface Labelled {
  spot: Spot;
  /** The whole of the label's own text, folded. */
  words: string;
  value: string;
}

/** What follows each match of a label in the scene, nearest to the headline first. */
export function labelledIn(scene: Spot[], label: RegExp): Labelled[] {
  const found = scene.flatMap((spot, index) => {
    if (!spot.text || spot.text.length > 80) return [];
    const text = plain(spot.text).normalize('NFC');
    const words = folded(text);
    const match = label.exec(words);
    if (!match || match.index > 30) return [];
    // A shop may put its own name in the label, as in "Item number Acme:".
    const rest = text.slice(match.index + match[0].length).replace(/^(?: \p{L}+ ?:)?[\s.:#№°-]*/u, '');
    return [{ spot, words, value: rest || textAfter(scene, index, text) }];
  });
  const away = ({ spot }: Labelled): number => Math.abs(spot.distance) + (spot.hidden ? scene.length : 0);
  return found.sort((a, b) => away(a) - away(b));
}

/** The value of a label is the next text: in the label's parent, or in an element after it. */
function textAfter(scene: Spot[], index: number, label: string): string {
  const element = scene[index]?.element;
  const sibling = element?.next?.type === 'text' ? textOf(element.next) : '';
  const candidates = [sibling, ...scene.slice(index + 1, index + 6).map(({ text }) => text)];
  return plain(candidates.find((text) => text !== label && /[\p{L}\d]/u.test(text)) ?? '').replace(/^[\s:#]+/, '');
}

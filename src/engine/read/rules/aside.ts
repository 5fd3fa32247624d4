import { type Element, first } from '../../page/dom.js';
import { parentOf } from '../../page/text.js';

const ASIDE_NAME =
  /related|similar|recommend|upsell|cross-?sell|also-?(?:like|bought|viewed)|popular|trending|sponsor/i;

/** Among the other records that a page points to, whose markup is often that of its own. */
export function isAside(element: Element | undefined): boolean {
  for (let at = element; at && at.name !== 'body'; at = parentOf(at)) {
    const { class: classes = '', id = '' } = at.attribs;
    // A box with the page's heading in it is the page, whatever else it says that it has.
    if (ASIDE_NAME.test(classes) || ASIDE_NAME.test(id)) return at.name !== 'h1' && !first(at, 'h1');
  }
  return false;
}

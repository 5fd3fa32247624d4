import type { Element } from '../html.js';
import { namesOf, parentOf } from '../list/regions.js';
import { first } from '../select.js';
import { remembered } from './scope.js';

const ASIDE_NAME =
  /related|similar|recommend|upsell|cross-?sell|also-?(?:like|bought|viewed)|popular|trending|sponsor/i;

const isInAside = remembered((element: Element): boolean => {
  // A box with the page's heading in it is the page, whatever else it says that it has.
  if (element.name !== 'body' && ASIDE_NAME.test(namesOf(element)) && !first(element, 'h1')) return true;
  return isAside(parentOf(element));
});

/** Among the other records that a page points to, whose markup is often that of its own. */
export function isAside(element: Element | undefined): boolean {
  return element !== undefined && element.name !== 'h1' && isInAside(element);
}

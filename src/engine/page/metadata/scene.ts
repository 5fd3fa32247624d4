import { entryOf } from '../../../contracts/entry-of.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf, type Element, isElement, isText, memoize, type ParentNode } from '../dom.js';
import { collapse, lineOf, textOf, UNSEEN } from '../text.js';
import { headlineOf } from './headline.js';

/** An element that speaks of the page's own subject. */
export interface Spot {
  element: Element;
  /** Its own text nodes, without its children's. */
  text: string;
  /** How many texts lie between the headline and it; negative before the headline. */
  distance: number;
  /** How many levels above the headline their common ancestor is. */
  remove: number;
  hidden: boolean;
  /** In the footer of the article that the headline heads, where blogs put the date and the author. */
  inFooter: boolean;
}

/** Parts of a page that show other products, or belong to the site. */
const ELSEWHERE =
  /related|recomm|similar|up-?sell|cross-?sell|also-?(?:bought|like|viewed)|recently|sponsor|advertis|bought-?together|accessor|suggest|mini-?(?:cart|basket|bag)|cart-?(?:drawer|dropdown|summary)|footer|breadcrumb|mega-?menu|newsletter|cookie/i;
const OTHERS_HEADING =
  /^(?:related|similar|recommended|recently viewed|more from|frequently bought)|(?:also|might) (?:like|bought|viewed)|ähnliche|kauften auch|similaires|aimerez aussi|relacionad[oa]s|correlati|похожие/i;
const SITE_TAGS = new Set(['nav', 'footer', 'select', 'textarea', 'svg']);
const HIDING_CLASS = /(?:^|[\s_-])(?:hidden|hide|d-none|invisible|modal|popover|popup|tooltip)(?:\s|$)/i;
const SHOWN_WHEN_WIDE =
  /(?:d-(?:sm|md|lg|xl)-|(?:sm|md|lg|xl):)(?:block|flex|inline|grid)|(?:xs|sm|mobile|visually|overflow)-hid/;

export function namesOf({ attribs }: Element): string {
  return `${attribs.class ?? ''} ${attribs.id ?? ''} ${attribs['data-testid'] ?? attribs['data-test-id'] ?? attribs['data-test'] ?? ''}`;
}

export function isLinkAway({ name, attribs }: Element): boolean {
  return name === 'a' && /^(?!#|javascript:)./.test(attribs.href ?? '');
}

/** The page without its menus and its teasers for other pages, each element placed relative to the headline. */
export const sceneOf = memoize((snapshot: Snapshot): Spot[] => {
  const headline = headlineOf(snapshot);
  const removes = new Map((headline ? lineOf(headline) : []).map((element, level) => [element, level]));
  const spots: Spot[] = [];
  let texts = 0;
  let origin = 0;
  const visit = (parent: ParentNode, outer: Pick<Spot, 'remove' | 'hidden' | 'inFooter'>): void => {
    const children = parent.children.filter(isElement);
    const cards = cardsAmong(children);
    let isAmongOthers = false;
    for (const element of children) {
      const holdsHeadline = removes.has(element);
      if (holdsHeadline || /^h[1-6]$/.test(element.name))
        isAmongOthers = !holdsHeadline && OTHERS_HEADING.test(textOf(element));
      const isOwnFooter =
        element.name === 'footer' && (parent as Element).name === 'article' && removes.has(parent as Element);
      if (!holdsHeadline && !isOwnFooter && (isAmongOthers || cards.has(element) || isElsewhere(element))) continue;
      const text = collapse(element.children.map((node) => (isText(node) ? node.data : ' ')).join(''));
      const hidden = !holdsHeadline && (outer.hidden || isHidden(element));
      if (element === headline) origin = texts;
      if (text && !hidden) texts++;
      const spot = {
        element,
        text,
        distance: texts,
        remove: removes.get(element) ?? outer.remove,
        hidden,
        inFooter: isOwnFooter || outer.inFooter,
      };
      spots.push(spot);
      visit(element, spot);
    }
  };
  visit(documentOf(snapshot), { remove: 0, hidden: false, inFooter: false });
  for (const spot of spots) spot.distance -= origin;
  return spots;
});

function isElsewhere(element: Element): boolean {
  return (
    UNSEEN.has(element.name) ||
    SITE_TAGS.has(element.name) ||
    (element.name !== 'body' && ELSEWHERE.test(namesOf(element)))
  );
}

function isHidden({ attribs }: Element): boolean {
  // React streams parts of a page in hidden boxes, which its script then puts in place.
  if (/^S:/.test(attribs.id ?? '')) return false;
  if ('hidden' in attribs || /display: ?none|visibility: ?hidden/i.test(attribs.style ?? '')) return true;
  return HIDING_CLASS.test(attribs.class ?? '') && !SHOWN_WHEN_WIDE.test(attribs.class ?? '');
}

/** Siblings of one make, each small and with a link to another page and a picture or a linked title, are tiles of other products. */
function cardsAmong(siblings: Element[]): Set<Element> {
  const makes = new Map<string, Element[]>();
  for (const sibling of siblings.length > 2 ? siblings : []) {
    const make = `${sibling.name} ${sibling.attribs.class?.trim().split(' ', 1)[0] ?? ''}`;
    entryOf(makes, make, () => []).push(sibling);
  }
  const groups = [...makes.values()].filter((group) => group.length > 2);
  return new Set(groups.filter((group) => group.slice(0, 3).every(isCard)).flat());
}

function isCard(root: Element): boolean {
  const inside = [root];
  for (const element of inside) {
    if (inside.length > 120) return false;
    inside.push(...element.children.slice(0, 240).filter(isElement));
  }
  const isHeading = ({ name }: Element): boolean => /^h[2-4]$/.test(name);
  const isTitle = (link: Element): boolean =>
    [link.parent as Element, ...link.children.filter(isElement)].some(isHeading);
  const links = inside.filter(isLinkAway);
  return links.length > 0 && (inside.some(({ name }) => name === 'img') || links.some(isTitle));
}

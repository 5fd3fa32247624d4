import type { Link } from '../../../contracts/page.js';
import { withoutSessionIds } from '../../../contracts/session-ids.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { type Element, first } from '../dom.js';
import { collapse, elementsOf, textOf } from '../text.js';
import { absolute } from './addresses.js';

/** A page's links to web pages, each address once, in the order of their first appearance. */
export function linksOf(snapshot: Snapshot): Link[] {
  const { baseUrl = snapshot.url, sessionIds } = contextOf(snapshot);
  const links = new Map<string, Link>();
  for (const element of elementsOf(snapshot)) {
    const { href, rel = '' } = element.attribs;
    if (href === undefined || (element.name !== 'a' && element.name !== 'area')) continue;
    const whole = absolute(href, baseUrl);
    const url = whole && withoutSessionIds(whole, sessionIds);
    if (!url?.startsWith('http') || links.get(url)?.text) continue;
    links.set(url, { url, text: labelOf(element), rel: rel.toLowerCase().split(/\s+/).filter(Boolean) });
  }
  return [...links.values()];
}

function labelOf(link: Element): string {
  const { 'aria-label': label, title, alt } = link.attribs;
  return collapse(textOf(link) || label || first(link, 'img[alt]')?.attribs.alt || title || alt || '');
}

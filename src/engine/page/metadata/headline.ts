import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Element, memoize } from '../dom.js';
import { collapse, elementsOf, rawTextOf, textOf } from '../text.js';
import { folded } from '../values/plain.js';
import { metaContents } from './meta-tags.js';

const TITLE_CLASS = /(?:product|item|post|entry|article|page)[-_]*(?:title|name|heading)|headline/i;
/** Scripts that put no spaces between words are compared by character. */
const TOKEN = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{M}\p{N}]+/gu;

/** How many words two names share, from 0 to 1. */
export function likeness(one: string, other: string): number {
  const [a, b] = [one, other].map((text) => new Set(folded(text.slice(0, 400)).match(TOKEN))) as [
    Set<string>,
    Set<string>,
  ];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared && (2 * shared) / (a.size + b.size);
}

/** What the page calls itself in its head: for sharing, then in its tab. */
export const titlesOf = memoize((snapshot: Snapshot): string[] => {
  const title = elementsOf(snapshot).find(({ name, parent }) => name === 'title' && (parent as Element).name !== 'svg');
  return [...metaContents(snapshot, 'og:title', 'twitter:title'), title ? collapse(rawTextOf(title)) : ''].filter(
    Boolean,
  );
});

/** The element that shows the page's own title. Many pages have several `h1`, or keep theirs for the logo. */
export const headlineOf = memoize((snapshot: Snapshot): Element | undefined => {
  const titles = titlesOf(snapshot);
  const [siteName] = metaContents(snapshot, 'og:site_name');
  let best: { element: Element; score: number } | undefined;
  for (const element of elementsOf(snapshot)) {
    const rank = rankOf(element);
    const text = rank === undefined ? '' : textOf(element);
    if (!text || text.length > 400 || text === siteName) continue;
    const score = (rank ?? 0) + Math.max(0, ...titles.map((title) => likeness(text, title)));
    if (score > (best?.score ?? 0.34)) best = { element, score };
  }
  return best?.element;
});

function rankOf({ name, attribs }: Element): number | undefined {
  if (name === 'h1') return 0.35;
  const isMarked =
    /^(?:name|headline)$/.test(attribs.itemprop ?? '') || TITLE_CLASS.test(`${attribs.class} ${attribs.id}`);
  return name === 'h2' || (isMarked && name !== 'a') ? 0 : undefined;
}

/** The name that the site gives itself, or its host. */
export function isSiteName(text: string, snapshot: Snapshot): boolean {
  const squeezed = (name: string): string => folded(name).replace(/^(?:the |www\.)|[^\p{L}\p{N}]/gu, '');
  const host = URL.canParse(snapshot.url) ? new URL(snapshot.url).hostname.replace(/^www\./, '') : '';
  const names = [...metaContents(snapshot, 'og:site_name', 'application-name'), host, ...host.split('.').slice(0, -1)];
  return names.map(squeezed).includes(squeezed(text));
}

/** A title without the site's name that follows or precedes it. */
export function withoutSiteName(title: string, snapshot: Snapshot): string {
  const [, head = '', tail = ''] = /^(.+) [-|–—·•»:]{1,2} (.+)$/.exec(title) ?? [];
  if (head && isSiteName(tail, snapshot)) return head;
  const [, first = '', rest = ''] = /^(.+?)(?: [-|–—·•»]|:) (.+)$/.exec(title) ?? [];
  return first && isSiteName(first, snapshot) ? rest : title;
}

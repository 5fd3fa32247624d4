import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Element, isElement } from '../html/index.js';
import { elementsOf } from '../metadata/elements.js';
import { metaContents } from '../metadata/meta-tags.js';
import { collapse, rawTextOf, textOf } from '../text.js';

/** What a browser's tab shows, or else the OpenGraph title, or else the first `h1`. */
export function titleOf(snapshot: Snapshot): string | undefined {
  const elements = elementsOf(snapshot);
  const title = elements.find((element) => element.name === 'title' && !isInDrawing(element));
  const declared = (title && collapse(rawTextOf(title))) || metaContents(snapshot, 'og:title')[0];
  if (declared) return declared;
  const heading = elements.find(({ name }) => name === 'h1');
  return (heading && collapse(textOf(heading))) || undefined;
}

function isInDrawing({ parent }: Element): boolean {
  return parent !== null && isElement(parent) && (parent.name === 'svg' || isInDrawing(parent));
}

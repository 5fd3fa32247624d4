import type { Snapshot } from '../../../contracts/snapshot.js';
import { metaContents } from '../metadata/meta-tags.js';
import { collapse, elementsOf, lineOf, rawTextOf, textOf } from '../text.js';

/** What a browser's tab shows, or else the OpenGraph title, or else the first `h1`. */
export function titleOf(snapshot: Snapshot): string | undefined {
  const elements = elementsOf(snapshot);
  const title = elements.find(
    (element) => element.name === 'title' && !lineOf(element).some(({ name }) => name === 'svg'),
  );
  const declared = (title && collapse(rawTextOf(title))) || metaContents(snapshot, 'og:title')[0];
  if (declared) return declared;
  const heading = elements.find(({ name }) => name === 'h1');
  return (heading && collapse(textOf(heading))) || undefined;
}

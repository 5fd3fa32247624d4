import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { all, documentOf, type Element, memoize } from '../dom.js';
import { collapse, parentOf, textOf } from '../text.js';
import { absolute } from './addresses.js';
import { mainBlocksIn } from './blocks.js';

const NUMBERED =
  /(?:[/_,-](?:page|seite|pagina|p)?[/_-]?|[?&](?:page|pg|p|seite|pagina|pagenum|paged|part)=)(\d{1,2})(?=\/?(?:\.\w+)?(?:$|[?&]))/i;
/** It looks back for the word only from a number, which is much quicker through a whole page. */
const COUNTER =
  / (\d{1,2})(?<=(?:page|seite|p[aá]gina|part|teil|strona|страница) \d{1,2}) ?(?:of|von|sur|de|di|van|z|из|\/) ?(\d{1,2})\b/i;
const FRACTION = /(?<![\d/])\d ?\/ ?[2-9](?![\d/])/;
const NEXT =
  /^\W*(?:next|continue|weiter|nächste|suivant|page suivante|siguiente|successiv|próxim|volgende|następn|далее|следующ|次|下一|다음)|^[›»>→]$/i;
const NEXT_PAGE =
  /next page|continued?(?: reading)? on page|nächste seite|page suivante|página siguiente|pagina successiva|próxima página|volgende pagina|次のページ|下一页/i;

/** The address at which an article goes on, if it is cut into pages. The next chapter of a manual is another article. */
export const nextPartOf = memoize((snapshot: Snapshot): string | undefined => {
  if (snapshot.kind !== 'html') return undefined;
  const { baseUrl = snapshot.url } = contextOf(snapshot);
  const here = partsOf(snapshot.url);
  const following = String(here.number + 1);
  const hasCounter = COUNTER.test(snapshot.body);
  for (const link of all(documentOf(snapshot), 'a[href], link[rel~=next i][href]')) {
    const text = link.children.length > 3 ? '' : collapse(textOf(link));
    const isNext =
      /\bnext\b/i.test(link.attribs.rel ?? '') || (text.length < 60 && (NEXT.test(text) || NEXT_PAGE.test(text)));
    const isOnward = isNext || text === following || (hasCounter && isCounted(link, true));
    const url = isOnward ? absolute(link.attribs.href ?? '', baseUrl)?.replace(/#.*/, '') : undefined;
    if (!url || url === snapshot.url || /comment|cpage|review/i.test(url.replace(here.stem, ''))) continue;
    const there = partsOf(url);
    const isNumbered = there.stem === here.stem && there.number === here.number + 1;
    // With a number in both, /posts/7 and /posts/8 may be two articles.
    const isSure =
      isNumbered && ((here.number === 1 && !here.isWritten) || /page|seite|pagina/i.test(url) || NEXT_PAGE.test(text));
    const saysSo =
      /on page \d/i.test(text) || (NEXT_PAGE.test(text) && FRACTION.test(textOf(parentOf(link) ?? link).slice(0, 100)));
    if (isSure || saysSo || isCounted(link)) return isArticle(snapshot) ? url : undefined;
  }
  return undefined;
});

function partsOf(address: string): { stem: string; number: number; isWritten: boolean } {
  const bare = address.replace(/#.*/, '');
  const number = NUMBERED.exec(bare)?.[1];
  const stem = bare.replace(NUMBERED, '').replace(/\.\w{3,4}(?=$|[?&])|[/?&]/g, '');
  return { stem, number: Number(number ?? 1), isWritten: number !== undefined };
}

/** "Page 1 of 2" stands beside the link: if `isAlone`, in a short line that has no other link. */
function isCounted(link: Element, isAlone = false): boolean {
  const parent = parentOf(link);
  if (isAlone && (!parent || parent.children.length > 5 || all(parent, 'a').length > 1)) return false;
  const outer = parent && parentOf(parent);
  return (isAlone ? [parent] : [parent, outer, outer && parentOf(outer)]).some((box) => {
    const text = box ? textOf(box) : '';
    if (isAlone && text.length > 100) return false;
    const [, page, pages] = COUNTER.exec(text.slice(-300)) ?? [];
    return Number(page) < Number(pages);
  });
}

/** A list's next page has other things, and this one is whole without it. */
function isArticle(snapshot: Snapshot): boolean {
  const blocks = mainBlocksIn(snapshot);
  const prose = blocks.filter(
    ({ kind, text, linkLength, nest }) => kind === 'paragraph' && !nest && text.length - linkLength > 80,
  );
  const teasers = blocks.filter(({ text, linkLength }) => text.length > 10 && linkLength > 0.8 * text.length);
  const lengthOf = (some: typeof blocks): number => some.reduce((sum, { text }) => sum + text.length, 0);
  return lengthOf(prose) > 0.5 * lengthOf(blocks) && (teasers.length < 3 || teasers.length * 4 < prose.length);
}

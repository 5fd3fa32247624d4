import { all, documentOf, type Element } from '../../page/dom.js';
import { collapse, lineOf, rawTextOf, textOf } from '../../page/text.js';
import { folded } from '../../page/values/plain.js';
import { addressOf, isDisabled } from './controls.js';
import type { ListPage } from './rows.js';

const FEWEST_LETTERS = 2;

/** How a list that is split by initial goes on. */
export interface NextLetter {
  url: string;
  /** Whether an address is that of one letter, and so asks for no other. */
  isOfOneLetter(url: string): boolean;
}

/** The letter after this page's own, in an index such as "A B C". */
export function nextLetterOn({ snapshot, elements }: Pick<ListPage, 'snapshot' | 'elements'>): NextLetter | undefined {
  if (snapshot.kind !== 'html') return undefined;
  const rows = new Set(elements);
  const links = all(documentOf(snapshot), 'a[href]').flatMap((link) => {
    const letter = /^\s*(\p{L})\s*$/u.exec(rawTextOf(link))?.[1]?.toLowerCase();
    const url = letter && !isDisabled(link) && !lineOf(link).some((at) => rows.has(at)) && addressOf(snapshot, link);
    return letter && url ? { letter, url, link } : [];
  });
  const [first] = links;
  const other = links.find(({ letter }) => letter !== first?.letter);
  if (!first || !other || links.length < FEWEST_LETTERS) return undefined;
  const stem = sharedStart(plain(first.url), plain(other.url));
  const letterIn = (url: string): string | undefined =>
    plain(url).startsWith(stem) ? /^\p{L}(?!\p{L})/u.exec(plain(url).slice(stem.length))?.[0] : undefined;
  const index = links.filter(({ letter, url }) => letterIn(url) === letter);
  if (index.length < FEWEST_LETTERS) return undefined;
  const now = letterIn(snapshot.url) ?? markedLetter(first.link) ?? sharedInitial(elements.map(textOf), first.letter);
  if (!now) return undefined;
  // An alphabet's order is the site's own, wherever the index shows it.
  const at = index.findIndex(({ letter }) => letter === now);
  const next = at < 0 ? index.find(({ letter }) => letter > now) : index[at + 1];
  if (!next || index.slice(0, at + 1).some(({ letter }) => letter === next.letter)) return undefined;
  return { url: next.url, isOfOneLetter: (url) => letterIn(url) !== undefined };
}

/** The one letter that the index sets apart. */
function markedLetter(link: Element): string | undefined {
  const index = lineOf(link)
    .slice(1, 3)
    .find((at) => all(at, 'a').length > 1);
  const marked = index ? all(index, 'b, strong, [aria-current], .current, .active, .selected').map(textOf) : [];
  const [letter = '', other] = new Set(marked);
  return /^\p{L}$/u.test(letter) && !other ? letter.toLowerCase() : undefined;
}

/** An address with no letter shows the first one, or all of them. With no mark, only its rows tell which. */
function sharedInitial(rows: string[], firstLinked: string): string | undefined {
  // People are filed under their last name.
  const initials = rows.map((row) =>
    collapse(folded(row))
      .split(' ', 3)
      .map((word) => /\p{L}/u.exec(word)?.[0]),
  );
  return initials[0]?.find(
    (letter) => letter && letter <= firstLinked && initials.every((its) => its.includes(letter)),
  );
}

function plain(url: string): string {
  const address = url.replace(/#.*/, '');
  try {
    return decodeURI(address).toLowerCase();
  } catch {
    return address.toLowerCase();
  }
}

function sharedStart(one: string, other: string): string {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
}

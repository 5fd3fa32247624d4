import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { textsOf, valuesOf } from '../metadata/items.js';
import { metaContents } from '../metadata/meta-tags.js';
import { lineOf, namesOf, type Spot } from '../metadata/scene.js';
import { collapse, textOf } from '../text.js';

const BY =
  /^(?:(?:written|posted|words|story|text|reported|publié|escrito) )?(?:by|von|par|por|di|door|av|af|author|autor|auteur|автор)(?::\s*|\s+)/i;
const AND = /\s*(?:[,;&、]|\s(?:and|und|et|och|og|и)\s)\s*/i;
const AFTER_NAMES = /\s[|•·–—-]\s|\n|\s(?:on|am|le|for|updated|published)\s/i;
const BYLINE_NAME = /author|byline|autor|auteur/i;
const NOT_BYLINE = /comment|repl(?:y|ies)|bio\b|description|photo|caption|credit|date|role|job/i;
const REACH = { before: -10, after: 25 } as const;

/** The authors that structured data or meta tags name. */
export function statedAuthors(items: JsonObject[], snapshot: Snapshot): string[] {
  const sources = [
    ...items.map((item) =>
      [...valuesOf(item, 'author'), ...valuesOf(item, 'creator')].flatMap((author) =>
        isObject(author) ? textsOf(author, 'name').slice(0, 1) : String(author ?? ''),
      ),
    ),
    ...['author', 'article:author', 'dc.creator', 'dcterms.creator', 'parsely-author', 'byl'].map((name) =>
      metaContents(snapshot, name),
    ),
  ];
  // Scholarly tags have one author each, written "Family, Given".
  const cited = metaContents(snapshot, 'citation_author');
  return cited.length ? cited : (sources.map(namesIn).find((names) => names.length) ?? []);
}

/** The authors in the byline near the headline. */
export function shownAuthors(scene: Spot[]): string[] {
  const near = scene.filter(
    ({ hidden, distance, inFooter }) => !hidden && (inFooter || (distance > REACH.before && distance < REACH.after)),
  );
  const isMarked = ({ element }: Spot): boolean => {
    const names = lineOf(element, 2)
      .filter(({ name }) => name !== 'body' && name !== 'article')
      .map(namesOf)
      .join(' ');
    return /\bauthor\b/.test(element.attribs.rel ?? '') || (BYLINE_NAME.test(names) && !NOT_BYLINE.test(names));
  };
  const marked = near.filter((spot) => spot.text && isMarked(spot) && namesIn([spot.text]).length);
  const links = marked.filter(({ element }) => element.name === 'a');
  if (marked.length) return namesIn((links.length ? links : marked.slice(0, 1)).map(({ text }) => text));
  const byline = near.find(
    ({ text }) => text.length < 100 && /^(?:[Ww]ritten |[Pp]osted )?(?:[Bb]y|Von|Par|Por)\b:?(?: \p{Lu}|$)/u.test(text),
  );
  return byline ? namesIn([textOf(byline.element)]) : [];
}

function namesIn(bylines: string[]): string[] {
  const names = bylines.flatMap((byline) => {
    const parts = collapse(byline.trim().replace(BY, '').split(AFTER_NAMES, 1)[0] ?? '').split(AND);
    // "Smith, Jane" and "Johnson & Johnson" are one name each.
    return parts.length === 2 && !parts[0]?.includes(' ') ? collapse(byline.replace(BY, '')) : parts;
  });
  return [...new Set(names.filter(isName))];
}

function isName(text: string): boolean {
  const isWord = BY.test(`${text} `) || /^(?:and|jr\.?|follow|share|e-?mail|twitter|staff writer)$/i.test(text);
  return (
    /\p{L}{2}/u.test(text) && !isWord && !/https?:|www\.|[@/]|\d{4}|\d:\d/.test(text) && text.split(' ').length <= 6
  );
}

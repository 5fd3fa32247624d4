import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { textsOf, valuesOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { namesOf, type Spot } from '../../page/metadata/scene.js';
import { collapse, lineOf, textOf } from '../../page/text.js';
import { besideHeadline } from './beside.js';

const BY_WORDS = 'by|von|par|por|di|door|av|af';
const AUTHOR_WORDS = 'authors?|autor(?:in|a)?|autore|auteur|автор|著者|作者|글';
const BY = new RegExp(
  `^(?:(?:written|posted|words|story|text|reported|publié|escrito) )?(?:${BY_WORDS}|${AUTHOR_WORDS})(?:[:：]\\s*|\\s+)`,
  'i',
);
/** Where the names begin in a line that nothing marks: at its start, or after its date. */
const LEAD = new RegExp(
  `(?:^(?:written |posted )?|\\d[^\\p{L}\\d]+(?:[ap]m |uhr )?)(?=(?:${BY_WORDS}):?(?: |$)|(?:${AUTHOR_WORDS}) ?[:：])`,
  'iu',
);
const AND = /\s*(?:[,;]\s(?:and|und|et)\s|[,;&、]|\s(?:and|und|et|och|og|и)\s)\s*/i;
const AFTER_NAMES = /\s[|•·–—-]\s|\n|\s(?:on|am|le|for|updated|published)\s|\s(?:em|op|den|el|il)\s(?=\d)|\s\S+：/i;
/** A date that follows a name with no more than a comma or a space. */
const DATE_AFTER =
  /(?:,\s*(?:\p{L}+day,? )?(?:\p{L}+\.? )?|\s(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (?=\d\d?(?:st|nd|rd|th)?,))?)(?=\d.*\d{4}|\d{4}).*/iu;
const ROLE = /(?:^| )(?:editor|correspondent|reporter|writer|columnist|analyst|contributor|redakteur(?:in)?)$/i;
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
  const near = besideHeadline(scene, REACH);
  const isMarked = ({ element }: Spot): boolean => {
    const names = lineOf(element)
      .slice(0, 3)
      .filter(({ name }) => name !== 'body' && name !== 'article')
      .map(namesOf)
      .join(' ');
    return /\bauthor\b/.test(element.attribs.rel ?? '') || (BYLINE_NAME.test(names) && !NOT_BYLINE.test(names));
  };
  const marked = near.filter((spot) => spot.text && isMarked(spot) && namesIn([spot.text]).length);
  const links = marked.filter(({ element }) => element.name === 'a');
  if (marked.length) return namesIn((links.length ? links : marked.slice(0, 1)).map(({ text }) => text));
  return near.map(bylineIn).find((names) => names.length) ?? [];
}

function bylineIn({ text, element }: Spot): string[] {
  if (text.length >= 100 || !LEAD.test(text)) return [];
  const line = textOf(element);
  const lead = LEAD.exec(line);
  const byline = lead ? line.slice(lead.index + lead[0].length) : '';
  // "By then", "By Monday it had gone." and "Di 5. März" name nobody.
  const names = /^[\p{Lu}\p{Lo}]/u.test(byline.replace(BY, '')) ? namesIn([byline]) : [];
  const isSentence = /\s\p{Ll}+[.!?]$/u.test(line) && !/\d{4}/.test(line);
  return isSentence ? [] : names;
}

function namesIn(bylines: string[]): string[] {
  const names = bylines.flatMap((byline) => {
    const named = collapse(byline.trim().replace(BY, '').split(AFTER_NAMES, 1)[0] ?? '')
      .replace(DATE_AFTER, '')
      .replace(/\s*[／|]$/, '');
    const parts = named.split(AND).filter((part, at) => !at || !ROLE.test(part));
    // "Smith, Jane" and "Johnson & Johnson" are one name each.
    return parts.length === 2 && !parts[0]?.includes(' ') ? named : parts;
  });
  return [...new Set(names.filter(isName))];
}

function isName(text: string): boolean {
  const isWord =
    BY.test(`${text} `) ||
    /^(?:and|jr\.?|follow|share|e-?mail|twitter|staff writer|contributor|updated|published)$/i.test(text);
  return (
    /\p{L}{2}/u.test(text) && !isWord && !/https?:|www\.|[@/]|\d{4}|\d:\d/.test(text) && text.split(' ').length <= 6
  );
}

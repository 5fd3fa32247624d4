import { decodeHTML } from 'entities';
import { entryOf } from '../../../contracts/entry-of.js';
import type { ValueType } from '../../../contracts/field.js';
import { flatMap } from '../../../contracts/flat-map.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Way } from '../../../contracts/rule.js';
import { percentDecoded } from '../../../contracts/url-template.js';
import { loadedSrcOf } from '../../page/content/media.js';
import { documentOf, type Element, memoize, parseHtml } from '../../page/dom.js';
import { partStruck } from '../../page/struck.js';
import { textOf } from '../../page/text.js';
import { follow } from '../json-path.js';
import { elementsAt } from './elements.js';
import { isVocabulary, jsonRoots } from './json-roots.js';
import { proseIn } from './prose.js';
import { isJson, isRow, type Scope } from './scope.js';
import { firstText, ownTexts, shownText, textAround } from './shown.js';
import { senseOf, signOf } from './signs.js';
import { stateOf } from './state.js';

/** What a locator matched, before it is cut and parsed. */
export interface Piece {
  raw: Json;
  /** Written for programs, and so never read by locale. */
  machine: boolean;
  /** Pieces with one origin fail together. */
  origin: object | string;
  element?: Element;
  holder?: JsonObject;
  struck?: boolean;
  /** The text that it was split from. */
  whole?: string;
}

/** Longer text with a line through a part of it is prose, not a former value. */
const LONGEST_STRUCK = 100;
const MACHINE_ATTRIBUTE = /^(content|value|datetime|data-.*)$/;

const BULLET = /^(?:[•◦▪▫▢□☐✓✔*·‣–—-]+\s*|(?:\p{L}{4,7} )?\d{1,2}(?:[.):](?!\d)\s*|\n+))/u;
const BYLINE = /^(?:(?:written|posted|story|text|words|recipe) )?(?:by|autor(?:in)?|author)s?:?\s+|^\p{L}+: /iu;
/** These also begin names, such as Di Wang, so a whole name must follow. */
const FOREIGN_BYLINE = /^(?:von|par|por|di|av|af|door)\s+(?=[^\s,;]+ (?!(?:and|und|et|och|og|en|e|y|&) )\S)/iu;
const BETWEEN_PEOPLE = /\s*(?:[;|\n]|,(?! (?:jr|sr|inc|ph\.?d|m\.?d)\b)| (?:and|und|et|och|og|en|ve|&) )\s*/iu;

/** Many locators reach the same elements, and differ only in how they cut their text. */
const textsIn = memoize((_: Scope) => new Map<Way['text'], Map<Element | Element[], Piece[]>>());

export function piecesAt(way: Way, type: ValueType, scope: Scope): Piece[] {
  const pieces = matchesOf(way, type, scope);
  if (way.split === undefined && way.items === undefined) return pieces;
  return pieces.flatMap((piece) =>
    typeof piece.raw === 'string'
      ? itemsIn(piece.raw, way).map((raw) => ({ ...piece, raw, whole: piece.raw as string }))
      : piece,
  );
}

function matchesOf(way: Way, type: ValueType, scope: Scope): Piece[] {
  if (way.json !== undefined) return fromJson(way, type, scope);
  if (way.url !== undefined) return fromUrl(way.url, scope);
  if (way.prose) return fromProse(scope);
  const elements = elementsAt(way, scope);
  if ((way.attr ?? way.without ?? way.since ?? way.until) !== undefined || way.as === 'sign')
    return flatMap(elements, (element) => fromElement(element, way, scope));
  const known = entryOf(textsIn(scope), way.text, () => new Map());
  return entryOf(known, elements, () =>
    flatMap(elements, (element) => entryOf(known, element, () => fromElement(element, way, scope))),
  );
}

export function itemsIn(text: string, { split, items, after }: Way): string[] {
  if (after !== undefined && !text.includes(after)) return [];
  const parts = split === undefined ? [text] : partsOf(text, split);
  if (items === 'bullets') return parts.map((part) => part.replace(BULLET, ''));
  if (items === 'people')
    return parts
      .flatMap((part) => part.replace(BYLINE, '').replace(FOREIGN_BYLINE, '').split(BETWEEN_PEOPLE))
      .filter((name) => name && !name.includes('://'));
  return parts;
}

function fromProse(scope: Scope): Piece[] {
  if (isRow(scope) || isJson(scope)) return [];
  return proseIn(scope.snapshot).map(({ text, element }) => ({
    raw: text,
    machine: false,
    origin: 'main text',
    element,
  }));
}

export function partsOf(text: string, separator: string): string[] {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

function fromUrl(part: string, { snapshot }: Scope): Piece[] {
  if (!URL.canParse(snapshot.url)) return [];
  const { href, pathname, searchParams } = new URL(snapshot.url);
  const texts =
    part === 'path'
      ? partsOf(pathname, '/').map(percentDecoded)
      : part === 'whole'
        ? [href]
        : searchParams.getAll(part.slice(1));
  return texts.map((raw) => ({ raw, machine: true, origin: 'url' }));
}

function fromJson({ from, json = '', as }: Way, type: ValueType, scope: Scope): Piece[] {
  const origin = from?.split(':')[0] ?? 'json';
  const isMarkup = as === 'html' || isVocabulary(from);
  const matches = follow(jsonRoots(scope, from), json, type.kind === 'json');
  return matches.flatMap(({ value, holder }) => {
    // "Instructions" over all of the steps says nothing.
    const isLone =
      isObject(value) && matches.length === 1 && 'itemListElement' in value && !/\S \S/.test(String(value.name));
    const values =
      isVocabulary(from) && type.kind !== 'json'
        ? spoken(isLone ? value.itemListElement : value, type, as === 'steps')
        : [value];
    const tidy = (raw: Json): Json => (typeof raw !== 'string' ? raw : isMarkup ? withoutMarkup(raw) : raw.trim());
    return values.map((raw) => ({ raw: tidy(raw), machine: true, origin, holder }));
  });
}

/** schema.org lets any value be a thing that stands for it: a Person for a name, a list of sections for its steps. */
function spoken(value: Json | undefined, type: ValueType, withHeadings: boolean, depth = 0): Json[] {
  if (value === undefined || depth > 6) return [];
  if (Array.isArray(value)) return value.flatMap((item) => spoken(item, type, withHeadings, depth + 1));
  if (!isObject(value) || type.kind === 'money') return [value];
  if (type.kind === 'url' || type.kind === 'link') return [value.url ?? value.contentUrl ?? value['@id'] ?? null];
  const inner = spoken(value.itemListElement, type, withHeadings, depth + 1);
  if (inner.length) return withHeadings && typeof value.name === 'string' ? [value.name, ...inner] : inner;
  const said = spoken(value.text ?? value.name ?? value['@value'] ?? value.value, type, false, depth + 1);
  const { name, text } = value;
  const isHeaded = typeof name === 'string' && typeof text === 'string' && !text.startsWith(name.replace(/[.…]+$/, ''));
  return withHeadings && isHeaded ? [name, ...said] : said;
}

/** Sites leave tags, character references and doubled brackets in JSON that should be plain text. */
export function withoutMarkup(text: string): string {
  const decoded = text.includes('&') ? decodeHTML(decodeHTML(text)) : text;
  const plain = /<\/?[a-z][^<>]*>/i.test(decoded)
    ? textOf(parseHtml(decoded))
    : decoded.replace(/[^\S\n]+/g, ' ').trim();
  return plain.replace(/\(\(([^()]*(?:\([^()]*\)[^()]*)*)\)\)/g, '($1)');
}

/** A template fills its meta tags from one set of values, and its data attributes from another. */
function originOfAttribute(element: Element, attr: string): Piece['origin'] {
  if (element.attribs.itemprop) return 'microdata';
  if (element.name === 'link' || element.attribs.property === 'og:url') return 'url';
  if (element.name === 'meta') return 'head';
  return /^(?:datetime|href|src)$/.test(attr) ? element : 'attributes';
}

export function fromElement(element: Element, way: Way, { snapshot }: Scope): Piece[] {
  const { attr, text } = way;
  if (way.as === 'sign')
    return [{ raw: senseOf(signOf(element), way), machine: false, origin: firstText(element) ?? element, element }];
  if (attr !== undefined) {
    const raw = attr === 'src' && element.name === 'img' ? loadedSrcOf(element) : element.attribs[attr];
    if (typeof raw !== 'string') return [];
    return [
      { raw: raw.trim(), machine: MACHINE_ATTRIBUTE.test(attr), origin: originOfAttribute(element, attr), element },
    ];
  }
  // An option with an empty value only asks for a choice.
  if (element.name === 'option' && element.attribs.value === '') return [];
  const origin = element.name === 'title' ? 'head' : (firstText(element) ?? element);
  const pieceOf = (raw: string, struck?: true): Piece => ({ raw, machine: false, origin, element, struck });
  if (text === 'state') return stateOf(element, snapshot).map((raw) => pieceOf(raw));
  if (way.without ?? way.since ?? way.until) return textAround(element, way).map((raw) => pieceOf(raw));
  const texts = text ? ownTexts(element, text) : [shownText(element)];
  const isShort = texts.some(
    (raw) => raw.length <= LONGEST_STRUCK && /\d/.test(raw) && !/^h[12]$|^title$/.test(element.name),
  );
  const parted = isShort ? partStruck(element, documentOf(snapshot)) : undefined;
  if (!parted || (text && parted.standing)) return texts.map((raw) => pieceOf(raw));
  const struck = text ? texts : [parted.struck];
  const standing = parted.standing ? [pieceOf(parted.standing)] : [];
  return [...standing, ...struck.map((raw) => pieceOf(raw, true))];
}

import { decodeHTML } from 'entities';
import type { ValueType } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Way } from '../../../contracts/rule.js';
import { type AnyNode, documentOf, type Element, isElement, isText, parseHtml } from '../html.js';
import { collapse, textOf } from '../text.js';
import { elementsAt } from './elements.js';
import { follow } from './json-path.js';
import { isVocabulary, jsonRoots } from './json-roots.js';
import { remembered, type Scope } from './scope.js';
import { partStruck } from './struck.js';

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
}

/** Longer text with a line through a part of it is prose, not a former value. */
const LONGEST_STRUCK = 100;
const MACHINE_ATTRIBUTE = /^(content|value|datetime|data-.*)$/;

export const shownText = remembered(textOf);

export function piecesAt(way: Way, type: ValueType, scope: Scope): Piece[] {
  const pieces =
    way.json !== undefined
      ? fromJson(way, type, scope)
      : way.url !== undefined
        ? fromUrl(way.url, scope)
        : elementsAt(way, scope).flatMap((element) => fromElement(element, way, scope));
  const { split } = way;
  if (split === undefined) return pieces;
  return pieces.flatMap((piece) =>
    typeof piece.raw === 'string' ? partsOf(piece.raw, split).map((raw) => ({ ...piece, raw })) : piece,
  );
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
      ? partsOf(pathname, '/').map(decoded)
      : part === 'whole'
        ? [href]
        : searchParams.getAll(part.slice(1));
  return texts.map((raw) => ({ raw, machine: true, origin: 'url' }));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function fromJson({ from, json = '', as }: Way, type: ValueType, scope: Scope): Piece[] {
  const origin = from?.split(':')[0] ?? 'json';
  const isMarkup = as === 'html' || isVocabulary(from);
  return follow(jsonRoots(scope, from), json, type.kind === 'json').flatMap(({ value, holder }) => {
    const values = isVocabulary(from) && type.kind !== 'json' ? spoken(value, type, as === 'steps') : [value];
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

/** Sites leave tags and character references, some escaped twice, in JSON that should be plain text. */
export function withoutMarkup(text: string): string {
  const plain = text.includes('&') ? decodeHTML(decodeHTML(text)) : text;
  if (/<\/?[a-z][^<>]*>/i.test(plain)) return textOf(parseHtml(plain));
  return plain.replace(/[^\S\n]+/g, ' ').trim();
}

export function fromElement(element: Element, { attr, text }: Way, { snapshot }: Scope): Piece[] {
  const isInHead = element.name === 'meta' ? !element.attribs.itemprop : element.name === 'title';
  if (attr !== undefined) {
    const raw = element.attribs[attr];
    if (typeof raw !== 'string') return [];
    return [{ raw: raw.trim(), machine: MACHINE_ATTRIBUTE.test(attr), origin: isInHead ? 'head' : element, element }];
  }
  const piece = { machine: false, origin: isInHead ? 'head' : (firstText(element) ?? element), element };
  const texts = text ? ownTexts(element, text) : [shownText(element)];
  const isShort = texts.some((raw) => raw.length <= LONGEST_STRUCK && /\d/.test(raw));
  const parted = isShort ? partStruck(element, documentOf(snapshot)) : undefined;
  if (!parted || (text && parted.standing)) return texts.map((raw) => ({ ...piece, raw }));
  const struck = text ? texts : [parted.struck];
  const standing = parted.standing ? [{ ...piece, raw: parted.standing }] : [];
  return [...standing, ...struck.map((raw) => ({ ...piece, raw, struck: true }))];
}

export function ownTexts(element: Element, how: 'own' | 'stretches'): string[] {
  const stretches = element.children.filter(isText).map((node) => node.data);
  return (how === 'own' ? [stretches.join(' ')] : stretches).map(collapse).filter(Boolean);
}

function firstText(node: AnyNode): AnyNode | undefined {
  if (isText(node)) return node.data.trim() ? node : undefined;
  if (!isElement(node)) return undefined;
  for (const child of node.children) {
    const text = firstText(child);
    if (text) return text;
  }
  return undefined;
}

import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { documentOf, type Element, isElement, memoize } from '../dom.js';
import { elementsOf, textOf } from '../text.js';
import { absoluteUrl } from '../values/address.js';
import { addProperty, DEEPEST, isBuried, tokensOf } from './items.js';
import { shortName } from './microdata.js';

interface Scope {
  /** What the properties here describe. */
  subject: JsonObject;
  /** Relations of `subject` that wait for an item further in. */
  waiting: string[];
  /** Without a vocabulary, `rel="nofollow"` is not a statement. */
  hasVocabulary: boolean;
  depth: number;
}

/** These prefixes are read as OpenGraph. */
const OPEN_GRAPH = /^(?:og|fb|twitter|al|article|product|book|profile|music|video):/i;

/** The page's RDFa items, in the shape of JSON-LD. What it says of the page itself is an item whose `@id` is the page. */
export const rdfaOf = memoize((snapshot: Snapshot): JsonObject[] => {
  const speaks = ({ attribs }: Element): boolean =>
    'typeof' in attribs ||
    'vocab' in attribs ||
    'about' in attribs ||
    ('property' in attribs && !OPEN_GRAPH.test(attribs.property ?? ''));
  if (!elementsOf(snapshot).some(speaks)) return [];
  const { baseUrl } = contextOf(snapshot);
  const page: JsonObject = { '@id': snapshot.url };
  const items = [page];
  const address = (text: string | undefined): string | undefined =>
    text === undefined ? undefined : (absoluteUrl(text.trim(), baseUrl) ?? text);

  const visit = (element: Element, outer: Scope): void => {
    const { attribs } = element;
    const hasVocabulary = attribs.vocab === undefined ? outer.hasVocabulary : attribs.vocab !== '';
    const properties = attribs.property && !isBuried(element, 'property') ? namesIn(attribs.property, true) : [];
    const relations = namesIn(attribs.rel, hasVocabulary && !properties.length && !/^(?:link|a)$/.test(element.name));
    const target = address(attribs.resource ?? attribs.href ?? attribs.src);
    const isLink = properties.length + relations.length > 0 && attribs.about === undefined;
    let scope = { ...outer, hasVocabulary };

    if ('typeof' in attribs || 'about' in attribs || ('resource' in attribs && !properties.length)) {
      const item = newItem(address(attribs.about) ?? target, attribs.typeof);
      const links = isLink ? [...relations, ...('content' in attribs ? [] : properties)] : outer.waiting;
      const isNested = links.length > 0 && outer.depth < DEEPEST;
      for (const name of isNested ? links : []) addProperty(outer.subject, name, item);
      if (!isNested) items.push(item);
      scope = { subject: item, waiting: [], hasVocabulary, depth: isNested ? outer.depth + 1 : 0 };
      if (!isLink || 'content' in attribs) state(element, scope.subject, properties, relations, target);
    } else {
      state(element, scope.subject, properties, relations, target);
      if (relations.length && target === undefined) scope.waiting = relations;
    }
    for (const child of element.children) if (isElement(child)) visit(child, scope);
  };

  for (const root of documentOf(snapshot).children.filter(isElement)) {
    visit(root, { subject: page, waiting: [], hasVocabulary: false, depth: 0 });
  }
  return items.filter((item) => Object.keys(item).some((key) => key !== '@id'));
});

function namesIn(text: string | undefined, allowBare: boolean): string[] {
  return tokensOf(text)
    .filter((name) => (allowBare || name.includes(':')) && !OPEN_GRAPH.test(name))
    .map(shortName);
}

function newItem(id: string | undefined, types: string | undefined): JsonObject {
  const item: JsonObject = id ? { '@id': id } : {};
  for (const type of tokensOf(types)) addProperty(item, '@type', shortName(type));
  return item;
}

function state(
  element: Element,
  subject: JsonObject,
  properties: string[],
  relations: string[],
  target?: string,
): void {
  const { content, datetime, datatype } = element.attribs;
  for (const name of target === undefined ? [] : relations) addProperty(subject, name, target as string);
  const linked = relations.length || datatype !== undefined ? undefined : target;
  for (const name of properties) addProperty(subject, name, content?.trim() ?? datetime ?? linked ?? textOf(element));
}

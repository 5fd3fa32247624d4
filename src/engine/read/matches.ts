import { type Json, parsedJson } from '../../contracts/json.js';
import type { Selector } from '../../contracts/selector.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { all, documentOf, type Element, first, isElement, isXml, type ParentNode } from '../page/dom.js';
import { embeddedJson } from '../page/embedded/index.js';
import { labelled } from '../page/labels.js';
import { jsonLdOf } from '../page/metadata/index.js';
import { pageText, rawTextOf, textOf } from '../page/text.js';
import { valuesAt } from './json-path.js';

/** One thing that a selector found: a page's text, or a value from JSON. */
export type Match = { text: string; element?: Element } | { json: Json };

/** Elements whose value is in an attribute, and that have no text. */
const VALUE_ATTRIBUTES: Record<string, string> = { meta: 'content', input: 'value' };

/** What a hand-written selector finds in a page, or in one of its rows. A pattern matches once in each text, unless `every`. */
export function matchesOf(selector: Selector, snapshot: Snapshot, row?: Element, every = false): Match[] {
  const { css, label, attr, json, pattern, flags } = selector;
  const inPage = css !== undefined || label !== undefined || attr !== undefined || row !== undefined;
  const isFirstEnough = selector.first === true && !every && json === undefined && pattern === undefined;
  let matches: Match[];
  if (json !== undefined && !inPage) matches = wholeJson(snapshot).flatMap((data) => atPath(data, json));
  else {
    matches = inPage ? textsOf(selector, row ?? documentOf(snapshot), isFirstEnough) : [{ text: pageText(snapshot) }];
    if (json !== undefined)
      matches = matches.flatMap((match) => parsed(textIn(match)).flatMap((data) => atPath(data, json)));
  }
  if (pattern === undefined) return matches;
  const expression = new RegExp(pattern, `${flags ?? ''}g`);
  return matches.flatMap((match) =>
    [...textIn(match).matchAll(expression)]
      .slice(0, every ? undefined : 1)
      .map((found) => ({ text: found[1] ?? found[0] })),
  );
}

export function textIn(match: Match): string {
  if ('text' in match) return match.text;
  return typeof match.json === 'string' ? match.json : JSON.stringify(match.json);
}

function textsOf({ css, label, attr }: Selector, root: ParentNode, isFirstEnough: boolean): Match[] {
  const scopes: ParentNode[] = css === undefined ? [root] : all(root, css);
  const matches: Match[] = [];
  for (const element of label === undefined ? scopes : scopes.flatMap((scope) => labelled(scope, label))) {
    if (!isElement(element)) continue;
    const text = textAt(element, attr, label !== undefined);
    if (text !== undefined && matches.push({ text, element }) && isFirstEnough) break;
  }
  return matches;
}

function textAt(element: Element, attr: string | undefined, isLabelled: boolean): string | undefined {
  const name = attr ?? (isXml(element) ? undefined : VALUE_ATTRIBUTES[element.name]);
  if (name === undefined) return element.name === 'script' ? rawTextOf(element) : textOf(element);
  // A label leads to a cell, and the attribute is often on the link or image within it.
  return attributeOf(element, name) ?? (isLabelled ? attributeOf(first(element, `[${name}]`), name) : undefined);
}

function attributeOf(element: Element | undefined, name: string): string | undefined {
  return element?.attribs[name] ?? element?.attribs[name.toLowerCase()];
}

/** A path may start at a block's name (`__NEXT_DATA__.props`) or inside it (`props`). */
function wholeJson(snapshot: Snapshot): Json[] {
  if (snapshot.kind !== 'html') return parsed(snapshot.body);
  return [...jsonLdOf(snapshot), ...embeddedJson(snapshot).flatMap(({ name, value }) => [value, { [name]: value }])];
}

function atPath(data: Json, path: string): Match[] {
  return valuesAt(data, path).map((json) => ({ json }));
}

function parsed(text: string): Json[] {
  const json = parsedJson(text);
  return json === undefined ? [] : [json];
}

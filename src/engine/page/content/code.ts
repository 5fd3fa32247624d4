import { type Element, isElement, isText } from '../dom.js';
import { isFurniture } from '../visibility.js';

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)/;
const NO_LANGUAGE = new Set(['default', 'none', 'auto', 'plain', 'plaintext', 'undefined', 'wrapper', 'container']);
/** Highlighters name the language on the `code`, on the `pre`, or on a wrapper this far out. */
const WRAPPERS = 3;

/** The characters of a `pre`, whatever a highlighter has wrapped them in. */
export function codeOf(pre: Element): string {
  const parts: string[] = [];
  const endLine = (): void => {
    if (parts.at(-1)?.endsWith('\n') === false) parts.push('\n');
  };
  const gather = (parent: Element): void => {
    for (const child of parent.children) {
      if (isText(child)) parts.push(child.data);
      else if (!isElement(child) || child.name === 'button' || isFurniture(child)) continue;
      else if (child.name === 'br') parts.push('\n');
      else if (isLine(child)) {
        endLine();
        const before = parts.length;
        gather(child);
        if (child.next && isText(child.next) && child.next.data.startsWith('\n')) continue;
        if (parts.length === before && child.name !== 'div') parts.push('\n');
        else endLine();
      } else gather(child);
    }
  };
  gather(pre);
  return parts.join('').replace(/\n$/, '');
}

/** A `code` with no `pre`, whose own style keeps its lines. */
export function isListing(code: Element): boolean {
  return /white-space\s*:\s*pre/.test(code.attribs.style ?? '') && codeOf(code).includes('\n');
}

/** Some highlighters give each line an element and leave the line breaks to CSS. */
function isLine({ name, attribs }: Element): boolean {
  return name === 'div' || name === 'tr' || name === 'li' || /(?:^|\s)(?:code-)?line(?:\s|$)/.test(attribs.class ?? '');
}

export function languageOf(pre: Element): string {
  const places = [pre.children.find((child): child is Element => isElement(child) && child.name === 'code'), pre];
  for (let outer = pre.parent; outer && isElement(outer) && places.length < 2 + WRAPPERS; outer = outer.parent) {
    if (outer.name === 'body') break;
    places.push(outer);
  }
  for (const place of places) {
    if (!place) continue;
    const { 'data-language': language, 'data-lang': lang, class: classes = '' } = place.attribs;
    const name = (language ?? lang ?? LANGUAGE_CLASS.exec(classes)?.[1])?.toLowerCase();
    if (name && /^[\w+#.-]+$/.test(name) && !NO_LANGUAGE.has(name)) return name;
  }
  return '';
}

import { all, type ChildNode, type Element, first, isElement, isText } from '../dom.js';
import { rawTextOf } from '../text.js';
import { isFurniture } from '../visibility.js';

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)/;
const NO_LANGUAGE = new Set(['default', 'none', 'auto', 'plain', 'plaintext', 'undefined', 'wrapper', 'container']);
/** Highlighters name the language on the `code`, on the `pre`, or on a wrapper this far out. */
const WRAPPERS = 3;
const NUMBER_CLASS = /(?:^|[\s_-])(?:lnt?|line-?(?:no|nr|num(?:ber)?)s?|gutter|blob-num)(?:[\s_-]|$)/i;
const UNSELECTABLE = /user-select\s*:\s*none|(?:^|\s)(?:select-none|no-?select|unselectable|user-select-none)(?:\s|$)/;
const EDITOR_LINE = /(?:^|\s)(?:(?:cm|view|ec|code|token|CodeMirror)-line|ace_line(?:_group)?)(?:\s|$)/;
/** Highlighters call tokens `label` and `title` too, so those alone say nothing. */
const LABEL_CLASS =
  /(?:^|\s)(?:(?:code|lang(?:uage)?)[\w-]*[_-](?:label|header|title|lang(?:uage)?|name)|file-?name|lang)(?:\s|$)/i;
/** In characters. */
const LONGEST_LABEL = 80;

/** The characters of a `pre`, whatever a highlighter has wrapped them in. */
export function codeOf(pre: Element): string {
  const parts: string[] = [];
  const apart = new Set([...numberingOf(pre), labelOf(pre)]);
  const endLine = (): void => {
    if (parts.at(-1)?.endsWith('\n') === false) parts.push('\n');
  };
  const gather = (parent: Element): void => {
    for (const child of inShownOrder(parent)) {
      if (isText(child)) parts.push(child.data);
      else if (!isElement(child) || child.name === 'button' || isFurniture(child)) continue;
      else if (apart.has(child) || isGutter(child)) continue;
      else if (child.name === 'br') parts.push('\n');
      else if (isLine(child)) {
        endLine();
        const before = parts.length;
        gather(child);
        if (child.next && isText(child.next) && child.next.data.startsWith('\n')) continue;
        if (child.next && isElement(child.next) && child.next.name === 'br') continue;
        if (parts.length === before && child.name !== 'div') parts.push('\n');
        else endLine();
      } else gather(child);
    }
  };
  gather(labelledCode(pre) ?? pre);
  const code = parts.join('').replace(/\n$/, '');
  // An editor keeps its indentation with spaces that do not break.
  return pre.name === 'pre' ? code : code.replaceAll('\u00a0', ' ').replaceAll('\u200b', '');
}

/** A line's number or a prompt, which a person who copies the code does not get. */
function isGutter(element: Element): boolean {
  const { class: classes = '', style = '', 'aria-hidden': hidden, 'data-line-number': number } = element.attribs;
  const isApart = UNSELECTABLE.test(`${style} ${classes}`) || element.attribs.unselectable === 'on';
  if (!isApart && hidden !== 'true' && !NUMBER_CLASS.test(classes) && !(number && element.name === 'td')) return false;
  return (isApart ? /^[\s\d$>#%.:|]*$/ : /^\s*\d[\s\d.:|]*$/).test(rawTextOf(element));
}

/** An editor places its lines by style, in any order. */
function inShownOrder({ children }: Element): ChildNode[] {
  const topOf = (line: ChildNode): number =>
    Number(isElement(line) ? /(?:^|[;\s])top:\s*(\d+)px/.exec(line.attribs.style ?? '')?.[1] : undefined);
  return children.every((line) => topOf(line) >= 0) ? children.toSorted((a, b) => topOf(a) - topOf(b)) : children;
}

/** Line numbers by any name: like elements that open every line, count up by one, and have the code right after them. */
function numberingOf(pre: Element): Element[] {
  const openers: Element[] = [];
  let [opens, isNumbered, touches] = [true, true, false];
  const visit = (node: ChildNode): void => {
    if (!isNumbered) return;
    if (isText(node)) {
      const lines = node.data.split('\n');
      if (lines.some((line, at) => (opens || at > 0) && line.trim())) isNumbered = false;
      touches ||= /^[^\s.,;:)]/.test(node.data) && node.prev === openers.at(-1);
      opens ||= lines.length > 1;
    } else if (!isElement(node)) return;
    else if (opens && node.children.every(isText) && /^ *\d+[.:|]? *$/.test(rawTextOf(node))) {
      openers.push(node);
      touches ||= (node.next !== null && isElement(node.next)) || / $/.test(rawTextOf(node));
      opens = false;
    } else {
      opens ||= isLine(node) || node.name === 'br';
      node.children.forEach(visit);
    }
  };
  pre.children.forEach(visit);
  const start = Number.parseInt(openers[0] ? rawTextOf(openers[0]) : '', 10);
  const counts = openers.every(
    (opener, at) =>
      Number.parseInt(rawTextOf(opener), 10) === start + at && opener.attribs.class === openers[0]?.attribs.class,
  );
  return isNumbered && touches && counts && openers.length > 1 ? openers : [];
}

/** The name of the language or the file, where it opens the code. */
function labelOf(pre: Element): Element | undefined {
  const opening = pre.children.find((child) => !isText(child) || child.data.trim());
  if (!opening || !isElement(opening)) return undefined;
  if (opening.name === 'code') return labelOf(opening);
  const text = rawTextOf(opening).trim();
  const isBeforeCode = opening.next !== null && isElement(opening.next) && opening.next.name === 'code';
  const isLabel =
    LABEL_CLASS.test(opening.attribs.class ?? '') || (isBeforeCode && text.toLowerCase() === languageOf(pre));
  return isLabel && opening.next && text.length <= LONGEST_LABEL ? opening : undefined;
}

/** The `code` of a `pre` that also holds a bar with its language or its file's name. */
function labelledCode(pre: Element): Element | undefined {
  if (!pre.children.some((child) => isElement(child) && child.name !== 'code')) return undefined;
  if (pre.children.some((child) => isText(child) && child.data.trim())) return undefined;
  const [code, another] = all(pre, 'code');
  if (!code || another) return undefined;
  const bars = all(pre, 'div, header, figcaption, [class*=lang], [class*=label], [class*=title], [class*=name]');
  const outside = rawTextOf(pre).replace(rawTextOf(code), '').trim();
  const inside = new Set(all(code, '*'));
  return outside.length <= LONGEST_LABEL && bars.some((bar) => bar !== code && !inside.has(bar)) ? code : undefined;
}

/** Code with no `pre`: a `code` whose own style keeps its lines, or an editor's element for each line. */
export function isListing(element: Element): boolean {
  const { name, attribs } = element;
  const keepsLines = attribs.style !== undefined && /white-space\s*:\s*pre/.test(attribs.style);
  if (name === 'code' && keepsLines) return codeOf(element).includes('\n');
  if (name === 'table') return /highlight|code/.test(attribs.class ?? '') && isNumberedTable(element);
  if (name !== 'div' && name !== 'code') return false;
  const opening = element.children.find(isElement);
  if (!opening || !isLine(opening)) return false;
  const saysCode =
    name === 'code' ||
    (keepsLines && /mono|courier|consolas|code|editor/i.test(`${attribs.style} ${attribs.class}`)) ||
    /(?:^|\s)CodeMirror-code/.test(attribs.class ?? '');
  const isOwnLine = (line: Element): boolean =>
    EDITOR_LINE.test(line.attribs.class ?? '') ||
    (saysCode && isLine(line)) ||
    (/(?:^|\s)line(?:\s|$)/.test(line.attribs.class ?? '') && /code|editor|highlight/i.test(attribs.class ?? ''));
  return element.children.every((child) => !isElement(child) || child.name === 'br' || isOwnLine(child));
}

/** A row for each line, with its number in the first cell. */
function isNumberedTable(table: Element): boolean {
  const numbers = all(table, 'tr > :first-child');
  return numbers.length > 1 && numbers.every(({ attribs }) => NUMBER_CLASS.test(attribs.class ?? ''));
}

/** Some highlighters give each line an element and leave the line breaks to CSS. */
function isLine({ name, attribs: { class: classes = '' } }: Element): boolean {
  return (
    name === 'div' ||
    name === 'tr' ||
    name === 'li' ||
    /(?:^|\s)line(?:\s|$)/.test(classes) ||
    EDITOR_LINE.test(classes)
  );
}

export function languageOf(pre: Element): string {
  const places = [first(pre, 'code'), pre];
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

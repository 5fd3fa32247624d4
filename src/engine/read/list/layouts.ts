import { Element, Text } from 'domhandler';
import { entryOf } from '../../../contracts/entry-of.js';
import type { Layout } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isCell, spannedIn } from '../../page/columns.js';
import { all, type ChildNode, type Document, htmlOf, isElement, isText, memoize, parseHtml } from '../../page/dom.js';
import { BLOCKS, elementsIn, rawTextOf, textOf } from '../../page/text.js';

// Some lists have no element for a row. Each layout rewrites a copy of the page so that they have one.

const SCRIPTED_LINK =
  /(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|window\.open)\()\s*(['"])([^'"]+)\1\s*(?:[);,]|$)/;

const isHeading = (node: ChildNode): node is Element => isElement(node) && /^h[1-6]$/.test(node.name);
const isNamed = (node: ChildNode | undefined, name: string): boolean => !!node && isElement(node) && node.name === name;
const isBlank = (node: ChildNode): boolean => !isElement(node) && !(isText(node) && node.data.trim());

const REWRITES: Record<Layout, (document: Document) => void> = {
  spans(document) {
    const tall = all(document, '[rowspan]').filter(isCell);
    for (const section of new Set(tall.flatMap((cell) => cell.parent?.parent ?? [])))
      for (const [row, cells] of spannedIn(section)) row.children = cells;
    for (const cell of tall) delete cell.attribs.rowspan;
  },

  links(document) {
    for (const element of all(document, '[onclick], [data-href], [data-url], [data-link]')) {
      const { onclick = '', 'data-href': data, 'data-url': url, 'data-link': link } = element.attribs;
      const href = data ?? url ?? link ?? SCRIPTED_LINK.exec(onclick)?.[2];
      const holder = element.name === 'tr' ? elementsIn(element)[0] : element;
      if (href && element.name !== 'a') holder?.children.push(new Element('a', { href }));
    }
  },

  sections(document) {
    for (const parent of parentsOf(document, 'h2, h3, h4, h5, h6')) {
      const names = parent.children.filter(isHeading).flatMap(({ name }) => (name === 'h1' ? [] : name));
      const level = names.toSorted().findLast((name) => names.indexOf(name) !== names.lastIndexOf(name));
      const opens = (node: ChildNode): boolean => isNamed(node, level ?? (names.at(-1) as string));
      wrapRuns(parent, isHeading, opens);
    }
  },

  blocks(document) {
    for (const parent of parentsOf(document, 'hr, br + br')) {
      const isRuled = parent.children.some((node) => isNamed(node, 'hr'));
      const shown = parent.children.filter((node) => !isBlank(node));
      const doubled = new Set(shown.filter((node, index) => isNamed(node, 'br') && isNamed(shown[index - 1], 'br')));
      wrapRuns(parent, (node) => (isRuled ? isNamed(node, 'hr') : doubled.has(node)) || isNamed(node, 'h1'));
    }
  },

  lines(document) {
    for (const pre of all(document, 'pre')) pre.children = pre.children.flatMap(withBreaks);
    for (const parent of new Set([...parentsOf(document, 'br'), ...all(document, 'pre')])) {
      wrapRuns(parent, (node) => isElement(node) && (node.name === 'br' || BLOCKS.has(node.name)));
    }
  },

  groups(document) {
    let heading = '';
    for (const element of all(document, 'h2, h3, h4, h5, h6, caption, summary, tr, li')) {
      const [cell, second] = elementsIn(element);
      const isBand = element.name === 'tr' && cell?.attribs.colspan !== undefined && !second;
      if (element.name !== 'li' && (element.name !== 'tr' || isBand)) heading = textOf(element);
      else element.attribs['data-group'] = heading;
    }
  },

  columns(document) {
    for (const body of all(document, 'table:not(:has(table))')) {
      const grid = all(body, 'tr').map((row) => elementsIn(row).filter(isCell));
      body.children = (grid[0] ?? []).map(
        (_, column) =>
          new Element(
            'tr',
            {},
            grid.flatMap((cells) => cells[column] ?? []),
          ),
      );
    }
  },
};

const rewritten = memoize((_: Snapshot) => new Map<Layout, Snapshot>());

/** The page with an element for each row. It is the very same Snapshot if the layout changes nothing. */
export function laidOut(snapshot: Snapshot, layout: Layout | undefined): Snapshot {
  if (!layout || snapshot.kind !== 'html') return snapshot;
  return entryOf(rewritten(snapshot), layout, () => {
    const document = parseHtml(snapshot.body);
    const before = htmlOf(document);
    REWRITES[layout](document);
    const body = htmlOf(document);
    return body === before ? snapshot : { ...snapshot, body };
  });
}

function parentsOf(document: Document, css: string): Element[] {
  return [...new Set(all(document, css).flatMap(({ parent }) => (parent && isElement(parent) ? parent : [])))];
}

/** Wraps each run of children between two that `part` them. With `opens`, only runs that start with such a one. */
function wrapRuns(parent: Element, parts: (node: ChildNode) => boolean, opens?: (node: ChildNode) => boolean): void {
  const runs: ChildNode[][] = [[]];
  for (const node of parent.children) {
    if (!parts(node)) runs.at(-1)?.push(node);
    else if (opens?.(node)) runs.push([node]);
    else runs.push([node], []);
  }
  parent.children = runs.flatMap((run) => {
    const [start] = run;
    const isRow = start && (opens ? opens(start) : !parts(start)) && run.some((node) => rawTextOf(node).trim());
    return isRow ? new Element('list-row', {}, run) : run;
  });
}

function withBreaks(node: ChildNode): ChildNode[] {
  if (!isText(node)) return [node];
  return node.data.split('\n').flatMap((line, index) => [...(index ? [new Element('br', {})] : []), new Text(line)]);
}

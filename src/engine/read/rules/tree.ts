// Rows within rows, such as replies to comments.

import { Element } from 'domhandler';
import { entryOf } from '../../../contracts/entry-of.js';
import type { Json } from '../../../contracts/json.js';
import type { Level, Nesting, Way } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, type ChildNode, isElement, memoize } from '../../page/dom.js';
import { setChildren } from '../../page/html/nodes.js';
import { lineOf } from '../../page/text.js';
import { follow } from '../json-path.js';
import { jsonRoots } from './json-roots.js';
import { rootsOf, type Scope, type TreeRow } from './scope.js';

/** In a style, or in a class such as `ml-4`. */
const INDENT = /(?:(?:margin|padding)-(?:left|inline-start)\s*:\s*|\b[mp][ls]-)([\d.]+)/;

const markOf = (row: Element, pattern: RegExp, text: (element: Element) => string): number =>
  Number([row, ...all(row, '*')].flatMap((each) => pattern.exec(text(each))?.[1] ?? [])[0] ?? 0);

/** Each gives a number that is greater for a row than for the one that it answers. */
const LEVELS: Record<Level, (row: Element) => number> = {
  nesting: (row) => lineOf(row).length,
  attribute: (row) => markOf(row, /(?:level|depth|indent)"?[:-]"?(\d+)/, ({ attribs }) => JSON.stringify(attribs)),
  indent: (row) => markOf(row, INDENT, ({ attribs }) => `${attribs.style} ${attribs.class}`),
};

const known = memoize((_: Scope) => new Map<string, TreeRow[]>());

/** The rows at every depth, each before those that answer it. */
export function treeRows(way: Way, nesting: Nesting, scope: Scope): TreeRow[] {
  const { from, json = '', css = '*' } = way;
  return entryOf(known(scope), JSON.stringify([way, nesting]), () =>
    'children' in nesting
      ? nestedItems(scope.snapshot, valuesOf(follow(jsonRoots(scope, from), json)), nesting.children)
      : nestedElements(
          scope.snapshot,
          rootsOf(scope).flatMap((root) => all(root, css)),
          nesting.level,
        ),
  );
}

const valuesOf = (found: { value: Json }[]): Json[] => found.flatMap(({ value }) => (value === null ? [] : [value]));

export function nestedItems(snapshot: Snapshot, items: Json[], children: string, depth = 0): TreeRow[] {
  return items.flatMap((item) => [
    { scope: { snapshot, item }, depth },
    ...nestedItems(snapshot, valuesOf(follow([item], children)), children, depth + 1),
  ]);
}

export function nestedElements(snapshot: Snapshot, elements: Element[], level: Level): TreeRow[] {
  const isRow = new Set(elements);
  const open: number[] = [];
  return elements.map((original) => {
    const row = Object.assign(without(original, isRow), { parent: original.parent });
    const own = LEVELS[level](row);
    while ((open.at(-1) ?? -1) >= own) open.pop();
    return { scope: { snapshot, nodes: [row], original }, depth: open.push(own) - 1 };
  });
}

/** A list's rows: all of them, or as `trees` those at the top. */
export function listed(rows: TreeRow[], trees = false): Scope[] {
  const scopes: Scope[] = [];
  for (const { scope, depth } of rows) {
    if (trees && depth) scopes.at(-1)?.below?.push({ scope, depth: depth - 1 });
    else scopes.push(trees ? { ...scope, below: [] } : scope);
  }
  return scopes;
}

/** A copy of the element, less the rows in it. */
function without(element: Element, rows: Set<Element>): Element {
  const copy = Object.assign(new Element(element.name, element.attribs, [], element.type), {
    namespace: element.namespace,
  });
  const kept = element.children.flatMap((child): ChildNode[] => {
    if (!isElement(child)) return [child.cloneNode(true)];
    return rows.has(child) ? [] : [without(child, rows)];
  });
  setChildren(copy, kept);
  return copy;
}

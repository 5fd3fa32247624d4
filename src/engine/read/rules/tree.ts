// Rows within rows, such as replies to comments.

import { Element } from 'domhandler';
import { branchOf, type Field, itemType } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import type { Level, Nesting, Way } from '../../../contracts/rule.js';
import { all, type ChildNode, isElement, memoize } from '../../page/dom.js';
import { setChildren } from '../../page/html/nodes.js';
import { lineOf } from '../../page/text.js';
import { follow } from '../json-path.js';
import { jsonRoots } from './json-roots.js';
import { rootsOf, type Scope } from './scope.js';

/** One row, without the rows inside it. `depth` is 0 for a row that answers no other. */
export interface TreeRow {
  scope: Scope;
  depth: number;
}

const markOf = (row: Element, pattern: RegExp, text: (element: Element) => string): number =>
  Number([row, ...all(row, '*')].flatMap((each) => pattern.exec(text(each))?.[1] ?? [])[0] ?? 0);

/** Each gives a number that is greater for a row than for the one that it answers. */
const LEVELS: Record<Level, (row: Element) => number> = {
  nesting: (row) => lineOf(row).length,
  attribute: (row) => markOf(row, /(?:level|depth|indent)"?[:-]"?(\d+)/, ({ attribs }) => JSON.stringify(attribs)),
  indent: (row) =>
    markOf(row, /(?:margin|padding)-(?:left|inline-start)\s*:\s*([\d.]+)/, ({ attribs }) => attribs.style ?? ''),
};

const known = memoize((_: Scope) => new Map<string, TreeRow[]>());

/** The rows at every depth, each before those that answer it. */
export function treeRows(way: Way, nesting: Nesting, scope: Scope): TreeRow[] {
  const key = JSON.stringify([way, nesting]);
  const rows =
    known(scope).get(key) ??
    ('children' in nesting ? inJson(way, nesting.children, scope) : inElements(way, nesting.level, scope));
  known(scope).set(key, rows);
  return rows;
}

function inJson({ from, json = '' }: Way, children: string, scope: Scope): TreeRow[] {
  const rowsOf = (items: { value: Json }[], depth: number): TreeRow[] =>
    items.flatMap(({ value: item }) => [
      { scope: { snapshot: scope.snapshot, item }, depth },
      ...rowsOf(
        follow([item], children).filter(({ value }) => value !== null),
        depth + 1,
      ),
    ]);
  return rowsOf(follow(jsonRoots(scope, from), json), 0);
}

function inElements({ css = '*' }: Way, level: Level, scope: Scope): TreeRow[] {
  const elements = rootsOf(scope).flatMap((root) => all(root, css));
  const isRow = new Set(elements);
  const open: number[] = [];
  return elements.map((original) => {
    const row = Object.assign(without(original, isRow), { parent: original.parent });
    const own = LEVELS[level](row);
    while ((open.at(-1) ?? -1) >= own) open.pop();
    return { scope: { snapshot: scope.snapshot, nodes: [row], original }, depth: open.push(own) - 1 };
  });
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

export function isWithinAny(element: Element, rows: Set<Element | undefined>): boolean {
  return lineOf(element).some((above) => above !== element && rows.has(above));
}

export function holdEachOther(rows: Element[]): boolean {
  const isRow = new Set(rows);
  return rows.some((row) => isWithinAny(row, isRow));
}

/** Whether each of a list's rows is the top of a tree. */
export function areTrees(fields: Field[]): boolean {
  return fields.map(({ type }) => itemType(type)).some((type) => type.kind === 'object' && branchOf(type.fields));
}

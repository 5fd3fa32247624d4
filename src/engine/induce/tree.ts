import { branchOf, type Field, itemType } from '../../contracts/field.js';
import { filterEntries, isObject, type Json, type JsonObject } from '../../contracts/json.js';
import { Level, type Nesting, type Way } from '../../contracts/rule.js';
import type { Element } from '../page/dom.js';
import { elementsIn, lineOf } from '../page/text.js';
import { escapeKey } from '../read/json-path.js';
import { isPositional } from '../read/rules/ballots.js';
import { rowsAt } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { treeRows } from '../read/rules/tree.js';
import { type Objects, objectsIn, proposedRows } from './nested.js';
import type { Subject } from './wanted.js';

/** A way to rows within rows, and each example's rows with their values. */
export interface TreeWay {
  way: Way;
  nesting: Nesting;
  rows: { scope: Scope; values: JsonObject }[];
}

const DEEPEST_KEY = 3;

/** The ways that give one row for each of the examples' objects at every depth, and for a tree at its own depth. */
export function treeWays(examples: Objects[], subject: Subject): TreeWay[] {
  const type = itemType(subject.type);
  const fields: Field[] = type.kind === 'object' ? type.fields : [];
  const branch = branchOf(fields);
  const wanted = examples.map(({ objects }) => flattened(objects, branch));
  const scope = examples.find(({ objects }) => objects.length)?.scope as Scope;
  const own = fields.filter((field) => field !== branch);
  const { ways, holders } = proposedRows(examples, own, subject);
  const candidates = [
    ...atAnyDepth({ ways, holders }).flatMap((css) =>
      levelsFor(branch).map((level) => ({ way: { css }, nesting: { level } })),
    ),
    ...ways
      .filter(({ json }) => json !== undefined)
      .flatMap((way) =>
        childPaths(rowsAt(way, scope).map(({ item }) => item ?? null)).map((children) => ({
          way,
          nesting: { children },
        })),
      ),
  ];
  const unique = new Map(candidates.map((candidate) => [JSON.stringify(candidate), candidate]));
  return [...unique.values()].flatMap(({ way, nesting }) => {
    const found = examples.map((example) => treeRows(way, nesting, example.scope));
    const fits = found.every(
      (rows, at) =>
        rows.length === wanted[at]?.length &&
        (!branch || rows.every(({ depth }, index) => depth === wanted[at]?.[index]?.depth)),
    );
    // Examples in which no row answers another say nothing of where an answer would stand.
    if (!fits || !found.flat().some(({ depth }) => depth > 0)) return [];
    // Flat rows are ordinary ones, unless they hold each other.
    if (!branch && 'level' in nesting && !holdEachOther(found.flat().flatMap((row) => row.scope.original ?? [])))
      return [];
    const values = wanted.flat();
    return {
      way,
      nesting,
      rows: found.flat().map((row, index) => ({ scope: row.scope, values: values[index]?.values ?? {} })),
    };
  });
}

function holdEachOther(rows: Element[]): boolean {
  const isRow = new Set(rows);
  return rows.some((row) => lineOf(row).some((above) => above !== row && isRow.has(above)));
}

/** An example's objects at every depth, each without those in its `branch`. */
export function flattened(objects: JsonObject[], branch?: Field, depth = 0): { values: JsonObject; depth: number }[] {
  return objects.flatMap((object) => [
    { values: branch ? filterEntries(object, (_, name) => name !== branch.name) : object, depth },
    ...(branch ? flattened(objectsIn(object[branch.name] ?? null), branch, depth + 1) : []),
  ]);
}

/** Flat rows need no depth. */
export function levelsFor(branch: Field | undefined): readonly Level[] {
  return branch ? Level.options : ['nesting'];
}

/** The selectors for proposed rows that could hold at any depth, the surest first. */
export function atAnyDepth({ ways, holders }: ReturnType<typeof proposedRows>): string[] {
  const plain = ways.flatMap((way) => (Object.keys(way).join() === 'css' && !isPositional(way) && way.css) || []);
  return [...new Set([...plain, ...holders.flatMap(byKind)])].sort((a, b) => loosenessOf(a) - loosenessOf(b));
}

/** The row's tag within a box around the tree, or with a part that it has. */
function byKind(row: Element): string[] {
  const boxes = lineOf(row)
    .slice(1)
    .filter(({ name }) => /^(section|article|main)$/.test(name));
  const parts = elementsIn(row)
    .slice(0, 2)
    .map(({ name }) => `${row.name}:has(> ${name})`);
  return [...boxes.slice(0, 1).map(({ name }) => `${name} ${row.name}`), row.name, ...parts];
}

/** A name is surer than a place. A selector that asks for a part would silently pass over a row that lacks it. */
function loosenessOf(css: string): number {
  return css.includes(':has') ? 3 : /[.#[]/.test(css) ? 0 : / /.test(css) ? 1 : 2;
}

/** The paths within these items that lead to lists of objects. */
export function childPaths(items: Json[], depth = 1): string[] {
  const members = items.filter(isObject).flatMap((item) => Object.entries(item));
  const paths = members.flatMap(([key, value]) => {
    if (Array.isArray(value)) return value.some(isObject) ? escapeKey(key) : [];
    return depth < DEEPEST_KEY ? childPaths([value], depth + 1).map((path) => `${escapeKey(key)}.${path}`) : [];
  });
  return [...new Set(paths)];
}

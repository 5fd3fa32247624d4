import type { Json } from '../../../contracts/json.js';
import { digest } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf, type Element, isElement, memoize, type ParentNode } from '../../page/dom.js';
import { textOf } from '../../page/text.js';

/** What rules are learned on and read from: a whole Snapshot, or one row of it. */
export interface Scope {
  snapshot: Snapshot;
  /** A row of a page: one element, or a run of siblings. */
  nodes?: Element[];
  /** Where the row stands on its page, when `nodes` is a copy. */
  original?: Element;
  /** A row of JSON. */
  item?: Json;
  /** For the top of a tree: the rows below it, whose depth counts from its own replies. */
  below?: TreeRow[];
}

/** One row, without the rows inside it. `depth` is 0 for a row that answers no other. */
export interface TreeRow {
  scope: Scope;
  depth: number;
}

export function isRow(scope: Scope): boolean {
  return scope.nodes !== undefined || scope.item !== undefined;
}

export function isJson(scope: Scope): boolean {
  return scope.item !== undefined || scope.snapshot.kind === 'json';
}

/** The nodes that a scope's elements are in. */
export function rootsOf(scope: Scope): ParentNode[] {
  if (isJson(scope)) return [];
  return scope.nodes ?? [documentOf(scope.snapshot)];
}

/** An element and its siblings of the same tag. */
export function fellowsOf({ parent, name }: Element): Element[] {
  return parent?.children.filter(isElement).filter((child) => child.name === name) ?? [];
}

/** Equal for two rows or pages that show the same. */
export const digestOf = memoize((scope: Scope): string =>
  digest(isJson(scope) ? (scope.item ?? scope.snapshot.body) : rootsOf(scope).map(textOf), 12),
);

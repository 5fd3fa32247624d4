import { isObject, type Json, type JsonObject } from '../../contracts/json.js';
import { type Element, isElement, isText, memoize, type ParentNode, type Text } from '../page/dom.js';
import { isUnseen } from '../page/text.js';
import { jsonRoots, jsonSources } from '../read/rules/json-roots.js';
import { textKey } from '../read/rules/keys.js';
import { rootsOf, type Scope } from '../read/rules/scope.js';
import { isUnspoken } from '../read/rules/shown.js';

/** A scope's text as one string of keys, so that a value is found even when tags cut through it. */
export interface Shown {
  text: string;
  nodes: { node: Text; start: number }[];
  spans: Map<Element, [start: number, end: number]>;
  /** Every element, those that show no text too. */
  elements: Element[];
}

/** A value in JSON, and the way down to it. */
export interface Leaf {
  value: Json;
  from: string | undefined;
  step?: string | number;
  parent?: Leaf;
}

const MOST_LEAVES = 60_000;
const DEEPEST = 24;

export const shownIn = memoize((scope: Scope): Shown => {
  const shown: Shown = { text: '', nodes: [], spans: new Map(), elements: [] };
  // Text for screen readers comes last, so that it cuts through no value.
  const roots = rootsOf(scope).map((root) => ({ root, isSeen: true }));
  const visit = (parent: ParentNode, isSeen: boolean): void => {
    const start = shown.text.length;
    if (isElement(parent)) shown.elements.push(parent);
    for (const node of parent.children) {
      if (isElement(node) && isUnspoken(node)) roots.push({ root: node, isSeen });
      else if (isElement(node))
        visit(
          node,
          node.name === 'title' && isUnseen(node)
            ? isElement(parent) && parent.name === 'head'
            : isSeen && !isUnseen(node),
        );
      else if (isSeen && isText(node) && node.data.trim()) {
        shown.nodes.push({ node, start: shown.text.length });
        shown.text += textKey(node.data);
      }
    }
    if (isElement(parent)) shown.spans.set(parent, [start, shown.text.length]);
  };
  for (const { root, isSeen } of roots) visit(root, isSeen);
  return shown;
});

/** The innermost element that holds all of a stretch of the shown text. */
export function holderOf({ nodes, spans }: Shown, start: number, end: number): Element | undefined {
  let [low, high] = [0, nodes.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((nodes[middle]?.start ?? 0) <= start) low = middle;
    else high = middle - 1;
  }
  for (let at = nodes[low]?.node.parent; at && isElement(at) && spans.has(at); at = at.parent) {
    if ((spans.get(at)?.[1] ?? 0) >= end) return at;
  }
  return undefined;
}

/** Every value in the scope's JSON, objects and arrays included, the shallowest first within each source. */
export const leavesIn = memoize((scope: Scope): Leaf[] =>
  jsonSources(scope).flatMap((from) => {
    const leaves: Leaf[] = jsonRoots(scope, from).map((value) => ({ value, from }));
    const depths = leaves.map(() => 0);
    for (let index = 0; index < leaves.length && leaves.length < MOST_LEAVES; index++) {
      const [parent, depth] = [leaves[index] as Leaf, depths[index] as number];
      if (typeof parent.value !== 'object' || parent.value === null || depth >= DEEPEST) continue;
      for (const [key, value] of Object.entries(parent.value)) {
        leaves.push({ value, from, step: Array.isArray(parent.value) ? Number(key) : key, parent });
        depths.push(depth + 1);
      }
    }
    return leaves;
  }),
);

/** From the root's first step down to the leaf. */
export function trailOf(leaf: Leaf): Leaf[] {
  return leaf.parent ? [...trailOf(leaf.parent), leaf] : [];
}

export function holderOfLeaf({ parent }: Leaf): JsonObject | undefined {
  return parent && isObject(parent.value) ? parent.value : undefined;
}

// CSS selectors with the answers of `querySelectorAll`. Beyond it, a selector may start with `>`, `+` or `~` (or with
// `:scope +` or `:scope ~`) to step from the root, and may use `:contains(text)`.
import { type Document, isDocument, isTag } from 'domhandler';
import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import type { Element, ParentNode } from '../html/index.js';
import { memoize } from '../memoize.js';
import { type Compiled, compile, type Sieve } from './compile.js';
import { type Query, someInReach, someInside } from './query.js';

const MOST_SELECTORS = 4000;
const MOST_SIEVES = 1000;
const FEW_HOLDERS = 16;
const FEW_CANDIDATES = 48;

/** The descendants of `root` that match, in document order. */
export function all(root: ParentNode, css: string): Element[] {
  return select(root, css, Infinity);
}

export function first(root: ParentNode, css: string): Element | undefined {
  return select(root, css, 1)[0];
}

/** All of a document's elements, in document order. The array is shared. */
export function everyElement(document: Document): Element[] {
  return indexOf(document).elements;
}

export function matches(element: Element, css: string): boolean {
  return compiled(css).test(element, queryFrom(element));
}

/** What is wrong with a selector, if anything is. */
export function checkCss(css: string): string | undefined {
  try {
    compile(css);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function select(root: ParentNode, css: string, most: number): Element[] {
  const { test, reach, sieves, within } = compiled(css);
  const query = queryFrom(root);
  const found: Element[] = [];
  const visit = (element: Element): boolean => test(element, query) && found.push(element) >= most;
  if (!isDocument(root)) someInReach(root, reach, visit);
  else {
    const own = candidates(root, sieves, query);
    const holders = within && own.length > FEW_CANDIDATES ? candidates(root, within.sieves, query) : undefined;
    if (!holders || holders.length > FEW_HOLDERS) own.some(visit);
    else {
      // One holder may be inside another, and then its matches lie deeper.
      const levels = (holders.length === 1 && within?.levels) || Infinity;
      outermost(holders).some((holder) => someInside(holder, levels, visit));
    }
  }
  return found;
}

function outermost(elements: Element[]): Element[] {
  return elements.filter(({ parent }) => {
    for (let above = parent; above; above = above.parent) if (elements.includes(above as Element)) return false;
    return true;
  });
}

function queryFrom(root: ParentNode): Query {
  let top = root;
  while (top.parent) top = top.parent;
  const scope = isTag(root) ? root : root.children.find(isTag);
  return { scope, anchor: scope, quirks: isDocument(top) && top['x-mode'] === 'quirks' };
}

const selectors = new Map<string, Compiled>();

function compiled(css: string): Compiled {
  const known = selectors.get(css);
  if (known) return known;
  try {
    return keep(selectors, css, compile(css), MOST_SELECTORS);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `The selector "${css}" is not valid: ${messageOf(error)}.`, {
      hint: 'Write it as you would for document.querySelectorAll.',
    });
  }
}

/** A document's elements, and those that passed each sieve. It grows with what is asked, so ten fields pay for ten. */
interface Index {
  elements: Element[];
  sifted: Map<string, Element[]>;
  /** The places in `elements` of those with each name, `class` or `id`. Thousands of elements share a hundred or so. */
  groups: Record<NonNullable<Sieve['by']>, Map<string, number[]>>;
}

const indexOf = memoize((document: Document): Index => {
  const elements: Element[] = [];
  const groups: Index['groups'] = { name: new Map(), class: new Map(), id: new Map() };
  someInside(document, Infinity, (element) => {
    const place = elements.push(element) - 1;
    const { class: classes, id } = element.attribs;
    file(groups.name, element.name, place);
    if (classes !== undefined) file(groups.class, classes, place);
    if (id !== undefined) file(groups.id, id, place);
    return false;
  });
  return { elements, groups, sifted: new Map() };
});

function file(groups: Map<string, number[]>, key: string, place: number): void {
  if (!groups.get(key)?.push(place)) groups.set(key, [place]);
}

function candidates(document: Document, sieves: Sieve[], query: Query): Element[] {
  const index = indexOf(document);
  let { elements } = index;
  for (const { key, test, by } of sieves) {
    const passes = (element: Element): boolean => test(element, query);
    elements =
      index.sifted.get(key) ??
      keep(
        index.sifted,
        key,
        by ? inGroups(index.elements, index.groups[by], passes) : elements.filter(passes),
        MOST_SIEVES,
      );
  }
  return elements;
}

/** One element answers for its whole group. */
function inGroups(elements: Element[], groups: Map<string, number[]>, test: (element: Element) => boolean): Element[] {
  const passed: number[][] = [];
  for (const places of groups.values()) if (test(elements[places[0] as number] as Element)) passed.push(places);
  const places = passed.length === 1 ? (passed[0] as number[]) : passed.flat().sort((a, b) => a - b);
  return places.map((place) => elements[place] as Element);
}

/** A full cache starts afresh: what is in use comes back at little cost. */
function keep<Value>(cache: Map<string, Value>, key: string, value: Value, most: number): Value {
  if (cache.size >= most) cache.clear();
  cache.set(key, value);
  return value;
}

import { type Element, isTag, type ParentNode } from 'domhandler';
import { memoize } from '../memoize.js';
import { siblingOf, type Test } from './query.js';

/** Past this many children, a parent's are numbered once rather than counted for each. */
const MANY_CHILDREN = 48;

interface Position {
  child: number;
  ofType: number;
}
type Side = 'prev' | 'next';

const NUMBERED = {
  prev: memoize((parent: ParentNode) => numbers(parent.children.filter(isTag))),
  next: memoize((parent: ParentNode) => numbers(parent.children.filter(isTag).reverse())),
};

/** `:nth-child()` and its kin. `side` is where the siblings are counted; `among` is which of them count. */
export function positionTest(formula: string, side: Side, among: keyof Position | Test): Test {
  const fits = formulaTest(formula);
  if (typeof among === 'function') {
    return (element, query) => among(element, query) && fits(count(element, side, (other) => among(other, query)));
  }
  return (element) => {
    const { parent, name } = element;
    if (parent && parent.children.length > MANY_CHILDREN)
      return fits(NUMBERED[side](parent).get(element)?.[among] ?? 0);
    return fits(count(element, side, (other) => among === 'child' || other.name === name));
  };
}

function count(element: Element, side: Side, counts: (sibling: Element) => boolean): number {
  let position = 1;
  for (let other = siblingOf(element, side); other; other = siblingOf(other, side)) if (counts(other)) position++;
  return position;
}

function numbers(elements: Element[]): Map<Element, Position> {
  const positions = new Map<Element, Position>();
  const seen = new Map<string, number>();
  for (const element of elements) {
    const ofType = (seen.get(element.name) ?? 0) + 1;
    seen.set(element.name, ofType);
    positions.set(element, { child: positions.size + 1, ofType });
  }
  return positions;
}

function formulaTest(formula: string): (position: number) => boolean {
  const text = formula
    .trim()
    .toLowerCase()
    .replace(/^odd$/, '2n+1')
    .replace(/^even$/, '2n');
  if (/^[+-]?\d+$/.test(text)) {
    const wanted = Number(text);
    return (position) => position === wanted;
  }
  const parts = /^([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?$/.exec(text);
  if (!parts) throw new Error(`"${formula}" is not a position such as 2, odd or 3n+1`);
  const step = Number(`${parts[1]}${parts[2] || 1}`);
  const start = Number(`${parts[3] ?? ''}${parts[4] ?? 0}`);
  if (step === 0) return (position) => position === start;
  return (position) => (position - start) % step === 0 && (position - start) / step >= 0;
}

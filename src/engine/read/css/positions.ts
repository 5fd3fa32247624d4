import { type Element, isTag, type ParentNode } from 'domhandler';
import { siblingOf, type Test } from './query.js';

/** Past this many children, a parent's are numbered once rather than counted for each. */
const MANY_CHILDREN = 48;

interface Position {
  child: number;
  ofType: number;
}
type Side = 'prev' | 'next';

const numbered: Record<Side, WeakMap<ParentNode, Map<Element, Position>>> = {
  prev: new WeakMap(),
  next: new WeakMap(),
};

/** `:nth-child()` and its kin. `side` is where the siblings are counted; `among` is which of them count. */
export function positionTest(formula: string, side: Side, among: keyof Position | Test): Test {
  const fits = formulaTest(formula);
  if (typeof among === 'function') {
    return (element, query) => among(element, query) && fits(count(element, side, (other) => among(other, query)));
  }
  return (element) => {
    const { parent, name } = element;
    if (parent && parent.children.length > MANY_CHILDREN) return fits(numbers(parent, side).get(element)?.[among] ?? 0);
    return fits(count(element, side, (other) => among === 'child' || other.name === name));
  };
}

function count(element: Element, side: Side, counts: (sibling: Element) => boolean): number {
  let position = 1;
  for (let other = siblingOf(element, side); other; other = siblingOf(other, side)) if (counts(other)) position++;
  return position;
}

function numbers(parent: ParentNode, side: Side): Map<Element, Position> {
  const known = numbered[side].get(parent);
  if (known) return known;
  const positions = new Map<Element, Position>();
  const seen = new Map<string, number>();
  const elements = parent.children.filter(isTag);
  for (const element of side === 'prev' ? elements : elements.reverse()) {
    const ofType = (seen.get(element.name) ?? 0) + 1;
    seen.set(element.name, ofType);
    positions.set(element, { child: positions.size + 1, ofType });
  }
  numbered[side].set(parent, positions);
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

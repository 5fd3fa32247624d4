import { SelectorType } from 'css-what';
import type { Element } from 'domhandler';
import { parentOf, type Query, siblingOf, type Test } from './query.js';

// A miss says how far it holds. Without that, `div div div p` would try every choice of three ancestors.
const MATCH = 0;
const MISS = 1;
const MISS_FOR_EARLIER_SIBLINGS = 2;
const MISS_FOR_ANCESTORS = 3;

/** A selector up to one of its compounds, matched from right to left. */
export type Chain = (element: Element, query: Query) => number;

const COMBINATORS: Partial<Record<SelectorType, (left: Chain) => Chain>> = {
  [SelectorType.Child]: (left) => (element, query) => {
    const parent = parentOf(element);
    const outcome = parent ? left(parent, query) : MISS_FOR_ANCESTORS;
    return outcome === MISS ? MISS_FOR_EARLIER_SIBLINGS : outcome;
  },
  [SelectorType.Descendant]: (left) => (element, query) => {
    for (let ancestor = parentOf(element); ancestor; ancestor = parentOf(ancestor)) {
      const outcome = left(ancestor, query);
      if (outcome === MATCH || outcome === MISS_FOR_ANCESTORS) return outcome;
    }
    return MISS_FOR_ANCESTORS;
  },
  [SelectorType.Adjacent]: (left) => (element, query) => {
    const previous = siblingOf(element, 'prev');
    return previous ? left(previous, query) : MISS_FOR_EARLIER_SIBLINGS;
  },
  [SelectorType.Sibling]: (left) => (element, query) => {
    query.lookbacks ??= new Map();
    const last = query.lookbacks.get(left);
    let outcome = MISS;
    for (let other = siblingOf(element, 'prev'); other && outcome === MISS; other = siblingOf(other, 'prev')) {
      outcome = left(other, query);
      if (outcome === MISS && other === last?.from) outcome = last.outcome;
    }
    if (outcome === MISS) outcome = MISS_FOR_EARLIER_SIBLINGS;
    query.lookbacks.set(left, { from: element, outcome });
    return outcome;
  },
};

export function startChain(test: Test): Chain {
  return (element, query) => (test(element, query) ? MATCH : MISS);
}

export function combine(left: Chain, combinator: SelectorType, test: Test): Chain {
  const related = COMBINATORS[combinator]?.(left);
  if (!related) throw new Error('The only combinators are a space, >, + and ~');
  return (element, query) => (test(element, query) ? related(element, query) : MISS);
}

export function toTest(chain: Chain): Test {
  return (element, query) => chain(element, query) === MATCH;
}

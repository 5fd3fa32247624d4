import { AttributeAction, isTraversal, type PseudoSelector, parse, type Selector, SelectorType } from 'css-what';
import { foreignTagName } from '../html/foreign.js';
import { interned, lowerAscii } from '../html/names.js';
import { attributeTest } from './attributes.js';
import { type Chain, combine, startChain, toTest } from './combinators.js';
import { positionTest } from './positions.js';
import { ALIASES, PLAIN_PSEUDOS, TEXT_PSEUDOS } from './pseudos.js';
import { type Reach, someInReach, type Test } from './query.js';

/** A test that every match passes, and that many selectors share, so a document keeps its answers under `key`. */
export interface Sieve {
  key: string;
  test: Test;
  /** All that its answer depends on, where a document has an index of that. */
  by?: 'name' | 'class' | 'id';
}

export interface Compiled {
  test: Test;
  reach: Reach;
  /** Coarsest first. */
  sieves: Sieve[];
  /** An ancestor that every match has, when the match itself has no name but its tag's. */
  within?: { sieves: Sieve[]; levels: number };
}

/** Each part's test calls the next one's, so many thousands would overflow the stack. */
const MOST_PARTS = 1000;

function partsIn(list: Selector[][]): number {
  const within = (token: Selector): number => {
    if (token.type !== SelectorType.Pseudo || !token.data) return 0;
    return Array.isArray(token.data) ? partsIn(token.data) : token.name === 'lang' ? token.data.split(',').length : 0;
  };
  return list.flat().reduce((sum, token) => sum + 1 + within(token), 0);
}

/** Throws an Error that says what is wrong with a bad selector. */
export function compile(css: string): Compiled {
  const list = parse(css.trim());
  if (partsIn(list) > MOST_PARTS) throw new Error(`It has more than ${MOST_PARTS} parts`);
  const [only, ...others] = list;
  return {
    test: listTest(list),
    reach: reachOf(list.map((tokens) => (isScope(tokens[0]) && leads(tokens[1]) ? tokens.slice(1) : tokens))),
    sieves: only && others.length === 0 ? sievesOf(only) : sharedSieves(list),
    within: only && others.length === 0 ? ancestorOf(only) : undefined,
  };
}

const leads = (token: Selector | undefined): boolean => token !== undefined && isTraversal(token);
const isScope = (token: Selector | undefined): boolean => token?.type === SelectorType.Pseudo && token.name === 'scope';
const isAnchor: Test = (element, query) => element === query.anchor;

function listTest(list: Selector[][]): Test {
  if (list.length === 0) throw new Error('A selector is missing');
  return list
    .map(selectorTest)
    .reduce((left, right) => (element, query) => left(element, query) || right(element, query));
}

function selectorTest(tokens: Selector[]): Test {
  let compound: Test[] = leads(tokens[0]) ? [isAnchor] : [];
  let extend: (test: Test) => Chain = startChain;
  for (const token of tokens) {
    if (isTraversal(token)) {
      const left = extend(compoundTest(compound));
      extend = (test): Chain => combine(left, token.type, test);
      compound = [];
    } else compound.push(simpleTest(token));
  }
  return toTest(extend(compoundTest(compound)));
}

function compoundTest(tests: Test[]): Test {
  if (tests.length === 0) throw new Error('A combinator has nothing after it');
  return tests.reduce((left, right) => (element, query) => left(element, query) && right(element, query));
}

function simpleTest(token: Selector): Test {
  if ('namespace' in token && token.namespace !== null && token.namespace !== '*') {
    throw new Error('Namespaces are not supported; escape a colon in a name as \\:');
  }
  if (token.type === SelectorType.Attribute) return attributeTest(token);
  if (token.type === SelectorType.Pseudo) return pseudoTest(token);
  if (token.type === SelectorType.Universal) return () => true;
  if (token.type !== SelectorType.Tag) throw new Error('A pseudo-element such as ::text selects no element');
  const name = interned(lowerAscii(token.name));
  const foreignName = interned(foreignTagName(name));
  return (element) => element.name === name || element.name === foreignName;
}

const POSITION = /^(?:(first|last|only)|nth(-last)?)-(child|of-type)$/;

function pseudoTest(token: PseudoSelector): Test {
  const { name, data } = token;
  if (Array.isArray(data)) {
    if (name === 'has') return hasTest(data);
    if (name === 'is' || name === 'where' || name === 'matches') return listTest(data);
    if (name === 'not') {
      const test = listTest(data);
      return (element, query) => !test(element, query);
    }
  } else {
    const alias = data === null && ALIASES.get(name);
    if (alias) return listTest(parse(alias));
    const test =
      (data === null ? PLAIN_PSEUDOS.get(name) : TEXT_PSEUDOS.get(name)?.(data)) ?? structuralTest(name, data);
    if (test) return test;
  }
  throw new Error(`Unknown pseudo-class :${name}`);
}

function structuralTest(name: string, data: string | null): Test | undefined {
  const [, edge, fromEnd, kind] = POSITION.exec(name) ?? [];
  if (!kind) return undefined;
  if (Boolean(edge) !== (data === null)) throw new Error(`:${name} ${edge ? 'takes no' : 'needs a'} position`);
  const among = kind === 'child' ? 'child' : 'ofType';
  if (edge === 'only') return compoundTest([positionTest('1', 'prev', among), positionTest('1', 'next', among)]);
  const side = edge === 'last' || fromEnd ? 'next' : 'prev';
  const [, formula, filter] = (kind === 'child' && /^(.+?)\sof\s(.+)$/s.exec(data ?? '')) || [];
  return formula && filter
    ? positionTest(formula, side, listTest(parse(filter)))
    : positionTest(data ?? '1', side, among);
}

function hasTest(list: Selector[][]): Test {
  const relative = list.map((tokens): Selector[] =>
    leads(tokens[0]) ? tokens : [{ type: SelectorType.Descendant }, ...tokens],
  );
  const test = listTest(relative);
  const reach = reachOf(relative);
  return (anchor, { scope, quirks }) => {
    const query = { scope, anchor, quirks };
    return someInReach(anchor, reach, (element) => test(element, query));
  };
}

function reachOf(list: Selector[][]): Reach {
  const reach = { inside: 0, siblings: 0, insideSiblings: 0 };
  for (const tokens of list) {
    let levels = leads(tokens[0]) ? 0 : Infinity;
    let siblings = 0;
    for (const { type } of tokens) {
      if (type === SelectorType.Child) levels++;
      else if (type === SelectorType.Descendant) levels = Infinity;
      else if (levels === 0 && type === SelectorType.Adjacent) siblings++;
      else if (levels === 0 && type === SelectorType.Sibling) siblings = Infinity;
    }
    const within = siblings > 0 ? 'insideSiblings' : 'inside';
    reach[within] = Math.max(reach[within], levels);
    reach.siblings = Math.max(reach.siblings, siblings);
  }
  return reach;
}

/** From the rightmost compound: an attribute's presence and then its value, or else the tag. */
function sievesOf(tokens: Selector[]): Sieve[] {
  const subject = tokens.slice(tokens.findLastIndex(isTraversal) + 1);
  const sieve = (token: Selector, by?: Sieve['by']): Sieve => ({
    key: JSON.stringify(token),
    test: simpleTest(token),
    by,
  });
  const attribute = subject.find((token) => token.type === SelectorType.Attribute);
  const isSifting = attribute !== undefined && attribute.action !== AttributeAction.Not;
  if (isSifting && (attribute.name === 'class' || attribute.name === 'id')) return [sieve(attribute, attribute.name)];
  const tag = subject.find((token) => token.type === SelectorType.Tag);
  if (tag) return [sieve(tag, 'name')];
  if (!isSifting) return [];
  return [sieve({ ...attribute, action: AttributeAction.Exists, value: '', ignoreCase: false }), sieve(attribute)];
}

/** Of a list such as `h1, h2`, whose selectors all go by the same index. */
function sharedSieves(list: Selector[][]): Sieve[] {
  const sieves = list.map((tokens) => sievesOf(tokens)[0]);
  const by = sieves[0]?.by;
  if (!by || sieves.some((sieve) => sieve?.by !== by)) return [];
  const key = sieves.map((sieve) => sieve?.key).join();
  return [{ key, by, test: (element, query) => sieves.some((sieve) => sieve?.test(element, query)) }];
}

/** `.menu a` and `body > p > a` are quicker found from the menus or the body than by looking up from every link. */
function ancestorOf(tokens: Selector[]): Compiled['within'] {
  const named = tokens.findLastIndex(({ type }) => type === SelectorType.Attribute);
  const end = Math.max(named, 0) + 1;
  const steps = tokens.slice(end).filter(isTraversal);
  const isDirect = steps.every(({ type }) => type === SelectorType.Child);
  const goesDown = steps.every(({ type }) => type === SelectorType.Descendant || type === SelectorType.Child);
  const sieves = steps.length > 0 && (named < 0 ? isDirect : goesDown) ? sievesOf(tokens.slice(0, end)) : [];
  return sieves.length ? { sieves, levels: isDirect ? steps.length : Infinity } : undefined;
}

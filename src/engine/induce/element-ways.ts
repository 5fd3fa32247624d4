import type { Field } from '../../contracts/field.js';
import type { Way } from '../../contracts/rule.js';
import { type Element, isElement } from '../page/dom.js';
import { labelsIn } from '../page/labels.js';
import { elementsIn, lineOf, parentOf, textOf } from '../page/text.js';
import { elementsAt, HEADINGS } from '../read/rules/elements.js';
import { isWithin, labelsOf } from '../read/rules/label-of.js';
import { fellowsOf, rootsOf, type Scope } from '../read/rules/scope.js';
import { shownText } from '../read/rules/shown.js';
import { type Hook, hooksOf, isAtLeast, tagOf } from './hooks.js';
import { likenessOf } from './names.js';

const ANCHORS = 3;
const MOST_FELLOWS = 50;
const MIXED = { characters: 3000, labels: 25 } as const;

/** The ways to an element, the plainest first. With `many`, ways that also reach its fellows. */
export function elementWays(element: Element, scope: Scope, field: Field, many: boolean): Way[] {
  const line = lineIn(element, scope);
  const own = likeliest(hooksOf(element), field).slice(0, 4);
  const [hook] = own as [Hook];
  const isRoot = scope.nodes?.includes(element);
  const kinds = [
    isRoot ? [nodeOf(element, scope)] : [],
    [...own.map(({ css }) => css), ...combined(element, own)].map((css) => ({ css })),
    byLabel(element, scope, hook),
    many ? [] : byCaption(element),
    isRoot ? [] : byPath(line, scope, many),
    anchored(line, hook, field).map((css) => ({ css })),
    many ? byHeading(element, scope) : byMark(line, field).map((css) => ({ css })),
  ];
  // The first of each kind comes before the second of any.
  return kinds
    .flatMap((ways) => ways.map((way, place) => ({ way, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ way }) => way);
}

/** The ways to an element that stands above a row and speaks for it. */
export function waysAbove(element: Element, field: Field): Way[] {
  const [parent, own] = [parentOf(element), likeliest(hooksOf(element), field).slice(0, 2)];
  const within = parent
    ? likeliest(hooksOf(parent), field)
        .slice(0, 1)
        .map(({ css }) => `${css} > ${tagOf(element)}`)
    : [];
  const spanning = element.attribs.colspan ? [`${tagOf(element)}[colspan]`] : [];
  return [...new Set([...spanning, ...own.map(({ css }) => css), ...within, tagOf(element)])].map((above) => ({
    above,
  }));
}

/** The element and its ancestors, as far as the scope reaches. */
function lineIn(element: Element, { nodes }: Scope): Element[] {
  const line = lineOf(element);
  const end = line.findIndex((at) => (nodes ? nodes.includes(at) : at.name === 'body' || at.name === 'head'));
  return end < 0 ? line : line.slice(0, end + 1);
}

function nodeOf(root: Element, { nodes = [] }: Scope): Way {
  return nodes.length > 1 ? { node: nodes.indexOf(root) } : {};
}

/** Those that speak of the field come first. */
function likeliest(hooks: Hook[], field: Field): Hook[] {
  const isNamed = ({ css, kind }: Hook): number => Number(kind !== 'tag' && likenessOf(css, field) > 0.5);
  return hooks.toSorted((a, b) => isNamed(b) - isNamed(a));
}

/** Two hooks together often single out what neither does. */
function combined(element: Element, [first, second]: Hook[]): string[] {
  if (!first || !second || /^[\w*]/.test(first.css)) return [];
  const pair = /^[\w*]/.test(second.css) ? [] : [`${first.css}${second.css}`];
  return [`${tagOf(element)}${first.css}`, ...pair];
}

function anchored(line: Element[], own: Hook, field: Field): string[] {
  const anchors = line
    .map((at, distance) => ({ distance, hook: likeliest(hooksOf(at), field)[0] as Hook, tag: at.name }))
    .filter(
      ({ distance, hook, tag }) => distance > 0 && tag !== 'body' && (hook.kind !== 'tag' || /^h[2-4]$/.test(tag)),
    );
  const telling = anchors
    .slice(ANCHORS)
    .filter(({ hook }) => /^(?:#|main|article)/.test(hook.css) || likenessOf(hook.css, field) > 0.7);
  const once = [...anchors.slice(0, ANCHORS), ...telling.slice(0, 2)].flatMap(({ distance, hook }) => {
    const between = line.slice(1, distance).reverse().map(tagOf);
    return [`${hook.css} ${own.css}`, ...(distance <= 3 ? [[hook.css, ...between, own.css].join(' > ')] : [])];
  });
  const [near, ...farther] = anchors;
  const apart = anchors.slice(0, 2).flatMap(({ distance, hook }) => hookApart(line[distance] as Element, hook) ?? []);
  return [
    ...apart.slice(0, 1).map(({ css }) => `${css} ${own.css}`),
    ...once,
    ...farther.slice(0, 2).map(({ hook }) => `${hook.css} ${near?.hook.css} ${own.css}`),
  ];
}

/** Where the boxes beside this one have its `usual` hook too, one that they lack: `.field-2` of `field field-2`. */
function hookApart(box: Element, usual: Hook): Hook | undefined {
  const fellows = fellowsOf(box);
  if (fellows.length > MOST_FELLOWS) return undefined;
  const theirs = new Set(fellows.flatMap((each) => (each === box ? [] : hooksOf(each).map(({ css }) => css))));
  return theirs.has(usual.css) ? hooksOf(box).find(({ css }) => css.startsWith('.') && !theirs.has(css)) : undefined;
}

/** By an icon or another element with no text, in the value's element or just before it. */
function byMark([element, parent]: Element[], field: Field): string[] {
  if (!element || !parent) return [];
  const siblings = elementsIn(parent);
  const hooksIn = (mark: Element | undefined): string[] => {
    if (!mark || shownText(mark)) return [];
    const titles = ['title', 'alt', 'aria-label'].flatMap((name): Hook[] =>
      /^[\p{L} ]{3,30}$/u.test(mark.attribs[name] ?? '')
        ? [{ css: `[${name}="${mark.attribs[name]}"]`, kind: 'named' }]
        : [],
    );
    const hooks = likeliest([...hooksOf(mark), ...titles], field).filter(({ kind }) => kind !== 'tag');
    return hooks.slice(0, 2).map(({ css }) => css);
  };
  return [
    ...hooksIn(elementsIn(element)[0]).map((css) => `${tagOf(element)}:has(> ${css})`),
    ...hooksIn(siblings[siblings.indexOf(element) - 1]).map((css) => `${css} + ${tagOf(element)}`),
  ];
}

/** A link among others, by its words: "PDF" beside "Word". */
function byCaption(link: Element): Way[] {
  const caption = link.name === 'a' && fellowsOf(link).length > 1 ? textOf(link) : '';
  return /^[\p{L} ]{2,24}$/u.test(caption) ? [{ css: `a:contains("${caption}")` }] : [];
}

function byLabel(element: Element, scope: Scope, own: Hook): Way[] {
  const root = scope.nodes?.find((node) => isWithin(element, node)) ?? rootsOf(scope)[0];
  // A value with no element of its own has its label in the same element as itself.
  const inner = shownText(element).length < MIXED.characters ? labelsIn(element, true).slice(0, MIXED.labels) : [];
  const labels = root ? labelsOf(element, root).slice(0, 2) : [];
  const within = labels.flatMap((label) => [...new Set([tagOf(element), own.css])].map((css) => ({ label, css })));
  return [...[...labels, ...inner].map((label) => ({ label })), ...within];
}

function byHeading(element: Element, scope: Scope): Way[] {
  const css = tagOf(element);
  const before = lineOf(element)
    .slice(0, 5)
    .flatMap((at) => {
      const siblings = at.parent?.children.filter(isElement) ?? [];
      return siblings.slice(0, siblings.indexOf(at)).reverse();
    });
  const headings = elementsAt({ css: HEADINGS }, scope);
  const titles = before
    .flatMap((at) => headings.filter((heading) => heading === at || heading.parent === at))
    .slice(0, 2);
  return titles
    .map((title) => /(?<=^\P{L}*)\p{L}{2,}(?: \p{L}+){0,2}/u.exec(shownText(title))?.[0].toLowerCase())
    .flatMap((heading) => (heading ? { heading, css } : []));
}

function stepTo(element: Element): string {
  const alike = fellowsOf(element);
  return alike.length > 1 ? `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})` : tagOf(element);
}

/** By counting, from the nearest ancestor that can be named. With `many`, each level in turn goes uncounted. */
function byPath(line: Element[], scope: Scope, many: boolean): Way[] {
  const soleHook = (at: Element): Hook | undefined =>
    hooksOf(at).find((hook) => isAtLeast(hook, 'meaningful') && elementsAt({ css: hook.css }, scope).length === 1);
  const named = line.findIndex((at, distance) => distance > (many ? 1 : 0) && soleHook(at));
  const top = named < 0 ? line.length - 1 : named;
  const anchor = line[top] as Element;
  const start = named >= 0 ? soleHook(anchor)?.css : scope.nodes ? ':scope' : tagOf(anchor);
  const steps = line.slice(0, top).reverse();
  const uncounted = many ? steps.map((_, index) => index).slice(-4) : [steps.length];
  const paths = uncounted.map((from) => steps.map((at, index) => (index >= from ? tagOf(at) : stepTo(at))));
  // A column is one cell of every row, or of every row under the first.
  const row = many ? steps.findLastIndex(({ name }) => name === 'tr') : -1;
  const columns = (row < 0 ? [] : ['tr', 'tr + tr']).map((rows) => steps.map(stepTo).with(row, rows));
  // A row that lacks an early part still ends as the others do.
  const fromEnd = (at: Element): string =>
    `${tagOf(at)}:nth-last-of-type(${fellowsOf(at).toReversed().indexOf(at) + 1})`;
  const counted = many ? -1 : steps.findIndex((at) => fellowsOf(at).length > 1);
  const backwards =
    scope.nodes && counted >= 0 ? [steps.map(stepTo).with(counted, fromEnd(steps[counted] as Element))] : [];
  return [...paths, ...columns, ...backwards].map((path) => {
    const css = [start, ...path].join(' > ');
    return { ...(start === ':scope' && nodeOf(anchor, scope)), css };
  });
}

import type { Field } from '../../contracts/field.js';
import type { Way } from '../../contracts/rule.js';
import { type Element, isElement, memoize } from '../page/dom.js';
import { labelsIn } from '../page/labels.js';
import { lineOf } from '../page/text.js';
import { elementsAt, HEADINGS } from '../read/rules/elements.js';
import { isWithin, labelsOf } from '../read/rules/label-of.js';
import { fellowsOf, rootsOf, type Scope } from '../read/rules/scope.js';
import { shownText } from '../read/rules/shown.js';
import { type Hook, hooksOf, tagOf } from './hooks.js';
import { likenessOf } from './names.js';

/** A way to a place, and how much is expected of it before it has been tried. */
export interface Proposal {
  way: Way;
  weight: number;
}

const WEIGHT = {
  label: 1.1,
  unmarkedLabel: 0.6,
  strayText: 0.12,
  heading: 0.8,
  anchored: 0.85,
  path: 0.22,
  own: 0.6,
} as const;
const ANCHORS = 3;
const MIXED = { characters: 3000, labels: 25 } as const;

const markedLabelsIn = memoize((scope: Scope) => new Set(rootsOf(scope).flatMap((root) => labelsIn(root, true))));

/** The ways to an element. With `many`, ways that also reach its fellows. */
export function elementWays(element: Element, scope: Scope, field: Field, many: boolean): Proposal[] {
  const line = lineIn(element, scope);
  const own = likeliest(hooksOf(element), field).slice(0, 4);
  const isRoot = scope.nodes?.includes(element);
  return [
    ...(isRoot ? [{ way: nodeOf(element, scope), weight: WEIGHT.own }] : []),
    ...own.map(({ css, weight }) => ({ way: { css }, weight })),
    ...combined(element, own),
    ...anchored(line, own[0] as Hook, field),
    ...byLabel(element, scope, own[0] as Hook, field),
    ...(many ? byHeading(element, scope) : []),
    ...(isRoot ? [] : byPath(line, scope, many)),
  ];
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

function likeliest(hooks: Hook[], field: Field): Hook[] {
  const promise = ({ css, weight }: Hook): number => weight * (1 + likenessOf(css, field));
  return hooks.toSorted((a, b) => promise(b) - promise(a));
}

/** Two hooks together often single out what neither does. */
function combined(element: Element, [first, second]: Hook[]): Proposal[] {
  if (!first || !second || /^[\w*]/.test(first.css)) return [];
  const pair = /^[\w*]/.test(second.css) ? [] : [`${first.css}${second.css}`];
  return [`${tagOf(element)}${first.css}`, ...pair].map((css) => ({ way: { css }, weight: first.weight * 0.9 }));
}

function anchored(line: Element[], own: Hook, field: Field): Proposal[] {
  const anchors = line
    .map((at, distance) => ({ distance, hook: likeliest(hooksOf(at), field)[0] as Hook, isBody: at.name === 'body' }))
    .filter(({ distance, hook, isBody }) => distance > 0 && !isBody && hook.weight > 0.2);
  const telling = anchors
    .slice(ANCHORS)
    .filter(({ hook }) => /^(?:#|main|article)/.test(hook.css) || likenessOf(hook.css, field) > 0.7);
  const proposals = [...anchors.slice(0, ANCHORS), ...telling.slice(0, 2)].flatMap(({ distance, hook }) => {
    const weight = Math.max(hook.weight * 0.95 ** distance, own.weight) * WEIGHT.anchored;
    const between = line.slice(1, distance).reverse().map(tagOf);
    const direct =
      distance <= 3 ? [{ way: { css: [hook.css, ...between, own.css].join(' > ') }, weight: weight * 0.9 }] : [];
    return [{ way: { css: `${hook.css} ${own.css}` }, weight }, ...direct];
  });
  const [near, ...farther] = anchors;
  const twice = farther.slice(0, 2).map(({ hook }) => ({
    way: { css: `${hook.css} ${near?.hook.css} ${own.css}` },
    weight: Math.min(hook.weight, near?.hook.weight ?? 0) * WEIGHT.anchored * 0.8,
  }));
  return [...proposals, ...twice];
}

function byLabel(element: Element, scope: Scope, own: Hook, field: Field): Proposal[] {
  const root = scope.nodes?.find((node) => isWithin(element, node)) ?? rootsOf(scope)[0];
  // A value with no element of its own has its label in the same element as itself.
  const inner = shownText(element).length < MIXED.characters ? labelsIn(element, true).slice(0, MIXED.labels) : [];
  const labels = root ? labelsOf(element, root).slice(0, 2) : [];
  return [...labels, ...inner].flatMap((label) => {
    const isMarked =
      markedLabelsIn(scope).has(label) ||
      lineOf(element)
        .slice(0, 3)
        .some(({ name }) => name === 'td' && scope.nodes);
    // A text that is neither marked as a label nor like the field's name may be the value before this one.
    const mayBeValue = likenessOf(label, field) < 0.5 && (!isMarked || /\d/.test(label));
    const weight = mayBeValue ? WEIGHT.strayText : isMarked ? WEIGHT.label : WEIGHT.unmarkedLabel;
    const within = [...new Set([tagOf(element), own.css])].map((css) => ({
      way: { label, css },
      weight: weight * 0.9,
    }));
    return [{ way: { label }, weight }, ...(inner.includes(label) ? [] : within)];
  });
}

function byHeading(element: Element, scope: Scope): Proposal[] {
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
    .flatMap((heading) => (heading ? { way: { heading, css }, weight: WEIGHT.heading } : []));
}

function stepTo(element: Element): string {
  const alike = fellowsOf(element);
  return alike.length > 1 ? `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})` : tagOf(element);
}

/** By counting, from the nearest ancestor that can be named. With `many`, each level in turn goes uncounted. */
function byPath(line: Element[], scope: Scope, many: boolean): Proposal[] {
  const soleHook = (at: Element): Hook | undefined =>
    hooksOf(at).find(({ css, weight }) => weight >= 0.45 && elementsAt({ css }, scope).length === 1);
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
  return [...paths, ...columns].map((path) => {
    const css = [start, ...path].join(' > ');
    return {
      way: { ...(start === ':scope' && nodeOf(anchor, scope)), css },
      weight: WEIGHT.path * 0.95 ** steps.length,
    };
  });
}

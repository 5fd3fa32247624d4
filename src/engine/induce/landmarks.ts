import { isObject } from '../../contracts/json.js';
import type { Rule, Template } from '../../contracts/rule.js';
import type { Element } from '../page/dom.js';
import { elementsIn, lineOf, parentOf } from '../page/text.js';
import { escapeKey } from '../read/json-path.js';
import { elementsAt } from '../read/rules/elements.js';
import { jsonRoots, subjectsOf } from '../read/rules/json-roots.js';
import { isJson, isRow, type Scope } from '../read/rules/scope.js';
import { hasLandmark, sizeOf } from '../read/rules/template.js';
import { hooksOf, tagOf } from './hooks.js';

const MOST_LANDMARKS = 8;
const LEVELS = 5;

/** What the examples have in common around their values. */
export function templateOf(rules: Rule[], examples: Scope[], siblings: Scope[]): Template | undefined {
  const [scope] = examples;
  if (!scope) return undefined;
  const isCommon = (landmark: string): boolean =>
    examples.every((each) => hasLandmark(landmark, each)) &&
    siblings.slice(0, 8).filter((each) => !hasLandmark(landmark, each)).length <= Math.min(8, siblings.length) / 4;
  if (isJson(scope)) return { landmarks: keysIn(scope).filter(isCommon).slice(0, MOST_LANDMARKS) };
  const lines = rules.flatMap((rule) => shownBy(rule, scope)).map((element) => around(element, scope));
  // Level by level, so that each field has its share.
  const elements = new Set(
    Array.from({ length: LEVELS }, (_, level) => lines.flatMap((line) => line[level] ?? [])).flat(),
  );
  const landmarks = new Set<string>();
  for (const element of elements) {
    const isSole = (css: string): boolean => isRow(scope) || elementsAt({ css }, scope).length === 1;
    const landmark = namesFor(element).find((css) => isSole(css) && isCommon(css));
    if (landmark && landmarks.add(landmark).size >= MOST_LANDMARKS) break;
  }
  if (isRow(scope)) return { landmarks: [...landmarks] };
  const types = subjectsOf(scope.snapshot).filter((type) =>
    examples.every(({ snapshot }) => subjectsOf(snapshot).includes(type)),
  );
  return { landmarks: [...landmarks], ...(types.length && { types }), size: Math.min(...examples.map(sizeOf)) };
}

function keysIn(scope: Scope): string[] {
  const [root] = jsonRoots(scope, undefined).flat();
  return isObject(root) ? Object.keys(root).filter(Boolean).map(escapeKey) : [];
}

/** The first element on the page itself that a rule reads. */
function shownBy(rule: Rule, scope: Scope): Element[] {
  if ('parts' in rule) return rule.parts.flatMap((part) => shownBy(part, scope)).slice(0, 1);
  if ('fields' in rule && !rule.each) return Object.values(rule.fields).flatMap((inner) => shownBy(inner, scope));
  const ways = ('fields' in rule ? (rule.each ?? []) : rule.locators).filter(
    (way) => !way.standby && way.json === undefined && way.url === undefined,
  );
  const firsts = ways.flatMap((way) => {
    const elements = elementsAt(way, scope);
    return ('fields' in rule ? boxAround(elements) : elements.at(way.split ? 0 : (way.nth ?? 0))) ?? [];
  });
  return firsts.filter((element) => !lineOf(element).some(({ name }) => name === 'head')).slice(0, 1);
}

/** The nearest element that a page with none of these rows would still have. */
function boxAround(rows: Element[]): Element | undefined {
  const isRow = new Set(rows);
  const line = rows[0] ? lineOf(rows[0]) : [];
  return line.find((at) => !isRow.has(at) && !elementsIn(at).every((child) => isRow.has(child)));
}

/** The elements that hold a value, the nearest first, leaving out those with nothing to be known by. */
function around(element: Element, { nodes }: Scope): Element[] {
  const line = lineOf(element).filter(({ name }) => name !== 'html' && name !== 'body');
  const inScope = nodes ? line.slice(0, line.findIndex((at) => nodes.includes(at)) + 1) : line;
  const named = inScope.filter((at) => hooksOf(at).some(({ css }) => /^[.#[]/.test(css)));
  // A bare element is known only by its tag, and comes and goes with its value.
  return named.length >= 2 ? named : inScope.filter((at) => at !== element || named.includes(at) || at.name === 'h1');
}

function namesFor(element: Element): string[] {
  const hooks = hooksOf(element)
    .map(({ css }) => css)
    .filter((css) => /^[.#[]/.test(css));
  const parent = parentOf(element);
  const tag = tagOf(element);
  return hooks.length ? hooks.map((css) => `${tag}${css}`) : parent ? [`${tagOf(parent)} > ${tag}`] : [];
}

import type { ElementRows } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Document, Element } from '../../page/dom.js';
import { all, documentOf, matches } from '../../page/dom.js';
import { lineOf, textOf } from '../../page/text.js';
import { leftoversOf } from '../../read/list/leftovers.js';
import { digestOfRow, elementRows } from '../../read/list/rows.js';
import { fellowsOf } from '../../read/rules/scope.js';
import { hooksOf, isAtLeast, tagOf } from '../hooks.js';
import type { Sighting } from './locate-rows.js';
import { selectorsFor } from './row-selector.js';

const HOOKS_TRIED = 40;

/** The rule without a thing that an example shows to be no row, and without its kind where it is of one. */
export function disowning(rule: ElementRows, sighting: Sighting, examples: Element[], snapshot: Snapshot): ElementRows {
  const document = documentOf(snapshot);
  const rows = elementRows(document, rule);
  const heads = all(document, rule.css);
  const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
  const others = rows.length ? leftoversOf(rows, rule, snapshot).map(({ head }) => head) : [];
  const shownIn = (head: Element): number => lines.filter((line) => line.has(head)).length;
  // A row may hold the words of something beside the list, and more.
  const [stranger] = [...heads, ...others]
    .filter((head) => shownIn(head) > 0 && !examples.includes(head))
    .sort((a, b) => shownIn(b) - shownIn(a) || textOf(a).length - textOf(b).length);
  if (!stranger) return rule;
  const css = kindOf(stranger, heads, examples, document);
  return css
    ? { ...rule, not: [...(rule.not ?? []), css] }
    : { ...rule, notTexts: [...(rule.notTexts ?? []), digestOfRow(stranger)] };
}

/** CSS for its box's contents if no example is among them, or else for a mark that it has and few rows do. */
function kindOf(stranger: Element, heads: Element[], examples: Element[], document: Document): string | undefined {
  const isSafe = (css: string | undefined): css is string =>
    !!css && !examples.some((example) => matches(example, css));
  const fellows = fellowsOf(stranger);
  if (!examples.some((example) => fellows.includes(example))) {
    const box = selectorsFor([{ document, elements: fellows }])?.css;
    if (isSafe(box)) return box;
  }
  const named = (element: Element): string[] =>
    hooksOf(element).flatMap((hook) => (isAtLeast(hook, 'flag') ? hook.css : []));
  const inner = [...all(stranger, '*').flatMap(named).slice(0, HOOKS_TRIED), '> th', '> [colspan]'];
  const marks = [...named(stranger), ...inner.map((css) => `:has(${css})`)].map((mark) => `${tagOf(stranger)}${mark}`);
  return marks.find(
    (css) =>
      matches(stranger, css) && isSafe(css) && heads.filter((head) => matches(head, css)).length * 3 <= heads.length,
  );
}

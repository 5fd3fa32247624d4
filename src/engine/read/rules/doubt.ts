import type { Locator } from '../../../contracts/rule.js';
import { labelsIn } from '../labels.js';
import type { Poll } from './ballots.js';
import { elementsAt } from './elements.js';
import { jsonRoots } from './json-roots.js';
import { rootsOf } from './scope.js';

/** Below this weight, a locator that goes by the words around a value misses values that are there. */
const LOOSE = 0.4;

/** Why the silence of a rule's locators is no proof that the page has no value, if it is not. */
export function doubtOfSilence(poll: Poll): string | undefined {
  const { rule, scope } = poll;
  const { weight, after, before, label, heading, from, css } = rule.locators[0] as Locator;
  if (from !== undefined && !jsonRoots(scope, from).length) return `the page no longer has its ${from}`;
  if (css?.includes('[itemprop') && !elementsAt({ css: '[itemprop]' }, scope).length)
    return 'the page no longer has its microdata';
  if (heading !== undefined && (rule.shape?.items?.[0] ?? 0) > 2) return `no heading says "${heading}"`;
  if (weight < LOOSE && (after ?? before ?? label) !== undefined)
    return 'its place on the page is not marked, and is empty here';
  return label === undefined ? undefined : doubtOfLabel(label, poll);
}

function doubtOfLabel(label: string, { rule: { neighbours = [] }, scope }: Poll): string | undefined {
  const labels = rootsOf(scope).flatMap((root) => labelsIn(root));
  if (labels.includes(label)) return undefined;
  const marked = rootsOf(scope).flatMap((root) => labelsIn(root, true));
  const reworded = marked.find(
    (each) => !neighbours.includes(each) && ` ${each} `.includes(` ${label} `) && each.length < label.length + 16,
  );
  if (reworded) return `its label "${label}" is gone, and "${reworded}" may or may not mean the same`;
  const kept = neighbours.filter((each) => labels.includes(each)).length;
  const isAlone = neighbours.length > 1 && kept === 0;
  return isAlone ? `its label "${label}" is gone, and so are those around it` : undefined;
}

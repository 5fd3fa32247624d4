import type { Template } from '../../../contracts/rule.js';
import { documentOf, first } from '../../page/dom.js';
import { follow } from '../json-path.js';
import { elementsAt } from './elements.js';
import { jsonRoots, subjectsOf } from './json-roots.js';
import { isJson, isRow, type Scope } from './scope.js';
import { shownText } from './shown.js';

/** The share of its landmarks that a page of the same template has. Some belong to parts that a page may lack. */
const INTACT = 0.6;
/** A notice or a form has this share of an example's text, or less. */
const STUB = 0.12;

export function hasLandmark(landmark: string, scope: Scope): boolean {
  if (isJson(scope)) return follow(jsonRoots(scope, undefined), landmark, true).length > 0;
  // A list of many records has the parts of one, but many times over.
  const count = elementsAt({ css: landmark }, scope).length;
  return count === 1 || (count > 1 && (count === 2 || isRow(scope)));
}

/** Whether the scope still has the template that the rules were learned on. */
export function isIntact(template: Template | undefined, scope: Scope): boolean {
  const landmarks = template?.landmarks ?? [];
  let needed = Math.ceil(landmarks.length * INTACT);
  for (const [index, landmark] of landmarks.entries()) {
    if (needed <= 0 || needed > landmarks.length - index) break;
    if (hasLandmark(landmark, scope)) needed--;
  }
  return needed <= 0;
}

export function sizeOf({ snapshot }: Scope): number {
  return shownText(documentOf(snapshot)).length;
}

/** What a page whose template is not the learned one says about its kind, before any value is read. */
export function kindOf(template: Template | undefined, scope: Scope): 'same' | 'other' | 'unknown' {
  if (!template || isRow(scope) || isJson(scope)) return 'unknown';
  const subjects = subjectsOf(scope.snapshot);
  const [subject] = template.types ?? [];
  if (subject && subjects.includes(subject)) return 'same';
  const repeated = template.landmarks.filter((css) => elementsAt({ css }, scope).length > 2);
  if (repeated.length >= Math.max(2, template.landmarks.length / 3)) return 'other';
  const size = sizeOf(scope) / (template.size || 1);
  const asksForPassword = size < 0.6 && first(documentOf(scope.snapshot), 'input[type="password" i]');
  return asksForPassword || size < STUB ? 'other' : 'unknown';
}

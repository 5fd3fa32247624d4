import type { Field, ValueContext } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import type { Element } from '../page/dom.js';
import type { Scope } from '../read/rules/scope.js';
import { trailOf } from './inventory.js';
import { spotsOf } from './spots.js';
import { subjectOf, wantedIn } from './wanted.js';

export interface Found {
  /** Those whose text or attribute holds the value. */
  elements: Element[];
  /** `source` is a locator's `from`: undefined for the reply itself. */
  json: { source: string | undefined; path: (string | number)[] }[];
}

/** Where a scope holds a value; for an array, its first item. */
export function findValue(scope: Scope, field: Field, value: Json, settings: ValueContext = {}): Found {
  const subject = subjectOf(field, [], settings);
  const items = subject.type.kind === 'object' ? [] : wantedIn(value, subject, scope);
  const spots = typeof items === 'string' || !items[0] ? [] : spotsOf(items[0], subject, scope);
  return {
    elements: [...new Set(spots.flatMap(({ piece }) => piece.element ?? []))],
    json: spots.flatMap(({ leaf }) =>
      leaf ? { source: leaf.from, path: trailOf(leaf).map(({ step }) => step ?? '') } : [],
    ),
  };
}

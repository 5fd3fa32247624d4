import type { ListRule } from '../../../contracts/list-rule.js';
import { selectorsFor } from '../../induce/list/row-selector.js';
import { documentOf, type Element } from '../../page/dom.js';
import { lineOf } from '../../page/text.js';
import type { Plan } from '../../reach/plan.js';
import { possibleRows } from '../../read/list/leftovers.js';
import { findRows, readLeftovers } from '../../read/list/read-list.js';
import type { ReadRow } from '../../read/list/strangers.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { Scope } from '../../read/rules/scope.js';
import { Agreement } from './agreement.js';
import type { Lesson } from './lessons.js';

/** The yes to "is this a row?". */
export function confirmsRow({ answer, records }: Lesson): boolean {
  return (
    records.length > 0 && answer?.choices?.length === 2 && answer.choices.every((each) => typeof each === 'boolean')
  );
}

/**
 * The rule with each thing that was confirmed as a row added to its rows, together with those of the same tags. Their
 * values were read by these very rules when the question was asked, so no field needs learning.
 */
export function takingRows({ job }: Plan, rule: ListRule, confirmed: Lesson[]): ListRule {
  const pathOf = (element: Element): string =>
    lineOf(element)
      .map(({ name }) => name)
      .join();
  const read = (scope: Scope): ReadRow => ({
    scope,
    readings: readRules(rule.rules, job.operation.shape.fields, scope, job.source.values),
  });
  let { rows } = rule;
  for (const { snapshot, records } of confirmed) {
    if (!('css' in rows)) break;
    const found = findRows(rows, snapshot);
    const leftovers = possibleRows(readLeftovers(rows, found.scopes.map(read), read));
    const agreement = new Agreement(job, snapshot);
    const meant = leftovers.filter(({ readings }) => records.some((record) => agreement.matches(readings, record)));
    const paths = new Set(meant.map(({ head }) => pathOf(head)));
    const fellows = leftovers.filter(({ head }) => paths.has(pathOf(head)));
    const cssOf = (some: typeof meant): string | undefined =>
      selectorsFor([{ document: documentOf(found.snapshot), elements: some.map(({ head }) => head) }])?.css;
    const css = meant.length ? (cssOf(fellows) ?? cssOf(meant)) : undefined;
    if (css) rows = { ...rows, css: `${rows.css}, ${css}` };
  }
  return { ...rule, rows };
}

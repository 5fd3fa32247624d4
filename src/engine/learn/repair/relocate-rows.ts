import type { Field } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { RowsRule } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import { findValue } from '../../induce/find.js';
import {
  type ListExample,
  type RowsFound,
  rowsInElements,
  rowsInJson,
  rowsUnder,
} from '../../induce/list/example-rows.js';
import { laidOut } from '../../read/list/layouts.js';
import { findRows } from '../../read/list/read-list.js';
import type { Job } from '../../run/job.js';

const ROWS_SOUGHT = 12;
/** One row that is still there could be a link in a menu. */
const FEWEST = 2;

export interface Relocated extends RowsFound {
  /** The rule is one that the list already had. */
  isSame: boolean;
}

/** Where the remembered rows are now. `rules` are those that the list has had, newest first. */
export function relocateRows(
  job: Job,
  fields: Field[],
  pages: ListExample[],
  rules: RowsRule[],
): Relocated | undefined {
  const examples = pages
    .map(({ snapshot, records }) => ({ snapshot, records: stillThere(job, fields, snapshot, records) }))
    .filter(({ records }) => records.length >= FEWEST);
  const [page] = examples;
  if (!page) return undefined;
  const lesson = { fields, examples, settings: job.source.values };
  const [layout] = rules.flatMap((rule) => ('css' in rule ? (rule.layout ?? []) : []));
  const stillApplies = laidOut(page.snapshot, layout) !== page.snapshot;
  const found = rowsInElements(lesson, stillApplies ? layout : undefined) ?? rowsInJson(lesson);
  if (!found || found.examples.length < FEWEST) return undefined;
  const headsBy = (rule: RowsRule): unknown[] =>
    findRows('css' in rule ? { ...rule, otherwise: [] } : rule, page.snapshot).scopes.map(
      ({ nodes, item }) => nodes?.[0] ?? item,
    );
  const heads = headsBy(found.rule);
  const same = rules.find(
    (rule) => headsBy(rule).length === heads.length && headsBy(rule).every((head, index) => head === heads[index]),
  );
  const kept = same && rowsUnder(same, lesson);
  return kept ? { ...found, rule: kept.rule, isSame: true } : { ...found, isSame: false };
}

/**
 * The rows that the page still shows. A value that several rows had, such as a category, would be found in some other
 * row, so only one that is a row's own counts.
 */
function stillThere(
  { source, operation: { shape } }: Job,
  fields: Field[],
  snapshot: Snapshot,
  known: JsonObject[],
): JsonObject[] {
  const { key, template } = shape;
  const records = known.map((record) =>
    key && template && record[key] && !record.url ? { ...record, url: fillTemplate(template, record) } : record,
  );
  const naming = fields.filter(({ name, type }) => name === key || type.kind === 'string' || type.kind === 'url');
  const isNamedBy = (record: JsonObject, field: Field): boolean => {
    const value = record[field.name];
    if (!value || records.some((other) => other !== record && other[field.name] === value)) return false;
    const { elements, json } = findValue({ snapshot }, field, value, source.values);
    return String(value).length > 2 && elements.length + json.length > 0;
  };
  const present = records.filter((record) => naming.some((field) => isNamedBy(record, field)));
  // Rows that have a rare field go first, so that it has examples too.
  const rare = fields.flatMap(({ name }) => present.filter((record) => String(record[name] ?? '')).slice(0, 3));
  const chosen = new Set([...new Set([...rare, ...present])].slice(0, ROWS_SOUGHT));
  return present.filter((record) => chosen.has(record));
}

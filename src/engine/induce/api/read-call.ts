import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { ListReading, Readings } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import { readList } from '../../read/list/read-list.js';
import { readRules } from '../../read/rules/read-rules.js';
import { compare } from '../compare.js';

const MOST_SLIPS = 1 / 3;

export interface Schema {
  fields: Field[];
  settings: ValueContext;
}

/** With `rowUrl`, what the rule for `url` reads is only a piece of the address. */
export function withUrlAsText(fields: Field[]): Field[] {
  return fields.map((field) => (field.name === 'url' ? { ...field, type: { kind: 'string' } } : field));
}

/** A key of a reply means the same however long its value is, and a few pages are no measure of that. */
export function withoutShapes(rules: Rules): Rules {
  const fields = Object.entries(rules.fields).map(([name, rule]) => {
    const isKeyed = 'locators' in rule && rule.locators[0]?.json !== undefined && !rule.locators[0].split;
    return [name, isKeyed ? { ...rule, shape: undefined } : rule];
  });
  return { ...rules, fields: Object.fromEntries(fields) };
}

/** The records in a call's reply: one, or a list's rows. Paging is the request's business. */
export function readCall(
  { rules, rows, rowUrl }: ApiCall,
  snapshot: Snapshot,
  { fields, settings }: Schema,
): ListReading {
  if (!rows) return { state: 'found', rows: [readRules(rules, fields, { snapshot }, settings)] };
  if (!rowUrl) return readList({ rows, rules }, fields, snapshot, { settings });
  const amend = (row: Readings): Readings =>
    row.url?.state === 'found'
      ? {
          ...row,
          url: { ...row.url, value: new URL(fillTemplate(rowUrl, { url: row.url.value }), settings.baseUrl).href },
        }
      : row;
  return readList({ rows, rules }, withUrlAsText(fields), snapshot, { settings, amend });
}

/** The fields on which what a reply gives is not what the page showed. */
export function disagreements(row: Readings, shown: JsonObject, fields: Field[]): string[] {
  const read = valuesOf(row);
  const differs = ({ name, type }: Field): boolean => {
    const [ours, theirs] = [read[name], shown[name]];
    return name in row && theirs !== undefined && (ours === undefined || compare(ours, theirs, type) !== 'same');
  };
  return fields.filter(differs).map(({ name }) => name);
}

/**
 * The fields on which a reply's rows are not the page's, for as far as both go. In a row that lacks an optional value,
 * a selector often slips to its neighbour: if most rows agree, the reply's "none" in the others is the better answer.
 */
export function rowDisagreements(rows: Readings[], shown: JsonObject[], fields: Field[]): string[] {
  const pairs = shown.slice(0, rows.length).map((record, index) => ({ record, row: rows[index] as Readings }));
  const differs = (field: Field): boolean => {
    const wrong = pairs.filter(({ row, record }) => disagreements(row, record, [field]).length);
    const valued = pairs.filter(({ record }) => (record[field.name] ?? null) !== null).length;
    const areSlips =
      field.optional &&
      wrong.every(({ row }) => row[field.name]?.state === 'absent') &&
      wrong.length <= valued * MOST_SLIPS;
    return wrong.length > 0 && !areSlips;
  };
  return fields.filter(differs).map(({ name }) => name);
}

export function areSameRows(rows: Readings[], shown: JsonObject[], fields: Field[]): boolean {
  return rows.length > 0 && !rowDisagreements(rows, shown, fields).length;
}

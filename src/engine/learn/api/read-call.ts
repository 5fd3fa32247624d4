import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { ListReading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import { readList } from '../../read/list/read-list.js';
import { readRules } from '../../read/rules/read-rules.js';
import { compare, valuesRead } from '../compare.js';

export interface Schema {
  fields: Field[];
  settings: ValueContext;
}

/** With `rowUrl`, what the rule for `url` reads is only a piece of the address. */
export function withUrlAsText(fields: Field[]): Field[] {
  return fields.map((field) => (field.name === 'url' ? { ...field, type: { kind: 'string' } } : field));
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
  const read = valuesRead(row);
  const differs = ({ name, type }: Field): boolean => {
    const [ours, theirs] = [read[name], shown[name]];
    return name in row && theirs !== undefined && (ours === undefined || compare(ours, theirs, type) !== 'same');
  };
  return fields.filter(differs).map(({ name }) => name);
}

/** Whether a reply's rows are the page's, in the same order, for as far as both go. */
export function areSameRows(rows: Readings[], shown: JsonObject[], fields: Field[]): boolean {
  return (
    rows.length > 0 &&
    shown.slice(0, rows.length).every((record, index) => !disagreements(rows[index] as Readings, record, fields).length)
  );
}

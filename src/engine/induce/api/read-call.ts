import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { type ListReading, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import { readList } from '../../read/list/read-list.js';
import { readRules } from '../../read/rules/read-rules.js';
import { formatted } from './formats.js';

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
  { rules, rows, rowUrl, formats }: ApiCall,
  reply: Snapshot,
  { fields, settings }: Schema,
): ListReading {
  const { snapshot, unseen } = formatted(reply, formats);
  if (unseen) {
    const message = `${reply.url} has the ${unseen}, which its page has not been seen to name.`;
    return { state: 'failed', failure: { code: 'DRIFT', message } };
  }
  if (!rows) return { state: 'found', rows: [readRules(rules, fields, { snapshot }, settings)] };
  if (!rowUrl) return readList({ rows, rules }, fields, snapshot, { settings });
  const amend = (row: Readings): Readings =>
    row.url?.state === 'found'
      ? {
          ...row,
          url: { ...row.url, value: new URL(fillTemplate(rowUrl, valuesOf(row)), settings.baseUrl).href },
        }
      : row;
  return readList({ rows, rules }, withUrlAsText(fields), snapshot, { settings, amend });
}

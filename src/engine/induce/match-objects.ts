import { entryOf } from '../../contracts/entry-of.js';
import type { Field, ValueContext } from '../../contracts/field.js';
import { byName, isObject, type Json, type JsonObject } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import { describeLocator, type Way } from '../../contracts/rule.js';
import { headedCells } from '../page/columns.js';
import { isVocabulary } from '../read/rules/json-roots.js';
import { rowsAt } from '../read/rules/read-rules.js';
import { isJson, type Scope } from '../read/rules/scope.js';
import { leavesIn, trailOf } from './inventory.js';
import { likenessOf } from './names.js';

type Match = (fields: Field[], scope: Scope, settings: ValueContext) => Readings;

/** Rows that may hold a field's objects. */
interface Source {
  way: Way;
  rows: Scope[];
}

/** Reads an object, or an array of them, from the structured data of its name or the table with its fields as columns. */
export function matchObjects(
  field: Field,
  fields: Field[],
  scope: Scope,
  settings: ValueContext,
  match: Match,
): Reading | undefined {
  const isArray = field.type.kind === 'array';
  const sources = [...inJson(field, scope), ...(isArray ? inTables(scope) : [{ way: {}, rows: [scope] }])];
  for (const { way, rows } of sources) {
    const objects = rows.slice(0, isArray ? undefined : 1).map((row) => objectOf(fields, match(fields, row, settings)));
    // A field that no row gives may be on the page all the same, and null would deny it.
    const isGiven = ({ name, optional }: Field): boolean =>
      optional ? objects.some((object) => object[name] !== null) : objects.every((object) => object[name] !== null);
    if (objects.length && fields.every(isGiven))
      return { state: 'found', value: isArray ? objects : (objects[0] as Json), locator: describeLocator(way) };
  }
  return undefined;
}

function objectOf(fields: Field[], readings: Readings): JsonObject {
  return byName(fields, ({ name }) => (readings[name]?.state === 'found' ? readings[name].value : null));
}

function inJson(field: Field, scope: Scope): Source[] {
  return leavesIn(scope)
    .filter(
      ({ from, step, value }) =>
        (isJson(scope) || isVocabulary(from)) &&
        typeof step === 'string' &&
        [value].flat().some(isObject) &&
        likenessOf(step, field) >= 0.8,
    )
    .slice(0, 3)
    .map((leaf) => ({
      way: {
        from: leaf.from,
        json: trailOf(leaf)
          .map(({ step }) => step)
          .join('.'),
      },
      rows: [leaf.value].flat().map((item) => ({ snapshot: scope.snapshot, item })),
    }));
}

function inTables(scope: Scope): Source[] {
  const tables = new Map<unknown, Scope[]>();
  for (const row of rowsAt({ css: 'tr' }, scope)) {
    const cells = row.nodes?.flatMap(headedCells) ?? [];
    const headers = cells[0]?.header.parent;
    if (headers && cells.length > 1) entryOf(tables, headers, () => []).push(row);
  }
  return [...tables.values()].map((rows) => ({ way: { css: 'table tr' }, rows }));
}

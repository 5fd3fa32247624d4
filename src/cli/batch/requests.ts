import { messageOf, parseInput, SitegraphError } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../contracts/json.js';
import { RunInput } from '../../contracts/run.js';
import { type Catalog, type Operation, operationOf } from '../../contracts/source.js';
import type { Sheet } from './cells.js';
import { nameKey } from './file.js';

export const REQUEST_COLUMNS = Object.keys(RunInput.shape);
const JSON_COLUMNS = ['input', 'schema', 'policy'];
const SWITCH_COLUMNS = ['learn', 'allowWrites', 'screenshots'];

/** The operation that a request names, with its source's and its own name as they are really spelled. */
export function findOperation(
  { sources, workflows }: Catalog,
  { source, operation }: Partial<JsonObject>,
): { names: JsonObject; operation?: Operation } {
  const spelled = (given: Json | undefined, names: Iterable<string>): Json | undefined => {
    const all = [...names];
    return all.find((name) => name === given) ?? all.find((name) => nameKey(name) === nameKey(String(given))) ?? given;
  };
  if (operation === undefined) return { names: {} };
  if (source === undefined) return { names: {}, operation: workflows.get(String(operation))?.operation };
  const site = sources.get(String(spelled(source, sources.keys())));
  if (!site) return { names: {} };
  const name = String(spelled(operation, Object.keys({ ...site.queries, ...site.mutations, ...site.operations })));
  return { names: { source: site.name, operation: name }, operation: operationOf(site, name) };
}

/**
 * One row as a request. A column is one of the operation's inputs, or else a part of the request; any other, such as a
 * note, is added to `unused`. Throws BAD_INPUT.
 */
export function toRequest(
  row: { values: JsonObject; isText: boolean },
  sheet: Sheet,
  defaults: JsonObject,
  catalog: Catalog,
  unused: Set<string>,
): RunInput {
  const column = (name: string): Json | undefined =>
    Object.entries(row.values).find(([key, value]) => nameKey(key) === name && value !== '')?.[1];
  const target = { source: column('source') ?? defaults.source, operation: column('operation') ?? defaults.operation };
  const { names, operation } = findOperation(catalog, target);
  const settings = catalog.sources.get(String(names.source))?.values;
  const request: JsonObject = { ...defaults };
  const input: JsonObject = {};
  const fieldNamed = (name: string): Field | undefined =>
    operation?.input.find((each) => nameKey(each.name) === nameKey(name));
  const read = (value: Json, field: Field): Json =>
    row.isText ? sheet.read(String(value), field, settings) : sheet.readJson(value, field, settings);

  for (const [name, value] of Object.entries(row.values)) {
    const field = fieldNamed(name);
    const part = REQUEST_COLUMNS.find((each) => nameKey(each) === nameKey(name));
    if (value === null || (value === '' && field?.type.kind !== 'string')) continue;
    if (field) input[field.name] = read(value, field);
    else if (part) request[part] = typeof value === 'object' ? value : partFromCell(String(value), part, sheet);
    else unused.add(name);
  }
  const nested = Object.entries(isObject(request.input) ? request.input : {}).map(([name, value]) => {
    const field = fieldNamed(name);
    return field ? [field.name, sheet.readJson(value, field, settings)] : [name, value];
  });
  if (nested.length || Object.keys(input).length) request.input = { ...Object.fromEntries(nested), ...input };
  return parseInput(RunInput, { ...request, ...names }, 'It');
}

function partFromCell(text: string, name: string, sheet: Sheet): Json {
  if (name === 'mode') return text.toUpperCase();
  if (!JSON_COLUMNS.includes(name))
    return sheet.read(text, { name, type: { kind: SWITCH_COLUMNS.includes(name) ? 'boolean' : 'string' } });
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `${name} is not JSON: ${messageOf(error)}.`);
  }
}

import { messageOf, parseInput, SitegraphError } from '../../contracts/failure.js';
import type { Field, ValueType } from '../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../contracts/json.js';
import { RunInput } from '../../contracts/run.js';
import { type Catalog, type Operation, operationOf } from '../../contracts/source.js';
import { parseValue } from '../../engine/page/values/index.js';
import { nameKey } from './file.js';

export const REQUEST_COLUMNS = Object.keys(RunInput.shape);
const JSON_COLUMNS = ['input', 'schema', 'policy'];
const SWITCH_COLUMNS = ['learn', 'allowWrites'];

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
  defaults: JsonObject,
  catalog: Catalog,
  unused: Set<string>,
): RunInput {
  const column = (name: string): Json | undefined =>
    Object.entries(row.values).find(([key]) => nameKey(key) === name)?.[1];
  const target = { source: column('source') ?? defaults.source, operation: column('operation') ?? defaults.operation };
  const { names, operation } = findOperation(catalog, target);
  const locale = catalog.sources.get(String(names.source))?.values.locale;
  const request: JsonObject = { ...defaults };
  const input: JsonObject = {};

  for (const [name, value] of Object.entries(row.values)) {
    const field = operation?.input.find((each) => nameKey(each.name) === nameKey(name));
    const part = REQUEST_COLUMNS.find((each) => nameKey(each) === nameKey(name));
    if (value === null) continue;
    if (field) input[field.name] = row.isText ? fromCell(String(value), field, locale) : value;
    else if (part) request[part] = row.isText ? partFromCell(String(value), part) : value;
    else unused.add(name);
  }
  if (Object.keys(input).length) request.input = { ...(isObject(request.input) && request.input), ...input };
  return parseInput(RunInput, { ...request, ...names }, 'It');
}

function fromCell(text: string, { name, type }: Pick<Field, 'name' | 'type'>, locale?: string): Json {
  if (type.kind === 'string' || type.kind === 'url') return text;
  const parsed = parseValue(text, type, { locale });
  if (parsed.state === 'found') return parsed.value;
  throw new SitegraphError(
    'BAD_INPUT',
    `${name}: ${parsed.state === 'blank' ? `"${text}" is no value` : parsed.reason}.`,
  );
}

function partFromCell(text: string, name: string): Json {
  if (name === 'mode') return text.toUpperCase();
  if (!JSON_COLUMNS.includes(name))
    return fromCell(text, {
      name,
      type: { kind: SWITCH_COLUMNS.includes(name) ? 'boolean' : 'string' } satisfies ValueType,
    });
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `${name} is not JSON: ${messageOf(error)}.`);
  }
}

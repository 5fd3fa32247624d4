import type { Field, ValueType } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { parseValue, valueFromJson } from '../../page/values/index.js';
import { isChoice } from './answer-schema.js';
import type { PageText } from './page-text.js';
import { copyOf, isAlwaysDenied, type Sighting, sight } from './sight.js';

/** What a model's value is worth. A `reason` is a sentence, for the model and then for the caller. */
export type Grounded =
  ({ state: 'found'; judged?: boolean } & Sighting) | { state: 'blank' } | { state: 'rejected'; reason: string };

const BLANK: Grounded = { state: 'blank' };

/** Accepts a value only if the page has it, or the schema leaves it to the model's judgement. */
export function ground(value: Json | undefined, field: Pick<Field, 'type' | 'inferred'>, page: PageText): Grounded {
  const { type } = field;
  if (value === null || value === undefined) return BLANK;
  if (field.inferred) return judged(value, type, page);
  if (type.kind === 'array') return groundItems(Array.isArray(value) ? value : [value], type.of, page);
  if (type.kind === 'object') return groundObject(value, type.fields, page);
  if (type.kind === 'json') return groundJson(value, page);
  if (isChoice(type) && isObject(value)) return groundChoice(value, type, page);
  const sighted = sight(value, type, page);
  if (typeof sighted === 'string') return { state: 'rejected', reason: sighted };
  return sighted ? { state: 'found', ...sighted } : BLANK;
}

export function isInferred({ type, inferred }: Pick<Field, 'type' | 'inferred'>): boolean {
  if (inferred) return true;
  if (type.kind === 'array') return isInferred({ type: type.of });
  return type.kind === 'object' && type.fields.some(isInferred);
}

function judged(value: Json, type: ValueType, page: PageText): Grounded {
  const parsed = valueFromJson(value, type, page.context);
  return 'reason' in parsed ? { state: 'rejected', reason: parsed.reason } : parsed;
}

/** The quote must be on the page. Where our own parser can read it, it must not mean something else. */
function groundChoice({ quote, value = null }: JsonObject, type: ValueType, page: PageText): Grounded {
  const claimed = value === null ? BLANK : judged(value, type, page);
  if (claimed.state !== 'found') return claimed;
  const evidence = typeof quote === 'string' ? copyOf(quote, page) : undefined;
  if (!evidence)
    return { state: 'rejected', reason: `The quote ${JSON.stringify(quote ?? '').slice(0, 120)} is not on the page.` };
  // "In stock" is on the page that says "Not in stock" too.
  if (isAlwaysDenied(evidence, page))
    return { state: 'rejected', reason: `"${evidence}" is only part of what the page says. Quote the whole phrase.` };
  const read = parseValue(evidence, type, page.context);
  if (read.state !== 'found') return { state: 'found', value: claimed.value, evidence, judged: true };
  if (read.value === claimed.value) return { state: 'found', value: claimed.value, evidence };
  return {
    state: 'rejected',
    reason: `"${evidence}" means ${JSON.stringify(read.value)}, not ${JSON.stringify(value)}.`,
  };
}

/** One bad item fails the array, since a shorter one would pass for the whole. */
function groundItems(items: Json[], type: ValueType, page: PageText): Grounded {
  const values: Json[] = [];
  let isJudged = false;
  for (const [index, item] of items.entries()) {
    const grounded = ground(item, { type }, page);
    if (grounded.state === 'rejected') return { ...grounded, reason: `Item ${index + 1}: ${grounded.reason}` };
    if (grounded.state !== 'found') continue;
    values.push(grounded.value);
    isJudged ||= grounded.judged === true;
  }
  return { state: 'found', value: values, judged: isJudged };
}

function groundObject(value: Json, fields: Field[], page: PageText): Grounded {
  if (!isObject(value)) return { state: 'rejected', reason: `${JSON.stringify(value)} is not an object.` };
  const results = fields.map((field) => [field, ground(value[field.name], field, page)] as const);
  if (results.every(([, { state }]) => state === 'blank')) return BLANK;
  const object: JsonObject = {};
  for (const [{ name, optional }, grounded] of results) {
    if (grounded.state === 'rejected') return { ...grounded, reason: `${name}: ${grounded.reason}` };
    if (grounded.state === 'blank' && !optional) {
      return { state: 'rejected', reason: `${name} is required, and is not on the page.` };
    }
    object[name] = grounded.state === 'found' ? grounded.value : null;
  }
  return { state: 'found', value: object, judged: results.some(([, each]) => each.state === 'found' && each.judged) };
}

/** With no type to go by, every word and number within it must be on the page. */
function groundJson(value: Json, page: PageText): Grounded {
  const rejected = leavesOf(value)
    .map((leaf) => ground(leaf, { type: { kind: kindOf(leaf) } }, page))
    .find(({ state }) => state === 'rejected');
  return rejected ?? { state: 'found', value };
}

function kindOf(leaf: Json): 'number' | 'boolean' | 'url' | 'string' {
  if (typeof leaf === 'string') return /^https?:\/\/\S+$/.test(leaf) ? 'url' : 'string';
  return typeof leaf === 'number' ? 'number' : 'boolean';
}

function leavesOf(value: Json): Json[] {
  return typeof value === 'object' ? Object.values(value ?? {}).flatMap(leavesOf) : [value];
}

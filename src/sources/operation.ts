import { z } from 'zod';
import type { Adapter, BatchAdapter } from '../contracts/adapter.js';
import { messageOf } from '../contracts/failure.js';
import { type Field, isFile, itemType } from '../contracts/field.js';
import { formAddress, slotsOf } from '../contracts/form.js';
import { digest, isObject, type JsonObject, stableJson } from '../contracts/json.js';
import { quoted } from '../contracts/quoted.js';
import type { Selector } from '../contracts/selector.js';
import type { Example, Operation, Shape } from '../contracts/source.js';
import { absoluteTemplate, fillTemplate, matchTemplate, templateNames } from '../contracts/url-template.js';
import { fault, type OperationOptions, type SourceOptions } from './config.js';
import { checkedFields, namesOf } from './shape.js';

const RESERVED_INPUTS = ['first', 'after', 'profile', 'policy'];

export interface Site {
  options: SourceOptions;
  origin: string;
  /** The fault in a CSS selector, if it has one. */
  checkCss(css: string): string | undefined;
}

export interface OperationParts {
  name: string;
  kind: Operation['kind'];
  shape: Shape;
  options: OperationOptions;
  /** Looked up by the shape's key, in place of `options.input`. */
  byKey?: boolean;
}

export function compileOperation({ name, kind, shape, options, byKey = false }: OperationParts, site: Site): Operation {
  const where = `${site.options.name}.${name}`;
  const inputSchemas = byKey ? keySchema(shape) : (options.input ?? {});
  const input = byKey ? shape.fields.filter((field) => field.name === shape.key) : checkedFields(inputSchemas, where);
  checkInput(input, kind, where);
  const url = options.url === undefined ? undefined : absoluteTemplate(options.url, site.origin);
  const stray = templateNames(url ?? '').find((slot) => !input.some((field) => field.name === slot));
  if (stray) throw fault(`${where}.url`, `{${stray}} is not an input.`, `Add input: { ${stray}: z.string() }.`);

  const { auth = false, read = {}, rows, next, render = false, objective, form, api, batch } = options;
  const data = { name, kind, input, byKey, url, auth, read, rows, next, render, objective, form };
  const examples = (options.examples ?? [])
    .map((written, index) => compileExample(written, { ...data, shape }, site.origin, `${where}.examples[${index}]`))
    .map((example) =>
      form && example.url ? { ...example, url: formAddress({ address: example.url, input: example.input }) } : example,
    );
  const { hosts, headers, locale, timezone, currency } = site.options;
  const operation: Operation = {
    ...data,
    description: options.description,
    on: options.on,
    shape,
    inputSchema: z.strictObject(inputSchemas) as z.ZodType<JsonObject>,
    ttlMs: options.ttl ?? site.options.ttl,
    api: api as Adapter | undefined,
    batch: batch as BatchAdapter | undefined,
    examples,
    contract: digest([
      data,
      examples,
      shape.fields,
      `${api}${batch}`,
      site.origin,
      hosts,
      headers,
      locale,
      timezone,
      currency,
    ]),
  };
  checkForm(operation, site, where);
  checkWays(operation, site, where);
  return operation;
}

/** GraphQL gives every key as an ID, which is text. */
function keySchema({ key = 'url', fields, schemas }: Shape): Record<string, z.ZodType> {
  const schema = (key !== 'url' && schemas[key]) || z.string().min(1);
  const numeric = ['int', 'number'].includes(fields.find(({ name }) => name === key)?.type.kind ?? '');
  const fromText = (value: unknown): unknown =>
    typeof value === 'string' && /^-?[\d.]+$/.test(value) ? Number(value) : value;
  const toText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);
  return { [key]: z.preprocess(numeric ? fromText : toText, schema) };
}

export function checkInput(input: Field[], kind: Operation['kind'], where: string): void {
  for (const { name, type } of input) {
    if (RESERVED_INPUTS.includes(name) || (kind === 'action' && name === 'idempotencyKey')) {
      throw fault(
        `${where}.input.${name}`,
        'Sitegraph uses this name for an argument of its own.',
        `Rename it, say to ${name}Value.`,
      );
    }
    if (['link', 'money'].includes(itemType(type).kind)) {
      throw fault(
        `${where}.input.${name}`,
        `a ${itemType(type).kind}() cannot be an input.`,
        'Use z.string() or z.number().',
      );
    }
  }
}

function checkForm({ form, url, input, kind, api, examples }: Operation, site: Site, where: string): void {
  if (!form) return;
  if (url === undefined) throw fault(where, 'it has a form but no url.', 'Give the url of the page that has the form.');
  checkSelector({ css: form.css?.replace(/\{\w+\}/g, 'a') }, site, `${where}.form.css`);
  const slots = slotsOf(form);
  const stray = slots.find((slot) => !input.some(({ name }) => name === slot));
  if (stray) throw fault(`${where}.form`, `{${stray}} is not an input.`, `Add input: { ${stray}: z.string() }.`);
  for (const { name, optional } of input) {
    if (!api && !slots.includes(name) && !templateNames(url).includes(name))
      throw fault(
        `${where}.input.${name}`,
        'neither the url nor the form uses it.',
        `Fill a control with '{${name}}'.`,
      );
    const lacking = examples.findIndex((example) => !(name in example.input));
    if (!optional && lacking >= 0)
      throw fault(`${where}.examples[${lacking}]`, `it has no ${name} to send.`, `Add input: { ${name}: … }.`);
  }
  const upload = kind === 'action' ? undefined : input.find(({ type }) => isFile(itemType(type)));
  if (upload) throw fault(`${where}.input.${upload.name}`, 'only an action can upload a file.', 'Make it an action().');
}

function checkWays(operation: Operation, site: Site, where: string): void {
  const { kind, shape, read, rows, next, url, api, byKey, examples, objective } = operation;
  for (const [name, selector] of Object.entries(read)) {
    checkField(shape, name, `${where}.read`);
    checkSelector(selector, site, `${where}.read.${name}`);
  }
  if (rows !== undefined) checkSelector({ css: rows }, site, `${where}.rows`);
  if (next) checkSelector(next, site, `${where}.next`);
  if (byKey || kind === 'action') return;

  const reads = Object.keys(read).length > 0;
  if (!api && (url ?? examples[0]?.url) === undefined)
    throw fault(where, 'there is no way to reach it.', 'Give it a url or an api.');
  if (kind !== 'list') return;
  if (reads && !rows && !examples.length)
    throw fault(where, 'it has read but no rows.', "Add rows: 'CSS that matches each row'.");
  if (!api && !rows && !examples.length && !objective) {
    throw fault(where, 'there is no way to read it.', 'Give it examples, rows and read, an api or an objective.');
  }
  if (rows && shape.key && !read[shape.key] && !(read.url && shape.template) && !examples.length && !objective) {
    throw fault(`${where}.read`, `nothing reads each row's ${shape.key}.`, `Add ${shape.key}: 'a@href' or the like.`);
  }
}

function checkField(shape: Shape, name: string, where: string): void {
  if (shape.fields.some((field) => field.name === name)) return;
  throw fault(`${where}.${name}`, `${shape.name} has no such field.`, `Its fields are ${namesOf(shape.fields)}.`);
}

export function checkSelector({ css, pattern, flags }: Selector, site: Site, where: string): void {
  const cssFault = css === undefined ? undefined : site.checkCss(css);
  if (cssFault) throw fault(where, `"${css}" is not a CSS selector (${cssFault}).`, 'Correct it.');
  try {
    new RegExp(pattern ?? '', flags);
  } catch (error) {
    throw fault(where, `${messageOf(error)}.`, 'Correct the pattern.');
  }
}

function compileExample(
  written: JsonObject,
  operation: Pick<Operation, 'kind' | 'shape' | 'url' | 'byKey'>,
  origin: string,
  where: string,
): Example {
  const { kind, shape, url: template, byKey } = operation;
  const { url: address, ...rest } = written;
  const { input: given, ...values } = rest;
  const records = kind === 'list' ? rest.items : [shape.schemas.input ? rest : values];
  if (!Array.isArray(records) || !records.every(isObject)) {
    throw fault(where, 'it has no items.', 'Write { items: [{ … }, { … }] } with two of the rows on the first page.');
  }
  const shown = { records, ...(kind === 'list' && notRecordsOf(rest, records, where)) };
  for (const record of [...records, ...(shown.notRecords ?? [])])
    for (const name of Object.keys(record)) checkField(shape, name, where);

  let input: JsonObject = isObject(given) ? given : {};
  const key = byKey && shape.key ? rest[shape.key] : undefined;
  if (key !== undefined) input = { [shape.key as string]: key };
  if (typeof address !== 'string') {
    const filled = template !== undefined && templateNames(template.split('?')[0] ?? '').every((name) => name in input);
    if (filled) return { url: fillTemplate(template, input), input, ...shown };
    throw fault(
      where,
      'it does not say which page it is from.',
      "Add url: '/the/page', or the input that leads there.",
    );
  }
  const url = new URL(absoluteTemplate(address, origin)).href;
  const fromAddress = byKey && shape.key === 'url' ? { url } : matchTemplate(template ?? '', url);
  return { url, input: { ...fromAddress, ...input }, ...shown };
}

function notRecordsOf({ notItems = [] }: JsonObject, items: JsonObject[], where: string): Pick<Example, 'notRecords'> {
  const hasValue = (item: JsonObject): boolean => Object.values(item).some((value) => value !== null);
  if (!Array.isArray(notItems) || !notItems.every(isObject) || !notItems.every(hasValue)) {
    const fix = "Give each thing that is not a row by a value that it shows: notItems: [{ title: 'Sponsored' }].";
    throw fault(`${where}.notItems`, 'it is not a list of objects with values.', fix);
  }
  const both = notItems.find((other) => items.some((item) => stableJson(item) === stableJson(other)));
  if (both) throw fault(where, `${quoted(both)} is in items and in notItems.`, 'Remove it from one of the two.');
  return notItems.length ? { notRecords: notItems } : {};
}

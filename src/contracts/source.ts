import { basename } from 'node:path';
import type { z } from 'zod';
import type { Adapter, BatchAdapter } from './adapter.js';
import type { AgentDefinition } from './agent.js';
import { SitegraphError } from './failure.js';
import type { Field, ValueContext } from './field.js';
import type { Form } from './form.js';
import type { Json, JsonObject } from './json.js';
import type { Selector } from './selector.js';
import type { HeaderMap } from './snapshot.js';
import type { StageContext } from './stage.js';
import type { Pacing } from './web.js';

/** A type that several sources share. */
export interface SharedInterface {
  name: string;
  description?: string;
  fields: Field[];
}

/** The type of an operation's records. */
export interface Shape {
  /** Within its source: `Book`. */
  name: string;
  description?: string;
  fields: Field[];
  /** The author's schemas, which hold the rules that `fields` cannot: ranges, patterns, defaults. */
  schemas: Record<string, z.ZodType>;
  /** For a caller's JSON Schema, in place of `schemas`: why a value breaks its field's constraints. */
  breach?(field: Field, value: Json): string | undefined;
  /** The field that identifies a record: the entity's key, or `url`. A plain object has none. */
  key?: string;
  /** The whole URL template of an entity that has a key. */
  template?: string;
  interfaces: SharedInterface[];
}

/** Values that a person saw on one page. */
export interface Example {
  /** Absolute. Missing when the operation has no page, or its template needs more than was given. */
  url?: string;
  input: JsonObject;
  /** One record, or some of a list's rows; each as the author wrote it. `null` says that the page has none. */
  records: JsonObject[];
  /** Things on a list's page that are not rows, each by some of its values. Left out when there are none. */
  notRecords?: JsonObject[];
}

/** One thing that a source can do. An entity's lookup is the operation that has the entity's name. */
export interface Operation {
  name: string;
  kind: 'one' | 'list' | 'action';
  description?: string;
  shape: Shape;
  input: Field[];
  inputSchema: z.ZodType<JsonObject>;
  /** The input is the shape's key, and nothing else. */
  byKey: boolean;
  /** A whole URL template. */
  url?: string;
  auth: boolean;
  ttlMs: number;
  api?: Adapter;
  batch?: BatchAdapter;
  read: Record<string, Selector>;
  rows?: string;
  /** A link to the next page, or a control that loads more. */
  next?: Selector;
  /** The entities that have this list as a field, each with the inputs that its own fields fill. */
  on?: Record<string, Record<string, string>>;
  /** The page is right only once its scripts have run. */
  render: boolean;
  examples: Example[];
  objective?: string;
  /** Sent on the page at `url`. What is read is the page that answers it. */
  form?: Form;
  /** Changes with anything that could change an answer, so that old cache entries are not reused. */
  contract: string;
}

/** One operation of one source. A Job is one. */
export interface Subject {
  source: Source;
  operation: Operation;
}

export interface Login {
  url: string;
  /** CSS that matches only when signed in. */
  signedIn: string;
  /** A control to click before the form shows. */
  open?: string;
  /** CSS for the form's controls, where they cannot be guessed. */
  username?: string;
  password?: string;
  code?: string;
  submit?: string;
  /** A page or an API path that tells whether the session lives. */
  check?: string;
  /** Always sign in with the browser. */
  render?: boolean;
}

/** A site's contract, checked and ready to run. */
export interface Source {
  name: string;
  description?: string;
  /** No slash at the end. */
  origin: string;
  /** The origin's `host:port` first. */
  hosts: string[];
  headers: HeaderMap;
  robots: boolean;
  pacing: Pacing;
  values: Pick<ValueContext, 'locale' | 'timezone' | 'currency'>;
  login?: Login;
  /** By name: the entities, and the plain objects of the operations. */
  shapes: Record<string, Shape>;
  /** By name: each entity's lookup, and each query or mutation that is more than a lookup. */
  operations: Record<string, Operation>;
  /** By GraphQL field. */
  queries: Record<string, Operation>;
  mutations: Record<string, Operation>;
  extend?: (builder: never, refs: never) => void;
  /** The site's folder, unless the source was given in code. */
  folder?: string;
  /** Its folder is the package's own. */
  isBuiltIn?: boolean;
  /** A digest of the folder's code and recipes, which change answers in ways that no `contract` shows. */
  edition?: string;
}

/** Why a site file is not served, or not all of it. */
export interface LoadProblem {
  file: string;
  source?: string;
  message: string;
}

/** All that was found in the site folders. */
export interface Catalog {
  sources: ReadonlyMap<string, Source>;
  /** Every site folder by its name, with or without a source, `default` too. The user's hide the package's. */
  folders: ReadonlyMap<string, string>;
  /** By root field. */
  workflows: ReadonlyMap<string, Workflow>;
  problems: readonly LoadProblem[];
  /** Imports a site file, giving it the gateway's own `sitegraph` and zod. `text` stands in for the file's own. */
  importFile(path: string, text?: string): Promise<Record<string, unknown>>;
  /** What lies in the sites folder and was passed over. */
  ignored?: readonly LoadProblem[];
}

/** Whether a list's example rows teach this field to a record that has pages of its own, and no other way to them. */
export function isTaughtByRows(source: Source, lookup: Operation, field: string): boolean {
  const { shape, read } = lookup;
  if (!shape.template || Object.keys(read).length || field === shape.key) return false;
  return Object.values(source.operations).some(
    (list) =>
      list.kind === 'list' &&
      list.shape.name === shape.name &&
      list.examples.some(({ records }) => records.some((record) => field in record)),
  );
}

/** Whether the operation has any way to this field. The engine has the last word: a way can fail. */
export function mayRead(operation: Operation, field: string): boolean {
  const { api, batch, objective, read, examples } = operation;
  return Boolean(api || batch || objective || read[field] || examples.length);
}

/** The operation that looks one of this shape's records up by its key. */
export function lookupOf(source: Source, shape: Shape): Operation | undefined {
  return shape.key ? source.operations[shape.name] : undefined;
}

export function operationOf(source: Source, name: string): Operation | undefined {
  const table = [source.queries, source.mutations, source.operations].find((names) => Object.hasOwn(names, name));
  return table?.[name];
}

export function pascalCase(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** `books` and `Book` make `BooksBook`. */
export function typeNameOf(source: Source, shape: Shape): string {
  return pascalCase(source.name) + shape.name;
}

/** One operation that many site folders serve, checked and ready to run. */
export interface Workflow {
  /** Its `name` is the root field's. It has no `url`: each call brings its own. */
  operation: Operation;
  /** As messages name it. */
  file: string;
  /** The whole output's schema, with the rules that span fields. */
  output: z.ZodType;
  setup?(ctx: StageContext): unknown;
  samples: { url: string; input: JsonObject }[];
  agents: Readonly<Record<string, AgentDefinition>>;
  /** Names of site folders, in which `*` stands for any text. */
  folders: { read: readonly string[]; write: readonly string[] };
}

export function sourceNamed({ sources }: Catalog, name = ''): Source {
  const source = sources.get(name);
  if (source) return source;
  throw new SitegraphError('BAD_INPUT', `There is no source "${name}".`, {
    hint: `The sources are: ${[...sources.keys()].join(', ') || 'none'}.`,
  });
}

export function workflowNamed({ workflows }: Catalog, name = ''): Workflow {
  const workflow = workflows.get(name);
  if (workflow) return workflow;
  const hint = `The workflows are: ${[...workflows.keys()].join(', ') || 'none'}. A source's operation needs its source too.`;
  throw new SitegraphError('BAD_INPUT', `There is no workflow "${name}".`, { hint });
}

/** On the command line, a source's folder will do for its name. */
export function sourceTyped(catalog: Catalog, typed = ''): Source {
  const inFolder = [...catalog.sources.values()].find(({ folder }) => folder && basename(folder) === basename(typed));
  return catalog.sources.get(typed) ?? inFolder ?? sourceNamed(catalog, typed);
}

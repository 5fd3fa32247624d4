import {
  type GraphQLNamedType,
  type GraphQLOutputType,
  getNamedType,
  getNullableType,
  getOperationAST,
  getVariableValues,
  isEnumType,
  isListType,
  isObjectType,
} from 'graphql';
import { Column, leavesOf } from '../contracts/column.js';
import { SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import { type Catalog, type Shape, type Source, typeNameOf } from '../contracts/source.js';
import { placed, validateDocument } from '../resolvers/document.js';
import { type Operation, type Selected, selectionOf } from '../resolvers/selected.js';

/** A place in a document that gives rows: a list, a record, or an array such as `webSearch`. */
export interface Feed {
  kind: 'list' | 'record' | 'array';
  /** Its keys in the result. */
  path: string[];
  root: Selected;
  /** What is selected of each row. */
  fields: Selected[];
  type?: GraphQLNamedType;
  shape?: Shape;
  /** What a record is asked for by. */
  key?: Json;
  /** Its source and profile. */
  group: string;
}

/** What a document's rows are, and where they come from. */
export interface Plan {
  operation: Operation;
  feeds: Feed[];
  columns: Column[];
  /** The sources and profiles that it reads, those that its links lead to included. */
  access: { source?: string; profile?: string }[];
}

const WEB = ['page', 'webSearch'];
const INCIDENTAL = ['Page.fetchedAt', 'Page.tier'];

type Shapes = Map<string, { source: Source; shape: Shape }>;

export function refusal(message: string, hint?: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', message, { hint });
}

/** `others` names further root fields that may be read. Throws BAD_INPUT for a document that gives no rows. */
export function planOf(operation: Operation, { sources, workflows }: Catalog, others: string[] = []): Plan {
  const roots = rootsOf(operation);
  const stranger = roots.find(
    ({ name }) => !sources.has(name) && !workflows.has(name) && ![...WEB, ...others].includes(name),
  );
  if (stranger) throw refusal(`${stranger.name} reads no site.`, `Ask a source, a workflow, ${WEB.join(' or ')}.`);
  const shapes: Shapes = new Map(
    [...sources.values()].flatMap((source) =>
      Object.values(source.shapes).map((shape) => [typeNameOf(source, shape), { source, shape }] as const),
    ),
  );
  const found = roots.flatMap((root) => feedsAt(root, [], root, sources.has(root.name), shapes));
  const lists = found.filter(({ kind }) => kind === 'list');
  const feeds = lists.length ? lists : found;
  const columns = feeds.map(({ fields, type }) => columnsOf(fields, type)).reduce(unite, []);
  if (!columns.length) throw refusal('The document selects no field of any row.', "Select some under a list's nodes.");
  if (leavesOf(columns).length > LIMITS.datasetColumns)
    throw new SitegraphError('TOO_LARGE', `A row has more than ${LIMITS.datasetColumns} fields. Select fewer.`);

  const linked = ({ type, children }: Selected): string[] => [
    ...[shapes.get(getNamedType(type)?.name ?? '')?.source.name ?? []].flat(),
    ...children.flatMap(linked),
  ];
  const access = roots.flatMap((root) =>
    [sources.has(root.name) ? root.name : undefined, ...linked(root)].map((source) => ({
      source,
      profile: profileOf(root),
    })),
  );
  return { operation, feeds, columns, access };
}

function rootsOf(operation: Operation): Selected[] {
  const { schema, document, operationName, variableValues } = operation;
  const definition = getOperationAST(document, operationName);
  if (definition?.operation !== 'query')
    throw refusal('The document must hold one query, and no mutation or subscription.');
  const invalid = validateDocument(schema, document);
  const errors = invalid.length
    ? invalid
    : getVariableValues(schema, definition.variableDefinitions ?? [], variableValues ?? {}).errors;
  if (errors) throw refusal(errors.map(placed).join(' '));
  return selectionOf(operation)?.fields.filter(({ name }) => name !== '__typename') ?? [];
}

export function profileOf({ args }: Selected): string | undefined {
  return (args.profile as string | null) ?? undefined;
}

function isConnection({ type, isList }: Selected): boolean {
  const named = getNamedType(type);
  const fields = isObjectType(named) && !isList ? named.getFields() : {};
  return 'nodes' in fields && 'pageInfo' in fields;
}

function hasList(field: Selected): boolean {
  return !field.isList && (isConnection(field) || field.children.some(hasList));
}

function feedsAt(field: Selected, above: string[], root: Selected, isSource: boolean, shapes: Shapes): Feed[] {
  const { key, args, isList, children } = field;
  const path = [...above, key];
  const profile = profileOf(root);
  const feedOf = (kind: Feed['kind'], row: Selected): Feed => ({
    kind,
    path,
    root,
    fields: row.children,
    type: getNamedType(row.type),
    shape: shapes.get(getNamedType(row.type)?.name ?? '')?.shape,
    group: profile === undefined ? root.name : `${root.name} as ${profile}`,
  });
  if (isConnection(field)) {
    const named = (name: string, { children: all }: Selected = field): Selected | undefined =>
      all.find((child) => child.name === name);
    const row = named('nodes') ?? named('node', named('edges'));
    if (!row) throw refusal(`${path.join('.')} selects no rows.`, 'Add nodes { … } to it.');
    return [feedOf('list', row)];
  }
  if (isSource || hasList(field)) return children.flatMap((child) => feedsAt(child, path, root, false, shapes));
  if (!children.length) return [];
  const feed = feedOf(isList ? 'array' : 'record', field);
  return [isList ? feed : { ...feed, key: (args[feed.shape?.key ?? 'url'] as Json) ?? key }];
}

function columnsOf(fields: Selected[], owner?: GraphQLNamedType): Column[] {
  return fields.flatMap(({ key: name, name: field, type, children }): Column[] => {
    if (field === '__typename') return [{ name, type: 'String', lists: 0 }];
    // A field of a fragment on another type.
    if (!type) return [];
    const named = getNamedType(type);
    const isIncidental = named.name === 'Provenance' || INCIDENTAL.includes(`${owner?.name}.${field}`);
    const column = { name, lists: depthOf(type), ...(isIncidental && { isIncidental }) };
    if (children.length) return [{ ...column, type: 'Object', fields: columnsOf(children, named) }];
    if (isEnumType(named)) return [{ ...column, type: 'Enum', values: named.getValues().map((value) => value.name) }];
    if (owner?.name === 'Money' && field === 'amount') return [{ ...column, type: 'Decimal' }];
    return [{ ...column, type: Column.shape.type.safeParse(named.name).data ?? 'JSON' }];
  });
}

function depthOf(type: GraphQLOutputType): number {
  const inner = getNullableType(type);
  return isListType(inner) ? 1 + depthOf(inner.ofType) : 0;
}

/** The columns of two feeds' rows. */
function unite(earlier: Column[], more: Column[]): Column[] {
  const united = earlier.map((column): Column => {
    const other = more.find(({ name }) => name === column.name);
    if (!other) return column;
    if (other.type !== column.type || other.lists !== column.lists) {
      throw refusal(
        `${column.name} has another type in each of two lists.`,
        `Give one of them an alias, as in other: ${column.name}.`,
      );
    }
    if (column.fields) return { ...column, fields: unite(column.fields, other.fields ?? []) };
    return column.values ? { ...column, values: [...new Set([...column.values, ...(other.values ?? [])])] } : column;
  });
  return [...united, ...more.filter(({ name }) => !earlier.some((column) => column.name === name))];
}

/** The new columns, with the values that their enums had before, since the history may hold them. */
export function succeeding(old: Column[], columns: Column[]): Column[] {
  return columns.map((column) => {
    const { fields, values } = column;
    const before = old.find(({ name }) => name === column.name);
    if (fields) return { ...column, fields: succeeding(before?.fields ?? [], fields) };
    return values ? { ...column, values: [...new Set([...values, ...(before?.values ?? [])])] } : column;
  });
}

import { branchOf, type Field, isFile, itemType, levelsUp } from '../contracts/field.js';
import type { Json } from '../contracts/json.js';
import { lookupOf, mayRead, type Operation, type Source } from '../contracts/source.js';

const SAMPLE_ROWS = 5;

/** A query that works as it stands: one of the source's that needs no input beyond its examples, and no login unless a `profile` is named. */
export function sampleQuery(source: Source, profile?: string, rows: number | 'all' = SAMPLE_ROWS): string | undefined {
  const queries = Object.entries(source.queries).filter(([, { auth }]) => profile !== undefined || !auth);
  const byKind = queries.sort(([, a], [, b]) => Number(b.kind === 'list') - Number(a.kind === 'list'));
  const body = byKind.map(([name, operation]) => sampleField(name, operation, source, rows)).find(Boolean);
  const root = profile === undefined ? source.name : `${source.name}(profile: ${JSON.stringify(profile)})`;
  return body && `{\n  ${root} {\n${body.map((line) => `    ${line}\n`).join('')}  }\n}\n`;
}

function sampleField(name: string, operation: Operation, source: Source, rows: number | 'all'): string[] | undefined {
  const { kind, shape, input, examples } = operation;
  const values = examples[0]?.input ?? {};
  if (input.some((field) => !field.optional && values[field.name] === undefined)) return undefined;
  const args = input
    .filter((field) => values[field.name] !== undefined)
    .map((field) => `${field.name}: ${literal(values[field.name] as Json, field)}`);
  const lookup = lookupOf(source, shape);
  const readable = shape.fields.filter(
    (field) => mayRead(operation, field.name) || (lookup && mayRead(lookup, field.name)),
  );
  const lines = readable.map(selectionOf);
  const indented = (inner: string[]): string[] => inner.map((line) => `  ${line}`);
  if (kind === 'list' && rows !== 'all') args.push(`first: ${rows}`);
  const selection = kind === 'list' ? ['nodes {', ...indented(lines), '}', ...(rows === 'all' ? [] : ['end'])] : lines;
  return lines.length
    ? [`${name}${args.length ? `(${args.join(', ')})` : ''} {`, ...indented(selection), '}']
    : undefined;
}

function literal(value: Json, { type }: Field): string {
  return type.kind === 'enum' && type.values.every(isGraphqlName) ? String(value) : JSON.stringify(value);
}

export function isGraphqlName(text: string): boolean {
  return /^(?!__|(true|false|null)$)[A-Za-z_]\w*$/.test(text);
}

function selectionOf({ name, type }: Field): string {
  const item = itemType(type);
  if (item.kind === 'money') return `${name} { amount currency }`;
  if (isFile(item)) return `${name} { url }`;
  if (item.kind === 'link') return `${name} { ${item.key ?? 'url'} }`;
  if (item.kind !== 'object') return name;
  // A tree is shown one level down.
  const branch = branchOf(item.fields);
  const own =
    item.fields.flatMap((field) => (levelsUp(field.type) ? [] : selectionOf(field))).join(' ') || '__typename';
  return `${name} { ${own}${branch ? ` ${branch.name} { ${own} }` : ''} }`;
}

import { branchOf, type Field, levelsUp, type ValueType } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { type Login, pascalCase } from '../../../contracts/source.js';
import { parseValue } from '../../page/values/index.js';
import { nameFrom, unusedName } from './guess.js';
import type { ListPage, SourcePlan } from './plan.js';

const SCHEMAS: Partial<Record<ValueType['kind'], string>> = {
  int: 'z.int()',
  number: 'z.number()',
  boolean: 'z.boolean()',
  date: 'z.iso.date()',
  datetime: 'z.iso.datetime()',
  url: 'z.url()',
  money: 'money()',
};
/** Types that would hide a name of JavaScript's, or clash with one of the source's own GraphQL types. */
const TAKEN_TYPES = /^(Source|Object|Map|Set|Date|Array|String|Number|Error|Event|Thing)$/;
const SEARCH_PARAMETER = /^(q|s|query|search|keywords?|term|text|k)$/i;
const LINE = 110;

/** The lines that a plan adds to a source. Whatever came from the page stands in them only as a string or within a comment. */
export interface SourceParts {
  imports: string[];
  declaration: string[];
  login: string[];
  entities: string[];
  queries: string[];
}

/** The text of `source.ts`. */
export function sourceText(plan: SourcePlan, name: string, origin: string): string {
  const { imports, declaration, login, entities, queries } = partsOf(plan, origin);
  const advice = plan.fields.some(({ basis, name: field }) => basis && field !== 'url')
    ? [`// Rename or remove the guesses, in the examples too, then run: sitegraph learn ${name}`]
    : [];
  return [
    `import { ${imports.join(', ')} } from 'sitegraph';`,
    '',
    ...advice,
    ...declaration,
    '',
    'export default defineSource({',
    `  name: ${quoted(name)},`,
    `  origin: ${quoted(origin)},`,
    ...login,
    ...entities,
    '  queries: {',
    ...queries,
    '  },',
    '});',
    '',
  ].join('\n');
}

/** `taken` are the names that the source has already. */
export function partsOf(plan: SourcePlan, origin: string, taken: string[] = []): SourceParts {
  const { list, record, more, guard } = plan;
  const wanted = plan.type && isFitType(plan.type) ? plan.type : 'Item';
  const used = taken.flatMap((name) => [name, name.replace(/s$/, '')]).map((name) => ({ name: pascalCase(name) }));
  const type = unusedName(wanted, used);
  const one = type.charAt(0).toLowerCase() + type.slice(1);
  const isEntity = record !== undefined || hasOwnPages(plan, origin);
  const fields = plan.fields.filter((field) => !isEntity || field.name !== 'url');
  const example = (values: JsonObject, indent: string): string =>
    literal(typed(values, plan.fields, isEntity ? origin : undefined), indent);
  const trees: string[] = [];
  const fieldLines = (indent: string): string[] =>
    fields.map((field) => {
      const schema = schemaOf(field, { name: type + pascalCase(field.name), trees });
      return `${indent}${field.name}: ${schema},${field.basis ? ` // guess, from ${oneLine(field.basis)}` : ''}`;
    });
  const records = [record ?? [], more?.records ?? []].flat();
  const examples = records.map(({ url, values }) => `    ${example({ url, ...values }, '    ')},`);

  const declaration = isEntity
    ? [
        `const ${type} = entity('${type}', {`,
        ...(guard?.auth ? ['  auth: true,'] : []),
        '  fields: {',
        ...fieldLines('    '),
        '  },',
        ...(examples.length ? ['  examples: [', ...examples, '  ],'] : []),
        '});',
      ]
    : [`const ${type} = z.object({`, ...fieldLines('  '), '});'];
  const usesMoney = JSON.stringify(fields).includes('"kind":"money"');
  return {
    imports: [
      'defineSource',
      isEntity && 'entity',
      list && 'list',
      usesMoney && 'money',
      isEntity && 'one',
      'z',
    ].filter((name) => typeof name === 'string'),
    declaration: [...trees, ...declaration],
    login: guard?.login ? [`  login: ${loginLiteral(guard.login, origin, '  ')},`] : [],
    entities: isEntity ? [`  entities: [${type}],`] : [],
    queries: [
      ...listQuery(plan, `${one}s`, type, isEntity ? origin : undefined),
      ...(isEntity ? [`    ${one}: one(${type}),`] : []),
    ],
  };
}

export function isFitType(name: string): boolean {
  return /^[A-Z][A-Za-z\d]{1,40}$/.test(name) && !TAKEN_TYPES.test(name);
}

export function hasOwnPages({ list, fields }: SourcePlan, origin: string): boolean {
  const isAlways = fields.some(({ name, optional }) => name === 'url' && !optional) && fields.length > 1;
  const urls = list?.items.flatMap(({ url }) => (url === undefined ? [] : [url])) ?? [];
  const isOwn = (url: Json): boolean => typeof url === 'string' && URL.parse(url, list?.url)?.origin === origin;
  return isAlways && urls.length > 0 && urls.every(isOwn);
}

export function loginLiteral(login: Login, origin: string, indent: string): string {
  const url = login.url.startsWith(`${origin}/`) ? login.url.slice(origin.length) : login.url;
  return literal(JSON.parse(JSON.stringify({ ...login, url })), indent);
}

/** The lines of a plan's list among the queries. `origin` is given for rows that are entities. */
export function listQuery(plan: SourcePlan, name: string, type: string, origin?: string): string[] {
  const { list, more, form, guard, fields } = plan;
  if (!list) return [];
  const address = new URL(form?.url ?? list.url);
  // A search's words become an input.
  const [parameter, text] =
    (!form && [...address.searchParams].find(([key, value]) => SEARCH_PARAMETER.test(key) && value)) || [];
  const query = address.search
    .replace(/[{}]/g, encodeURIComponent)
    .replace(new RegExp(`([?&]${parameter}=)[^&]*`), '$1{text}');
  const input = form?.input ?? (text ? { text } : {});
  const schemas = Object.entries(input).map(([key, value]) => `${key}: z.${typeof value}()`);
  const rows = (key: string, some: JsonObject[]): string[] => [
    `          ${key}: [`,
    ...some.map((row) => `            ${literal(typed(row, fields, origin), '            ')},`),
    '          ],',
  ];
  const example = ({ items, notItems = [] }: ListPage, head: string[]): string[] => [
    '        {',
    ...head,
    ...rows('items', items),
    ...(notItems.length ? rows('notItems', notItems) : []),
    '        },',
  ];
  const pathOf = (url: string): string =>
    url.startsWith(`${address.origin}/`) ? url.slice(address.origin.length) : url;
  return [
    `    ${name}: list(${type}, {`,
    ...(guard?.auth ? ['      auth: true,'] : []),
    `      url: ${quoted(address.pathname + query + address.hash)},`,
    ...(schemas.length ? [`      input: { ${schemas.join(', ')} },`] : []),
    ...(form ? [`      form: ${literal(form.form as JsonObject, '      ')},`] : []),
    '      examples: [',
    ...example(list, schemas.length ? [`          input: ${literal(input, '          ')},`] : []),
    ...(more?.lists ?? []).flatMap((other) => example(other, [`          url: ${quoted(pathOf(other.url))},`])),
    '      ],',
    '    }),',
  ];
}

/** A type that holds itself needs a name, and its declaration is added to `trees`. */
export function schemaOf(
  { type, optional }: Pick<Field, 'type' | 'optional'>,
  { name, trees }: { name: string; trees: string[] } = { name: '', trees: [] },
): string {
  const inner = (field: Field): string =>
    levelsUp(field.type)
      ? `get ${field.name}() { return z.array(${name}); }`
      : `${field.name}: ${schemaOf(field, { name: name + pascalCase(field.name), trees })}`;
  let schema = SCHEMAS[type.kind] ?? 'z.string()';
  if (type.kind === 'array') schema = `z.array(${schemaOf({ type: type.of, optional: false }, { name, trees })})`;
  if (type.kind === 'object') schema = `z.object({ ${type.fields.map(inner).join(', ')} })`;
  if (type.kind === 'object' && branchOf(type.fields)) {
    trees.push(`const ${name} = ${schema};`, '');
    schema = name;
  }
  return optional ? `${schema}.optional()` : schema;
}

/** Numbers are written as numbers, so that the file compiles; prices and dates stay as the page has them. */
export function typed(values: JsonObject, fields: Field[], origin?: string): JsonObject {
  const convert = (value: Json, type: ValueType | undefined): Json => {
    if (Array.isArray(value) && type?.kind === 'array') return value.map((item) => convert(item, type.of));
    if (isObject(value) && type?.kind === 'object') return typed(value, type.fields);
    if (isObject(value) && type && levelsUp(type)) return typed(value, fields);
    if (typeof value !== 'string' || !type || !['int', 'number', 'boolean'].includes(type.kind)) return value;
    const parsed = parseValue(value, type, { locale: /^\d+,\d{1,2}$/.test(value) ? 'de' : 'en' });
    return parsed.state === 'found' ? parsed.value : value;
  };
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      if (name === 'url' && origin && String(value).startsWith(`${origin}/`))
        return [name, String(value).slice(origin.length)];
      return [name, convert(value, fields.find((field) => field.name === name)?.type)];
    }),
  );
}

export function literal(value: Json, indent: string): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const inner = `${indent}  `;
  const parts = isObject(value)
    ? Object.entries(value).map(
        ([key, item]) => `${/^[A-Za-z_]\w*$/.test(key) ? key : quoted(key)}: ${literal(item, inner)}`,
      )
    : value.map((item) => literal(item, inner));
  const [open, close, space] = isObject(value) ? ['{', '}', ' '] : ['[', ']', ''];
  const line = `${open}${space}${parts.join(', ')}${space}${close}`;
  return indent.length + line.length <= LINE
    ? line
    : `${open}\n${parts.map((part) => `${inner}${part},\n`).join('')}${indent}${close}`;
}

export function quoted(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)|'/g, (all, letter) => (letter === '"' ? '"' : letter ? all : "\\'"));
  return `'${escaped.replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`)}'`;
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{C}]+/gu, ' ').slice(0, 60);
}

/** `books` for `www.books.example`. An address with no name gives `site`. */
export function sourceNameFor({ hostname }: URL): string {
  const labels = hostname.split('.').filter((label) => !/^(www|m|localhost)$|^\d+$|^\[/.test(label));
  return nameFrom(labels[0] ?? '') ?? 'site';
}

// Makes test/built-in/specs/generated/, against which the built-in sources' tests check every request and reply.
// The packages take 450 MB, so they are no dependencies of ours. In an empty FOLDER, run:
//   npm install @octokit/openapi @linear/sdk jira.js @notionhq/client @googleapis/gmail ts-json-schema-generator
// and then: node scripts/extract-specs.mjs FOLDER
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const OUT = fileURLToPath(new URL('../test/built-in/specs/generated', import.meta.url));
const PROSE = ['description', 'example', 'examples', 'title', 'deprecated', '$schema'];

const GITHUB = [
  'get /user',
  'get /users/{username}',
  'get /repos/{owner}/{repo}',
  'get /repos/{owner}/{repo}/issues',
  'post /repos/{owner}/{repo}/issues',
  'get /repos/{owner}/{repo}/issues/{issue_number}',
  'get /repos/{owner}/{repo}/issues/{issue_number}/comments',
  'get /repos/{owner}/{repo}/pulls',
  'get /repos/{owner}/{repo}/pulls/{pull_number}',
  'get /search/issues',
];
const LINEAR = {
  Query: ['viewer', 'user', 'teams', 'issue', 'issues', 'searchIssues'],
  Mutation: ['issueCreate'],
  /** Fields of any other type are left out. */
  types:
    /^(User|Team|Issue|Comment|WorkflowState|PageInfo|IssueSearchResult)(Connection|Payload|Filter|CreateInput)?$|^(IssueSearchPayload|StringComparator)$/,
};
const JIRA = {
  'jira.js/cloud':
    'SearchAndReconcileRequest SearchAndReconcileResults Issue IssueUpdateDetails CreatedIssue Document PageOfComments PageProject Project DashboardUser ErrorCollection',
  'jira.js/cloud/parameters': 'GetIssue GetComments GetProject SearchProjects GetUser GetCurrentUser',
};
const NOTION =
  'SearchParameters SearchResponse GetPageResponse PageMarkdownResponse GetDatabaseResponse GetDataSourceResponse QueryDataSourceParameters QueryDataSourceResponse CreatePageParameters CreatePageResponse';
const GMAIL = {
  Schema: 'Message Thread Draft MessagePartBody ListMessagesResponse ListThreadsResponse ListLabelsResponse',
  Params$Resource$Users:
    'Messages$List Messages$Get Messages$Attachments$Get Threads$List Threads$Get Labels$List Drafts$Create',
};

if (!process.argv[2]) throw new Error('Name the folder in which the packages are installed.');
const folder = resolve(process.argv[2]);
const require = createRequire(join(folder, 'index.js'));
const inPackage = (...path) => join(folder, 'node_modules', ...path);
const read = (...path) => readFileSync(inPackage(...path), 'utf8');
const credits = [];

function save(file, text, name) {
  const { version, license, author } = JSON.parse(read(name, 'package.json'));
  // A package with no licence file of its own has the notice at the head of its source.
  const notice = existsSync(inPackage(name, 'LICENSE'))
    ? read(name, 'LICENSE')
    : `${read(name, 'index.ts')
        .match(/^(\/\/.*\n)+/)[0]
        .replace(/^\/\/ ?/gm, '')}\n${read('googleapis-common', 'LICENSE')}`;
  const by = author ? `, by ${author.name ?? author}` : '';
  credits.push(
    `## ${file}\n\nAn extract of ${name} ${version}${by} (${license}), converted and without its prose.\n\n\`\`\`text\n${notice.trim()}\n\`\`\`\n`,
  );
  writeFileSync(join(OUT, file), `${text}\n`);
}

/** As JSON Schema has it, without the prose. The keys of `properties` are names, not keywords. */
function lean(schema, names = false) {
  if (Array.isArray(schema)) return schema.map((each) => lean(each));
  if (typeof schema !== 'object' || schema === null) return schema;
  if (!names && schema.nullable) return { anyOf: [lean({ ...schema, nullable: false }), { type: 'null' }] };
  const kept = Object.entries(schema).filter(
    ([key]) => names || !(PROSE.includes(key) || /^(x-|nullable|discriminator)/.test(key)),
  );
  return Object.fromEntries(
    kept.map(([key, value]) => [
      key,
      !names && key === '$ref'
        ? value.replace('components/schemas', 'definitions')
        : lean(value, !names && ['properties', 'definitions'].includes(key)),
    ]),
  );
}

function saveSchemas(file, definitions, name) {
  const lines = Object.entries(lean(definitions, true)).map(
    ([key, schema]) => `${JSON.stringify(key)}:${JSON.stringify(schema)}`,
  );
  save(file, `{"definitions":{\n${lines.join(',\n')}\n}}`, name);
}

function github() {
  const { paths, components } = JSON.parse(read('@octokit/openapi/generated/api.github.com.json'));
  const target = (item) => (item.$ref ? components[item.$ref.split('/')[2]][item.$ref.split('/')[3]] : item);
  const definitions = {};
  function add(name, schema) {
    if (name in definitions) return;
    definitions[name] = schema;
    for (const [, used] of JSON.stringify(schema).matchAll(/#\/components\/schemas\/([^"]+)/g))
      add(used, components.schemas[used]);
  }
  for (const [method, path] of GITHUB.map((route) => route.split(' '))) {
    const { operationId, parameters = [], requestBody, responses } = paths[path][method];
    const name = operationId.replace('/', '.');
    const query = parameters.map(target).filter((parameter) => parameter.in === 'query');
    add(`${name}.query`, {
      type: 'object',
      properties: Object.fromEntries(query.map((parameter) => [parameter.name, parameter.schema])),
      required: query.filter(({ required }) => required).map((parameter) => parameter.name),
      additionalProperties: false,
    });
    if (requestBody) add(`${name}.body`, requestBody.content['application/json'].schema);
    add(`${name}.reply`, (responses[200] ?? responses[201]).content['application/json'].schema);
  }
  for (const name of ['basic-error', 'validation-error']) add(name, components.schemas[name]);
  saveSchemas('github.json', definitions, '@octokit/openapi');
}

/** The SDK ships no SDL, but its types were generated from one and turn back into it. */
function linear() {
  const file = readdirSync(inPackage('@linear/sdk/dist')).find((name) => /^index-.*\.d\.mts$/.test(name));
  const text = read('@linear/sdk/dist', file);
  const membersOf = (name) => {
    const body = new RegExp(`^type ${name} = [^{]*\\{\\n([^]*?)^\\}`, 'm').exec(text)?.[1] ?? '';
    return [...body.matchAll(/^ {2}([a-z]\w*)\??: (.*);$/gm)].map(([, member, type]) => [member, typeOf(type)]);
  };
  function typeOf(type) {
    const [, wrapper, inner] = /^(\w+)<(.*)>$/.exec(type) ?? [];
    if (wrapper) return wrapper === 'Array' ? `[${typeOf(inner)}]!` : typeOf(inner).slice(0, -1);
    return `${type.replace(/^Scalars\["(\w+)"\]$/, '$1')}!`;
  }
  const scalars = ['DateTime', 'TimelessDate'];
  const bare = (type) => type.replace(/[[\]!]/g, '');
  const known = ([, type]) =>
    LINEAR.types.test(bare(type)) || ['ID', 'String', 'Int', 'Float', 'Boolean', ...scalars].includes(bare(type));
  const types = new Map();
  function add(name) {
    if (types.has(name) || !(name in LINEAR || LINEAR.types.test(name))) return;
    types.set(name, '');
    const members = membersOf(name).filter((member) => known(member) && (LINEAR[name]?.includes(member[0]) ?? true));
    const fields = members.map(([member, type]) => {
      const args = membersOf(`${name}${member[0].toUpperCase()}${member.slice(1)}Args`).filter(known);
      for (const [, used] of [[member, type], ...args]) add(bare(used));
      return `  ${member}${args.length ? `(${args.map((arg) => arg.join(': ')).join(', ')})` : ''}: ${type}`;
    });
    types.set(name, `${/(Filter|Input|Comparator)$/.test(name) ? 'input' : 'type'} ${name} {\n${fields.join('\n')}\n}`);
  }
  add('Query');
  add('Mutation');
  save('linear.graphql', [...scalars.map((name) => `scalar ${name}`), ...types.values()].join('\n'), '@linear/sdk');
}

async function jira() {
  const { z } = require('zod');
  const registry = z.registry();
  for (const [module, names] of Object.entries(JIRA)) {
    const schemas = await import(pathToFileURL(inPackage(module.replace('/', '/dist/'), 'index.js')));
    for (const id of names.split(' ')) registry.add(schemas[`${id}Schema`], { id });
  }
  const { schemas } = z.toJSONSchema(registry, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    uri: (id) => `#/definitions/${id}`,
  });
  const { __shared: shared, ...named } = schemas;
  // Stricter than the package, so that a misspelt parameter is a fault.
  for (const id of Object.keys(named))
    if (/^Get|^SearchProjects|Request$/.test(id)) named[id].additionalProperties = false;
  const text = JSON.stringify({ ...named, ...shared?.definitions }, (key, value) =>
    key === '$id' ? undefined : value,
  );
  saveSchemas('jira.json', JSON.parse(text.replaceAll('#/definitions/__shared#', '#')), 'jira.js');
}

/** `types` gives each schema's name its TypeScript type, which may use what `prelude` declares. */
function fromTypes(file, name, prelude, types) {
  const path = join(folder, 'wanted.ts');
  const members = Object.entries(types).map(([key, type]) => `  ${key}: ${type};`);
  writeFileSync(path, `${prelude}\nexport interface Wanted {\n${members.join('\n')}\n}\n`);
  const options = { path, skipTypeCheck: true, jsDoc: 'none', encodeRefs: false };
  const { Wanted, ...used } = require('ts-json-schema-generator')
    .createGenerator(options)
    .createSchema('Wanted').definitions;
  saveSchemas(file, { ...Wanted.properties, ...used }, name);
}

function notion() {
  const types = Object.fromEntries(NOTION.split(' ').map((name) => [name, `api.${name}`]));
  // Content as blocks is large, and the source sends Markdown.
  types.CreatePageParameters = "Omit<api.CreatePageParameters, 'children' | 'content'>";
  fromTypes(
    'notion.json',
    '@notionhq/client',
    "import type * as api from '@notionhq/client/build/src/api-endpoints';",
    types,
  );
}

function gmail() {
  // The parameters that all of Google's APIs share hold a whole OAuth client, which no schema can stand for.
  const declared = read('@googleapis/gmail/build/v1.d.ts').match(
    /^ {4}export interface (Schema|Params)\$[\s\S]*?^ {4}\}/gm,
  );
  const types = Object.entries(GMAIL).flatMap(([group, names]) =>
    names.split(' ').map((name) => [name.replaceAll('$', ''), `${group}$${name}`]),
  );
  fromTypes(
    'gmail.json',
    '@googleapis/gmail',
    declared.join('\n').replaceAll(' extends StandardParameters', ''),
    Object.fromEntries(types),
  );
}

mkdirSync(OUT, { recursive: true });
github();
linear();
await jira();
notion();
gmail();
writeFileSync(join(OUT, 'CREDITS.md'), `# Credits\n\nMade by scripts/extract-specs.mjs.\n\n${credits.join('\n')}`);

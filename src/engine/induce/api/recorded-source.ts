import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Exchange, Snapshot } from '../../../contracts/snapshot.js';
import { pascalCase } from '../../../contracts/source.js';
import { proposeFields } from '../draft/fields.js';
import { unusedName } from '../draft/guess.js';
import { type GivenValue, planSource } from '../draft/plan.js';
import { proposeRows } from '../draft/rows.js';
import { quoted, schemaOf } from '../draft/source-text.js';
import { induce } from '../induce.js';
import { induceList } from '../list/induce-list.js';
import { type Candidate, candidatesIn, type Visit } from './candidates.js';
import { type RecordedEndpoint, recordedEndpoints } from './recorded.js';
import type { Setting } from './template.js';

/** A reply is a list when its rows are this much of it. */
const LIST_SHARE = 0.55;
const MOST = { operations: 12, rows: 8, replies: 4, depth: 3 } as const;
const NOT_DATA =
  /^(config|settings|manifest|health|status|session|csrf|token|flags|locales?|translations?|analytics|ping)$/i;
/** A field of such a name would put a secret in every reply. */
const SECRET = /token|secret|password|csrf/i;

/** One operation that a recording shows. */
export interface RecordedOperation {
  name: string;
  fields: Field[];
  call: ApiCall;
  /** The first is the one that it was learned on. */
  visits: Visit[];
}

/** What the recording's JSON replies could serve: with `given` values the one that holds them, else each of the site's own. */
export function recordedOperations(
  traffic: Exchange[],
  page: string,
  given: GivenValue[],
  setting: Setting,
): RecordedOperation[] {
  const siteOf = (url: string): string => new URL(url).hostname.split('.').slice(-2).join('.');
  const isOwn = ({ name, visits }: RecordedEndpoint): boolean =>
    !NOT_DATA.test(name) && siteOf(visits[0]?.traffic[0]?.url ?? page) === siteOf(page);
  const operations: RecordedOperation[] = [];
  for (const endpoint of recordedEndpoints(traffic, page, setting).filter((each) => given.length || isOwn(each))) {
    const firstPages = endpoint.visits
      .slice(0, MOST.replies)
      .map((visit) => ({ ...visit, traffic: visit.traffic.slice(0, 1) }));
    const [candidate] = candidatesIn(firstPages, setting);
    const learned = candidate && learn(candidate, given);
    if (!learned) continue;
    const name = learned.call.rows ? endpoint.name : endpoint.name.replace(/(?<=[^su])s$/, '');
    operations.push({ ...learned, name: unusedName(name, operations), visits: endpoint.visits });
  }
  return operations.slice(0, MOST.operations);
}

function learn(
  { request, inputs, replies }: Candidate,
  given: GivenValue[],
): Pick<RecordedOperation, 'fields' | 'call'> | undefined {
  const snapshots = replies.map(({ snapshot }) => snapshot);
  const isList = snapshots.some((snapshot) => (proposeRows(snapshot)?.share ?? 0) >= LIST_SHARE);
  for (const snapshot of snapshots) {
    const { fields = [], records = [] } =
      (given.length ? fromValues(snapshot, given, isList) : guessed(snapshot, isList)) ?? {};
    if (!records[0]) continue;
    const siblings = snapshots.filter((other) => other !== snapshot).map((other) => ({ snapshot: other }));
    const rule = isList
      ? induceList({ fields, examples: [{ snapshot, records }] }).rule
      : { rules: induce({ fields, examples: [{ scope: { snapshot }, values: records[0] }], siblings }).rules };
    const learned = fields.filter(({ name }) => name in (rule?.rules.fields ?? {}));
    if (!rule || learned.length < (given.length ? fields.length : 2)) continue;
    return {
      fields: learned,
      call: { request, inputs, rules: rule.rules, ...('rows' in rule && { rows: rule.rows }) },
    };
  }
  return undefined;
}

interface Shown {
  fields: Field[];
  records: JsonObject[];
}

function fromValues(snapshot: Snapshot, given: GivenValue[], isList: boolean): Shown | undefined {
  const { fields, list, record, failures } = planSource(snapshot, given, isList ? 'LIST' : 'RECORD');
  return failures.length ? undefined : { fields, records: list?.items ?? (record ? [record.values] : []) };
}

function guessed(snapshot: Snapshot, isList: boolean): Shown | undefined {
  const record = isList
    ? undefined
    : proposeFields({ ...snapshot, body: JSON.stringify(fullest(JSON.parse(snapshot.body), 0)) });
  const { fields = [], records = [] } = record
    ? { fields: record.fields, records: [record.values] }
    : (proposeRows(snapshot) ?? {});
  const kept = fields
    .filter(({ name }) => !SECRET.test(name))
    .map(({ name, type, optional }) => ({ name, type, optional }));
  const telling = new Set(
    kept.flatMap(({ name }) => records.filter((row) => String(row[name] ?? '') !== '').slice(0, 2)),
  );
  return { fields: kept, records: records.filter((row) => telling.has(row)).slice(0, MOST.rows) };
}

/** The object with the most plain values: the record within its envelope. */
function fullest(value: Json, depth: number): JsonObject {
  if (!isObject(value) || depth > MOST.depth) return {};
  const size = (object: JsonObject): number => Object.values(object).filter((member) => !isObject(member)).length;
  return Object.values(value).reduce<JsonObject>(
    (best, member) => [best, fullest(member, depth + 1)].sort((a, b) => size(b) - size(a))[0] ?? best,
    value,
  );
}

/** The text of `source.ts`. The requests themselves are data, and go in the recipes. */
export function recordedSourceText(operations: RecordedOperation[], name: string, origin: string): string {
  const hosts = new Set(
    operations.flatMap(({ call }) => (call.request.path.startsWith('/') ? [] : new URL(call.request.path).host)),
  );
  const types = operations.flatMap((operation) => [
    `const ${typeOf(operation)} = z.object({`,
    ...operation.fields.map((field) => `  ${field.name}: ${schemaOf(field)},`),
    '});',
    '',
  ]);
  const queries = operations.flatMap((operation) => {
    const { inputs, url } = operation.visits[0] as Visit;
    const input = Object.keys(inputs).map((each) => `${each}: z.string()`);
    return [
      `    ${operation.name}: ${operation.call.rows ? 'list' : 'one'}(${typeOf(operation)}, {`,
      `      url: ${quoted(pageTemplate(url, inputs))},`,
      ...(input.length ? [`      input: { ${input.join(', ')} },`] : []),
      `      objective: ${quoted(`Read the ${operation.name} that this page shows`)},`,
      '    }),',
    ];
  });
  const used = ['list(', 'money(', 'one('].filter((call) =>
    [...types, ...queries].some((line) => line.includes(`: ${call}`) || line.includes(`(${call}`)),
  );
  return [
    `import { ${['defineSource', ...used.map((call) => call.slice(0, -1)), 'z'].join(', ')} } from 'sitegraph';`,
    '',
    '// Drafted from a recording. Each operation is served by the request in recipes/NAME.revised.json: rename a field there too.',
    ...types,
    'export default defineSource({',
    `  name: ${quoted(name)},`,
    `  origin: ${quoted(origin)},`,
    ...(hosts.size ? [`  hosts: [${[...hosts].map(quoted).join(', ')}],`] : []),
    '  queries: {',
    ...queries,
    '  },',
    '});',
    '',
  ].join('\n');
}

function typeOf({ name, call }: RecordedOperation): string {
  return `${pascalCase(name)}${call.rows ? 'Row' : 'Record'}`;
}

/** The page that made the request, where its tokens come from. Of its query only the inputs are kept: the rest may be secret. */
function pageTemplate(url: string, inputs: Visit['inputs']): string {
  const { pathname, searchParams } = new URL(url);
  const slotOf = (text: string): string | undefined =>
    Object.keys(inputs).find((name) => inputs[name] === text || encodeURIComponent(inputs[name] ?? '') === text);
  const path = pathname.replace(/[^/]+/g, (segment) => (slotOf(segment) ? `{${slotOf(segment)}}` : segment));
  const query = [...searchParams].flatMap(([key, value]) =>
    slotOf(value) ? `${encodeURIComponent(key)}={${slotOf(value)}}` : [],
  );
  return query.length ? `${path}?${query.join('&')}` : path;
}

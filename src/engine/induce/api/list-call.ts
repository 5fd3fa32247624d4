import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field } from '../../../contracts/field.js';
import { filterEntries, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { percentDecoded } from '../../../contracts/url-template.js';
import { findValue } from '../find.js';
import { induceList } from '../list/induce-list.js';
import { areSameRows } from '../verify.js';
import type { Candidate } from './candidates.js';
import { readCall, type Schema, withoutShapes, withUrlAsText } from './read-call.js';

/** For each field, so many rows that have it are examples. */
const ROWS_A_FIELD = 3;
/** Later rows of a page may have come in later replies. */
const FIRST_ROWS = 10;

/** The request whose reply holds the page's rows, in their order, and every field that they show. */
export function listCall(candidates: Candidate[], schema: Schema): ApiCall | undefined {
  for (const candidate of candidates.filter(({ replies }) =>
    replies.every(({ snapshot }) => snapshot.kind !== 'binary'),
  )) {
    const addresses = candidate.replies.flatMap(({ visit }) =>
      visit.records.flatMap(({ url }) => (typeof url === 'string' ? url : [])),
    );
    const pattern = schema.fields.some(({ name }) => name === 'url') ? patternOf(addresses) : undefined;
    const call = callOf(candidate, schema) ?? (pattern && callOf(candidate, schema, pattern));
    if (call) return call;
  }
  return undefined;
}

/** What the rows' addresses have in common around the one piece that differs. */
interface Pattern {
  before: string;
  after: string;
}

function patternOf(addresses: string[]): Pattern | undefined {
  const pieces = addresses.map((address) => address.split(/([/?&=#]|\.(?=html?$))/));
  const [first = []] = pieces;
  const [at, other] = first.flatMap((piece, index) => (pieces.some((each) => each[index] !== piece) ? index : []));
  if (at === undefined || other !== undefined || pieces.some(({ length }) => length !== first.length)) return undefined;
  return { before: first.slice(0, at).join(''), after: first.slice(at + 1).join('') };
}

/** An optional text that is nowhere in the reply is no example: the page's selector may have slipped. */
function withoutSlips(row: JsonObject, snapshot: Snapshot, { fields, settings }: Schema): JsonObject {
  const isSlip = (field: Field): boolean => {
    const value = row[field.name];
    return (
      field.optional &&
      field.name !== 'url' &&
      typeof value === 'string' &&
      !Object.values(findValue({ snapshot }, field, value, settings)).flat().length
    );
  };
  const slips = fields.filter(isSlip).map(({ name }) => name);
  return filterEntries(row, (_, name) => !slips.includes(name));
}

function callOf({ request, inputs, replies }: Candidate, schema: Schema, pattern?: Pattern): ApiCall | undefined {
  const { settings } = schema;
  const fields = pattern ? withUrlAsText(schema.fields) : schema.fields;
  const pieceOf = (url: string): string =>
    percentDecoded(url.slice(pattern?.before.length, url.length - (pattern?.after.length ?? 0)));
  const asInReply = (record: JsonObject): JsonObject =>
    pattern ? { ...record, url: pieceOf(String(record.url)) } : record;
  const hasValue = (record: JsonObject, name: string): boolean => String(record[name] ?? '') !== '';
  const shown = fields.filter(({ name }) =>
    replies.some(({ visit }) => visit.records.some((record) => hasValue(record, name))),
  );

  // How many rows a reply has is known only once they have been found, so the first few find them.
  const learn = (counts: number[]): ApiCall | undefined => {
    const examples = replies.map(({ visit, snapshot }, index) => {
      const rows = visit.records.slice(0, counts[index]).map((row) => withoutSlips(row, snapshot, schema));
      const telling = new Set(
        shown.flatMap(({ name }) => rows.filter((row) => hasValue(row, name)).slice(0, ROWS_A_FIELD)),
      );
      return { snapshot, records: rows.filter((row) => telling.has(row)).map(asInReply) };
    });
    const { rule } = induceList({
      fields: shown,
      examples: examples.filter(({ records }) => records.length),
      settings,
    });
    const rowUrl =
      pattern && `${pattern.before}{url}${pattern.after}`.replace(new URL(settings.baseUrl as string).origin, '');
    return rule && { request, inputs, rows: rule.rows, rules: withoutShapes(rule.rules), ...(rowUrl && { rowUrl }) };
  };
  const rowsBy = (call: ApiCall): ReturnType<typeof readCall>[] =>
    replies.map(({ snapshot }) => readCall(call, snapshot, schema));
  const isRight = (call: ApiCall): boolean =>
    shown.every(({ name }) => name in call.rules.fields) &&
    rowsBy(call).every((reading, index) => {
      const { records, isWhole } = replies[index]?.visit ?? { records: [] };
      if (reading.state === 'failed' || (isWhole && reading.rows.length > records.length)) return false;
      return records.length ? areSameRows(reading.rows, records, schema.fields) : !reading.rows.length;
    });

  const first = learn(replies.map(() => FIRST_ROWS));
  if (!first || isRight(first)) return first;
  const second = learn(rowsBy(first).map((reading) => (reading.state === 'found' ? reading.rows.length : FIRST_ROWS)));
  return second && isRight(second) ? second : undefined;
}

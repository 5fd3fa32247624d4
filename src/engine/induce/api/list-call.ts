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
    const records = candidate.replies.flatMap(({ visit }) =>
      visit.records.filter(({ url }) => typeof url === 'string'),
    );
    const pattern = schema.fields.some(({ name }) => name === 'url') ? patternOf(records) : undefined;
    const call = callOf(candidate, schema) ?? (pattern && callOf(candidate, schema, pattern));
    if (call) return candidate.formats ? { ...call, formats: candidate.formats } : call;
  }
  return undefined;
}

/** What the rows' addresses have in common around one piece. Any other that differs is a field's value, as `{name}`. */
interface Pattern {
  before: string;
  after: string;
  at: number;
}

const piecesOf = (address: unknown): string[] => String(address).split(/([/?&=#]|\.(?=html?$))/);

function patternOf(records: JsonObject[]): Pattern | undefined {
  const pieces = records.map(({ url }) => piecesOf(url));
  const [first = []] = pieces;
  const varying = first.flatMap((piece, index) => (pieces.some((each) => each[index] !== piece) ? index : []));
  const fieldAt = (index: number): string | undefined =>
    Object.keys(records[0] ?? {}).find((name) =>
      records.every((record, row) => String(record[name]) === percentDecoded(pieces[row]?.[index] ?? '')),
    );
  const [at = varying[0], other] = varying.filter((index) => !fieldAt(index));
  if (at === undefined || other !== undefined || pieces.some(({ length }) => length !== first.length)) return undefined;
  const template = first.map((piece, index) => (varying.includes(index) ? `{${fieldAt(index)}}` : piece));
  return { before: template.slice(0, at).join(''), after: template.slice(at + 1).join(''), at };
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
  const asInReply = (record: JsonObject): JsonObject =>
    pattern ? { ...record, url: percentDecoded(piecesOf(record.url)[pattern.at] ?? '') } : record;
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

import type { Failure } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { byName, isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { ModelAccess } from '../consult.js';
import { type Grounded, ground, isInferred } from './ground.js';
import { type PageText, pageTextOf } from './page-text.js';
import { readParts } from './read-parts.js';

export interface ExtractRequest {
  snapshot: Snapshot;
  /** Those still unknown. */
  fields: Field[];
  /** What the page or the values are, in the author's or the caller's words. */
  instruction?: string;
  settings?: ValueContext;
  /** The rules that a Field cannot hold, such as a range. Returns what is wrong. */
  check?(field: Field, value: Json): string | undefined;
}

export interface ExtractedRows {
  rows: Readings[];
  /** Why the page was not read to its end. */
  incomplete?: Failure;
}

const EVIDENCE_CHARACTERS = 200;
const JUDGED_HINT =
  'If it is to be judged and not copied, declare that: .meta({ inferred: true }), or "inferred": true in JSON Schema.';

/** Has a model read one record. Every field gets a Reading; only a cancelled run throws. */
export async function extractRecord(access: ModelAccess, request: ExtractRequest): Promise<Readings> {
  const { fields, instruction } = request;
  const page = await pageTextOf(request.snapshot, request.settings);
  const faultsOf = (field: Field, value: Json | undefined): string[] =>
    field.type.kind === 'array' && !field.inferred
      ? faultsIn(field.name, ground(value, field, page))
      : faultsIn(field.name, accept(value, field, page, request));
  const { answer, open, stopped } = await readParts(access, { page, fields, instruction, faultsOf });
  const readings = readingsOf(answer, page, request);
  if (stopped) for (const field of open) readings[field] = { state: 'failed', failure: { ...stopped, field } };
  return readings;
}

/** Has a model read a list's rows, each with `request.fields`. */
export async function extractRows(access: ModelAccess, request: ExtractRequest): Promise<ExtractedRows> {
  const { fields, instruction } = request;
  const page = await pageTextOf(request.snapshot, request.settings);
  const items: Field = { name: 'items', optional: false, type: { kind: 'array', of: { kind: 'object', fields } } };
  const faultsOf = (_: Field, value: Json | undefined): string[] =>
    [value ?? []].flat().flatMap((row, index) => {
      if (!isObject(row)) return [`Item ${index + 1} is not an object.`];
      return fields.flatMap((field) =>
        faultsIn(`Item ${index + 1}, ${field.name}`, accept(row[field.name], field, page, request)),
      );
    });
  const { answer, stopped } = await readParts(access, { page, fields: [items], instruction, faultsOf });
  const rows = [answer.items].flat().map((row) => readingsOf(isObject(row) ? row : {}, page, request));
  return { rows, incomplete: stopped };
}

function faultsIn(place: string, grounded: Grounded): string[] {
  return grounded.state === 'rejected' ? [`${place}: ${grounded.reason}`] : [];
}

function accept(value: Json | undefined, field: Field, page: PageText, { check }: ExtractRequest): Grounded {
  const grounded = ground(value, field, page);
  const fault = grounded.state === 'found' ? check?.(field, grounded.value) : undefined;
  return fault ? { state: 'rejected', reason: fault } : grounded;
}

function readingsOf(answer: JsonObject, page: PageText, request: ExtractRequest): Readings {
  return byName(request.fields, (field) => readingOf(accept(answer[field.name], field, page, request), field, page));
}

function readingOf(grounded: Grounded, field: Field, { url }: PageText): Reading {
  if (grounded.state === 'found') {
    const evidence = grounded.evidence?.slice(0, EVIDENCE_CHARACTERS);
    return {
      state: 'found',
      value: grounded.value,
      evidence,
      ...((grounded.judged || isInferred(field)) && { inferred: true }),
    };
  }
  if (grounded.state === 'blank' && field.optional) return { state: 'absent', unmatched: true };
  // NOT_LEARNED lets the ladder climb: the value may be a click away.
  const failure: Failure =
    grounded.state === 'blank'
      ? { code: 'NOT_LEARNED', message: `The model found that ${field.name} is not on the page ${url}.` }
      : {
          code: 'NOT_LEARNED',
          message: `The model's ${field.name} for ${url} was rejected. ${grounded.reason}`,
          ...(!field.inferred && { hint: JUDGED_HINT }),
        };
  return { state: 'failed', failure: { ...failure, field: field.name } };
}

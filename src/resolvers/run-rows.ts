import type { Failure } from '../contracts/failure.js';
import { isObject, type Json, type JsonObject } from '../contracts/json.js';
import type { RunRecord } from '../contracts/run.js';
import { type RunRow, unpackCells } from '../contracts/run-rows.js';
import type { Context } from './context.js';
import type { FieldProvenance } from './record.js';
import { outputOf } from './runs.js';

export interface ShownRow extends Pick<RunRow, 'state' | 'url'> {
  input: JsonObject;
  values?: JsonObject;
  provenance: FieldProvenance[];
  failures: Failure[];
}

/** Undefined unless it is an ended run of a source's operation, stored since rows have been kept. */
export async function rowsOf(run: RunRecord, context: Context): Promise<ShownRow[] | undefined> {
  const output = await outputOf(run, context);
  const packed = await context.services.runs.rows(run.id);
  if (!packed) return undefined;
  const { loads, input = {} } = run.request;
  const items = (packed.isSingle ? [output] : isObject(output) ? output.items : []) as Json[];
  return packed.rows.map((row, at) => {
    const values = row.cells && isObject(items[at]) ? (items[at] as JsonObject) : undefined;
    const { provenance, failures } = unpackCells(packed, row, values ?? {});
    return {
      state: row.state,
      url: row.url ?? provenance[0]?.url,
      input: loads?.[row.load]?.input ?? input,
      values,
      provenance: provenance.map((from) => ({ ...from, runId: run.id, cached: false })),
      failures: row.failure ? [row.failure] : failures,
    };
  });
}

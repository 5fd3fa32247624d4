import type { Answer } from '../../../contracts/doubt.js';
import type { Field } from '../../../contracts/field.js';
import type { Json, JsonObject } from '../../../contracts/json.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Subject } from '../../../contracts/source.js';
import { compare } from '../../induce/compare.js';
import { contextOf } from '../../page/context.js';
import { parseValue, valueFromJson } from '../../page/values/index.js';

/** Holds what a person says of one page against what is read there. A value may be given parsed, or as the page writes it. */
export class Agreement {
  constructor(
    private readonly subject: Subject,
    private readonly snapshot: Snapshot,
  ) {}

  /** What a given value may mean. A string says why it is not of the field's type. */
  meaningsOf(name: string, given: Json): Json[] | string {
    const { type } = this.field(name);
    const context = contextOf(this.snapshot, this.subject.source.values);
    const parsed = valueFromJson(given, type, context);
    const all = typeof given === 'string' ? [parsed, parseValue(given, type, context)] : [parsed];
    const values = all.flatMap((each) =>
      each.state === 'found' ? [each.value] : each.state === 'blank' ? [null] : [],
    );
    return values.length || !('reason' in parsed) ? values : parsed.reason;
  }

  isSame(name: string, one: Json, other: Json): boolean {
    const [ours, theirs] = [this.meaningsOf(name, one), this.meaningsOf(name, other)];
    if (typeof ours === 'string' || typeof theirs === 'string') return false;
    const { type } = this.field(name);
    return ours.some((a) => theirs.some((b) => compare(a, b, type) === 'same'));
  }

  /** Whether a reading gives this value, or hesitates between it and others. */
  allows(reading: Reading | undefined, name: string, given: Json): boolean {
    if (reading?.state === 'failed') return (reading.choices ?? []).some((choice) => this.isSame(name, given, choice));
    return reading !== undefined && this.isSame(name, given, reading.state === 'found' ? reading.value : null);
  }

  /** The names of the given values that a row's reading does not allow. One that it has no way to is not held against it. */
  misread(row: Readings, record: JsonObject): string[] {
    return Object.keys(record).filter((name) => row[name] && !this.allows(row[name], name, record[name] ?? null));
  }

  /** The row that shows most of these values, if one alone does. A record's page is one row. */
  rowOf(record: JsonObject, rows: Readings[]): Readings | undefined {
    if (this.subject.operation.kind !== 'list') return rows[0];
    const given = Object.entries(record).filter(([, value]) => value !== null);
    const showing = given.map(([name, value]) => rows.filter((row) => this.allows(row[name], name, value)));
    // A text that few rows have says more than a number that many do.
    const worth = (row: Readings): number =>
      showing.reduce(
        (sum, some, index) =>
          sum + (some.includes(row) ? (typeof given[index]?.[1] === 'string' ? 4 : 1) / some.length : 0),
        0,
      );
    const [best, second] = [...new Set(showing.flat())].sort((a, b) => worth(b) - worth(a));
    return best && (!second || worth(best) > worth(second)) ? best : undefined;
  }

  /** Whether a row has every one of these values that it has a way to, and one at least. */
  matches(row: Readings, record: JsonObject): boolean {
    return Object.keys(record).some((name) => row[name]) && !this.misread(row, record).length;
  }

  /** Whether these rows are as an answer says. */
  bearsOut({ records, notRecords }: Pick<Answer, 'records' | 'notRecords'>, rows: Readings[]): boolean {
    const isRead = (record: JsonObject): boolean => rows.some((row) => this.matches(row, record));
    return records.every(isRead) && !notRecords.some(isRead);
  }

  private field(name: string): Field {
    const known = this.subject.operation.shape.fields.find((field) => field.name === name);
    return known ?? { name, type: { kind: 'json' }, optional: true };
  }
}

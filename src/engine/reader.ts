import type { Field } from '../contracts/field.js';
import type { ListReading, Readings } from '../contracts/reading.js';
import type { Snapshot } from '../contracts/snapshot.js';
import type { Operation } from '../contracts/source.js';
import type { Job } from './job.js';
import { contextOf } from './read/context.js';
import { readSelectorRows } from './read/selector-rows.js';
import { readSelectors } from './read/selectors.js';

/** How an operation's pages are read, static or rendered. Reading is pure, and may be called many times. */
export interface Reader {
  /** The fields that it has a way to. */
  fields: string[];
  record(snapshot: Snapshot): Readings;
  /** Missing when it has no way to the rows. */
  list?(snapshot: Snapshot): ListReading;
}

export async function readerFor({ source, operation }: Job): Promise<Reader> {
  const { read, rows, next } = operation;
  const fields = selectorFields(operation);
  return {
    fields: Object.keys(read),
    record: (snapshot) => readSelectors(read, fields, { snapshot, context: contextOf(snapshot, source.values) }),
    list:
      rows === undefined
        ? undefined
        : (snapshot) => readSelectorRows({ rows, read, next }, fields, snapshot, contextOf(snapshot, source.values)),
  };
}

/** A key that is read from an `href` is read as a link to its own entity, which takes it out of the address. */
function selectorFields({ shape, read }: Operation): Field[] {
  const { name: entity, key, template } = shape;
  return shape.fields.map((field) => {
    const selector = read[field.name];
    const fromAddress = field.name === key && template && selector?.attr === 'href' && !selector.pattern;
    return fromAddress ? { ...field, type: { kind: 'link', entity, key, template } } : field;
  });
}

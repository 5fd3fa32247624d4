import { z } from 'zod';
import { type Answer, answerOf } from '../../contracts/doubt.js';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { type JsonObject, JsonObjectSchema, JsonSchema } from '../../contracts/json.js';
import type { Source, Subject } from '../../contracts/source.js';
import { absoluteTemplate } from '../../contracts/url-template.js';
import { fileIn } from './site-file.js';

export const EXAMPLES_FILE = 'examples.json';

/** The promoted answers by operation, each written as an example is in `source.ts`. */
const ExamplesFile = z.object({ version: z.literal(1), examples: z.record(z.string(), z.array(JsonObjectSchema)) });
export type ExamplesFile = z.infer<typeof ExamplesFile>;

const Rows = z.array(JsonObjectSchema).default([]);
const OfList = z.strictObject({ url: z.string(), items: Rows, notItems: Rows });
const OfRecord = z.object({ url: z.string() }).catchall(JsonSchema);

/** Throws UNREADABLE for a damaged one. */
export function examplesFile(source: Source): Promise<ExamplesFile | undefined> {
  return fileIn(source, EXAMPLES_FILE, ExamplesFile, 'a file of examples', 'Correct it, or restore it.');
}

/** Throws BAD_INPUT for an example that is not one of this operation. */
export function answerWritten({ source, operation }: Subject, written: JsonObject): Answer {
  const what = `An example of ${operation.name}`;
  const inList = operation.kind === 'list' ? parseInput(OfList, written, what) : undefined;
  const { url, ...values } = parseInput(OfRecord, written, what);
  const [records, notRecords] = inList ? [inList.items, inList.notItems] : [[values], []];
  const names = operation.shape.fields.map(({ name }) => name);
  const stranger = [...records, ...notRecords].flatMap(Object.keys).find((name) => !names.includes(name));
  if (stranger !== undefined) {
    throw new SitegraphError(
      'BAD_INPUT',
      `${what} gives "${stranger}", and ${operation.shape.name} has no such field.`,
      {
        hint: `Its fields are ${names.join(', ')}.`,
      },
    );
  }
  return answerOf({ url: new URL(absoluteTemplate(url, source.origin)).href, records, notRecords });
}

export function writtenAs({ source, operation }: Subject, { url, records, notRecords }: Answer): JsonObject {
  const path = url.startsWith(`${source.origin}/`) ? url.slice(source.origin.length) : url;
  if (operation.kind !== 'list') return { url: path, ...records[0] };
  return {
    url: path,
    ...(records.length > 0 && { items: records }),
    ...(notRecords.length > 0 && { notItems: notRecords }),
  };
}

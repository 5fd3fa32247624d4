import { z } from 'zod';
import { SitegraphError } from '../../contracts/failure.js';
import { JsonObjectSchema } from '../../contracts/json.js';
import type { Credentials } from '../../contracts/profile.js';
import { valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation } from '../../contracts/source.js';
import { SavedPage, savedPageOf, snapshotOfSaved } from '../knowledge/saved-page.js';
import type { Reader } from '../read/reader.js';

const FIXTURE_VERSION = 1;

/** A saved page and what was read from it. The page itself is the file beside it that `body` names. */
export const Fixture = SavedPage.extend({
  version: z.literal(FIXTURE_VERSION),
  operation: z.string(),
  body: z.string().regex(/^[\w.-]+$/),
  /** One record, or a list's rows. A field that could not be read is left out. */
  records: z.array(JsonObjectSchema),
  /** How a list goes on: an address, `click` or `scroll`. */
  next: z.string().optional(),
});
export type Fixture = z.infer<typeof Fixture>;

export type Expected = Pick<Fixture, 'records' | 'next'>;

/** What an operation's reader makes of a page. Throws the failure of a list whose rows cannot be found. */
export function readingOf(
  reader: Reader,
  operation: Operation,
  snapshot: Snapshot,
): Expected & { failures: Record<string, string> } {
  const list = operation.kind === 'list' ? reader.list?.(snapshot) : undefined;
  if (list?.state === 'failed') throw SitegraphError.from(list.failure);
  const rows = operation.kind === 'list' ? (list?.rows ?? []) : [reader.record(snapshot)];
  const failures = rows.flatMap((row) =>
    Object.entries(row).flatMap(([name, reading]) =>
      reading.state === 'failed' ? [[name, reading.failure.message]] : [],
    ),
  );
  return {
    records: rows.map(valuesOf),
    next: list?.next?.kind === 'url' ? list.next.url : list?.next?.kind,
    failures: Object.fromEntries(failures),
  };
}

/** A fixture's two files, by their paths within `fixtures/`. */
export function fixtureFiles(
  name: string,
  operation: Operation,
  reader: Reader,
  page: Snapshot,
  credentials: Credentials,
): Record<string, string> {
  const saved = savedPageOf(page, credentials);
  if (!saved) return {};
  const body = `${name}.page.${saved.kind === 'text' ? 'txt' : saved.kind}`;
  // Read from the page as it is saved, so that no secret gets in by way of a value.
  const { records, next } = readingOf(reader, operation, snapshotOfSaved(saved));
  const fixture = { version: FIXTURE_VERSION, operation: operation.name, ...saved, body, records, next };
  return { [`${name}.json`]: `${JSON.stringify(fixture, null, 2)}\n`, [body]: saved.body };
}

/** Whether learning made this file of `fixtures/` for this operation. */
export function isFixtureOf(operation: string, file: string): boolean {
  return /^(\w+)-\d+\.(json|page\.\w+)$/.exec(file)?.[1] === operation;
}

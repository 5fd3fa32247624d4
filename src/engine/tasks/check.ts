import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explain, failureOf, SitegraphError } from '../../contracts/failure.js';
import { parseFormAddress } from '../../contracts/form.js';
import { type Json, stableJson } from '../../contracts/json.js';
import type { CheckReport } from '../../contracts/learning.js';
import { quoted } from '../../contracts/quoted.js';
import { parseSiteFile } from '../../contracts/recipe.js';
import { type Operation, type Source, sourceNamed } from '../../contracts/source.js';
import { recipeInFolder, recipePath } from '../knowledge/recipe-files.js';
import { snapshotOfSaved } from '../knowledge/saved-page.js';
import { Learner } from '../learn/examples/learner.js';
import { type Expected, Fixture, isFixtureOf, readingOf } from '../learn/fixture.js';
import { planOf } from '../reach/plan.js';
import { accessFor } from '../reach/session.js';
import { isCurrent, learnsFromExamples, pageOperationsOf } from '../read/lesson.js';
import { type Reader, readerOf } from '../read/reader.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

type Findings = Pick<CheckReport, 'faults' | 'changes'>;
type Read = ReturnType<typeof readingOf>;

/** Replays a source's fixtures, fetching nothing. With `input.live`, reads their pages on the site instead. */
export async function runCheck(run: Run): Promise<TaskResult> {
  const source = sourceNamed(run.deps.catalog, run.request.source);
  const learner = run.request.input?.live
    ? new Learner({ run, access: await accessFor(run, source) }, source, 'thorough')
    : undefined;
  const reports: CheckReport[] = [];
  for (const operation of pageOperationsOf(source)) {
    const report = async (page: string | undefined, check: () => Promise<Findings | undefined>): Promise<void> => {
      const findings = await check().catch((error) => ({ faults: [explain(failureOf(error))], changes: [] }));
      if (findings) reports.push({ operation: operation.name, page, ...findings });
    };
    await report(undefined, async () => {
      const reader = await savedReader(source, operation);
      const files = await fixturesOf(source, operation);
      for (const file of files)
        await report(join('fixtures', file), () => checkFixture(source, operation, reader, file, learner));
      const faults = (reader.recipe?.unlearned ?? []).map(explain);
      if (reader.recipe && !files.length) faults.push(`It has no fixtures. Run: sitegraph learn ${source.name}`);
      return faults.length ? { faults, changes: [] } : undefined;
    });
  }
  const failures = reports.flatMap(({ operation, faults }) =>
    faults.map((fault) => ({ code: 'DRIFT' as const, message: `${source.name}.${operation}: ${fault}` })),
  );
  return { output: { checked: reports.length }, detail: run.deps.credentials.redact(reports), failures };
}

async function savedReader(source: Source, operation: Operation): Promise<Reader> {
  if (!learnsFromExamples(source, operation)) return readerOf(source, operation);
  const recipe = await recipeInFolder(source, operation);
  if (recipe && isCurrent(recipe, { source, operation })) return readerOf(source, operation, recipe);
  const cause = recipe ? 'was learned for other fields or examples' : 'is missing';
  throw new SitegraphError('NOT_LEARNED', `${recipePath(operation)} ${cause}.`, {
    hint: `Run: sitegraph learn ${source.name}`,
  });
}

async function fixturesOf({ folder }: Source, operation: Operation): Promise<string[]> {
  const files = folder ? await readdir(join(folder, 'fixtures')).catch(() => []) : [];
  return files.filter((file) => isFixtureOf(operation.name, file) && !file.includes('.page.')).sort();
}

async function checkFixture(
  source: Source,
  operation: Operation,
  reader: Reader,
  file: string,
  learner?: Learner,
): Promise<Findings> {
  const folder = join(source.folder as string, 'fixtures');
  const fixture = parseSiteFile(Fixture, 'a fixture', await readFile(join(folder, file), 'utf8'), file);
  // A page that was turned to by POST cannot be asked for by itself.
  if (!learner || parseFormAddress(fixture.url).page) {
    const page = snapshotOfSaved({ ...fixture, body: await readFile(join(folder, fixture.body), 'utf8') });
    return { faults: differences(fixture, readingOf(reader, operation, page)), changes: [] };
  }
  const url = atOrigin(fixture.url, source);
  const page = await learner.pagesOf(operation).get(url, fixture.rendered);
  // The site is read as a query would read it, repairs included.
  const plan = await planOf(learner.jobOf(operation, url), reader.recipe ?? null);
  return judgeLive(fixture, readingOf(plan.reader, operation, page), operation);
}

/** A fixture's page, on the address that the source has now. */
function atOrigin(url: string, { origin, hosts }: Source): string {
  const { host, pathname, search, hash } = new URL(url);
  return hosts.includes(host) ? url : new URL(origin).origin + pathname + search + hash;
}

function shown(value: Json | undefined): string {
  return value === undefined ? 'nothing' : quoted(value);
}

function differences(expected: Expected, read: Read): string[] {
  if (expected.records.length !== read.records.length)
    return [`Expected ${expected.records.length} rows, and read ${read.records.length}.`];
  const faults = new Map<string, string>();
  for (const [index, record] of expected.records.entries()) {
    for (const [name, value] of Object.entries(record)) {
      const now = read.records[index]?.[name];
      if (stableJson(now) === stableJson(value) || faults.has(name)) continue;
      const row = expected.records.length > 1 ? ` of row ${index + 1}` : '';
      faults.set(
        name,
        `${name}${row} was ${shown(value)}, and reads ${shown(now)}. ${read.failures[name] ?? ''}`.trim(),
      );
    }
  }
  if (expected.next !== read.next)
    faults.set('', `The next page was ${expected.next ?? 'none'}, and is ${read.next ?? 'none'}.`);
  return [...faults.values()];
}

/** On the live site a value may change. A field that can no longer be read, or that has vanished, is a fault. */
function judgeLive(fixture: Fixture, read: Read, { kind }: Operation): Findings {
  const valued = ({ records }: Expected): string[] => [
    ...new Set(records.flatMap((record) => Object.keys(record).filter((name) => String(record[name] ?? '') !== ''))),
  ];
  if (fixture.records.length && !read.records.length)
    return { faults: ['The list had rows, and is empty.'], changes: [] };
  const readBefore = (name: string): boolean => fixture.records.every((record) => name in record);
  const faults = [
    ...Object.entries(read.failures).flatMap(([name, message]) => (readBefore(name) ? message : [])),
    ...valued(fixture)
      .filter((name) => !valued(read).includes(name) && !read.failures[name])
      .map((name) => `${name} had a value, and has none.`),
  ];
  // A list that grows in place was saved after it had grown.
  if (fixture.next?.includes('/') && !read.next) faults.push('The list had a next page, and has none.');
  const changes = differences({ ...fixture, next: read.next }, read);
  return {
    faults,
    changes: faults.length ? [] : kind === 'list' && changes.length ? ['Its rows have changed.'] : changes,
  };
}

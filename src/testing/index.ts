import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as authoring from '../authoring.js';
import type { RunEvent } from '../contracts/events.js';
import { SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import type { Model } from '../contracts/model.js';
import type { Profiles } from '../contracts/profile.js';
import { checkCss } from '../engine/page/css/select.js';
import type { Deps } from '../engine/run/deps.js';
import type { SourceDefinition } from '../sources/define.js';
import { loadCatalog } from '../sources/load.js';
import { openStore } from '../store/open.js';
import { createProfiles } from '../store/profiles.js';
import { type FakeBrowser, type FakePages, fakeBrowser } from './fake-browser.js';

export { type FakeBrowser, type FakePages, fakeBrowser } from './fake-browser.js';
export type { FakePage, FakeRequest } from './fake-tab.js';
export { type ScriptedModel, type ScriptedReply, type ScriptedTurn, scriptedModel } from './scripted-model.js';

/** Where compiled stage files are cached. */
const SCRATCH = join(tmpdir(), `sitegraph-testing-${process.getuid?.() ?? ''}`);

/** By id. */
export type TestProfiles = Record<string, { origin: string; secrets?: Json; storageState?: Json }>;

export interface TestOptions {
  sources?: readonly SourceDefinition[];
  /** A folder of site folders, for their stages and recipes. */
  sites?: string;
  pages?: FakePages;
  model?: Model;
  profiles?: TestProfiles;
  /** Where the clock stands. */
  now?: number | string | Date;
}

export interface TestDeps extends Deps {
  web: FakeBrowser;
  credentials: Profiles;
  /** Every event of every run so far. */
  events: RunEvent[];
}

/** Profiles that are kept in memory, under a key of their own. */
export async function memoryCredentials(profiles: TestProfiles = {}): Promise<Profiles> {
  const { records } = await openStore(':memory:');
  const credentials = createProfiles(records, { dataDir: '', key: randomBytes(32).toString('hex') });
  for (const [id, profile] of Object.entries(profiles)) await credentials.save({ id, ...profile });
  return credentials;
}

/** All that `runScrape` needs, with no network and no browser. Runs are named `run_1`, `run_2` and so on. */
export async function testDeps({
  sources,
  sites = join(SCRATCH, 'no-sites'),
  pages = {},
  model,
  profiles,
  now = '2026-01-01T00:00:00Z',
}: TestOptions = {}): Promise<TestDeps> {
  const catalog = await loadCatalog({ sources, sites, data: SCRATCH, use: [], origin: {}, authoring, checkCss });
  const [problem] = catalog.problems;
  if (problem) throw new SitegraphError('BAD_INPUT', `${problem.file}: ${problem.message}`);
  const clock = (): number => new Date(now).getTime();
  const events: RunEvent[] = [];
  let runs = 0;
  return {
    web: fakeBrowser(pages, clock),
    store: await openStore(':memory:'),
    credentials: await memoryCredentials(profiles),
    catalog,
    model,
    clock,
    ids: () => `run_${++runs}`,
    onEvent: (event) => events.push(event),
    events,
  };
}

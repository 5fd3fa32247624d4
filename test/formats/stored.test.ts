import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createGateway } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { runCli, tempFolder } from '../support/gateway.js';
import { FIXTURES, fileOf, RELEASES } from './releases.js';
import { GUIDE, ORIGIN, questionsFor, readsToys, startSite, TOYS, UNCLAIMED } from './site.mjs';

// These tests use the public surface alone, so they hold however the store is laid out. make.mjs shows what each
// source went through. The release read no further than the fifth toy's page, so no copy of the later ones is stored.
const [KITE, LOOM, , , , TOP, WHISTLE, ABACUS] = TOYS;
const ROWS = TOYS.map(({ name, price }) => ({ name, price }));
const MINUTE_MS = 60_000;

/** An answer that took this much work and no model. Any learning or repair would take more fetches. */
const plain = (value, fetches = 1) => ({ value, errors: [], cost: { fetches, browserPages: 0, modelCalls: 0 } });
const rendered = (value) => ({ value, errors: [], cost: expect.objectContaining({ browserPages: 1, modelCalls: 0 }) });
const repaired = (value) => ({ value, errors: [], cost: expect.objectContaining({ browserPages: 0, modelCalls: 0 }) });

describe.each(RELEASES)('what %s stored', (release) => {
  const stored = JSON.parse(fileOf(release, 'stored.json'));
  let site;
  let q;

  beforeAll(async () => {
    site = await startSite();
    return site.close;
  });
  beforeEach(() => {
    Object.assign(site, { designs: { ...stored.designs }, gone: new Set(), visits: [] });
  });

  /** Opens a copy for the tests of one `describe`. Routes, keys and cache entries expire, so it sets the clock too. */
  function open({ isBackup = false, laterMs = MINUTE_MS }) {
    const { now } = Date;
    let cwd;
    let gateway;
    const faults = [];
    beforeAll(async () => {
      cwd = mkdtempSync(join(tmpdir(), 'sitegraph-'));
      cpSync(join(FIXTURES, release), cwd, { recursive: true });
      if (isBackup) {
        rmSync(join(cwd, 'data'), { recursive: true });
        const env = { SITEGRAPH_KEEP_DAYS: '1000000' };
        expect(await runCli(['restore', 'backup.gz', '--data', 'data'], { cwd, env })).toMatchObject({ code: 0 });
      }
      const shift = stored.at + laterMs - now();
      Date.now = () => now() + shift;
      gateway = await createGateway({
        sites: join(cwd, 'sites'),
        data: join(cwd, 'data'),
        onlyHosts: ['127.0.0.1'],
        auditEvery: 0,
        model: scriptedModel(readsToys),
        report: (error) => faults.push(error),
      });
      q = questionsFor(gateway);
    });
    afterAll(async () => {
      try {
        await gateway?.shutdown();
      } finally {
        Date.now = now;
        rmSync(cwd, { recursive: true, force: true });
      }
      expect(faults).toEqual([]);
    });
  }

  const revisionsOf = async (source) =>
    (await q.ask(`{ revisions(source: "${source}") { id operation status } }`)).value.revisions;
  const decide = async (mutation, { id }) => (await q.ask(`mutation { ${mutation}(id: "${id}") { status } }`)).value;

  function itKeepsTheRules() {
    it.each([
      ['learned', 'recipes learned at first use'],
      ['filed', 'recipe files'],
      ['relearned', 'the repair of learned recipes'],
      ['selected', 'the repair of hand-written selectors'],
      ['taught', 'what a model taught'],
    ])('reads a record and a list of %s by %s', async (source) => {
      const before = await revisionsOf(source);
      expect(await q.toy(source, 'top')).toEqual(plain(TOP));
      expect(await q.toys(source)).toEqual(plain(ROWS, 2));
      expect(await revisionsOf(source)).toEqual(before);
    });

    it('reads by a repair that was promoted to a file', async () => {
      expect(await q.toy('promoted', 'top')).toEqual(plain(TOP));
    });

    it('extracts by examples that it has learned, without their page', async () => {
      site.gone.add('/examples/toys/kite');
      expect(await q.extractByExample('top')).toEqual(plain({ name: TOP.name, maker: TOP.maker }));
    });

    it.each([
      ['a source', ORIGIN],
      ['no source', UNCLAIMED],
    ])('extracts and pursues objectives as a model taught it, on a site with %s', async (_, origin) => {
      expect(await q.extractByModel(origin, 'top')).toEqual(plain({ craftedBy: TOP.maker }));
      expect(await q.pursue(origin, 'top')).toEqual(plain({ colour: TOP.colour }));
      expect(await q.pursueList(origin, 2)).toEqual(plain(TOYS.slice(5).map(({ name }) => ({ name }))));
    });

    it('calls the API that was discovered, with its token and no browser', async () => {
      expect(await q.toy('app', 'top')).toEqual(plain(TOP));
      expect(await q.toys('app')).toEqual(plain(ROWS));
      expect(site.visits).toEqual(['GET /api/toys/top', 'GET /api/toys']);
    });

    it('is still signed in', async () => {
      expect(await q.toy('club', 'top')).toEqual(repaired(TOP));
      expect(site.visits.filter((visit) => visit.includes('/login'))).toEqual([]);
    });

    it('goes on from a cursor', async () => {
      const { value, errors } = await q.toys('steady', `first: 5, after: "${stored.cursor}"`);
      expect([value, errors]).toEqual([ROWS.slice(6), []]);
      expect(site.visits).toEqual(['GET /steady/toys?page=2']);
    });

    it('resumes the crawl with the pages that were left', async () => {
      expect(stored.crawled).not.toEqual([]);
      expect([...stored.crawled, ...(await q.crawl())].sort()).toEqual(GUIDE.toSorted());
    });
  }

  // The tests share a gateway and run in order: first those that only read, then those that change what is stored.
  describe.each([
    ['the data folder', false],
    ['the restored backup', true],
  ])('%s', (_, isBackup) => {
    open({ isBackup });

    it('lists its runs, events, revisions, profiles, queries, adapters and knowledge as the release did', async () => {
      const { value, errors } = await q.ask(stored.inventory.query);
      expect(errors).toEqual([]);
      expect(JSON.parse(JSON.stringify(value))).toEqual(stored.inventory.answer);
    });

    it(isBackup ? 'has no cache, and fetches again' : 'answers from the cache', async () => {
      expect(await q.cached()).toEqual(plain({ name: 'Frame drum' }, isBackup ? 1 : 0));
    });

    itKeepsTheRules();

    it('goes straight to the browser for a page that needed it', async () => {
      expect(await q.toy('rendered', 'top')).toEqual(rendered(TOP));
      expect(site.visits).toEqual(['GET /rendered/toys/top']);
    });

    it.each([
      ['staged', 'its stage file'],
      ['driven', 'the stages that an agent taught'],
    ])('reaches the values of %s by %s', async (source) => {
      expect(await q.toy(source, 'top')).toEqual(rendered(TOP));
    });

    it.each([ORIGIN, UNCLAIMED])("repeats an agent's steps for an objective on %s", async (origin) => {
      expect(await q.openDetails(origin)).toEqual(rendered(expect.objectContaining({ summary: null })));
    });

    it('runs the adapter as the profile', async () => {
      expect(await q.callAdapter()).toMatchObject({ value: { callAdapter: 'ann' }, errors: [] });
    });

    it('answers a repeated write from its key, and does not send it', async () => {
      expect(await q.order()).toMatchObject({ value: { clubOrder: { number: 1001 } }, errors: [] });
      expect(site.visits).toEqual([]);
    });

    it("makes a rule from the model's earlier sample and one more", async () => {
      expect(await q.toy('sampled', 'top')).toMatchObject({ value: TOP, cost: { modelCalls: 1 } });
      expect(await q.toy('sampled', 'whistle')).toEqual(plain(WHISTLE));
    });

    it.each(['steady', 'selected', 'learned', 'relearned'])(
      'repairs %s after a further redesign, from the pages that it remembers',
      async (source) => {
        site.designs[source] = 'third';
        // Without the example's page and the one that these tests have read, only the release's pages are left.
        site.gone = new Set([`/${source}/toys/kite`, `/${source}/toys/top`]);
        expect(await q.toy(source, 'abacus')).toEqual(repaired(ABACUS));
      },
    );

    it('repairs from the pages that it remembers for a profile', async () => {
      site.designs.club = 'third';
      site.gone.add('/club/toys/top');
      expect(await q.toy('club', 'abacus')).toEqual(repaired(ABACUS));
    });

    it('repairs a list from the rows that it remembers', async () => {
      site.designs.listed = 'third';
      expect(await q.toys('listed')).toEqual(repaired(ROWS));
    });

    it('repairs by the labels of the page that it kept, when every remembered page is gone', async () => {
      site.designs.labelled = 'labelsKept';
      site.gone = new Set(TOYS.slice(0, 5).map(({ slug }) => `/labelled/toys/${slug}`));
      const { value, cost } = await q.ask('{ labelled { toy(slug: "top") { maker colour } } }');
      expect([value.labelled.toy, cost.modelCalls]).toEqual([{ maker: TOP.maker, colour: TOP.colour }, 0]);
    });

    it('puts the pending proposal in force once it is approved', async () => {
      const proposal = (await revisionsOf('doubted')).find(({ status }) => status === 'PROPOSED');
      expect(await decide('approveRevision', proposal)).toEqual({ approveRevision: { status: 'ACTIVE' } });
      expect(await q.toy('doubted', 'loom')).toEqual(plain({ ...LOOM, maker: 'Natural Works' }));
    });

    it('keeps a rolled-back repair out of force, and only proposes it again', async () => {
      const { errors } = await q.ask('{ undone(policy: { maxTier: HTML }) { toy(slug: "top") { price { amount } } } }');
      expect(errors).toEqual([expect.stringMatching(/^DRIFT/)]);
      expect((await revisionsOf('undone')).map(({ status }) => status)).toEqual(['PROPOSED', 'ROLLED_BACK']);
    });

    it('rolls back what was discovered, and reads the page again', async () => {
      const discovery = (await revisionsOf('app')).find(({ operation }) => operation === 'Toy');
      expect(await decide('rollBackRevision', discovery)).toEqual({ rollBackRevision: { status: 'ROLLED_BACK' } });
      expect(await q.toy('app', 'kite')).toEqual(rendered(KITE));
    });
  });

  describe('the data folder, ten years later', () => {
    open({ laterMs: 10 * 365 * 24 * 60 * MINUTE_MS });
    itKeepsTheRules();
  });

  it('has fixtures that pass their check, and a saved query that exports', async () => {
    const cwd = tempFolder();
    cpSync(join(FIXTURES, release), cwd, { recursive: true });
    expect(await runCli(['check', 'filed'], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('7 passed, 0 failed'),
    });
    const exported = await runCli(['export', 'toys', '--var', 'first=2', '--format', 'csv', '--data', 'data'], { cwd });
    expect(exported.stdout.trim().split(/\r?\n/)).toEqual(['name', KITE.name, LOOM.name]);
  });
});

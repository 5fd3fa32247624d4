import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { FIXTURES, RELEASES } from './releases.js';

// A numbered folder of fixtures/ is a small sample of one format. Never change one. stored.test.ts opens the others.
const ORIGIN = 'http://127.0.0.1:4100';

describe.each(readdirSync(FIXTURES).filter((name) => !RELEASES.includes(name)))('what format %s stored', (version) => {
  function copy() {
    const folder = tempFolder();
    cpSync(join(FIXTURES, version), folder, { recursive: true });
    return folder;
  }

  async function expectWhole(data) {
    const gateway = await startGateway({ data, keepDays: 1_000_000, recover: false });
    const { data: stored, errors } = await gateway.query(`{
      runs(tag: "kept") { nodes { status output events { __typename } } }
      savedQueries { name }
      knowledge(origin: "${ORIGIN}") { adapters { name code } }
      revisions { source cause }
    }`);
    expect(errors).toBeUndefined();
    expect(stored).toMatchObject({
      runs: {
        nodes: [
          {
            status: 'SUCCEEDED',
            output: { items: [{ name: 'Oak Loom' }] },
            events: expect.arrayContaining([{ __typename: 'RunFinished' }]),
          },
        ],
      },
      savedQueries: [{ name: 'toys' }],
      knowledge: { adapters: [{ name: 'maker', code: expect.stringContaining('/api/makers/') }] },
      revisions: [{ source: 'selected', cause: 'REPAIR' }],
    });
    expect((await gateway.services.profiles.open('me', ORIGIN)).secrets).toEqual({ token: 'not-a-real-token' });
  }

  it('opens as a data folder', () => expectWhole(join(copy(), 'data')));

  it('opens as a backup', async () => {
    const cwd = copy();
    expect((await runCli(['restore', 'backup.gz', '--data', 'restored'], { cwd })).code).toBe(0);
    await expectWhole(join(cwd, 'restored'));
  });

  it('opens as recipes, which read the site with no learning and pass their fixtures', async () => {
    const cwd = copy();
    const gateway = await startGateway({ sites: join(cwd, 'sites'), origin: { toys: await startShop(0) } });
    const { data, extensions } = await gateway.query(
      '{ toys { toys(first: 9) { nodes { name } } toy(url: "/products/linen-teapot") { grams } } }',
    );
    expect([data.toys.toys.nodes[8], data.toys.toy]).toEqual([{ name: 'Copper Kite' }, { grams: 890 }]);
    expect([extensions.cost.fetches, extensions.warnings]).toEqual([3, []]);
    expect((await runCli(['check', 'toys'], { cwd })).code).toBe(0);
  });
});

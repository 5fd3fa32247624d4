import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { startMcp } from '../support/mcp.js';
import { startSite } from '../support/site.js';

it('lets a client read a page, build a source from it and query that, with no model', async () => {
  const origin = await startShop(0);
  const { call, cwd } = await startMcp();
  const [kite, loom] = [`${origin}/products/oak-kite`, `${origin}/products/oak-loom`];
  expect(await call('fetch', { url: kite })).toContain('€46.50');
  const schema = { type: 'object', properties: { sku: { type: 'string' } } };
  expect(
    JSON.parse(await call('extract', { url: loom, schema, examples: [{ url: kite, data: { sku: 'SG-1007' } }] })).data,
  ).toEqual({ sku: 'SG-1014' });

  expect(
    await call('add_source', { url: kite, name: 'toys', examples: { name: 'Oak Kite', sku: 'SG-1007' } }),
  ).toContain('Wrote');
  await expect(call('add_source', { url: kite, name: 'toys' })).rejects.toThrow(/is taken/);
  const [folder] = readdirSync(join(cwd, 'sites'));
  appendFileSync(join(cwd, 'sites', folder, 'source.ts'), "console.log('This must not reach the protocol.');");
  expect(await call('learn_source', { name: 'toys' })).toContain('pages verified');
  await call('check_source', { name: 'toys' });

  const [, field] = /type ToysSource \{[^}]*?(\w+)\(\s*(?:"""[^"]*"""\s*)?url: String!/.exec(
    await call('schema', { source: 'toys' }),
  );
  const { data, extensions } = JSON.parse(
    await call('query', { document: `{ toys { it: ${field}(url: "/products/linen-abacus") { name sku } } }` }),
  );
  expect(data.toys.it).toEqual({ name: 'Linen Abacus', sku: 'SG-1168' });
  expect(extensions.cost.modelCalls).toBe(0);
});

it('searches, stores and calls an adapter, follows a run, and names each failure', async () => {
  const site = await startSite({
    '/': '<h1>Home</h1><p>Welcome.</p>',
    '/api/7': { json: { id: 7 } },
    '/search': ({ url }) => ({
      json: {
        results:
          url.searchParams.get('pageno') > '1' ? [] : [{ url: 'https://a.example/', title: 'A', content: 'About a' }],
      },
    }),
  });
  const { origin } = site;
  const { call } = await startMcp(['--searxng', origin]);
  expect(JSON.parse(await call('search', { text: 'a' }))).toEqual([
    { url: 'https://a.example/', title: 'A', snippet: 'About a' },
  ]);

  await call('register_adapter', {
    origin,
    name: 'item',
    description: 'One item',
    code: 'async (args) => (await fetch("/api/" + args.id)).json()',
  });
  expect(JSON.parse(await call('call_adapter', { origin, name: 'item', args: { id: 7 } }))).toEqual({ id: 7 });
  expect(JSON.parse(await call('knowledge', { origin })).adapters).toEqual([
    { name: 'item', description: 'One item', approved: true },
  ]);

  const started = JSON.parse(
    await call('query', { document: `mutation { startRun(request: { url: "${origin}/" }) { id } }` }),
  );
  const run = JSON.parse(await call('follow_run', { id: started.data.startRun.id }));
  expect([run.status, run.events.at(-1).type]).toEqual(['SUCCEEDED', 'RunFinished']);

  await expect(call('run', { url: origin, objective: 'Find the opening hours' })).rejects.toThrow(/NO_MODEL/);
  await expect(call('query', { document: '{ nope }' })).rejects.toThrow(/Cannot query field/);
  await expect(call('follow_run', { id: 'nope' })).rejects.toThrow(/^NOT_FOUND/);
  await expect(call('fetch', { url: origin, mian: false })).rejects.toThrow(/mian/);
});

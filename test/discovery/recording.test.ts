import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startApp } from './app.js';

const TOKEN = 'Bearer 4f9a1c7e55d0b3a2';

async function recorded() {
  const app = await startApp();
  const { api, site, toys } = app;
  app.api = (visit) => {
    if (visit.headers.authorization !== TOKEN) return { status: 401, json: {} };
    const from = (Number(visit.url.searchParams.get('page')) - 1) * 3;
    return visit.url.pathname === '/api/toys' ? { json: { items: toys.slice(from, from + 3) } } : api(visit);
  };
  const entry = async (page: string, path: string, method = 'GET') => {
    const reply = await fetch(site.origin + path, { headers: { authorization: TOKEN } });
    const headers = [
      { name: 'Authorization', value: TOKEN },
      { name: 'Referer', value: site.origin + page },
    ];
    const content = { mimeType: reply.headers.get('content-type'), encoding: 'base64', text: btoa(await reply.text()) };
    return {
      request: { method, url: site.origin + path, headers },
      response: { status: reply.status, headers: [], content },
    };
  };
  const entries = [
    await entry('/', '/toys'),
    await entry('/toys', '/api/toys?page=1'),
    await entry('/toys', '/api/toys?page=2'),
    await entry('/toys/kite', '/api/toys/kite'),
    await entry('/toys/loom', '/api/toys/loom'),
    await entry('/toys/loom', '/api/basket/loom', 'POST'),
  ];
  site.visits.length = 0;
  return { app, cwd: tempFolder({ 'shop.har': JSON.stringify({ log: { entries } }) }) };
}

describe('sitegraph add --har', () => {
  it('makes operations of the recorded reads, with their inputs, paging and token', async () => {
    const { app, cwd } = await recorded();
    const { code, stdout, stderr } = await runCli(['add', '--har', 'shop.har', '--name', 'shop'], { cwd });
    expect([code, stderr]).toEqual([0, expect.not.stringContaining('warning')]);
    expect(stdout).toContain('Box kite');

    const gateway = await startGateway({ sites: join(cwd, 'sites'), data: join(cwd, '.sitegraph') });
    const { data, errors, extensions } = await gateway.query(
      '{ shop { toy(id: "sled") { title pieces _provenance(fields: ["title"]) { tier } } toys { nodes { title } } } }',
    );
    expect(errors).toBeUndefined();
    expect(data.shop.toy).toEqual({ title: 'Bentwood sled', pieces: 40, _provenance: [{ tier: 'API' }] });
    expect(data.shop.toys.nodes).toEqual(app.toys.map(({ title }) => ({ title })));
    expect(extensions.cost.browserPages).toBe(0);
    expect(app.site.requestedPaths().join()).not.toContain('basket');
    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter(
      (file) => file.isFile() && file.name !== 'shop.har',
    );
    expect(files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join()).not.toContain(
      TOKEN.slice(7),
    );
  });

  it('names the fields after the values that it is given', async () => {
    const { cwd } = await recorded();
    const { stdout } = await runCli(
      ['add', '--har', 'shop.har', '--name', 'shop', '--example', 'name=Box kite', '--example', 'parts=12'],
      { cwd },
    );
    expect(stdout).toMatch(/"name": "Table loom",\s+"parts": 19/);
  });

  it.each([
    ['{\n  "log": { "entries": [}\n}', 'is not JSON at line 2, column 24'],
    [
      '{ "log": { "entries": [{ "request": { "method": "GET" }, "response": { "status": 200 } }] } }',
      'at log.entries[0].request.url',
    ],
    ['{ "log": { "entries": [] } }', 'has no JSON reply'],
  ])('refuses %j, and says where the fault is', async (text, fault) => {
    const cwd = tempFolder({ 'bad.har': text });
    expect(await runCli(['add', '--har', 'bad.har'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(fault),
    });
    expect(existsSync(join(cwd, 'sites'))).toBe(false);
  });
});

import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { LIMITS } from '../../src/contracts/limits.js';
import { CLI, errorsOf, serveGateway, tempFolder } from '../support/gateway.js';
import { startProgram } from '../support/servers.js';
import { startSite } from '../support/site.js';

const SOURCE = (origin) => `import { defineSource, entity, list, one, z } from 'sitegraph';
  const fields = { id: z.string(), name: z.string() };
  const Page = entity('Page', { key: 'id', url: '/pages/{id}', fields, read: { name: 'h1' } });
  async function careless() { throw new Error('Nobody awaits this.'); }
  careless();
  setTimeout(() => { throw new Error('A timer went wrong.'); });
  const Note = entity('Note', { key: 'id', fields, api: ({ id }) => { careless(); return { id, name: 'Noted' }; } });
  const rows = list(z.object({ id: z.int(), text: z.string() }), { url: '/table', rows: 'tr', read: { id: 'th', text: 'td' } });
  export default defineSource({ name: 'site', origin: '${origin}', robots: false, queries: { page: one(Page), note: one(Note), rows } });`;

// Each of these would fill this heap, as three times the work would one of 512 MB.
it('outlives a forgotten await, a timer that throws, a long table, four large pages and a request of small objects, in a heap of 170 MB', async () => {
  const site = await startSite({
    '/table': `<table>${Array.from({ length: 1000 }, (_, n) => `<tr><th>${n}<td>${'word '.repeat(1800)}`).join('')}</table>`,
    '*': ({ url }) => `<h1>Page ${url.pathname.at(-1)}</h1>${'<p><a href="/">Link</a> <b>bold</b></p>'.repeat(60_000)}`,
  });
  const args = ['--max-old-space-size=170', CLI, 'serve', '--port', '0', '--only-hosts', '127.0.0.1'];
  const cwd = tempFolder({ 'sites/site/source.ts': SOURCE(site.origin) });
  const program = await startProgram(process.execPath, args, /console is at/, { cwd });
  onTestFinished(async () => void (await program.stop()));
  const [url] = /http:\S+graphql/.exec(program.output());
  const post = async (body) =>
    (await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })).json();
  const ask = async (selection) => (await post(JSON.stringify({ query: `{ site { ${selection} } }` }))).data.site;

  expect(await ask('note(id: "a") { name }')).toEqual({ note: { name: 'Noted' } });
  await vi.waitUntil(() => program.output().match(/Nobody awaits this.*|missing await.*Nobody/g)?.length === 2);
  expect(program.output()).toMatch(/missing await at .*source\.ts/);
  expect(program.output()).toMatch(/A timer went wrong/);

  const ids = [];
  for (let page = 0, after = ''; page < 21; page++) {
    const { rows } = await ask(`rows(first: 1${after}) { nodes { id } pageInfo { endCursor } }`);
    ids.push(rows.nodes[0].id);
    after = `, after: "${rows.pageInfo.endCursor}"`;
  }
  expect([ids, site.hits('/table')]).toEqual([[...Array(21).keys()], 1]);

  const pages = await ask([1, 2, 3, 4].map((n) => `page${n}: page(id: "${n}") { name }`).join(' '));
  expect(Object.values(pages)).toEqual([1, 2, 3, 4].map((n) => ({ name: `Page ${n}` })));

  const objects = `{"query":"{ __typename }","variables":{"all":[${'{},'.repeat(4_000_000)}{}]}}`;
  expect(errorsOf(await post(objects))).toEqual(['TOO_LARGE']);
  const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws');
  await once(socket, 'open');
  socket.send(objects);
  expect((await once(socket, 'close'))[0]).toBe(1009);
  const text = JSON.stringify({ query: '{ __typename }', variables: { text: '\\"{},'.repeat(500_000) } });
  expect((await post(text)).data).toEqual({ __typename: 'Query' });
});

it('loads the outputs of listed runs only when they are asked for, and no more than a reply may hold', async () => {
  const site = await startSite({ '*': `<h1>${'a'.repeat(400)}</h1>` });
  const { gateway, query, url } = await serveGateway({
    sites: tempFolder({ 'site/source.ts': SOURCE(site.origin).replace(/ {2}careless\(\);\n.*\n/, '') }),
  });
  for (const id of [1, 2, 3, 4, 5]) await query(`{ site { page(id: "${id}") { name } } }`);
  const [list, get] = ['list', 'get'].map((name) => vi.spyOn(gateway.deps.store.runs, name));
  const { outputCharacters } = LIMITS;
  Object.assign(LIMITS, { outputCharacters: 1000 });
  onTestFinished(() => void Object.assign(LIMITS, { outputCharacters }));

  expect(errorsOf(await query('{ sources { stats { health } } runs { nodes { status } } }'))).toEqual([]);
  const listed = list.mock.settledResults.flatMap(({ value }) => value);
  expect([listed.length >= 10, listed.filter(({ output }) => output), get.mock.calls]).toEqual([true, [], []]);

  const result = await query('{ runs { nodes { output } } }');
  expect(result.data.runs.nodes.map(({ output }) => output?.items[0].id)).toEqual([
    '5',
    '4',
    '3',
    undefined,
    undefined,
  ]);
  expect(errorsOf(result)).toEqual(['TOO_LARGE runs.nodes.3.output', 'TOO_LARGE runs.nodes.4.output']);
  const exported = await fetch(`${url}/api/runs`);
  expect([(await exported.json()).length, exported.headers.get('link')]).toEqual([
    3,
    expect.stringContaining('rel="next"'),
  ]);
});

it('shuts down after a caller of /api/rows has left before the first row', async () => {
  const site = await startSite();
  const cwd = tempFolder({ 'sites/site/source.ts': SOURCE(site.origin) });
  const args = [CLI, 'serve', '--port', '0', '--only-hosts', '127.0.0.1'];
  const program = await startProgram(process.execPath, args, /console is at/, { cwd });
  onTestFinished(async () => void (await program.stop()));
  const { host, port } = new URL(/http:\S+graphql/.exec(program.output())[0]);
  const body = JSON.stringify({ query: '{ site { rows { nodes { id text } } } }' });
  const socket = connect(port, '127.0.0.1').resume();
  socket.end(`POST /api/rows HTTP/1.1\r\nhost: ${host}\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  await once(socket, 'close');
  expect(await program.stop('SIGTERM')).toEqual([0, null]);
});

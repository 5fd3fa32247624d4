import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, ftruncateSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { readRows } from '../../src/cli/batch/file.js';
import { CLI, runCli, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function start(file) {
  const site = await startSite({ '*': ({ url }) => `<h1>Item ${url.pathname.slice(1)}</h1>` });
  const source = `import { action, defineSource, entity, one, z } from 'sitegraph';
    const Item = entity('Item', { key: 'id', url: '/{id}', fields: { id: z.int(), name: z.string() }, read: { name: 'h1' } });
    const like = action({ input: { id: z.int() }, api: ({ id }, ctx) => ctx.text('/' + id, { method: 'POST' }) });
    export default defineSource({ name: 'site', origin: '${site.origin}', robots: false, queries: { item: one(Item) }, mutations: { like } });`;
  return { site, cwd: tempFolder({ 'sites/site/source.ts': source, file }) };
}

const resultsOf = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.row - b.row);

it.each([
  ['clean', 'url,objective\nhttp://a.example/,"Größe, bitte"\n', 2],
  ['with semicolons, a byte-order mark and CRLF', '\ufeffurl;objective\r\nhttp://a.example/;Größe, bitte\r\n', 2],
  [
    'under a title, with empty rows and columns',
    'URL;;\n;;\n URL ;Objective;\n\nhttp://a.example/ ;Größe, bitte;\n;;\n',
    5,
  ],
  ['in UTF-16 with tabs', Buffer.from('\ufeffurl\tobjective\rhttp://a.example/\tGröße, bitte', 'utf16le'), 2],
  [
    'in windows-1252 under a sep line',
    Buffer.from('sep=;\nurl;objective\nhttp://a.example/;Größe, bitte', 'latin1'),
    3,
  ],
])('reads a file saved %s', (_, content, line) => {
  const path = join(tempFolder(), 'file.csv');
  writeFileSync(path, content);
  const rows = readRows(path, ['url', 'objective']);
  expect(rows.map((row) => [row.line, Object.values(row.values)])).toEqual([
    [line, ['http://a.example/', 'Größe, bitte']],
  ]);
});

it('reads quotes inside a cell as text, and loses no other row to one that is never closed', () => {
  const path = join(tempFolder(), 'file.csv');
  writeFileSync(path, 'url,objective\na,The 12" kite\nb,"Two\nlines, ""quoted"" too"\nc,"Never closed\nd,Plain\n');
  expect(readRows(path, ['url', 'objective']).map((row) => [row.line, row.values?.objective ?? row.fault])).toEqual([
    [2, 'The 12" kite'],
    [3, 'Two\nlines, "quoted" too'],
    [5, 'It has a quote that is never closed.'],
    [6, 'Plain'],
  ]);
});

it.each([
  ['CSV', 'Source;Operation;ID;Note\nsite;item;1;first\nsite;item;"two\nsite;item;two\nSite;Item;"4"\n', [2, 3, 4, 5]],
  [
    'JSON Lines',
    '{"source":"site","operation":"item","input":{"id":1}}\n{oops\n{"source":"nope","operation":"item"}\n{"source":"site","operation":"item","id":4}',
    [1, 2, 3, 4],
  ],
])('reports the bad rows of %s by number, and runs the rest', async (_, file, lines) => {
  const { code, stdout, stderr } = await runCli(['batch', 'file'], await start(file));
  expect(resultsOf(stdout).map(({ row, output, failure }) => [row, output?.name ?? failure.code])).toEqual(
    ['Item 1', 'BAD_INPUT', 'BAD_INPUT', 'Item 4'].map((result, index) => [lines[index], result]),
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Row ${lines[1]}: BAD_INPUT`)]);
});

it('goes on after a kill from where it was, and reads afresh once it has reached its end', async () => {
  const { site, cwd } = await start('id\n1\n2\n3\n4\n');
  const args = [
    'batch',
    'file',
    '--source',
    'site',
    '--operation',
    'item',
    '--workers',
    '1',
    '--only-hosts',
    '127.0.0.1',
  ];
  site.routes['/3'] = () => undefined;
  const child = spawn(process.execPath, [CLI, ...args], { cwd });
  await vi.waitUntil(() => site.hits('/3'), { timeout: 60_000 });
  child.kill('SIGKILL');
  await once(child, 'exit');
  delete site.routes['/3'];

  const { code, stdout } = await runCli(args, { cwd });
  expect([code, resultsOf(stdout).map(({ output }) => output.id)]).toEqual([0, [1, 2, 3, 4]]);
  expect([site.hits('/1'), site.hits('/2'), site.hits('/4')]).toEqual([1, 1, 1]);
  await runCli(args, { cwd });
  expect(site.hits('/1')).toBe(2);
});

it('does each write once, however often its file is run', async () => {
  const { site, cwd } = await start('id\n1\n1\n2\n');
  const args = ['batch', 'file', '--source', 'site', '--operation', 'like', '--allow-writes'];
  for (const _ of [1, 2]) expect((await runCli(args, { cwd })).code).toBe(0);
  expect(site.requestedPaths().sort()).toEqual(['/1', '/1', '/2']);
});

it.each([
  ['CSV', 'id,allow writes\n(7),yes\n#DIV/0!,yes\n'],
  ['JSON Lines', '{"ID":"(7)","allow writes":"yes","profile":""}\n{"input":{"id":"#DIV/0!"},"allowWrites":true}'],
])('sends a site what the cells of %s say, or nothing', async (_, file) => {
  const { site, cwd } = await start(file);
  const { code, stderr } = await runCli(['batch', 'file', '--source', 'site', '--operation', 'like'], { cwd });
  expect([code, site.requestedPaths(), stderr]).toEqual([1, ['/-7'], expect.stringContaining("a spreadsheet's error")]);
});

it("does another host's rows while those before them wait", async () => {
  const [slow, well] = await Promise.all([startSite({ '*': () => undefined }), startSite({ '*': '<p>Well</p>' })]);
  const urls = [1, 2, 3].map((n) => `${slow.origin}/${n}`).concat(`${well.origin}/1`);
  const ended = runCli(['batch', 'file', '--workers', '2'], { cwd: tempFolder({ file: urls.join('\n') }) });
  await vi.waitUntil(() => well.hits('/1') && slow.hits('/1') && slow.hits('/2'), { timeout: 15_000 });
  expect(slow.hits('/3')).toBe(0);
  slow.routes['*'] = '<p>Slow</p>';
  for (const { response } of slow.visits) if (!response.writableEnded) response.end('<p>Slow</p>');
  expect((await ended).code).toBe(0);
});

/** Runs a command whose output goes to a file with room for 100 bytes, as on a disk that fills. */
async function runCutShort(args, cwd) {
  const LARGEST_FILE = 2 ** 26;
  const output = openSync(join(cwd, 'output'), 'a');
  ftruncateSync(output, LARGEST_FILE - 100);
  const limited = `trap '' XFSZ; ulimit -f ${LARGEST_FILE / 1024}; exec "$@"`;
  const command = [process.execPath, CLI, ...args, '--only-hosts', '127.0.0.1'];
  const child = spawn('bash', ['-c', limited, 'bash', ...command], { cwd, stdio: ['ignore', output, 'pipe'] });
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  closeSync(output);
  expect([code, stderr]).toEqual([1, expect.stringContaining('could not all be written')]);
}

it('fails when its output is cut short, as query and crawl do, and loses nothing to it', async () => {
  const { site, cwd } = await start('id\n1\n');
  const batch = ['batch', 'file', '--source', 'site', '--operation', 'item'];
  await runCutShort(batch, cwd);
  expect([resultsOf((await runCli(batch, { cwd })).stdout).length, site.hits('/1')]).toEqual([1, 1]);
  await runCutShort(['query', '{ site { item(id: 2) { name } } }'], cwd);

  const crawl = ['crawl', `${site.origin}/docs/`];
  site.routes['/sitemap.xml'] = { status: 404 };
  await runCutShort(crawl, cwd);
  expect((await runCli(crawl, { cwd })).stdout).toContain('Item docs/');
});

import { hash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defineSource, entity, file, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { SAVE, SECRETS, SIGNED_IN, startClub } from '../login/club.js';
import { errorsOf, runCli, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const BYTES = randomBytes(5000);
const FACTS = { bytes: 5000, sha256: hash('sha256', BYTES), base64: BYTES.toString('base64') };

it('fetches a private file only when asked, after a new login if need be, and serves it to its own keys alone', async () => {
  const club = await startClub();
  club.routes['/notes/one'] = club.members(() => ({
    body: `${SIGNED_IN}<h1>One</h1><a class="scan" href="/scan.svg">Scan</a>`,
  }));
  club.routes['/scan.svg'] = (visit) => {
    const reply = club.members(() => ({ body: BYTES }))(visit);
    return reply.body === BYTES ? { body: BYTES, headers: { 'content-type': 'image/svg+xml' } } : reply;
  };
  const fields = { id: z.string(), scan: file() };
  const Note = entity('Note', { key: 'id', url: '/notes/{id}', auth: true, fields, read: { scan: '.scan@href' } });
  const login = { url: '/login', signedIn: 'a[href="/logout"]' };
  const keys = [
    { name: 'own', key: 'own-key-0123456789', profiles: ['me'], sources: ['club'] },
    { name: 'other', key: 'other-key-0123456789', profiles: ['you'] },
  ];
  const { gateway, url, query } = await serveGateway({
    sources: [defineSource({ name: 'club', origin: club.origin, login, queries: { note: one(Note) } })],
    apiKeys: join(tempFolder({ 'keys.json': JSON.stringify({ keys }) }), 'keys.json'),
  });
  const [own, other] = keys.map(({ key }) => ({ authorization: `Bearer ${key}` }));
  await gateway.query(SAVE, { origin: club.origin, secrets: SECRETS });
  const scan = async (selection) =>
    (await query(`{ club(profile: "me") { note(id: "one") { scan { ${selection} } } } }`, {}, own)).data.club.note.scan;

  const { download } = await scan('url download');
  expect(club.hits('/scan.svg')).toBe(0);
  expect([await scan('name type bytes sha256 base64'), club.hits('/scan.svg')]).toEqual([
    { name: 'scan.svg', type: 'image/svg+xml', ...FACTS },
    1,
  ]);
  club.expire();
  const reply = await fetch(url + download, { headers: own });
  expect(Buffer.from(await reply.arrayBuffer())).toEqual(BYTES);
  expect(Object.fromEntries(reply.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': "attachment; filename*=UTF-8''scan.svg",
  });
  const statusOf = async (path, headers) => (await fetch(url + path, { headers })).status;
  expect([await statusOf(download, other), await statusOf(download, {}), await statusOf(`${download}x`, own)]).toEqual([
    403, 401, 404,
  ]);

  const LOGIN = 'mutation { login(source: "club", profile: "me") { id } }';
  expect([errorsOf(await query(LOGIN, {}, own)), errorsOf(await query(LOGIN, {}, other))]).toEqual([[], ['FORBIDDEN']]);
});

it('gives any address as a file, one larger than a page too, and refuses what is past the limit', async () => {
  const site = await startSite({
    '/a': {
      body: BYTES,
      headers: {
        'content-type': 'application/zip',
        'content-disposition': "attachment; filename*=UTF-8''..%2Fcaf%C3%A9.zip",
      },
    },
    '/large': {
      body: gzipSync(Buffer.alloc(33 * 2 ** 20)),
      headers: { 'content-type': 'text/plain', 'content-encoding': 'gzip' },
    },
    '/huge': ({ response }) => void response.writeHead(200, { 'content-length': 2 ** 31 }).write('x'),
  });
  const gateway = await startGateway({ allowPrivate: ['127.0.0.1'] });
  const ask = (path, selection) => gateway.query(`{ page(url: "${site.origin}${path}") { ${selection} } }`);
  expect((await ask('/a', 'file { name bytes sha256 base64 }')).data.page.file).toEqual({ name: 'café.zip', ...FACTS });
  expect((await ask('/a', 'kind file { sha256 }')).data.page).toEqual({
    kind: 'binary',
    file: { sha256: FACTS.sha256 },
  });
  const large = await ask('/large', 'file { bytes base64 }');
  expect([large.data.page.file.bytes, errorsOf(large)]).toEqual([33 * 2 ** 20, ['TOO_LARGE page.file.base64']]);
  expect(errorsOf(await ask('/huge', 'file { bytes }'))).toEqual(['TOO_LARGE page']);
  expect(await ask('/none', 'file { bytes }')).toMatchObject({ data: { page: null } });
});

it('saves a file and a screenshot from the command line, and keeps the old file if it cannot', async () => {
  const site = await startSite({
    '/a': { body: BYTES },
    '/tall': '<!doctype html><body style="margin:0"><div style="height:3000px">Tall<img src="/a" loading="lazy"></div>',
  });
  const cwd = tempFolder();
  const run = (path, ...flags) =>
    runCli(['fetch', site.origin + path, '--allow-private', '127.0.0.1', ...flags], { cwd });
  writeFileSync(join(cwd, 'a.bin'), 'old');
  expect([(await run('/none', '-o', 'a.bin')).code, readFileSync(join(cwd, 'a.bin'), 'utf8')]).toEqual([1, 'old']);
  await run('/a', '-o', 'a.bin');
  expect(readFileSync(join(cwd, 'a.bin'))).toEqual(BYTES);
  await run('/tall', '--screenshot', 'tall.png', '--full');
  const png = readFileSync(join(cwd, 'tall.png'));
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(20)]).toEqual(['PNG', 3000]);
  expect(site.hits('/a')).toBe(2);
});

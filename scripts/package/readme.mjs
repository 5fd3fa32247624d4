// Does what README.md tells a reader to do, block by block. A block that it cannot run is a failure.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote, run, start } from './shell.mjs';

const INSTALL = /^npm (pack|install) .*$/gm;

/** The README's way into a user's own project, from the clone at `clone`. */
export async function installByReadme(readme, clone, place) {
  for (const line of readme.match(INSTALL)) await run(line.replace('/path/to/sitegraph', quote(clone)), place);
}

async function assertFree(port) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch(() => assert.fail(`The README needs port ${port}, which is in use.`));
  await once(server.close(), 'close');
}

async function serve(line, reader) {
  const server = start(line, reader.place);
  reader.servers.push(server);
  while (!server.said.all.includes('/graphql')) {
    assert.ok(server.isRunning(), `"${line}" ended:\n${server.said.all}`);
    await sleep(100);
  }
}

async function typeCommands(code, reader) {
  for (const line of code.replaceAll('\\\n', '').trim().split('\n')) {
    if (line.startsWith('npx sitegraph serve')) await serve(line, reader);
    else if (!line.match(INSTALL)) reader.printed = await run(line, reader.place);
  }
}

function compareReply(code, { printed }) {
  const { data, errors } = JSON.parse(printed);
  assert.equal(errors, undefined);
  assert.deepEqual(data, JSON.parse(code).data);
}

async function saveFile(code, { place }) {
  const name = code.match(/^\/\/ (\S+)\n/)?.[1];
  assert.ok(name, `A block of code must name its file in its first line:\n${code}`);
  mkdirSync(dirname(join(place.cwd, name)), { recursive: true });
  writeFileSync(join(place.cwd, name), code);
  if (!name.endsWith('.mjs')) return;
  const printed = await run(`node ${name}`, place);
  assert.match(printed, /\w: '/, `${name} printed no values.`);
  assert.doesNotMatch(printed, /error|message:|undefined/i);
}

const BY_LANGUAGE = { sh: typeCommands, json: compareReply, ts: saveFile, js: saveFile };

/** All but the install, which `installByReadme` has done. */
export async function followReadme(readme, place) {
  const blocks = [...readme.matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  for (const [, port] of readme.matchAll(/127\.0\.0\.1:(\d+)/g)) await assertFree(Number(port));
  const reader = { place, servers: [], printed: '' };
  try {
    for (const [, language, code] of blocks) {
      assert.ok(BY_LANGUAGE[language], `There is no way to run this block of the README:\n${code}`);
      await BY_LANGUAGE[language](code, reader);
    }
    for (const [, url] of readme.matchAll(/<(http:\/\/127\.0\.0\.1:\S+?)>/g)) {
      const reply = await fetch(url, { headers: { accept: 'text/html' } });
      assert.match(`${reply.status} ${await reply.text()}`, /^200 \s*<!doctype html/i, `${url} is not a page.`);
    }
  } finally {
    for (const server of reader.servers) server.stop();
    await Promise.all(reader.servers.map(({ ended }) => ended));
  }
}

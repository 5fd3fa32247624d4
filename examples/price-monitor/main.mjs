import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createJiti } from 'jiti';
import { openShops } from './servers/index.mjs';

const shops = await openShops();
const origins = Object.entries(shops).map(([name, { origin }]) => `${name}=${origin}`);
const env = { ...process.env, SITEGRAPH_ONLY_HOSTS: '127.0.0.1', SITEGRAPH_ORIGIN: origins.join() };
const label = ({ name, cents }) => `${name}: ${(cents / 100).toFixed(2)} EUR`;
const goods = () => Object.values(shops).flatMap((shop) => shop.goods);
const truth = () =>
  goods()
    .sort((a, b) => a.cents - b.cents)
    .map(label);
const sitegraph = (...args) => execFileSync('npx', ['sitegraph', ...args], { env, stdio: 'inherit' });

async function serve() {
  const gateway = spawn('npx', ['sitegraph', 'serve', '--port', '0'], { env, detached: true });
  // npx does not pass a signal on, so its whole process group is told.
  process.on('exit', () => gateway.exitCode === null && process.kill(-gateway.pid));
  process.on('SIGINT', () => process.exit(1));
  let said = '';
  gateway.stderr.on('data', (text) => {
    said += text;
    process.stderr.write(text);
  });
  const address = () => said.match(/http:\S+\/graphql/)?.[0];
  await until(address);
  return address();
}

async function until(isSo) {
  for (const end = Date.now() + 120_000; !(await isSo()); await sleep(50))
    assert.ok(Date.now() < end, `Never so: ${isSo}`);
}

/** Changes a price, waits until a sync has stored it, and gives what should be reported. */
async function changePrice(shop, index, cents) {
  const good = Object.assign(shop.goods[index], { cents });
  await until(async () => (await compare(url)).includes(label(good)));
  return `CHANGED ${label(good)}`;
}

/** Connects, takes the next changes, and leaves. */
async function take(count) {
  const taken = [];
  for await (const change of changesAfter(url, seq)) {
    seq = change.seq;
    if (taken.push(change.news) === count) return taken;
  }
}

rmSync('.sitegraph', { recursive: true, force: true });
sitegraph('dataset', 'save', 'prices', 'prices.graphql', '--schedule', '1s');
sitegraph('codegen', '--out', 'generated');
const { changesAfter, compare } = await createJiti(import.meta.url).import('./monitor.ts');
const url = await serve();
let seq = 0;

const first = truth();
assert.deepEqual((await take(first.length)).sort(), first.map((offer) => `ADDED ${offer}`).sort());
assert.deepEqual(await compare(url), first);
const start = new Date().toISOString();
console.log('one dataset has all three shops');

const { hearth, brewly, kruse } = shops;
const dip = [await changePrice(brewly, 1, 7499), await changePrice(brewly, 1, 8860)];
assert.deepEqual(await take(2), dip);
console.log(`while no client was connected: ${dip.join(', then ')}`);

console.log('hearth goes down, and kruse is redesigned');
Object.assign(hearth, { down: true, requests: 0 });
kruse.redesign();
kruse.requests = 0;
await until(() => hearth.requests >= 6 && kruse.requests >= 2);
const cut = await changePrice(kruse, 2, 119900);
assert.deepEqual(await take(1), [cut], 'Neither an outage nor a redesign is a change.');

console.log('hearth is back');
hearth.down = false;
const last = await changePrice(hearth, 0, 5900);
assert.deepEqual(await take(1), [last]);

assert.deepEqual(await compare(url), truth());
assert.deepEqual(await compare(url, start), first);
console.log('no false change, no wrong price, and the first prices can still be read');
process.exit();

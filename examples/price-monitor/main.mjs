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
const truth = () => Object.fromEntries(Object.entries(shops).map(([name, { goods }]) => [name, goods.map(label)]));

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
  for (const end = Date.now() + 120_000; !isSo(); await sleep(50)) assert.ok(Date.now() < end, `Never so: ${isSo}`);
}

async function changePrice(shop, index, cents) {
  shop.goods[index].cents = cents;
  await until(() => reports.length > 0);
  assert.deepEqual(reports.splice(0), [[label(shop.goods[index])]]);
  console.log(`changed: ${label(shop.goods[index])}`);
}

rmSync('.sitegraph', { recursive: true, force: true });
execFileSync('npx', ['sitegraph', 'codegen', '--out', 'generated'], { env, stdio: 'inherit' });
const { compare, watch } = await createJiti(import.meta.url).import('./monitor.ts');
const url = await serve();

assert.deepEqual(await compare(url), { prices: truth(), failures: [] });
console.log('one query read all three shops');

const reports = [];
const stop = new AbortController();
const watching = watch(url, (news) => reports.push(news), stop.signal);
await until(() => reports.length === 3);
assert.deepEqual(reports.splice(0).sort(), Object.values(truth()).sort());
await changePrice(shops.brewly, 1, 7499);

console.log('hearth goes down, and kruse is redesigned');
const { hearth, kruse } = shops;
Object.assign(hearth, { down: true, requests: 0 });
kruse.redesign();
kruse.requests = 0;
await until(() => hearth.requests >= 6 && kruse.requests >= 10);
assert.deepEqual(reports, [], 'Neither an outage nor a redesign is a change.');
await changePrice(kruse, 2, 119900);

console.log('hearth is back');
hearth.down = false;
await changePrice(hearth, 0, 5900);

assert.deepEqual(await compare(url), { prices: truth(), failures: [] });
assert.deepEqual(reports, []);
stop.abort();
await watching;
console.log('no false change, and no wrong price');
process.exit();

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { startGateway, tempFolder } from '../support/gateway.js';
import { bySlug, clientOf, STORES, startShop, toy, useStores } from './shop.js';

const storeOf = useStores();
const SEED = Number(process.env.SEED ?? 20261);
const RUNS = Number(process.env.RUNS ?? 6);

const edit = fc.record({
  kind: fc.constantFrom('add', 'add', 'stock', 'price', 'remove', 'move', 'halve'),
  at: fc.nat(99),
  value: fc.nat(99),
});
/** What befalls one sync, from its request number `from` on. */
const trouble = fc.record({
  kind: fc.constantFrom('503', '404', 'garbled', 'empty', 'kill', 'kill', 'edit'),
  from: fc.nat(20),
  length: fc.integer({ min: 1, max: 8 }),
  edit,
});
const round = fc.record({ edits: fc.array(edit, { maxLength: 4 }), troubles: fc.array(trouble, { maxLength: 2 }) });

const FAULTS = {
  503: () => ({ status: 503 }),
  404: () => ({ status: 404 }),
  garbled: (path) => (path.includes('toy-') ? '<h1>Toy</h1><p class="stock">ask us</p>' : undefined),
  empty: (path) => (path === '/toys' ? '<h1>Toys</h1><ul></ul><p>No results found.</p>' : undefined),
};

/** A new store with all that this one has committed, and its open runs left to a dead process: what a kill leaves. */
async function remainsOf(gateway, kind) {
  const rows = [];
  await gateway.deps.store.dump(async (each) => void rows.push(each));
  const options = { ...(await storeOf(kind)), data: tempFolder() };
  const store = await openStore(options.database ?? join(options.data, 'store.sqlite'));
  async function* aged() {
    for (const { table, row } of rows) {
      if (['leases', 'locks', 'recovery'].includes(row.collection)) continue;
      yield { table, row: table === 'runs' ? { ...row, created_at: row.created_at - 60_000 } : row };
    }
  }
  await store.load(aged()).finally(store.close);
  return options;
}

function replay(changes) {
  const rows = new Map();
  for (const [index, { seq, kind, key, before, after }] of changes.entries()) {
    expect([seq, before, kind]).toEqual([
      index + 1,
      rows.get(key) ?? null,
      after ? (before ? 'CHANGED' : 'ADDED') : 'REMOVED',
    ]);
    expect(after).not.toEqual(before);
    if (after) rows.set(key, after);
    else rows.delete(key);
  }
  return bySlug([...rows.values()]);
}

async function play(kind, rounds) {
  const shop = await startShop(11);
  let [made, gateway] = [11, await startGateway({ ...shop.options, ...(await storeOf(kind)) })];
  const toys = clientOf({ query: (document, variables) => gateway.query(document, variables) });
  const everShown = new Set();
  const noteShown = () => {
    for (const { slug, price, stock } of shop.toys)
      everShown.add(`${slug} price ${price}`).add(`${slug} stock ${stock}`);
  };
  function apply({ kind, at, value }) {
    const index = at % shop.toys.length;
    if (kind === 'add' || shop.toys.length < 3) shop.toys.splice(index, 0, toy(++made));
    else if (kind === 'stock') shop.toys[index].stock = value;
    else if (kind === 'price') shop.toys[index].price = `${value}.25`;
    else if (kind === 'move') shop.toys.splice(value % shop.toys.length, 0, ...shop.toys.splice(index, 1));
    else shop.toys.splice(index, kind === 'halve' ? shop.toys.length >> 1 : 1);
    noteShown();
  }

  async function sync(troubles) {
    let [requests, killed, kill] = [0, undefined, (_) => {}];
    const death = new Promise((resolve) => {
      kill = resolve;
    });
    const id = await toys.start();
    shop.intercept = async (path) => {
      const number = requests++;
      for (const { kind: what, from, length, edit } of troubles) {
        if (number === from && what === 'edit') apply(edit);
        if (number === from && what === 'kill' && !killed) {
          killed = remainsOf(gateway, kind);
          kill(killed);
          await killed;
        }
        if (number >= from && number < from + length && FAULTS[what]) return FAULTS[what](path);
      }
    };
    const ended = toys.ended(id);
    await Promise.race([death, ended]);
    if (killed) {
      const [old, remains] = [gateway, await killed];
      old.services.datasets.stop();
      await ended;
      await old.shutdown();
      gateway = await startGateway({ ...shop.options, ...remains });
    }
    return toys.ended(id);
  }

  noteShown();
  await toys.save();
  const states = [];
  let wasEmpty = false;
  for (const { edits, troubles } of [{ edits: [], troubles: [] }, ...rounds]) {
    edits.forEach(apply);
    // A list that two syncs in a row find empty is believed, as it should be.
    const allowed = troubles.filter((each) => !(wasEmpty && each.kind === 'empty'));
    wasEmpty ||= allowed.some((each) => each.kind === 'empty');
    await sync(allowed);
    states.push({ at: new Date().toISOString(), rows: bySlug(await toys.rows()) });
    await sleep(2);
  }
  await sync([]);
  expect((await sync([])).status).toBe('SUCCEEDED');

  const changes = await toys.changes();
  expect(bySlug(await toys.rows())).toEqual(shop.truth());
  expect(replay(changes)).toEqual(shop.truth());
  for (const { at, rows } of states) {
    expect(bySlug(await toys.rows(`asOf: "${at}"`))).toEqual(rows);
    expect(replay(changes.filter((change) => change.at <= at))).toEqual(rows);
  }
  // No slug is used twice, so a row that comes back had never gone.
  const added = changes.filter((change) => change.kind === 'ADDED').map(({ key }) => key);
  expect(added).toEqual([...new Set(added)]);
  for (const { key, before, after } of changes.filter((change) => change.after)) {
    expect(everShown).toContain(`${key} price ${after.price.amount}`);
    if (after.stock !== null || before?.stock != null) expect(everShown).toContain(`${key} stock ${after.stock}`);
  }
  await gateway.shutdown();
}

it.each(STORES)(
  'in %s, through random edits, faults and kills, the changes give the rows and asOf each earlier state',
  { timeout: RUNS * 30_000 },
  (kind) =>
    fc.assert(
      fc.asyncProperty(fc.array(round, { minLength: 4, maxLength: 6 }), (rounds) => play(kind, rounds)),
      { seed: SEED + STORES.indexOf(kind), numRuns: RUNS, endOnFailure: true },
    ),
);

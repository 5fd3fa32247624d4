import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { accounts } from './servers/accounts.mjs';
import { openPortal, seen } from './servers/portal.mjs';

const env = { ...process.env, SITEGRAPH_ONLY_HOSTS: '127.0.0.1', SITEGRAPH_ORIGIN: `portal=${await openPortal()}` };
const sitegraph = async (...args) => (await promisify(execFile)('npx', ['sitegraph', ...args], { env })).stdout;
const query = async (...args) => JSON.parse(await sitegraph('query', ...args));
const amount = (cents) => ({ amount: (cents / 100).toFixed(2) });

async function checkInvoices(name) {
  const { data, extensions } = await query('invoices.graphql', '--var', `profile=${name}`);
  const expected = accounts[name].invoices.map(({ number, issued, status, total, kwh, vat }) => ({
    number,
    issued: issued.toISOString().slice(0, 10),
    status,
    total: amount(total),
    pdf: { kwh, vat: amount(vat) },
  }));
  assert.deepEqual(data.portal.invoices.nodes, expected);
  console.log(
    `${name}: ${expected.length} invoices and their PDFs, with ${extensions.cost.browserPages} browser pages`,
  );
  return extensions.cost;
}

await rm('.sitegraph', { recursive: true, force: true });
for (const [name, { password, totp }] of Object.entries(accounts)) {
  const secrets = [`username=${name}`, `password=${password}`, `totp=${totp}`];
  await sitegraph('profile', 'save', name, 'portal', ...secrets.flatMap((secret) => ['--secret', secret]));
  await checkInvoices(name);
}

const [{ number }] = accounts.ann.invoices;
const peek = await query(`{ portal(profile: "bob") { invoice(number: "${number}") { status pdf { kwh } } } }`);
assert.deepEqual(peek.data, { portal: { invoice: null } });
console.log(`bob cannot see ann's ${number}`);

// The key makes it safe to send this twice.
const reason = 'The meter was estimated.';
const dispute = `mutation {
  portalDispute(profile: "ann", number: "${number}", reason: "${reason}", idempotencyKey: "dispute-${number}") { ticket }
}`;
for (const _ of ['once', 'again']) assert.equal((await query(dispute)).data.portalDispute.ticket, 'T-701');
assert.deepEqual(seen.disputes, [{ number, reason }]);
console.log(`ann disputed ${number}, once`);

// A mutation empties its source's cache, so these reads go to the portal.
const { browserRequests } = seen;
const cost = await checkInvoices('ann');
assert.ok(cost.fetches > 0);
assert.equal(cost.browserPages, 0);

const csv = await sitegraph('query', 'invoices.graphql', '--var', 'profile=ann', '--format', 'csv');
await writeFile('invoices.csv', csv);
const lines = csv.trim().split(/\r?\n/);
assert.equal(lines.length, 1 + accounts.ann.invoices.length);
assert.equal(lines[0], 'number,issued,status,total.amount,pdf.kwh,pdf.vat.amount');
assert.equal(lines[1], 'NW-20931,2025-09-03,Disputed,1405.77,4120,116.07');
assert.deepEqual({ logins: seen.logins, browserRequests: seen.browserRequests }, { logins: 2, browserRequests });
console.log(`wrote invoices.csv:\n${csv}`);

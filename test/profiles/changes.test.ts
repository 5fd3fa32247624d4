import { defineSource, entity, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { serveGateway, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const [A, B] = ['https://a.example', 'https://b.example'];

it('changes one secret or drops one origin, and keeps the rest', async () => {
  const gateway = await startGateway();
  const { profiles } = gateway.services;
  const storageState = [{ name: 'sid', value: 'abc' }];
  for (const origin of [A, B])
    await profiles.save({
      id: 'me',
      origin,
      secrets: { username: 'ann', password: 'old', totp: 'KEY', pet: 'Rex' },
      storageState,
    });
  await gateway.query(`mutation { saveProfile(id: "me", origin: "${A}", merge: true, secrets: { password: "new", pet: null }) { id }
    removeProfile(id: "me", origin: "${B}") }`);
  const profile = await profiles.open('me', A);
  expect([profile.secrets, profile.headersFor(A)]).toEqual([
    { username: 'ann', password: 'new', totp: 'KEY' },
    { cookie: 'sid=abc' },
  ]);
  expect(await profiles.list()).toMatchObject([{ origins: [A] }]);
  await profiles.save({ id: 'me', origin: A, secrets: { username: 'bo' }, merge: true });
  expect((await profiles.open('me', A)).headersFor(A)).toEqual({});
});

it("leaves another site's odd cookie out, and keeps the session when an export is empty", async () => {
  const { profiles } = (await startGateway()).services;
  const odd = { name: 'x', value: 'a;ü€', domain: '.other.example' };
  await profiles.save({ id: 'me', origin: A, storageState: [odd, { name: 'sid', value: 'abc', domain: 'a.example' }] });
  for (const storageState of [[], { cookies: [], origins: [] }, [odd]])
    await expect(profiles.save({ id: 'me', origin: A, storageState })).rejects.toThrow('holds nothing');
  expect((await profiles.open('me', A)).headersFor(A)).toEqual({ cookie: 'sid=abc' });
});

it("keeps a password that is a word out of its own site's runs, and in another's data", async () => {
  const site = await startSite({ '/7': '<h1>A teapot</h1><p>copper-teapot</p>' });
  const fields = { id: z.int(), title: z.string(), slug: z.string() };
  const Pot = entity('Pot', { key: 'id', url: '/{id}', fields, read: { title: 'h1', slug: 'p' } });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'pots', origin: site.origin, queries: { pot: one(Pot) } })],
  });
  const { profiles, runs } = gateway.services;
  await profiles.save({ id: 'me', origin: A, secrets: { password: 'teapot' } });
  const { id } = await runs.submit({ source: 'pots', operation: 'pot', input: { id: 7 } });
  expect((await runs.get(id)).output).toMatchObject({ title: 'A teapot', slug: 'copper-teapot' });
  expect(profiles.redact('pass=teapot copper-teapot', A)).toBe('pass={{secret:password}} copper-teapot');
});

it('takes an integer key as a number, in a variable of either type', async () => {
  const Pot = entity('Pot', { key: 'id', fields: { id: z.int() }, api: ({ id }) => ({ id }) });
  const sources = [defineSource({ name: 'pots', origin: A, queries: { pot: one(Pot) } })];
  const gateways = [await startGateway({ sources }), await serveGateway({ sources })];
  const ask = async (type) => {
    const query = `query ($id: ${type}) { pots { ...Pot } } fragment Pot on PotsSource { pot(id: $id) { id } }`;
    return Promise.all(gateways.map(async (gateway) => (await gateway.query(query, { id: 7 })).data?.pots.pot.id));
  };
  for (const type of ['ID!', 'Int!', 'SafeInt!', 'Int = 1']) expect(await ask(type), type).toEqual([7, 7]);
  for (const type of ['Int', 'Float!', '[Int!]!']) expect(await ask(type), type).toEqual([undefined, undefined]);
});

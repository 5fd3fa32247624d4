import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function open(options = {}) {
  const site = await startSite({
    '/': '<title>Home</title><p>Welcome</p>',
    '/api/orders': ({ headers, url, method }) => ({
      json: { method, who: headers.cookie, key: headers['x-key']?.length, status: url.searchParams.get('status') },
    }),
  });
  const gateway = await startGateway(options);
  const where = `origin: "${site.origin}", name: "orders"`;
  return {
    site,
    gateway,
    register: (code: string) =>
      gateway.query(
        `mutation($code: String!) { registerAdapter(${where}, description: "Lists orders", code: $code) { hash approved } }`,
        { code },
      ),
    call: (more = '', args = {}) =>
      gateway.query(`mutation($args: JSON) { callAdapter(${where}, args: $args ${more}) }`, { args }),
  };
}

describe('a stored adapter', () => {
  it("runs in the profile's tab with its credentials, and is kept encrypted", async () => {
    const { site, gateway, register, call } = await open();
    await gateway.services.profiles.save({
      id: 'me',
      origin: site.origin,
      secrets: { cookie: 'user=ada', apiKey: 'k-93be1170aa' },
    });
    await register(`async ({ status }, { apiKey }) => {
      const unmistakable = await fetch('/api/orders?status=' + encodeURIComponent(status), { headers: { 'x-key': apiKey } });
      return { ...(await unmistakable.json()), apiKey };
    }`);
    const status = `"); throw 1; ("`;
    expect((await call('profile: "me"', { status })).data.callAdapter).toEqual({
      method: 'GET',
      who: 'user=ada',
      key: 12,
      status,
      apiKey: '{{secret:apiKey}}',
    });
    const { data } = await gateway.query(
      `{ knowledge(origin: "${site.origin}", profile: "me") { adapters { name approved } tokenNames } }`,
    );
    expect(data.knowledge).toEqual({ adapters: [{ name: 'orders', approved: true }], tokenNames: ['cookie.user'] });
    await gateway.shutdown();
    const { data: folder } = gateway.settings;
    expect(
      readdirSync(folder)
        .map((file) => readFileSync(join(folder, file), 'latin1'))
        .join(),
    ).not.toContain('unmistakable');
  });

  it('reaches no other site, returns no more than its limit, and ends on time', async () => {
    const { register, call } = await open();
    const other = await startSite({ '*': { json: {}, headers: { 'access-control-allow-origin': '*' } } });
    await register(`return (await fetch('${other.origin}/collect')).json();`);
    expect(errorsOf(await call())).toEqual(['DRIFT callAdapter']);
    expect(other.visits).toEqual([]);
    await register(`() => 'x'.repeat(2_000_000)`);
    expect(errorsOf(await call())).toEqual(['TOO_LARGE callAdapter']);
    await register('() => { for (;;); }');
    expect(errorsOf(await call('policy: { maxMs: 1500 }'))).toEqual(['BUDGET callAdapter']);
    await register('() => 1 + 1');
    expect((await call()).data.callAdapter).toBe(2);
  });

  it('logs a write before it is sent', async () => {
    const { gateway, register, call } = await open();
    await register(`return (await (await fetch('/api/orders', { method: 'POST' })).json()).method`);
    const { data, extensions } = await call();
    expect(data.callAdapter).toBe('POST');
    expect((await gateway.services.runs.events(extensions.cost.runs[0], 0)).map(({ type }) => type)).toContain(
      'EffectStarted',
    );
  });

  it('is refused with the place of a syntax error, and the one before it stays', async () => {
    const { gateway, register, call } = await open();
    expect(errorsOf(await call())).toEqual(['NOT_FOUND callAdapter']);
    await register('() => 1');
    const { errors } = await register('async (args) => {\n  return args.a +* 2;\n}');
    expect(errors[0].message).toContain('syntax error at line 2, column 18');
    expect((await gateway.query('{ adapters { code } }')).data.adapters).toEqual([{ code: '() => 1' }]);
  });

  it('is no way to a private host that callers may not reach', async () => {
    const { site, register, call } = await open({ onlyHosts: undefined });
    await register('() => document.title');
    expect(errorsOf(await call())).toEqual(['FORBIDDEN callAdapter']);
    expect(site.visits).toEqual([]);
  });
});

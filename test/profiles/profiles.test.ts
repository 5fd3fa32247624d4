import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SitegraphError } from '../../src/contracts/failure.js';
import { createLocalLocks } from '../../src/engine/run/locks.js';
import { openStore } from '../../src/store/open.js';
import { parseSecrets, parseSession } from '../../src/store/profile-input.js';
import { createProfiles } from '../../src/store/profiles.js';
import { createSecretIndex } from '../../src/store/secret-index.js';
import { startSite } from '../support/site.js';
import { redirect, startClient } from '../web/client.js';

const SHOP = 'https://shop.example.org';
const NOTHING_FOUND = { tokenHeaders: {}, sessionStorage: {} };

/** Each call of `another` stands for a further process on the same data folder. */
async function startProfiles() {
  const dataDir = mkdtempSync(join(tmpdir(), 'sitegraph-'));
  const locks = createLocalLocks();
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  async function another(key = '') {
    const store = await openStore(join(dataDir, 'store.sqlite'));
    onTestFinished(() => store.close());
    return { ...createProfiles(store.records, { dataDir, key, locks }), records: store.records };
  }
  const profiles = await another();
  async function saved(input: object, origin = SHOP) {
    await profiles.save({ id: 'me', origin, ...input });
    return profiles.open('me', origin);
  }
  return { profiles, saved, another, keyFile: join(dataDir, 'vault.key') };
}

describe('the vault', () => {
  it('keeps its key in a file that only its owner can read', async () => {
    const { saved, keyFile, profiles } = await startProfiles();
    await saved({ secrets: { password: 'open-sesame' } });
    expect(statSync(keyFile).mode & 0o777).toBe(0o600);
    expect(JSON.stringify(await profiles.records.list('profiles'))).not.toContain('open-sesame');
  });

  it('names a wrong or missing key, and loses nothing', async () => {
    const { saved, another, keyFile } = await startProfiles();
    await saved({ secrets: { token: 'first-token' } });
    const key = readFileSync(keyFile, 'utf8');
    const wrong = await another('another passphrase');
    await expect(wrong.open('me', SHOP)).rejects.toThrow('the vault key in SITEGRAPH_VAULT_KEY is not the one');
    await expect(wrong.save({ id: 'you', origin: SHOP, secrets: {} })).rejects.toMatchObject({ code: 'UNREADABLE' });
    expect(await wrong.list()).toEqual([{ id: 'me', origins: [SHOP], secretNames: ['token'] }]);
    rmSync(keyFile);
    await expect((await another()).save({ id: 'me', origin: SHOP, secrets: {} })).rejects.toThrow(
      'the vault key is missing',
    );
    expect((await (await another(key)).open('me', SHOP)).secrets).toEqual({ token: 'first-token' });
  });

  it('opens a text only under the label that sealed it', async () => {
    const { vault } = (await startProfiles()).profiles;
    const sealed = vault.seal('sécret', 'note "a"');
    expect(vault.open(sealed, 'note "a"')).toBe('sécret');
    expect(() => vault.open(sealed, 'note "b"')).toThrow('damaged');
  });
});

describe('a profile', () => {
  it.each([
    [{ token: 't0ken' }, { authorization: 'Bearer t0ken' }],
    [{ token: 'Bearer t0ken\n' }, { authorization: 'Bearer t0ken' }],
    [{ cookie: 'a=1; b=x=y' }, { cookie: 'a=1; b=x=y' }],
    [{ cookies: { a: '1' } }, { cookie: 'a=1' }],
    [{ cookies: [{ name: 'a', value: '1' }] }, { cookie: 'a=1' }],
    [{ headers: { 'X-Key': 'k', Cookie: 'a=1' } }, { 'x-key': 'k', cookie: 'a=1' }],
    [{ username: 'ann', password: 1234, anything: 'else' }, {}],
  ])('with the secrets %j sends %j, and only to its origin', async (secrets, headers) => {
    const profile = await (await startProfiles()).saved({ secrets });
    expect(profile.headersFor(`${SHOP}/a`)).toEqual(headers);
    const strangers = ['http://shop.example.org', `${SHOP}:8443`, 'https://blog.example.org', 'https://other.test'];
    for (const url of strangers) expect(profile.headersFor(url)).toEqual({});
  });

  it("follows the rules of cookies, and keeps no other site's", async () => {
    const profile = await (await startProfiles()).saved({ secrets: { cookie: 'gone=1' } });
    const lines = ['wide=1; Domain=example.org', 'deep=1; Path=/a', 'suffix=1; Domain=org', 'gone=; Max-Age=0'];
    await profile.keepCookies(`${SHOP}/`, lines);
    await profile.keepCookies('https://other.test/', ['foreign=1']);
    expect(profile.headersFor(`${SHOP}/a/b`).cookie).toBe('deep=1; wide=1');
    expect(profile.headersFor('https://api.example.org/a').cookie).toBe('wide=1');
    expect(profile.storageState().cookies).toHaveLength(2);
  });

  it('is imported from a storage state or a cookies.txt', async () => {
    const { saved } = await startProfiles();
    const cookies = [
      { name: 'a', value: '1', domain: 'shop.example.org' },
      { name: 'b', value: '2', domain: 'other.test' },
    ];
    const origins = [{ origin: SHOP, localStorage: [{ name: 'access_token', value: 'stored-token' }] }];
    expect((await saved({ storageState: { cookies, origins } })).headersFor(SHOP)).toEqual({
      cookie: 'a=1',
      authorization: 'Bearer stored-token',
    });
    const text =
      '# Netscape HTTP Cookie File\r\n#HttpOnly_.example.org\tTRUE\t/\tTRUE\t0\tsid\ts1\r\n.example.org\tTRUE\t/\tFALSE\t9\told\tx\r\n';
    expect((await saved({ storageState: text })).headersFor(SHOP)).toEqual({ cookie: 'sid=s1' });
  });

  it.each([
    [{ storageState: '{"cookies": [{"value": "hush' }, 'not valid JSON'],
    [{ storageState: { cookies: [{ value: 'hush' }] } }, 'cookies.0.name'],
    [{ storageState: { hush: 1 } }, 'neither cookies nor origins'],
    [{ storageState: 'hush' }, 'line 1'],
    [{ storageState: [{ name: 'a', value: 'hush', domain: 'other.test' }] }, 'holds nothing for'],
    [{ secrets: { token: 'hush\r\nx: y' } }, 'a header cannot'],
    [{ secrets: { cookie: 'hush' } }, 'has no name'],
    [{ secrets: 'hush' }, 'not an object'],
  ])('refuses %j, quotes none of it, and stays as it was', async (input, cause) => {
    const { saved, profiles } = await startProfiles();
    await saved({ secrets: { cookie: 'a=1' } });
    const error = await saved(input).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'BAD_INPUT', message: expect.stringContaining(cause) });
    expect(error.message).not.toContain('hush');
    expect((await profiles.open('me', SHOP)).headersFor(SHOP)).toEqual({ cookie: 'a=1' });
  });

  it('takes any input or refuses it as bad', () => {
    const fields = fc
      .array(fc.constantFrom('\t', '\n', 'TRUE', '0', 'shop.example.org', '/', '=', ';', '#', '[', 'a'))
      .map((parts) => parts.join(''));
    const handled = (value: unknown) =>
      [
        () => parseSession(value as never, new URL(SHOP)),
        () => parseSecrets({ cookie: value, headers: value } as never, new URL(SHOP)),
      ].every((parse) => {
        try {
          return Boolean(parse());
        } catch (error) {
          return error instanceof SitegraphError && error.code === 'BAD_INPUT';
        }
      });
    fc.assert(fc.property(fc.oneof(fields, fc.jsonValue()), handled), { seed: 1, numRuns: 1000 });
  });

  it('is LOGIN_REQUIRED for an origin that it was not saved for', async () => {
    const { saved, profiles } = await startProfiles();
    await saved({ secrets: {} });
    await expect(profiles.open('me', 'https://other.test')).rejects.toThrow('holds nothing for https://other.test');
    await expect(profiles.open('you', SHOP)).rejects.toMatchObject({ code: 'LOGIN_REQUIRED' });
  });

  it('changes revision when saved, signed out or made anew, and not when a cookie rotates', async () => {
    const { saved, profiles } = await startProfiles();
    const revisionNow = async () => (await profiles.open('me', SHOP)).revision;
    const first = await saved({ secrets: { username: 'ann' } });
    await first.keepCookies(SHOP, ['sid=1']);
    await first.keepLogin(first.storageState(), NOTHING_FOUND);
    expect(await revisionNow()).toBe(first.revision);
    const revisions = [first.revision, (await saved({ secrets: { username: 'bob' } })).revision];
    await profiles.logout('me');
    revisions.push(await revisionNow());
    await profiles.remove('me');
    revisions.push((await saved({ secrets: { username: 'ann' } })).revision);
    expect(new Set(revisions).size).toBe(4);
  });

  it("never hands one person's session to the next, even from a run that is still going", async () => {
    const { saved, profiles } = await startProfiles();
    const ann = await saved({ secrets: { username: 'ann' } });
    await ann.keepCookies(SHOP, ['sid=ann']);
    await saved({ secrets: { username: 'bob' } });
    await ann.keepCookies(SHOP, ['sid=ann2']);
    expect((await profiles.open('me', SHOP)).headersFor(SHOP)).toEqual({});
    await profiles.remove('me');
    await ann.keepCookies(SHOP, ['sid=ann3']);
    expect(await profiles.list()).toEqual([]);
  });

  it('keeps what HTTP and a browser each changed, and follows a renewed token', async () => {
    const profile = await (await startProfiles()).saved({ secrets: { cookie: 'sid=1; theme=light' } });
    const origins = (jwt: string) => [
      { origin: SHOP, localStorage: [{ name: 'auth', value: JSON.stringify({ jwt }) }] },
    ];
    await profile.keepLogin(
      { ...profile.storageState(), origins: origins('old') },
      { ...NOTHING_FOUND, tokenHeaders: { [SHOP]: { 'x-auth': 'JWT old' } } },
    );
    const { cookies } = profile.storageState();
    await profile.keepCookies(SHOP, ['sid=2']);
    await profile.keepStorageState({
      cookies: [cookies[0], { ...cookies[1], value: 'dark' }],
      origins: origins('new'),
    });
    expect(profile.headersFor(SHOP)).toEqual({ cookie: 'sid=2; theme=dark', 'x-auth': 'JWT new' });
  });

  it('spends a cookie once, when two processes fetch from a site that rotates it', async () => {
    let current = 0;
    const site = await startSite({
      '/': ({ headers }) =>
        headers.cookie === `sid=${current}` ? { headers: { 'set-cookie': `sid=${++current}` }, body: 'in' } : 'out',
    });
    const { saved, another } = await startProfiles();
    const both = [
      await saved({ secrets: { cookie: 'sid=0' } }, site.origin),
      await (await another()).open('me', site.origin),
    ];
    const { text } = startClient();
    const pages = await Promise.all(
      Array.from({ length: 20 }, (_, n) => text(site.origin, { access: { profile: both[n % 2] } })),
    );
    expect(new Set(pages)).toEqual(new Set(['in']));
  });

  it('stays behind when a redirect leaves for another port', async () => {
    const other = await startSite({ '/': 'end' });
    const site = await startSite({ '/': redirect(other.origin) });
    const profile = await (await startProfiles()).saved({ secrets: { cookie: 'a=1', token: 't0ken' } }, site.origin);
    await startClient().fetch(site.origin, { access: { profile } });
    expect(site.visits[0].headers).toMatchObject({ cookie: 'a=1', authorization: 'Bearer t0ken' });
    expect(JSON.stringify(other.visits[0].headers)).not.toMatch(/a=1|t0ken/);
  });
});

describe('redaction', () => {
  it('hides a secret in each spelling, and cookies that were rotated away', async () => {
    const { saved, profiles } = await startProfiles();
    const password = 'p&ss "w<rd';
    const profile = await saved({ secrets: { username: 'ann', password, cookie: 'sid=first-session' } });
    await profile.keepCookies(SHOP, ['sid=second-session']);
    const spellings = [
      password,
      encodeURIComponent(password),
      'p&amp;ss &quot;w&lt;rd',
      JSON.stringify(password).slice(1, -1),
      btoa(`ann:${password}`),
    ];
    expect(profiles.redact({ deep: [spellings] })).toEqual({ deep: [spellings.map(() => '{{secret:password}}')] });
    expect(profiles.redact('first-session second-session')).toBe('{{secret:sid}} {{secret:sid}}');
  });

  it('hides a secret wherever it stands, and can be applied twice', () => {
    const piece = fc.string({ unit: fc.constantFrom(...'ab{}é ') });
    const hidden = (before: string, after: string) => {
      const index = createSecretIndex();
      for (const secret of ['secret', '{ab}a{ba']) index.add(secret, '{{secret:password}}');
      const once = index.replace(`${before}{ab}a{ba${after}`);
      return !once.includes('{ab}a{ba') && index.replace(once) === once;
    };
    fc.assert(fc.property(piece, piece, hidden), { seed: 1 });
  });

  it('leaves names, settings and longer words alone', async () => {
    const { saved, profiles } = await startProfiles();
    await saved({
      secrets: { username: 'annabelle', password: 'test', cookie: 'tz=Europe/Berlin; auth_user=annabelle' },
    });
    const data = { author: 'annabelle', title: 'The latest from Europe/Berlin' };
    expect(profiles.redact(data)).toBe(data);
  });
});

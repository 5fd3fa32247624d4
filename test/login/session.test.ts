import { action, defineSource, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { filesIn, joinClub, PASSWORD, SAVE, SECRETS, SIGNED_IN, see, startClub } from './club.js';

const TEN = Array.from({ length: 10 }, (_, n) => `n${n}`);
const NOTES = 'notes { nodes { id } }';
const BOTH = { nodes: [{ id: 'one' }, { id: 'two' }] };

describe('a site that allows one login at a time and rotates its cookie', () => {
  it('gives ten right answers for one login after the session expires', async () => {
    const club = await startClub({ rotates: true });
    const { title } = await joinClub(club.origin);
    expect(await title()).toBe('Note one');
    club.expire();
    expect(await Promise.all(TEN.map((id) => title(id)))).toEqual(TEN.map((id) => `Note ${id}`));
    expect(club.state.logins).toBe(2);
  });

  it('gives LOGIN_REQUIRED, not an empty list, when there is no password', async () => {
    const club = await startClub({ rotates: true });
    club.admit();
    const { ask, gateway } = await joinClub(club.origin, { secrets: { cookie: `sid=${club.state.session}` } });
    expect((await ask(NOTES)).data.club.notes).toEqual(BOTH);
    expect((await ask(NOTES)).data.club.notes).toEqual(BOTH);
    club.expire();
    for (const result of [await ask(NOTES), await gateway.query(`{ club { ${NOTES} } }`)]) {
      expect([result.data.club.notes, errorsOf(result)]).toEqual([null, ['LOGIN_REQUIRED club.notes']]);
    }
  });

  it('needs no browser, and no second login after a restart', async () => {
    const club = await startClub({ rotates: true });
    const data = tempFolder();
    const first = await joinClub(club.origin, { data });
    expect(await first.title('one', 'maxTier: HTML')).toBe('Note one');
    await first.gateway.shutdown();
    const { extensions } = await (await joinClub(club.origin, { data })).ask('note(id: "two") { title }');
    expect([extensions.cost.fetches, club.state.logins]).toEqual([1, 1]);
  });
});

describe.each([
  ['a 401', { status: 401 }],
  ['a 403', { status: 403 }],
  ['a 404', { status: 404, body: 'Not found' }],
  ['a redirect to the login', see('/login?next=1')],
  ['an empty list', '<h1>Notes</h1><ul></ul><p>No notes yet</p>'],
  ['only what is public', '<h1>Teaser</h1><ul><li data-id="public"><a>Public</a></ul>'],
])('a dead session that is answered with %s', (_, stranger) => {
  it('is renewed, for a record, a list and an adapter', async () => {
    const club = await startClub({ stranger });
    const { ask, title } = await joinClub(club.origin);
    await title();
    club.expire();
    expect(await title()).toBe('Note one');
    club.expire();
    expect((await ask(NOTES)).data.club.notes).toEqual(BOTH);
    club.expire();
    expect((await ask('apiNotes { nodes { id } }')).data.club.apiNotes).toEqual(BOTH);
    expect(club.state.logins).toBe(4);
  });

  it('is LOGIN_REQUIRED when it cannot be', async () => {
    const club = await startClub({ stranger });
    const { ask, title } = await joinClub(club.origin, { secrets: { cookie: 'sid=dead' } });
    expect(await title()).toMatch(/^LOGIN_REQUIRED/);
    expect(errorsOf(await ask(NOTES))).toEqual(['LOGIN_REQUIRED club.notes']);
  });
});

describe('a live session', () => {
  it('makes a 404 null and an empty list empty, with no further login', async () => {
    const club = await startClub({ stranger: { json: [] } });
    const { ask, title } = await joinClub(club.origin);
    club.state.notes = [];
    expect(await title('lost')).toBeNull();
    expect(await ask('apiNotes { nodes { id } }')).toMatchObject({ data: { club: { apiNotes: { nodes: [] } } } });
    expect(club.state.logins).toBe(1);
    club.state.notes = ['one', 'two'];
    club.expire();
    expect((await ask('apiNotes { nodes { id } }')).data.club.apiNotes).toEqual(BOTH);
  });

  it('reads a page that never shows signedIn', async () => {
    const club = await startClub();
    club.routes['/notes/print'] = club.members(() => ({ body: '<h1>Printed</h1>' }));
    const { title } = await joinClub(club.origin);
    expect([await title('print'), await title('print'), club.state.logins]).toEqual(['Printed', 'Printed', 1]);
  });

  it('does not sign in again and again for a page that refuses it anyway', async () => {
    const club = await startClub();
    club.routes['/notes/admin'] = { status: 401 };
    const { title } = await joinClub(club.origin);
    for (const _ of TEN) expect(await title('admin')).toMatch(/^LOGIN_REQUIRED/);
    expect([await title(), club.state.logins]).toEqual(['Note one', 1]);
  });

  it('ends with a logout, and its cached values with it', async () => {
    const club = await startClub();
    club.admit();
    const { gateway } = await joinClub(club.origin, { secrets: { cookie: `sid=${club.state.session}` } });
    const cached = () => gateway.query('{ club(profile: "me") { note(id: "one") { title } } }');
    expect((await cached()).data.club.note).toEqual({ title: 'Note one' });
    expect((await gateway.query('mutation { logout(id: "me") }')).data).toEqual({ logout: true });
    expect(errorsOf(await cached())).toEqual([expect.stringMatching(/^LOGIN_REQUIRED/)]);
  });
});

it("signs in for a caller's own address on the source's site, and never gives the login page in its place", async () => {
  const club = await startClub({ stranger: see('/login') });
  const { gateway, save } = await joinClub(club.origin);
  const page = () => gateway.query(`{ page(url: "${club.origin}/notes/one", profile: "me") { text(main: false) } }`);
  expect((await page()).data.page.text).toContain('Note one');
  await save({ cookie: 'sid=dead' });
  expect(errorsOf(await page())).toEqual([expect.stringMatching(/^LOGIN_REQUIRED/)]);
});

describe('a wrong password', () => {
  it('is tried once, whoever asks and across a restart, until the profile is saved anew', async () => {
    const club = await startClub();
    const data = tempFolder();
    const first = await joinClub(club.origin, { data, secrets: { username: 'ann', password: 'wrong-one' } });
    for (const answer of await Promise.all(TEN.map((id) => first.title(id))))
      expect(answer).toMatch(/^LOGIN_REQUIRED.*"No such luck"/);
    await first.gateway.shutdown();
    const { title, save } = await joinClub(club.origin, { data });
    expect([await title(), club.state.passwords]).toEqual([expect.stringContaining('did not accept'), 1]);
    await save(SECRETS);
    expect(await title()).toBe('Note one');
  });

  it('is not blamed for an outage', async () => {
    const club = await startClub();
    const login = club.routes['/login'] as (visit) => never;
    club.routes['/login'] = (visit) => (visit.method === 'POST' ? { status: 503 } : login(visit));
    const { title } = await joinClub(club.origin);
    expect(await title()).toMatch(/^UPSTREAM/);
    club.routes['/login'] = login;
    expect(await title()).toBe('Note one');
  });
});

it('renews a dead session before a write, which is then sent once', async () => {
  const club = await startClub({ stranger: { status: 401 } });
  club.routes['/add'] = club.members(() => ({ json: { count: 3 } }));
  const add = action({
    auth: true,
    input: {},
    output: { count: z.int() },
    api: (_, ctx) => ctx.json('/add', { method: 'POST' }),
  });
  const login = { url: '/login', signedIn: 'a[href="/logout"]' };
  const gateway = await startGateway({
    sources: [defineSource({ name: 'club', origin: club.origin, login, mutations: { add } })],
  });
  await gateway.query(SAVE, { origin: club.origin, secrets: SECRETS });
  await gateway.query('mutation { clubAdd(profile: "me") { count } }');
  club.expire();
  expect((await gateway.query('mutation { clubAdd(profile: "me") { count } }')).data).toEqual({
    clubAdd: { count: 3 },
  });
  expect([club.hits('/add'), club.state.logins]).toEqual([2, 2]);
});

it('leaves a planted password and cookie in no file, event, run or error', async () => {
  const club = await startClub({ rotates: true });
  const leak = () => `${PASSWORD} ${club.state.session}`;
  club.routes['/notes/echo'] = club.members(() => ({ body: `${SIGNED_IN}<h1>Echo</h1><p>${leak()}</p>` }));
  club.routes['/notes/shown'] = club.members(() => ({ body: `${SIGNED_IN}<h1>Your password is ${leak()}</h1>` }));
  club.routes['/notes/moved'] = () =>
    see(`/notes/broken?${new URLSearchParams({ sid: club.state.session, pass: PASSWORD })}`);
  club.routes['/notes/broken'] = { status: 500 };
  club.routes['/notes/away'] = () =>
    see(`/notes/one?${new URLSearchParams({ sid: club.state.session, pass: PASSWORD })}`);
  const data = tempFolder();
  const reported: unknown[] = [];
  const { gateway, title } = await joinClub(club.origin, { data, report: (error) => reported.push(String(error)) });
  const answers = [await title('echo'), await title('moved'), await title('away')];
  expect(answers).toEqual(['Echo', expect.stringMatching(/^UPSTREAM/), 'Note one']);
  await title('shown');
  const runs = await gateway.query(
    '{ profiles { id secretNames } runs { nodes { request output failure { message } events { data } } } }',
  );
  expect(runs.data.runs.nodes).toHaveLength(4);
  await gateway.shutdown();
  const places = filesIn(data);
  places.replies = JSON.stringify([answers, runs, reported]);
  const planted = [PASSWORD, 'word-91', ...club.state.sessions];
  expect(Object.keys(places).filter((name) => planted.some((secret) => places[name].includes(secret)))).toEqual([]);
});

import { TOTP } from 'otpauth';
import { defineSource, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { watchLogin } from '../../src/engine/web/login/by-hand.js';
import { startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import {
  FIELDS,
  filesIn,
  form,
  isAnn,
  joinClub,
  PASSWORD,
  posted,
  SAVE,
  SECRETS,
  SIGNED_IN,
  see,
  startClub,
} from './club.js';

const KEY = 'JBSWY3DPEHPK3PXP';
const API_NOTES = 'apiNotes { nodes { id } }';

/** An application with a login dialog, that keeps its token in `storage` and sends it in `header`. */
async function startApp(storage: string, header: string) {
  const state = { token: '', logins: 0, passwords: 0 };
  const page = `<div id="app"></div><script>
    const app = document.querySelector('#app');
    async function draw() {
      const kept = JSON.parse(${storage}.getItem('state') ?? '{}');
      const reply = await fetch('/api/notes', { headers: { '${header}': 'Bearer ' + kept.key } });
      app.innerHTML = reply.ok && kept.key ? '${SIGNED_IN}<h1>Note ' + location.pathname.split('/').pop() + '</h1>' : '<button id="open" onclick="dialog()">Sign in</button>';
    }
    function dialog() {
      app.innerHTML = '<div><input id="u" placeholder="E-mail"><div><input id="p" type="password"><button>Show</button></div><button onclick="send()">Enter</button><p role="alert"></p></div>';
    }
    async function send() {
      const reply = await fetch('/api/login', { method: 'POST', body: new URLSearchParams({ user: u.value, pass: p.value }) });
      if (!reply.ok) return void (document.querySelector('[role=alert]').textContent = 'Nope');
      ${storage}.setItem('state', await reply.text());
      draw();
    }
    draw();
  </script>`;
  const site = await startSite({
    '*': page,
    '/api/login': (visit) => {
      state.passwords++;
      if (!isAnn(posted(visit))) return { status: 401 };
      state.token = `app-token-${++state.logins}`;
      return { json: { key: state.token } };
    },
    '/api/notes': ({ headers }) =>
      state.token && headers[header] === `Bearer ${state.token}` ? { json: [{ id: 'one' }] } : { status: 401 },
  });
  return { ...site, state };
}
const DIALOG = { login: { url: '/', open: '#open' } };

describe('a login in the browser', () => {
  it.each([
    ['localStorage', 'authorization'],
    ['sessionStorage', 'x-auth-token'],
  ])('works a dialog, and carries a token from %s to plain HTTP and to later pages', async (storage, header) => {
    const app = await startApp(storage, header);
    const { ask, title } = await joinClub(app.origin, DIALOG);
    expect(await title()).toBe('Note one');
    const { data, extensions } = await ask(API_NOTES);
    expect([data.club.apiNotes.nodes, extensions.cost.browserPages, app.state.logins]).toEqual([[{ id: 'one' }], 0, 1]);
    app.state.token = '';
    expect([await title('two'), app.state.logins]).toEqual(['Note two', 2]);
  });

  it('is shared by ten rendered pages after expiry, on a site that takes each cookie once', async () => {
    const club = await startClub({ rotates: true });
    club.routes['/favicon.ico'] = { status: 404 };
    const note = one(z.object({ title: z.string() }), {
      url: '/notes/{id}',
      input: { id: z.string() },
      auth: true,
      render: true,
      read: { title: 'h1' },
    });
    const login = { url: '/login', signedIn: 'a[href="/logout"]', render: true };
    const { query } = await startGateway({
      sources: [defineSource({ name: 'club', origin: club.origin, login, queries: { note } })],
    });
    const title = async (id: string) =>
      (await query(`{ club(profile: "me") { note(id: "${id}") { title } } }`)).data.club.note?.title;
    await query(SAVE, { origin: club.origin, secrets: SECRETS });
    await title('first');
    club.expire();
    const ids = [...'0123456789'];
    expect([await Promise.all(ids.map(title)), club.state.logins]).toEqual([ids.map((id) => `Note ${id}`), 2]);
  });

  it('tries a wrong password once', async () => {
    const app = await startApp('localStorage', 'authorization');
    const { title } = await joinClub(app.origin, { ...DIALOG, secrets: { username: 'ann', password: 'wrong-one' } });
    for (const id of ['one', 'two']) expect(await title(id)).toMatch(/^LOGIN_REQUIRED.*did not accept.*"Nope"/);
    expect(app.state.passwords).toBe(1);
  });

  it('takes over a form that a script completes, and is not needed afterwards', async () => {
    const club = await startClub({ stranger: see('/login') });
    const page = `${form(`${FIELDS}<input type="hidden" name="nonce">`)}<script>document.querySelector('[name=nonce]').value = 'n'</script>`;
    club.routes['/login'] = (visit) =>
      visit.method === 'POST' && ++club.state.passwords && isAnn(posted(visit)) && posted(visit).nonce
        ? club.admit()
        : page;
    const { title } = await joinClub(club.origin);
    expect(await title('one', 'maxTier: HTML')).toMatch(/^BUDGET.*takes a browser/);
    expect([await title(), await title('two', 'maxTier: HTML'), club.state.passwords]).toEqual([
      'Note one',
      'Note two',
      1,
    ]);
  });

  it('follows steps that scripts draw, to a box for each digit of the code', async () => {
    const club = await startClub({ stranger: see('/login') });
    club.routes['/login'] = `<form id="f"></form><script>
      const steps = ['<input name="user" autocomplete="username">', '<input name="pass" type="password">', '<input name="d" maxlength="1">'.repeat(6)];
      const sent = new URLSearchParams();
      const next = () => setTimeout(() => { f.innerHTML = steps.shift() + '<button>Next</button>'; }, 50);
      f.onsubmit = async (event) => {
        event.preventDefault();
        for (const [name, value] of new FormData(f)) sent.set(name, (sent.get(name) ?? '') + value);
        if (steps.length) return next();
        await fetch('/session', { method: 'POST', body: sent });
        location = '/';
      };
      next();
    </script>`;
    const valid = (token: string) => new TOTP({ secret: KEY }).validate({ token }) !== null;
    club.routes['/session'] = (visit) =>
      isAnn(posted(visit)) && valid(posted(visit).d) ? club.admit() : { status: 401 };
    expect(await (await joinClub(club.origin, { secrets: { ...SECRETS, totp: KEY } })).title()).toBe('Note one');
  });

  it('names a wall that only scripts put up', async () => {
    const club = await startClub();
    club.routes['/login'] =
      `<body><script>document.body.innerHTML = '<p>Verify you are human</p><div class="cf-' + 'turnstile"></div>'</script>`;
    expect(await (await joinClub(club.origin)).title()).toMatch(/^BLOCKED.*Turnstile/);
  });

  it('leaves a planted password and cookie in no file when a rendered page echoes them and fails', async () => {
    const club = await startClub();
    const echo = () =>
      `<p>${PASSWORD}</p><script>fetch('/api/notes?sid=${club.state.session}'); localStorage.note = '${club.state.session}'</script>`;
    club.routes['/notes/odd'] = club.members(() => ({ body: SIGNED_IN + echo() }));
    const data = tempFolder();
    const { title, gateway } = await joinClub(club.origin, { data, login: { render: true } });
    expect(await title('odd')).toMatch(/^DRIFT/);
    await gateway.shutdown();
    const leaks = Object.entries(filesIn(data)).filter(
      ([, text]) => text.includes('word-91') || text.includes(club.state.session),
    );
    expect(leaks.map(([name]) => name)).toEqual([]);
  });

  it('keeps the session that a person makes', async () => {
    const club = await startClub();
    const { gateway, title } = await joinClub(club.origin, { secrets: {} });
    const access = { hosts: [], robots: false };
    const { state } = await gateway.deps.web.withTab(
      { access, signal: new AbortController().signal, isolated: true },
      async (tab) => {
        const watching = watchLogin(tab, {
          url: `${club.origin}/login`,
          origin: club.origin,
          access,
          signedIn: 'a[href="/logout"]',
          isDone: () => false,
        });
        await tab.page.fill('[name=user]', SECRETS.username);
        await tab.page.fill('[name=pass]', SECRETS.password);
        await tab.page.click('button');
        return watching;
      },
    );
    await gateway.services.profiles.save({ id: 'me', origin: club.origin, storageState: state as never });
    expect(await title()).toBe('Note one');
  });
});

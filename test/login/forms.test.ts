import { TOTP } from 'otpauth';
import { describe, expect, it, vi } from 'vitest';
import { errorsOf, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { FIELDS, form, isAnn, joinClub, PASSWORD, posted, SECRETS, see, startClub } from './club.js';

const KEY = 'JBSWY3DPEHPK3PXP';
const CODE_FORM = form('<label>Authentication code <input name="c"></label>', '/second');

/** A club whose login page is `page`, and which takes `user` and `pass` by POST. */
async function clubWith(page: string, afterPassword?: string) {
  const club = await startClub({ stranger: see('/login') });
  club.routes['/login'] = (visit) => {
    if (visit.method === 'GET') return page;
    club.state.passwords++;
    return isAnn(posted(visit)) ? (afterPassword ?? club.admit()) : page;
  };
  return club;
}

async function clubWithCode(accepts = (code: string) => code === '042917') {
  const club = await clubWith(form(FIELDS), CODE_FORM);
  club.routes['/second'] = (visit) =>
    accepts(posted(visit).c) ? club.admit() : `<p role="alert">Bad code</p>${CODE_FORM}`;
  return club;
}

/** The nth question of the run that is waiting. */
function question(gateway, nth = 1) {
  return vi.waitFor(async () => {
    const { data } = await gateway.query(
      '{ runs(status: WAITING) { nodes { events { runId ... on InteractionRequired { interactionId kind prompt } } } } }',
    );
    const asked = data.runs.nodes[0].events.filter((event) => event.interactionId);
    expect(asked).toHaveLength(nth);
    return asked.at(-1);
  }, 30_000);
}
const answer = (gateway, { runId, interactionId }, value) =>
  gateway.query(
    'mutation ($runId: ID!, $interactionId: ID!, $value: JSON!) { answer(runId: $runId, interactionId: $interactionId, value: $value) { id } }',
    { runId, interactionId, value },
  );

describe('a plain form', () => {
  it('is told from those that search, subscribe and register, and is sent as a browser would', async () => {
    const others = `<form action="/search"><input name="q"></form>${form('<input type="email" name="email">', '/newsletter')}${form(FIELDS, '/register')}`;
    const extras = `<input name="company"><input name="trap" style="display:none"><select name="lang"><option>de<option selected>en</select>
      <input type="checkbox" name="remember"><input type="checkbox" name="ads"><button name="do" value="no">Cancel</button><button name="do" value="in">Enter</button>`;
    const club = await clubWith(others + form(FIELDS + extras));
    expect(await (await joinClub(club.origin, { secrets: { ...SECRETS, company: 'acme' } })).title()).toBe('Note one');
    const sent = club.visits.filter(({ method }) => method === 'POST').map(posted);
    expect(sent).toEqual([
      { user: 'ann', pass: PASSWORD, company: 'acme', trap: '', lang: 'en', remember: 'on', do: 'in' },
    ]);
  });

  it('may ask for the username and the password on two steps', async () => {
    const club = await clubWith(form('<input type="email" name="user">', '/who'));
    club.routes['/who'] = (visit) =>
      form(`<input type="hidden" name="user" value="${posted(visit).user}"><input type="password" name="pass">`);
    expect(await (await joinClub(club.origin)).title()).toBe('Note one');
  });

  it('is sent by the button after its fields, when one form spans the page', async () => {
    const club = await clubWith(
      form(
        `<input name="q"><button name="do" value="find">Go</button>${FIELDS}<button name="do" value="in">Enter</button>`,
      ),
    );
    expect(await (await joinClub(club.origin)).title()).toBe('Note one');
    expect(club.visits.filter(({ method }) => method === 'POST').map(posted)).toMatchObject([{ do: 'in' }]);
  });

  it('may open with one field of any name', async () => {
    const club = await clubWith(form('<label>Konto <input name="wer"></label>', '/who'));
    club.routes['/who'] = (visit) =>
      form(`<input type="hidden" name="user" value="${posted(visit).wer}"><input type="password" name="pass">`);
    expect(await (await joinClub(club.origin)).title()).toBe('Note one');
  });

  it('has a required box ticked only when the profile has a secret of its name', async () => {
    const club = await clubWith(form(`${FIELDS}<input type="checkbox" name="terms" required>`));
    expect(await (await joinClub(club.origin)).title()).not.toBe('Note one');
    expect(club.state.passwords).toBe(0);
    expect(await (await joinClub(club.origin, { secrets: { ...SECRETS, terms: 'yes' } })).title()).toBe('Note one');
    expect(club.visits.filter(({ method }) => method === 'POST').map(posted)).toMatchObject([{ terms: 'on' }]);
  });

  it('answers a further step from a secret of the same name', async () => {
    const club = await clubWith(
      form(FIELDS),
      `<p>What was your first pet called?</p>${form('<input name="pet">', '/second')}`,
    );
    club.routes['/second'] = (visit) => (posted(visit).pet === 'Rex' ? club.admit() : { status: 401 });
    expect(await (await joinClub(club.origin, { secrets: { ...SECRETS, pet: 'Rex' } })).title()).toBe('Note one');
  });

  it('is left to the browser when a script rewrites the password', async () => {
    const club = await clubWith(
      `${form(FIELDS)}<script>addEventListener('submit', ({ target }) => { target.pass.value = btoa(target.pass.value) })</script>`,
    );
    expect([await (await joinClub(club.origin)).title('one', 'maxTier: HTML'), club.state.passwords]).toEqual([
      expect.stringContaining('takes a browser'),
      0,
    ]);
  });

  it('is tried without its handler where there is no browser, and only once if that fails', async () => {
    const page = `${form(FIELDS).replace('<form', '<form onsubmit="prepare(this)"')}<script src="/login.js"></script>`;
    const club = await clubWith(page);
    expect(await (await joinClub(club.origin, { browser: '/no/such/browser' })).title()).toBe('Note one');
    const strict = await clubWith(page);
    strict.routes['/login.js'] = {
      headers: { 'content-type': 'text/javascript' },
      body: 'prepare = (form) => { form.action += "?js" }',
    };
    strict.routes['/login'] = ({ method, url }) => {
      if (method === 'POST') strict.state.passwords++;
      return url.search ? strict.admit() : method === 'POST' ? `<p class="error">Wrong password</p>${page}` : page;
    };
    const { title } = await joinClub(strict.origin);
    for (const id of ['one', 'two']) expect(await title(id, 'maxTier: HTML')).toMatch(/without its scripts/);
    expect([await title(), strict.state.passwords]).toEqual(['Note one', 2]);
  });

  it.each([
    '<input name="user"><input name="hint" value="Password"><input type="password" name="pass" style="display:none">',
    FIELDS.replaceAll('>', ` readonly onfocus="this.removeAttribute('readonly')">`),
  ])('has fields that open at the focus: %s', async (fields) => {
    const club = await clubWith(form(fields));
    expect(await (await joinClub(club.origin)).title('one', 'maxTier: HTML')).toBe('Note one');
  });

  it('takes the fields that the source names', async () => {
    const club = await clubWith(form('<input name="user" id="a"><input name="email"><input name="pass" id="b">'));
    expect(await (await joinClub(club.origin, { login: { username: '#a', password: '#b' } })).title()).toBe('Note one');
  });

  it('gets no password when it posts to another site', async () => {
    const other = await startSite({ '*': 'thanks' });
    const club = await clubWith(form(FIELDS, `${other.origin}/login`));
    expect(await (await joinClub(club.origin)).title()).toMatch(/^FORBIDDEN.*login form belongs to/);
    expect(other.visits).toEqual([]);
  });

  it('is BLOCKED, with the password not blamed, when its CAPTCHA stops the login', async () => {
    const club = await clubWith('');
    club.routes['/login'] = form(`${FIELDS}<div class="h-captcha"></div>`);
    expect(await (await joinClub(club.origin)).title()).toMatch(/^BLOCKED.*hCaptcha/);
  });

  it('names a signedIn that never matches, and is not sent again until the source is corrected', async () => {
    const club = await clubWith(form(FIELDS));
    const data = tempFolder();
    for (const _ of ['first start', 'restart']) {
      const { title } = await joinClub(club.origin, { data, login: { signedIn: '#avatar' } });
      expect(await title()).toMatch(/^LOGIN_REQUIRED.*nothing matches `signedIn` \(#avatar\)/);
    }
    expect(club.state.passwords).toBe(1);
    expect(await (await joinClub(club.origin, { data })).title()).toBe('Note one');
  });
});

describe('a one-time code', () => {
  it.each([KEY.toLowerCase().replace(/.{4}/g, '$& '), `otpauth://totp/Club:ann?secret=${KEY}`])(
    'is made from the secret %s',
    async (totp) => {
      const club = await clubWithCode((token) => new TOTP({ secret: KEY }).validate({ token }) !== null);
      expect(await (await joinClub(club.origin, { secrets: { ...SECRETS, totp } })).title()).toBe('Note one');
    },
  );

  it('is asked of a person once for all who wait, again if wrong, and may be given to another gateway', async () => {
    const club = await clubWithCode();
    const data = tempFolder();
    const { title, gateway } = await joinClub(club.origin, { data });
    const other = (await joinClub(club.origin, { data })).gateway;
    const titles = Promise.all([title('one'), title('two')]);
    const first = await question(gateway);
    expect(first.kind).toBe('CODE');
    expect(errorsOf(await answer(gateway, first, []))).toEqual(['BAD_INPUT answer']);
    expect(errorsOf(await answer(gateway, { ...first, interactionId: 'other' }, '1'))).toEqual(['BAD_INPUT answer']);
    await answer(gateway, first, '111111');
    const second = await question(gateway, 2);
    expect(second.prompt).toContain('"Bad code"');
    await answer(other, second, '042 917');
    expect([await titles, club.state.passwords]).toEqual([['Note one', 'Note two'], 1]);
    expect(errorsOf(await answer(gateway, second, '042917'))).toEqual(['BAD_INPUT answer']);
  });

  it('that a person mistypes is not held against the password', async () => {
    const club = await clubWith(
      form(FIELDS),
      `<p>Enter the code that we sent you.</p>${form('<input name="c">', '/second')}`,
    );
    club.routes['/second'] = (visit) =>
      posted(visit).c === '042917' ? club.admit() : { status: 401, body: form(FIELDS) };
    const { title, gateway } = await joinClub(club.origin);
    const titles = [];
    for (const code of ['111111', '042917']) {
      const asked = title();
      await answer(gateway, await question(gateway), code);
      titles.push(await asked);
    }
    expect(titles).toEqual([expect.stringContaining('did not accept the one-time code'), 'Note one']);
  });

  it('that nobody gives ends the run', async () => {
    const { title } = await joinClub((await clubWithCode()).origin, { answerSeconds: 1 });
    expect(await title()).toMatch(/^LOGIN_REQUIRED.*nobody gave one in time/);
  });

  it('is no longer waited for once the run is cancelled', async () => {
    const { title, gateway } = await joinClub((await clubWithCode()).origin);
    const asked = title();
    await gateway.services.runs.cancel((await question(gateway)).runId);
    expect(await asked).toMatch(/^CANCELLED/);
  });

  it('does not hold up a shutdown', async () => {
    const { title, gateway } = await joinClub((await clubWithCode()).origin);
    const asked = title();
    await question(gateway);
    await gateway.shutdown();
    expect(await asked).toMatch(/^CANCELLED/);
  }, 20_000);
});

it('waits for a login to be approved on another device', async () => {
  const club = await clubWith(form(FIELDS), `<p>Approve this sign-in on your phone.</p>${form('', '/second')}`);
  club.routes['/second'] = club.admit;
  const { title, gateway } = await joinClub(club.origin);
  const asked = title();
  await answer(gateway, await question(gateway), true);
  expect(await asked).toBe('Note one');
});

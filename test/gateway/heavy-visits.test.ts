import { defineSource, entity, list, one, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { FIELDS, form, isAnn, joinClub, posted, SAVE, SECRETS, SIGNED_IN, see, startClub } from '../login/club.js';
import { startGateway } from '../support/gateway.js';
import { countParsed, FILLER } from '../support/heavy.js';
import { startSite } from '../support/site.js';

describe('with no tree in this thread, a heavy page', () => {
  it('is seen to say "not found", to ask for consent or to forward', async () => {
    const consent = `<h1>Before you continue</h1><form method="post" action="/choice">
      <p>We and our partners use cookies to show you personalised advertising, with your consent.</p>
      <button name="to" value="all">Accept all</button><button name="to" value="none">Reject all</button></form>`;
    const choices = [];
    const { origin } = await startSite({
      '/lost': `<h1>Page not found</h1>${FILLER}`,
      '/old': `<meta http-equiv="refresh" content="0; url=/new">${FILLER}`,
      '/new': `<title>Loom</title><p>A loom.</p>${FILLER}`,
      '/kite': () => `${choices.length ? '<title>Kite</title><p>A kite.</p>' : consent}${FILLER}`,
      '/choice': (visit) => `Kept ${choices.push(posted(visit).to)}`,
    });
    const gateway = await startGateway();
    const titleOf = async (path) => {
      const { data, errors } = await gateway.query(`{ page(url: "${origin}${path}") { title } }`);
      return errors ?? data.page?.title ?? null;
    };
    const parsed = countParsed();
    expect([await titleOf('/lost'), await titleOf('/old'), parsed.count]).toEqual([null, 'Loom', 0]);
    expect([await titleOf('/kite'), choices, parsed.count]).toEqual(['Kite', ['none'], 0]);
  });

  async function startHeavyClub() {
    const club = await startClub({ stranger: see('/login') });
    club.routes['/login'] = (visit) => {
      if (isAnn(posted(visit))) return club.admit();
      const notice = visit.method === 'POST' ? '<p class="error">Wrong password</p>' : '';
      return `<h1>Sign in</h1>${notice}${form(FIELDS)}${FILLER}`;
    };
    for (const path of ['/', '*'])
      club.routes[path] = club.members(() => ({ body: `${SIGNED_IN}<h1>Kite</h1>${FILLER}` }));
    return club;
  }

  it.each([
    ['over HTTP', {}],
    ['in the browser', { render: true }],
  ])('takes a login %s, or gives the words that refuse a password', async (_, login) => {
    const { origin } = await startHeavyClub();
    const { title, save } = await joinClub(origin, { login, secrets: { ...SECRETS, password: 'other' } });
    const parsed = countParsed();
    expect(await title()).toMatch(/^LOGIN_REQUIRED: .*"Wrong password"/);
    await save(SECRETS);
    expect([await title(), parsed.count]).toEqual(['Kite', 0]);
  });

  it("shows a draft the site's login", async () => {
    const [{ origin }, gateway] = [await startHeavyClub(), await startGateway()];
    await gateway.query(SAVE, { origin, secrets: SECRETS });
    const parsed = countParsed();
    const { data, errors } = await gateway.query(
      `{ draftSource(url: "${origin}/notes/1", profile: "me", examples: [{ field: "title", value: "Kite" }]) { source } }`,
    );
    expect([errors ?? data.draftSource.source, parsed.count]).toEqual([
      expect.stringContaining(`login: { url: '/login', signedIn: 'a[href="/logout"]' }`),
      0,
    ]);
  });

  it('is put before a model, whose values are checked against it', async () => {
    const { origin } = await startSite({
      '/toys/kite': `<p>Flies in light wind</p>${FILLER}`,
      '/toys': `<p>Oak kite</p>${FILLER}`,
    });
    const Toy = entity('Toy', {
      key: 'id',
      url: '/toys/{id}',
      fields: { id: z.string(), note: z.string(), maker: z.string() },
    });
    const queries = {
      toy: one(Toy),
      toys: list(z.object({ name: z.string() }), { url: '/toys', objective: 'List the toys' }),
    };
    const model = scriptedModel((request) => ({
      json: JSON.stringify(request).includes('Oak kite')
        ? { items: [{ name: 'Oak kite' }] }
        : { note: 'FLIES in light wind', maker: 'Made up' },
    }));
    const gateway = await startGateway({ sources: [defineSource({ name: 'site', origin, queries })], model });
    const parsed = countParsed();
    const { data, errors } = await gateway.query(
      '{ site(policy: { maxTier: MODEL }) { toy(id: "kite") { note maker } toys { nodes { name } } } }',
    );
    expect([data?.site, errors.map(({ message }) => message), parsed.count]).toEqual([
      { toy: { note: 'Flies in light wind', maker: null }, toys: { nodes: [{ name: 'Oak kite' }] } },
      [expect.stringContaining('"Made up" is not on the page')],
      0,
    ]);
  });
});

describe('heavy XML', () => {
  it('is read, and refused if that is cut short', async () => {
    const xml = (end) => ({
      headers: { 'content-type': 'application/xml' },
      body: `<toy><name>Kite</name>${FILLER}${end}`,
    });
    const { origin } = await startSite({ '/whole': xml('</toy>'), '/cut': xml('') });
    const fields = { id: z.string(), name: z.string() };
    const Toy = entity('Toy', { key: 'id', url: '/{id}', fields, read: { name: 'name' } });
    const gateway = await startGateway({
      sources: [defineSource({ name: 'site', origin, queries: { toy: one(Toy) } })],
    });
    const { data, errors } = await gateway.query(
      '{ site { whole: toy(id: "whole") { name } cut: toy(id: "cut") { name } } }',
    );
    expect([data.site.whole, errors[0].extensions.code]).toEqual([{ name: 'Kite' }, 'UNREADABLE']);
  });
});

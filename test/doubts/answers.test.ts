import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, list, one, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { errorsOf, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import {
  CORRECT,
  DOUBTS,
  doubtsOf,
  LIST,
  listSource,
  recordSource,
  repliesOf,
  rowsOf,
  SETTLE,
  settleFirst,
  sourceFile,
  startForum,
} from './forum.js';

const nodesOf = async (gateway, query = LIST) => {
  const { data, errors } = await gateway.query(query);
  expect(errors).toBeUndefined();
  return data.forum.topics.nodes;
};
const revisionsOf = async (gateway) => (await gateway.query('{ revisions { id cause status } }')).data.revisions;
const rollBack = (gateway, id) => gateway.query(`mutation { rollBackRevision(id: "${id}") { id } }`);

async function doubtedList(options = {}) {
  const forum = await startForum();
  const all = { sources: [listSource(forum.origin)], data: tempFolder(), ...options };
  const gateway = await startGateway(all);
  return { forum, gateway, options: all, first: await gateway.query(LIST) };
}

describe('a list in which two places tie on the examples', () => {
  it('asks about each row on which they differ, and one answer settles them all, in the cache too', async () => {
    const { forum, gateway, first } = await doubtedList();
    expect(first.data.forum.topics.nodes.map(({ replies }) => replies)).toEqual([13, 22, null, null, 11, null]);
    const doubts = await doubtsOf(gateway);
    expect(first.errors.map(({ extensions }) => extensions.doubt)).toEqual(doubts.map(({ id }) => id));
    expect(first.errors[0].message.match(/replies/g).length).toBeLessThan(3);
    expect({ ...doubts[0], choices: doubts[0].choices.toSorted() }).toMatchObject({
      source: 'forum',
      operation: 'topics',
      url: `${forum.origin}/`,
      field: 'replies',
      row: { title: 'Hinges' },
      question: `Which is the replies of the row "Hinges" on ${forum.origin}/?`,
      choices: [14, 19],
    });

    const { data } = await settleFirst(gateway, forum);
    expect(data.settleDoubt).toMatchObject({ cause: 'ANSWER', status: 'ACTIVE' });
    expect(await doubtsOf(gateway)).toEqual([]);
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));

    // A caller that goes on through its list of doubts is not turned away, unless it says otherwise.
    expect((await gateway.query(SETTLE, { id: doubts[0].id, value: 19 })).data).toEqual(data);
    expect((await gateway.query(SETTLE, { id: doubts[1].id, value: 27 })).errors).toBeUndefined();
    expect(errorsOf(await gateway.query(SETTLE, { id: doubts[2].id, value: 16 }))).toEqual(['BAD_INPUT settleDoubt']);
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));
  });

  it('names a row by its place where another reads alike', async () => {
    const forum = await startForum();
    forum.topics[3].title = forum.topics[2].title;
    const gateway = await startGateway({ sources: [listSource(forum.origin)] });
    await gateway.query(LIST);
    expect((await doubtsOf(gateway)).map(({ question }) => question)).toEqual(
      expect.arrayContaining([3, 4].map((row) => `Which is the replies of row ${row} ("Hinges") on ${forum.origin}/?`)),
    );
  });

  it('takes an answer when the row and the examples have left the page', async () => {
    const { forum, gateway } = await doubtedList();
    const [{ id }] = await doubtsOf(gateway);
    forum.topics.splice(0, 3, { id: 7, title: 'Rasps', people: 31, replies: 44 });
    expect((await gateway.query(SETTLE, { id, value: '19' })).errors).toBeUndefined();
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));
  });

  it('keeps the answer over a restart, a repair and an edit of the source', async () => {
    const { forum, gateway, options } = await doubtedList();
    await settleFirst(gateway, forum);
    await gateway.shutdown();
    const fresh = LIST.replace('forum', 'forum(policy: { maxAgeSeconds: 0 })');
    const restarted = await startGateway(options);
    expect(await nodesOf(restarted, fresh)).toEqual(rowsOf(forum));
    Object.assign(forum.names, { row: 'thread', first: 'one', second: 'two', title: 'head' });
    expect(await nodesOf(restarted, fresh)).toEqual(rowsOf(forum));
    await restarted.shutdown();

    const examples = [
      {
        items: [
          { title: 'Glue', replies: 13 },
          { title: 'Dowels', replies: 11 },
        ],
      },
    ];
    const edited = await startGateway({ ...options, sources: [listSource(forum.origin, 'forum', { examples })] });
    expect(await nodesOf(edited)).toEqual(rowsOf(forum));
  });

  it('serves the answer at once from another process, and asks again when it is rolled back', async () => {
    const { forum, gateway, options } = await doubtedList();
    const other = await startGateway(options);
    const { data } = await settleFirst(other, forum);
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));
    await rollBack(other, data.settleDoubt.id);
    expect((await gateway.query(LIST)).errors).toHaveLength(3);
    const [{ id }] = await doubtsOf(gateway);
    await gateway.query(SETTLE, { id, value: 14 });
    expect((await nodesOf(other)).map(({ replies }) => replies)).toEqual(forum.topics.map(({ people }) => people));
  });

  it('keeps the later answers when an earlier one is rolled back', async () => {
    const { forum, gateway } = await doubtedList();
    const [one, two] = await doubtsOf(gateway);
    const { data } = await gateway.query(SETTLE, { id: one.id, value: 19 });
    await gateway.query(SETTLE, { id: two.id, value: 27 });
    await rollBack(gateway, data.settleDoubt.id);
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));
  });

  it('keeps ten doubts of a kind, and names one in every error', async () => {
    const forum = await startForum();
    for (let id = 7; id < 60; id++)
      forum.topics.push({ id, title: `Topic ${id}`, people: 100 + id, replies: 300 + id });
    const gateway = await startGateway({ sources: [listSource(forum.origin)] });
    const { errors } = await gateway.query(LIST.replace('topics', 'topics(first: 100)'));
    const ids = (await doubtsOf(gateway)).map(({ id }) => id);
    expect([errors.length, ids.length]).toEqual([56, 10]);
    expect(errors.filter(({ extensions }) => !ids.includes(extensions.doubt))).toEqual([]);
  });

  it('closes a doubt that its page no longer raises', async () => {
    const { forum, gateway } = await doubtedList();
    for (const topic of forum.topics) topic.people = topic.replies;
    await nodesOf(gateway, LIST.replace('forum', 'forum(policy: { maxAgeSeconds: 0 })'));
    expect(await doubtsOf(gateway)).toEqual([]);
  });
});

describe('a record', () => {
  async function start(more = {}) {
    const forum = await startForum();
    const gateway = await startGateway({ sources: [recordSource(forum.origin, more)] });
    const correct = (id, data) => gateway.query(CORRECT, { operation: 'topic', url: `${forum.origin}/t/${id}`, data });
    return { forum, gateway, correct };
  }

  it('is asked about once, and the answer serves other pages, before and after a redesign', async () => {
    const { forum, gateway } = await start({ ttl: 0 });
    for (const id of [3, 4]) await repliesOf(gateway, id);
    expect(await doubtsOf(gateway)).toMatchObject([{ operation: 'Topic', field: 'replies', row: null }, {}]);
    await settleFirst(gateway, forum);
    expect(await doubtsOf(gateway)).toEqual([]);
    expect([await repliesOf(gateway, 4), await repliesOf(gateway, 6)]).toEqual([27, 38]);
    Object.assign(forum.names, { first: 'one', second: 'two' });
    expect([await repliesOf(gateway, 6), await repliesOf(gateway, 3)]).toEqual([38, 19]);
  });

  it('is asked about when a required value is not found, and says what to do if the page has none', async () => {
    const page = (name, price) => `<main><h1>${name}</h1><p class="sku">S-${name.length}</p>${price}</main>`;
    const site = await startSite({
      '/1': page('Kite', '<p class="price">12</p>'),
      '/2': page('Easel', '<p class="price">30</p>'),
      '/3': page('Abacus', '<p class="price">on request</p>'),
    });
    const examples = [
      { url: '/1', name: 'Kite', price: 12 },
      { url: '/2', name: 'Easel', price: 30 },
    ];
    const toy = one(entity('Toy', { fields: { name: z.string(), price: z.int() }, examples }));
    const gateway = await startGateway({
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { toy } })],
    });
    const { errors } = await gateway.query('{ shop { toy(url: "/3") { price } } }');
    expect(await doubtsOf(gateway)).toMatchObject([{ id: errors[0].extensions.doubt, field: 'price' }]);
    const refused = await gateway.query(SETTLE, { id: errors[0].extensions.doubt, value: null });
    expect(refused.errors[0].message).toContain('make the field optional');
  });

  it('is corrected before any query', async () => {
    const { gateway, correct } = await start();
    expect((await correct(3, { id: 3, title: 'Hinges', replies: 19 })).errors).toBeUndefined();
    expect(await repliesOf(gateway, 6)).toBe(38);
  });

  it('learns from a correction a field whose examples were wrong or missing', async () => {
    const { gateway, correct } = await start({ examples: [{ id: 1, title: 'Glue', replies: 99 }] });
    expect(await repliesOf(gateway, 4)).toBe('NOT_LEARNED');
    expect((await correct(3, { replies: 19 })).errors).toBeUndefined();
    expect(await repliesOf(gateway, 4)).toBe(27);
  });

  it.each([
    [4, { replies: 271 }, /^forum\.Topic\.replies: "271" is not on \S+\/t\/4\. The closest text is "27"/],
    [
      3,
      { replies: 14 },
      /\/t\/3 has replies 14\. That contradicts the answer rev_\w+, which says that the page has replies 19/,
    ],
    [
      4,
      { replies: 15 },
      /\/t\/4 has replies 15\. That contradicts the answer rev_\w+, which says that \S+\/t\/3 has replies 19/,
    ],
    [
      1,
      { title: 'Forum' },
      /has title "Forum"\. That contradicts the source's example, which says that the page has title "Glue"/,
    ],
    [4, { replies: 'many' }, /^forum\.Topic\.replies: "many"/],
    [4, { replies: null }, /it is required/],
    [4, { reply: 27 }, /^forum\.Topic: Topic has no field "reply"\..* id, title, replies/],
    [4, 27, /27 is not an object/],
    [4, {}, /gives no value/],
    [9, { replies: 27 }, /\/t\/9 was not found/],
  ])('refuses the correction of %s to %j, and changes nothing', async (id, data, message) => {
    const { gateway, correct } = await start();
    await correct(3, { replies: 19 });
    const result = await correct(id, data);
    expect(errorsOf(result)).toEqual(['BAD_INPUT correct']);
    expect(result.errors[0].message).toMatch(message);
    expect(result.errors[0].message).not.toContain('\\"');
    expect(await revisionsOf(gateway)).toHaveLength(1);
    expect(await repliesOf(gateway, 4)).toBe(27);
  });

  it("is not corrected against its own selector, on another site's page, or past the limit", async () => {
    const { gateway, correct } = await start({ read: { replies: '.left' } });
    expect((await correct(3, { replies: 19 })).errors[0].message).toMatch(/read by the selector \.left/);
    const foreign = await gateway.query(CORRECT, {
      operation: 'topic',
      url: 'http://127.0.0.1:1/t/3',
      data: { title: 'x' },
    });
    expect(errorsOf(foreign)).toEqual(['FORBIDDEN correct']);
    expect(errorsOf(await correct(3, { title: 'x'.repeat(100_001) }))).toEqual(['TOO_LARGE correct']);
    expect(errorsOf(await gateway.query(SETTLE, { id: 'doubt_0', value: 1 }))).toEqual(['NOT_FOUND settleDoubt']);
  });

  it('has a confidence where it was learned, and fails below minConfidence, from the cache too', async () => {
    const { gateway } = await start({ read: { title: 'h1' } });
    const ask = (policy) =>
      gateway.query(
        `{ forum(policy: { ${policy} }) { topic(id: 5) { title replies _provenance(fields: ["title", "replies"]) { confidence } } } }`,
      );
    const [written, { confidence }] = (await ask('')).data.forum.topic._provenance;
    expect([written.confidence, confidence > 0.5 && confidence < 1]).toEqual([null, true]);
    const strict = await ask('minConfidence: 1');
    expect([strict.data.forum.topic.title, errorsOf(strict)]).toEqual(['Dowels', ['DRIFT forum.topic.replies']]);
    expect(strict.errors[0].message).toMatch(/^forum\.Topic\.replies: it reads 11 on \S+ with a confidence of \d\d%/);
    expect((await ask('minConfidence: 0.5')).errors).toBeUndefined();
    expect(errorsOf(await ask('minConfidence: 95'))).toEqual(['BAD_INPUT forum']);
    const run = await gateway.services.runs.submit({
      source: 'forum',
      operation: 'topic',
      input: { id: 5 },
      policy: { minConfidence: 1 },
    });
    expect([run.status, run.failure.code]).toEqual(['PARTIAL', 'DRIFT']);
  });
});

describe('something that looks like a row', () => {
  const row = (id, name, price) => `<a href="/p/${id}">${name}</a> <b>${price}</b>`;
  const rows = [row(1, 'Kite', 12), row(2, 'Loom', 30), row(3, 'Easel', 25)].map(
    (each) => `<div class="item">${each}</div>`,
  );
  const QUERY = '{ forum { topics { nodes { name } } } }';
  async function start(notItems?, other = row('abacus', 'Abacus', 18)) {
    const site = await startSite({
      '/': `<main>${rows.join('')}<section><h2>New</h2><p>${other}</p></section></main>`,
    });
    const examples = [
      {
        items: [
          { name: 'Kite', price: 12 },
          { name: 'Loom', price: 30 },
        ],
        notItems,
      },
    ];
    const topics = list(z.object({ name: z.string(), price: z.int() }), { url: '/', examples });
    return {
      site,
      gateway: await startGateway({
        sources: [defineSource({ name: 'forum', origin: site.origin, queries: { topics } })],
      }),
    };
  }
  const namesOf = async (gateway) => (await nodesOf(gateway, QUERY)).map(({ name }) => name);

  it('may be named as no row by a text that runs over several blocks', async () => {
    const { gateway, site } = await start();
    const text = 'New Abacus 18';
    const { errors } = await gateway.query(
      `mutation { correct(source: "forum", operation: "topics", url: "${site.origin}/", data: { notItems: [{ name: "${text}" }] }) { id } }`,
    );
    expect(errors).toBeUndefined();
  });

  it('is left out with no further word once it is said not to be one', async () => {
    const { gateway } = await start();
    const { errors } = await gateway.query(QUERY);
    const [doubt] = await doubtsOf(gateway);
    expect(errors).toMatchObject([
      { message: expect.stringContaining('Abacus 18" looks like a row'), extensions: { doubt: doubt.id } },
    ]);
    expect([doubt.field, doubt.choices.toSorted()]).toEqual([null, [false, true]]);
    expect((await gateway.query(SETTLE, { id: doubt.id, value: 'maybe' })).errors[0].message).toContain(
      'Give true or false',
    );
    expect((await gateway.query(SETTLE, { id: doubt.id, value: false })).errors).toBeUndefined();
    expect([await namesOf(gateway), await doubtsOf(gateway)]).toEqual([['Kite', 'Loom', 'Easel'], []]);
  });

  it('can be said not to be one though it has no value of its own', async () => {
    const { gateway } = await start(undefined, row('more', 'Kite', 12).replace('</b>', '</b> and more'));
    await gateway.query(QUERY);
    const [doubt] = await doubtsOf(gateway);
    expect((await gateway.query(SETTLE, { id: doubt.id, value: false })).errors).toBeUndefined();
    expect([await namesOf(gateway), await doubtsOf(gateway)]).toEqual([['Kite', 'Loom', 'Easel'], []]);
  });

  it('is left out when notItems names it, and cannot then be corrected into a row', async () => {
    const { site, gateway } = await start([{ name: 'Abacus' }]);
    expect(await namesOf(gateway)).toEqual(['Kite', 'Loom', 'Easel']);
    const { errors } = await gateway.query(CORRECT, {
      operation: 'topics',
      url: site.origin,
      data: { name: 'Abacus', price: 18 },
    });
    expect(errors[0].message).toMatch(
      /has the row \(name "Abacus", price 18\)\. That contradicts the source's example.*has no row \(name "Abacus"\)/,
    );
  });
});

it('opens no browser for a value that two places of a static page disagree on', async () => {
  const forum = await startForum();
  const plain = forum.routes['*'];
  forum.routes['*'] = (visit) => (typeof plain(visit) === 'string' ? `${plain(visit)}<script></script>` : plain(visit));
  const gateway = await startGateway({ sources: [recordSource(forum.origin)] });
  const ask = (id) => gateway.query(`{ forum { topic(id: ${id}) { replies } } }`);
  expect((await ask(1)).data.forum.topic).toEqual({ replies: 13 });
  const result = await ask(3);
  expect([errorsOf(result), result.extensions.cost.browserPages]).toEqual([['DRIFT forum.topic.replies'], 0]);
});

describe('pages that check each other', () => {
  it("leave a row's doubt standing when its own page lacks the value", async () => {
    const forum = await startForum();
    forum.routes['*'] = ({ url }) => `<h1>${forum.topics[Number(url.pathname.slice(3)) - 1]?.title}</h1>`;
    const fields = { id: z.int(), title: z.string(), replies: z.int() };
    const Topic = entity('Topic', { key: 'id', url: '/t/{id}', fields, examples: [{ id: 1, title: 'Glue' }] });
    const queries = {
      topic: one(Topic),
      topics: list(Topic, { url: '/', examples: [{ items: rowsOf(forum).slice(0, 2) }] }),
    };
    const gateway = await startGateway({ sources: [defineSource({ name: 'forum', origin: forum.origin, queries })] });
    const { errors } = await gateway.query(LIST);
    expect(errors.map(({ extensions }) => extensions.doubt)).toEqual((await doubtsOf(gateway)).map(({ id }) => id));
  });

  // Whichever number the examples are taken to mean, one of these is the other.
  it.each([
    ['people', 'before'],
    ['replies', 'before'],
    ['people', 'after'],
    ['replies', 'after'],
  ])(
    "pass a row's correction to the number of %s on to an entity that learns from the rows %s it",
    async (meant, when) => {
      const forum = await startForum();
      const Topic = entity('Topic', {
        key: 'id',
        url: '/t/{id}',
        fields: { id: z.int(), title: z.string(), replies: z.int() },
      });
      const items = rowsOf(forum).slice(0, 2);
      const queries = { topic: one(Topic), topics: list(Topic, { url: '/', examples: [{ items }] }) };
      const gateway = await startGateway({ sources: [defineSource({ name: 'forum', origin: forum.origin, queries })] });
      if (when === 'before') await repliesOf(gateway, 4);
      const [, , third, fourth, , sixth] = forum.topics.map((topic) => topic[meant]);
      const data = { title: 'Hinges', replies: third };
      const { errors } = await gateway.query(CORRECT, { operation: 'topics', url: forum.origin, data });
      expect([errors, await repliesOf(gateway, 4), await repliesOf(gateway, 6)]).toEqual([undefined, fourth, sixth]);
    },
  );

  it("doubt a page's value when its row shows another that the page has too", async () => {
    const prices = { 1: 12, 2: 30, 3: 25 };
    let moved = false;
    const site = await startSite({
      '/': `<ul>${[1, 2, 3].map((id) => `<li><a href="/p/${id}">Toy ${'ABC'[id - 1]}</a> <b>${prices[id]}</b></li>`).join('')}</ul>`,
      '*': ({ url }) => {
        const id = Number(url.pathname.slice(3));
        const price = moved
          ? `<p class="price">77</p><p class="now">${prices[id]}</p>`
          : `<p class="price">${prices[id]}</p>`;
        return `<h1>Toy ${'ABC'[id - 1]}</h1>${price}<p class="sku">S-${id}00</p>`;
      },
    });
    const Toy = entity('Toy', {
      fields: { name: z.string(), price: z.int(), sku: z.string() },
      examples: [{ url: '/p/1', name: 'Toy A', price: 12, sku: 'S-100' }],
    });
    const toys = list(Toy, {
      url: '/',
      examples: [
        {
          items: [
            { name: 'Toy A', price: 12 },
            { name: 'Toy B', price: 30 },
          ],
        },
      ],
    });
    const gateway = await startGateway({
      sources: [defineSource({ name: 'shop', origin: site.origin, ttl: 0, queries: { toys, toy: one(Toy) } })],
    });
    const QUERY = '{ shop { toys { nodes { price sku } } } }';
    await gateway.query(QUERY);
    expect(await doubtsOf(gateway)).toEqual([]);
    moved = true;
    await gateway.query(QUERY);
    const doubt = (await doubtsOf(gateway)).find(({ url }) => url.endsWith('/p/3'));
    expect([doubt.operation, doubt.field, doubt.choices.toSorted()]).toEqual(['Toy', 'price', [25, 77]]);
  });

  it('doubt a text that has moved into new markup, and left another in its place', async () => {
    const page = (name) => `<main><h2>${name}</h2><p class="sku">S-1</p></main>`;
    const site = await startSite({ '/p/1': page('Oak kite'), '/p/2': page('Ash loom') });
    const Toy = entity('Toy', { fields: { name: z.string() }, ttl: 0, examples: [{ url: '/p/1', name: 'Oak kite' }] });
    const gateway = await startGateway({
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { toy: one(Toy) } })],
    });
    const read = () => gateway.query('{ shop { toy(url: "/p/2") { name } } }');
    await read();
    site.routes['/p/2'] = page('Elm loom');
    expect([(await read()).data.shop.toy.name, await doubtsOf(gateway)]).toEqual(['Elm loom', []]);
    site.routes['/p/2'] = page('Big sale').replace('</main>', '<div class="name">Elm loom</div></main>');
    const { data, errors = [], extensions } = await read();
    // Either a repair finds the value again, or it is not given as good.
    if (data.shop.toy.name !== 'Elm loom') {
      expect([...errors, ...extensions.warnings]).toHaveLength(1);
      expect((await doubtsOf(gateway))[0].choices.toSorted()).toEqual(['Big sale', 'Elm loom']);
    }
  });
});

describe('a model', () => {
  const choosing = (value) =>
    scriptedModel(({ prompt }) => ({
      json: { choice: Number(new RegExp(`(\\d)\\. ${value}\\n`).exec(prompt)?.[1] ?? 0) },
    }));

  it('is asked once for all pages', async () => {
    const forum = await startForum();
    const model = choosing('(?:19|27|38)');
    const gateway = await startGateway({ sources: [recordSource(forum.origin)], model });
    expect(await Promise.all([3, 4, 6].map((id) => repliesOf(gateway, id)))).toEqual([19, 27, 38]);
    expect([model.requests.length, await doubtsOf(gateway)]).toEqual([1, []]);
  });

  it('leaves to a person what it is not sure of, and is not asked again', async () => {
    const model = choosing('nothing');
    const { gateway, first } = await doubtedList({ model });
    await gateway.query(LIST.replace('forum', 'forum(policy: { maxAgeSeconds: 0 })'));
    expect([first.errors.length, (await doubtsOf(gateway)).length, model.requests.length]).toEqual([3, 3, 1]);
  });

  it("is not asked beyond the policy, and gives way to a person's correction", async () => {
    const forum = await startForum();
    const model = choosing(14);
    const gateway = await startGateway({ sources: [listSource(forum.origin)], model });
    await gateway.query(LIST.replace('forum', 'forum(policy: { maxTier: BROWSER })'));
    expect(model.requests).toEqual([]);
    expect((await nodesOf(gateway, LIST.replace('forum', 'forum(policy: { maxAgeSeconds: 0 })')))[2].replies).toBe(14);
    await gateway.query(CORRECT, { operation: 'topics', url: forum.origin, data: { title: 'Varnish', replies: 27 } });
    expect(await nodesOf(gateway)).toEqual(rowsOf(forum));
    expect((await revisionsOf(gateway)).map(({ status }) => status).sort()).toEqual(['ACTIVE', 'ROLLED_BACK']);
  });
});

describe('doubts and answers', () => {
  it('are seen and settled only by the keys of their source and profile, and are stored encrypted', async () => {
    const forum = await startForum();
    const keys = [
      { name: 'ann', sources: ['forum'], profiles: ['ann'] },
      { name: 'bob', profiles: ['bob'] },
      { name: 'elsewhere', sources: ['other'] },
      { name: 'reader', readOnly: true },
    ].map((grant) => ({ ...grant, key: `${grant.name}-0123456789abcdef` }));
    const [data, apiKeys] = [
      tempFolder(),
      join(tempFolder({ 'keys.yaml': JSON.stringify({ version: 1, keys }) }), 'keys.yaml'),
    ];
    const sources = [listSource(forum.origin), listSource(forum.origin, 'other')];
    const { gateway, query } = await serveGateway({ sources, data, apiKeys });
    const as = (name, document, variables?) =>
      query(document, variables, { authorization: `Bearer ${name}-0123456789abcdef` });
    await gateway.query(
      `mutation { saveProfile(id: "ann", origin: "${forum.origin}", secrets: { token: "a-token-of-anns" }) { id } }`,
    );
    await as('ann', LIST.replace('forum', 'forum(profile: "ann")'));

    const counts = await Promise.all(keys.map(async ({ name }) => (await as(name, DOUBTS)).data.doubts.length));
    expect(counts).toEqual([3, 0, 0, 3]);
    const [{ id }] = await doubtsOf(gateway);
    const correction = {
      operation: 'topics',
      url: forum.origin,
      data: { title: 'Hinges', replies: 19 },
      profile: 'ann',
    };
    for (const [name, code] of [
      ['bob', 'NOT_FOUND'],
      ['elsewhere', 'NOT_FOUND'],
      ['reader', 'FORBIDDEN'],
    ]) {
      expect((await as(name, SETTLE, { id, value: 19 })).errors[0].extensions.code).toBe(code);
      expect((await as(name, CORRECT, correction)).errors[0].extensions.code).toBe('FORBIDDEN');
    }
    expect((await as('ann', SETTLE, { id, value: 19 })).errors).toBeUndefined();
    const { errors } = await as('bob', CORRECT, {
      ...correction,
      data: { title: 'Varnish', replies: 15 },
      profile: null,
    });
    expect(errors[0].message).toContain('under another profile');
    expect(errors[0].message).not.toContain('Hinges');

    await gateway.drain();
    const kept = [];
    await gateway.deps.store.dump(async ({ table, row }) => void (table === 'records' && kept.push(row)));
    expect(kept.map(({ collection }) => collection)).toEqual(
      expect.arrayContaining(['doubts', 'answers', 'answer-pages']),
    );
    expect(JSON.stringify(kept)).not.toContain('Hinges');
  });

  it('yield their names to a source that has them', async () => {
    const forum = await startForum();
    const gateway = await startGateway({ sources: [listSource(forum.origin, 'doubts')] });
    expect(gateway.services.catalog.problems).toEqual([]);
    expect(
      (await gateway.query('{ doubts { topics(first: 1) { nodes { title } } } }')).data.doubts.topics.nodes,
    ).toHaveLength(1);
    expect((await gateway.query('{ doubts_ { field } }')).data.doubts_[0]).toEqual({ field: 'replies' });
  });

  it.each([
    [
      '{ "version": 1, "examples": { "topics": [{ "url": "/", "items": [{ "title": "Hinges", "replies": 19 }] }] } }',
      undefined,
    ],
    [
      '{ "version": 1, "examples": { "topics": [{ "url": "/", "items": [{ "title": "Rasps", "replies": 44 }] }] } }',
      /no longer show them/,
    ],
    ['{ "version": 1, "examples": { "topics": [{ "url": "/", "items": [{ "reply": 19 }] }] } }', /has no such field/],
    ['{ "version": 1, ', /examples\.json is not JSON/],
  ])('count from examples.json, or a warning says why not: %s', async (text, warning) => {
    const forum = await startForum();
    const sites = tempFolder({ 'forum/source.ts': sourceFile(forum.origin), 'forum/examples.json': text });
    const { errors = [], extensions } = await (await startGateway({ sites })).query(LIST);
    expect(errors).toHaveLength(warning ? 3 : 0);
    expect(extensions.warnings.filter(({ code }) => code === 'STALE_RECIPE')).toMatchObject(
      warning ? [{ message: expect.stringMatching(warning) }] : [],
    );
    expect([
      readdirSync(join(sites, 'forum')).length,
      readFileSync(join(sites, 'forum/examples.json'), 'utf8'),
    ]).toEqual([2, text]);
  });
});

import { action, defineSource, file, list, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const TOYS = ['Oak kite', 'Silk kite', 'Oak loom', 'Ash loom', 'Tin drum', 'Oak drum', 'Oak top'];
const Toy = z.object({ name: z.string() });
const posted = ({ body }) => new URLSearchParams(body);
const rows = (names) => `<ul>${names.map((name) => `<li>${name}</li>`).join('')}</ul>`;
const found = (word) => (word === null ? [] : TOYS.filter((toy) => toy.includes(word)));
const WORD = '<label>Word <input name="word"></label>';
const examples = [{ input: { word: 'kite' }, items: [{ name: 'Oak kite' }, { name: 'Silk kite' }] }];

async function searching(route, more = {}) {
  const site = await startSite({ '/find': route });
  const find = list(Toy, {
    url: '/find',
    input: { word: z.string() },
    form: { fill: { Word: '{word}' } },
    examples,
    ...more,
  });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'toys', origin: site.origin, queries: { find } })],
  });
  return async (word, tier = 'HTML') => {
    const { data, errors } = await gateway.query(
      `{ toys(policy: { maxTier: ${tier} }) { find(word: "${word}") { nodes { name } } } }`,
    );
    return errors ? `${errors[0].extensions.code}: ${errors[0].message}` : data.toys.find.nodes.map(({ name }) => name);
  };
}

describe('a search by form', () => {
  it('is learned from examples and sent over plain HTTP, with its token and cookie', async () => {
    const find = await searching((visit) => {
      const form = `<h1>Find</h1><form method="post"><input type="hidden" name="csrf" value="t1">${WORD}<button>Go</button></form>`;
      if (visit.method === 'GET') return { headers: { 'set-cookie': 'csrf=t1' }, body: form + rows([]) };
      if (visit.headers.cookie !== `csrf=${posted(visit).get('csrf')}`) return { status: 403 };
      const word = posted(visit).get('word');
      return form + (word.length < 2 ? '<p class="error">Enter at least 2 letters.</p>' : '') + rows(found(word));
    });
    expect([await find('loom'), await find('Tin'), await find('none')]).toEqual([
      ['Oak loom', 'Ash loom'],
      ['Tin drum'],
      [],
    ]);
    expect(await find('x')).toMatch(/^REJECTED.*Enter at least 2 letters/);
  });

  it('turns its pages by POST', async () => {
    const route = (visit) => {
      const [word, page] = [posted(visit).get('word'), Number(posted(visit).get('page') ?? 1)];
      const next = `<form method="post" class="pager"><input type="hidden" name="word" value="${word}"><button name="page" value="${page + 1}">Next</button></form>`;
      const hits = found(word);
      return `<h1>Find</h1><form method="post">${WORD}<button>Go</button></form>${rows(hits.slice(page * 2 - 2, page * 2))}${page * 2 < hits.length ? next : ''}`;
    };
    const find = await searching(route, {
      examples: [{ input: { word: 'Oak' }, items: [{ name: 'Oak kite' }, { name: 'Oak loom' }] }],
    });
    expect(await find('o')).toEqual(found('o'));
    expect(await find('k')).toEqual(found('k'));
  });

  it('is sent by the browser where a script sends it', async () => {
    const script = `document.forms[0].addEventListener('submit', (event) => { event.preventDefault();
      document.querySelector('ul').innerHTML = ${JSON.stringify(TOYS)}.filter((toy) => toy.includes(event.target.word.value)).map((toy) => '<li>' + toy).join(''); })`;
    const find = await searching(
      `<h1>Find</h1><form>${WORD}<button>Go</button></form>${rows(TOYS)}<script>${script}</script>`,
    );
    expect(await find('loom', 'BROWSER')).toEqual(['Oak loom', 'Ash loom']);
  });

  it('is learned after its stages have run', async () => {
    const site = await startSite({
      '/find': (visit) =>
        `<h1>Find</h1><form method="post">${WORD}<button>Go</button></form>${rows(found(posted(visit).get('word')))}`,
    });
    const sites = tempFolder({
      'toys/source.ts': `import { defineSource, list, z } from 'sitegraph';
        export default defineSource({ name: 'toys', origin: '${site.origin}', queries: {
          find: list(z.object({ name: z.string() }), { url: '/find', input: { word: z.string() }, examples: ${JSON.stringify(examples)} }) } });`,
      'toys/find.stage.ts': `export default { title: 'Search', for: 'find', writes: false, match: { url: '/find' }, done: true, steps: [
        { do: 'fill', target: { label: 'Word' }, value: '{{input.word}}' }, { do: 'click', target: { role: 'button', name: 'Go' } }] };`,
    });
    const result = await (await startGateway({ sites })).query('{ toys { find(word: "loom") { nodes { name } } } }');
    expect([errorsOf(result), result.data.toys.find?.nodes]).toEqual([
      [],
      [{ name: 'Oak loom' }, { name: 'Ash loom' }],
    ]);
  });
});

const CODE_FORM = '<form method="post"><label>Code <input name="code"></label><button>Save</button></form>';

async function writing(page, reply, config = {}) {
  const site = await startSite({
    '/new': (visit) => (visit.method === 'GET' ? page : typeof reply === 'function' ? reply(visit) : reply),
    '/list': '<h1>Codes</h1>',
  });
  const create = action({ url: '/new', input: { code: z.string() }, form: { fill: { Code: '{code}' } }, ...config });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'toys', origin: site.origin, mutations: { create } })],
  });
  async function send(args = 'code: "a1"') {
    const { errors } = await gateway.query(`mutation { toysCreate(${args}) { __typename } }`);
    return errors ? `${errors[0].extensions.code}: ${errors[0].message}` : 'done';
  }
  return { send, posts: () => site.visits.filter(({ method }) => method === 'POST') };
}

describe('a write by form', () => {
  it('sets selects, ticks and repeated fields, and leaves what is not named as it was', async () => {
    const page = `<form action="/find"><input name="q"></form><form method="post"><input type="hidden" name="csrf" value="t1">
      <label for="t">Title:</label><input id="t" name="title" value="Old"><textarea name="note">\n two\nlines </textarea>
      <label>Maker <select name="maker"><option value="">--<option value="7">Ann<option value="8" selected>Bo</select></label>
      <select name="sizes" multiple><option selected>S<option>M<option>L</select><input name="off" disabled>
      <label><input type="checkbox" name="live" checked> Live</label><input type="checkbox" name="kept" checked>
      <fieldset><legend>Post</legend><label><input type="radio" name="post" value="s" checked>Slow</label><label><input type="radio" name="post" value="f">Fast</label></fieldset>
      <input name="tag" value="x"><input name="tag" value="y"><button name="do" value="drop">Delete</button><button name="do" value="save">Save</button></form>`;
    const { send, posts } = await writing(
      page,
      { status: 303, headers: { location: '/list' } },
      {
        input: { title: z.string().optional(), maker: z.string(), live: z.boolean(), tags: z.array(z.string()) },
        form: {
          fill: { Title: '{title}', Maker: '{maker}', sizes: ['M', 'L'], Live: '{live}', Post: 'Fast', tag: '{tags}' },
        },
      },
    );
    expect(await send('maker: "Ann", live: false, tags: ["a&b", "{title}", "c"]')).toBe('done');
    expect(posts().map(({ body }) => body)).toEqual([
      'csrf=t1&title=Old&note=+two%0D%0Alines+&maker=7&sizes=M&sizes=L&kept=on&post=f&tag=a%26b&tag=%7Btitle%7D&tag=c&do=save',
    ]);
    expect(await send('maker: "Cy", live: true, tags: []')).toMatch(/^BAD_INPUT.*no choice "Cy".*"Ann", "Bo"/);
    expect(posts()).toHaveLength(1);
  });

  it("uploads a file, and sends text in its page's encoding", async () => {
    const page =
      '<form method="post" enctype="multipart/form-data"><label>Scan <input type="file" name="scan"></label></form>';
    const upload = await writing(page, 'Saved.', { input: { scan: file() }, form: { fill: { Scan: '{scan}' } } });
    expect(await upload.send('scan: { name: "a.txt", type: "text/plain", base64: "aGk=" }')).toBe('done');
    const [{ body, headers }] = upload.posts();
    const scan = (await new Response(body, { headers }).formData()).get('scan');
    expect([scan.name, scan.type, await scan.text()]).toEqual(['a.txt', 'text/plain', 'hi']);

    const russian = await writing(
      { headers: { 'content-type': 'text/html; charset=windows-1251' }, body: CODE_FORM },
      'Saved.',
    );
    await russian.send('code: "сад"');
    expect(russian.posts()[0].body).toBe('code=%F1%E0%E4');
  });

  it.each([
    [`<p role="alert">That code already exists.</p>${CODE_FORM}`, /^REJECTED.*That code already exists/],
    [CODE_FORM.replace('<button>', '<ul class="errorlist"><li>Zu lang</ul><button>'), /^REJECTED.*Zu lang/],
    [
      CODE_FORM.replace(/<label>.*<\/label>/, '<div><p class="error">It is required.</p>$&</div>'),
      /^REJECTED.*"Code: It is req/,
    ],
    [{ status: 422, body: 'No such code' }, /^REJECTED.*422.*No such code/],
    [{ json: { errors: { code: ['is taken'] } } }, /^REJECTED.*code: is taken/],
    [`<p role="alert">Saved.</p>${CODE_FORM}`, /^done/],
    [`<p class="success">Saved.</p>${CODE_FORM}<table><tr><td class="text-danger">Not paid</table>`, /^done/],
    [`<p class="alert-danger">Code deleted.</p>${CODE_FORM}`, /^EFFECT_UNKNOWN/],
    [CODE_FORM, /^EFFECT_UNKNOWN.*no sign/],
    [{ status: 500, body: '<p class="error">It is not valid</p>' }, /^EFFECT_UNKNOWN.*500/],
    [{ status: 303, headers: { location: '/gone' } }, /^EFFECT_UNKNOWN.*404/],
  ])('says what the reply %j means', async (reply, outcome) => {
    const { send, posts } = await writing(CODE_FORM, reply);
    expect([await send(), posts().length]).toEqual([expect.stringMatching(outcome), 1]);
  });

  it('has its key free again once it is rejected, and not once it is done', async () => {
    const { send, posts } = await writing(CODE_FORM, (visit) =>
      posted(visit).get('code') === 'taken' ? `<p class="error">Taken</p>${CODE_FORM}` : 'Saved.',
    );
    const outcomes = [];
    for (const code of ['taken', 'free', 'free']) outcomes.push(await send(`code: "${code}", idempotencyKey: "k"`));
    expect([outcomes, posts().length]).toEqual([[expect.stringMatching(/^REJECTED/), 'done', 'done'], 2]);
  });

  it('names a control that is not there, with those that are, and sends nothing', async () => {
    const { send, posts } = await writing(CODE_FORM, 'Saved.', { form: { fill: { Kode: '{code}' } } });
    expect([await send(), posts()]).toEqual([expect.stringMatching(/^DRIFT.*"Kode".*code "Code", sent by "Save"/), []]);
  });

  it('presses a button whose caption the page curls', async () => {
    const form = { fill: { Code: '{code}' }, submit: "Yes, I'm sure" };
    const { send } = await writing(CODE_FORM.replace('Save', 'Yes, I’m sure'), 'Deleted.', { form });
    expect(await send()).toBe('done');
  });

  it('goes through the browser where a script sends it', async () => {
    const script = `document.forms[0].onsubmit = (event) => { event.preventDefault(); fetch('/new', { method: 'POST', body: event.target.code.value }); }`;
    const { send, posts } = await writing(`${CODE_FORM}<script>${script}</script>`, ({ body }) =>
      body === 'taken' ? { status: 409, json: { message: 'It is taken' } } : { json: { id: 1 } },
    );
    expect([await send(), await send('code: "taken"')]).toEqual(['done', expect.stringMatching(/^REJECTED.*409/)]);
    expect(posts().map(({ body }) => body)).toEqual(['a1', 'taken']);
  });
});

it.each([
  ['HTML', ''],
  [
    'BROWSER',
    `<script>document.forms[0].onsubmit = ({ target: { code } }) => { code.value = code.value.trim(); }</script>`,
  ],
])('sends a form that is in a frame within a frame, at the tier %s', async (tier, script) => {
  const site = await startSite({
    '/new': '<form action="/find"><input name="code" aria-label="Find"></form><iframe src="/desk/"></iframe>',
    '/desk/': '<frameset cols="20%,80%"><frame src="menu"><frame src="form"></frameset>',
    '/desk/menu': '<a href="form">New</a>',
    '/desk/form': CODE_FORM.replace('<form', '<form action="save"') + script,
    '/desk/save': (visit) =>
      posted(visit).get('code') === 'taken' ? `<p class="error">It is taken.</p>${CODE_FORM}` : '<p>Saved.</p>',
  });
  const form = { fill: { Code: '{code}' }, submit: 'Save' };
  const mutations = { create: action({ url: '/new', input: { code: z.string() }, form }) };
  const gateway = await startGateway({ sources: [defineSource({ name: 'toys', origin: site.origin, mutations })] });
  const send = (code) =>
    gateway.query(`mutation { toysCreate(code: "${code}", policy: { maxTier: ${tier} }) { done } }`);
  expect([(await send('a1')).errors, errorsOf(await send('taken'))]).toEqual([undefined, ['REJECTED toysCreate']]);
  const posts = site.visits.filter(({ method }) => method === 'POST');
  expect(posts.map(({ body }) => body)).toEqual(['code=a1', 'code=taken']);
});

it("gives the site's words when it turns down what a stage sent", async () => {
  const site = await startSite({
    '/new': ({ method }) => (method === 'GET' ? '' : '<p role="alert">That code already exists.</p>') + CODE_FORM,
  });
  const sites = tempFolder({
    'toys/source.ts': `import { action, defineSource, z } from 'sitegraph';
      export default defineSource({ name: 'toys', origin: '${site.origin}', mutations: { create: action({ url: '/new', input: { code: z.string() } }) } });`,
    'toys/create.stage.ts': `export default { title: 'Save', for: 'create', match: { url: '/new' }, success: { visible: [{ text: 'Saved.' }] }, steps: [
      { do: 'fill', target: { label: 'Code' }, value: '{{input.code}}' }, { do: 'click', target: { role: 'button', name: 'Save' }, effect: true }] };`,
  });
  const { errors } = await (await startGateway({ sites })).query('mutation { toysCreate(code: "taken") { done } }');
  expect(errors).toMatchObject([
    { message: expect.stringContaining('That code already exists.'), extensions: { code: 'REJECTED' } },
  ]);
});

it.each([
  ['plain HTTP', '', 0],
  ['the browser, where a script adds to the form', "form.stamp.value = 'set';", 1],
])("turns ASP.NET's pages by %s", async (_, script, browserPages) => {
  const site = await startSite({
    '/toys': (visit) => {
      const sent = posted(visit);
      const isSecond = sent.get('__EVENTTARGET') === 'next' && (!script || sent.get('stamp') === 'set');
      const next = isSecond ? '' : `<div class="pager"><a href="javascript:__doPostBack('next','')">Next</a></div>`;
      const hidden = ['__EVENTTARGET', '__EVENTARGUMENT', 'stamp'].map(
        (name) => `<input type="hidden" name="${name}">`,
      );
      return `<h1>Toys</h1><form method="post">${hidden.join('')}${rows(isSecond ? TOYS.slice(4) : TOYS.slice(0, 4))}${next}</form>
        <script>function __doPostBack(target) { const [form] = document.forms; form.__EVENTTARGET.value = target; ${script} form.submit(); }</script>`;
    },
  });
  const toys = list(Toy, { url: '/toys', examples: [{ items: examples[0].items }] });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'shop', origin: site.origin, queries: { toys } })],
  });
  const { data, errors, extensions } = await gateway.query('{ shop { toys { nodes { name } } } }');
  expect([errors, data.shop.toys.nodes.map(({ name }) => name)]).toEqual([undefined, TOYS]);
  expect(Math.sign(extensions.cost.browserPages)).toBe(browserPages);
});

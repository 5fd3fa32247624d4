// The site that each release's folder is made against, and the questions that make.mjs and the tests put to it.
// Stored rules and pages describe this markup, so add to it and change nothing.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Profiles, revisions and crawls belong to an origin with its port. These are below those that a system hands out. */
export const ORIGIN = 'http://127.0.0.1:24817';
/** The same site where no source claims it, since what is taught there is kept under the host's name. */
export const UNCLAIMED = 'http://127.0.0.1:24818';
export const LOGIN = { username: 'ann', password: 'not-a-real-password' };
export const GUIDE = ['', 'one', 'two', 'three', 'four', 'five'].map((name) => `${ORIGIN}/guide/${name}`);
const SESSION = 'session=not-a-real-session-5d0c77e1b2';
const TOKEN = 'not-a-real-token-a81f3c09d2b7e645';
const PER_PAGE = 5;

export const TOYS = [
  ['kite', 'Box kite', '30.00', 'Aldergrove', 'Crimson'],
  ['loom', 'Table loom', '64.50', 'Birchwater', 'Natural'],
  ['easel', 'Field easel', '48.00', 'Cottonmouth', 'Walnut'],
  ['drum', 'Frame drum', '22.00', 'Dunmore', 'Ivory'],
  ['sled', 'Bentwood sled', '115.00', 'Eastholm', 'Forest green'],
  ['top', 'Spinning top', '7.25', 'Fernhill', 'Ochre'],
  ['whistle', 'Tin whistle', '12.75', 'Glenmarsh', 'Silver'],
  ['abacus', 'Bead abacus', '39.90', 'Hollowell', 'Indigo'],
].map(([slug, name, price, maker, colour]) => ({ slug, name, price, maker, colour }));

const page = (title, body, nav = '') =>
  `<!doctype html><html lang="en"><head><title>${title} | Toy shop</title></head><body>
<nav><a href="/">Home</a> ${nav}</nav><main>${body}</main>
<footer><p>Made with care since 1987. Orders leave our workshop within two working days.</p></footer></body></html>`;

const specs = (toy) =>
  `<table class="specs"><tr><th>Maker</th><td>${toy.maker}</td></tr><tr><th>Colour</th><td>${toy.colour}</td></tr></table>`;
const product = (toy, more = specs(toy)) =>
  `<article class="product"><h1 class="name">${toy.name}</h1><span class="price">€${toy.price}</span>${more}</article>`;

const first = {
  detail: (toy) => product(toy),
  row: (toy, href) =>
    `<li class="card"><a class="name" href="${href}">${toy.name}</a> <span class="price">€${toy.price}</span></li>`,
  list: (rows) => `<ul class="cards">${rows}</ul>`,
  next: (href) => `<a class="older" href="${href}">Next page</a>`,
};

/** No two of the first three share a class or a label, so only remembered values lead from one to the next. */
const DESIGNS = {
  first,
  second: {
    detail: (toy) => `<div class="x1"><div class="x2"><h2 class="x3">${toy.name}</h2></div>
<dl class="x4"><dt>Shade</dt><dd>${toy.colour}</dd><dt>Made by</dt><dd>${toy.maker}</dd></dl>
<div class="x5"><b class="qa">€${toy.price}</b></div></div>`,
    row: (toy, href) =>
      `<div class="tl"><div class="wr"><a class="hd" href="${href}">${toy.name}</a> <b class="am">€${toy.price}</b></div></div>`,
    list: (rows) => `<section class="gr">${rows}</section>`,
    next: (href) => `<a class="pg" href="${href}">Next page</a>`,
  },
  third: {
    detail: (toy) => `<section class="sheet"><p class="tint">${toy.colour}</p><h3 class="caption">${toy.name}</h3>
<p class="firm">${toy.maker}</p><strong class="sum">€${toy.price}</strong></section>`,
    row: (toy, href) =>
      `<article class="entry"><strong class="sum">€${toy.price}</strong><h3><a class="to" href="${href}">${toy.name}</a></h3></article>`,
    list: (rows) => `<div class="entries">${rows}</div>`,
    next: (href) => `<a class="onward" href="${href}">Next page</a>`,
  },
  priceRenamed: { ...first, detail: (toy) => product(toy).replace('class="price"', 'class="cost"') },
  /** Only the labels and the heading say what they said before. */
  labelsKept: {
    ...first,
    detail: (toy) => `<div class="y1"><h1 class="y2">${toy.name}</h1><b class="y3">€${toy.price}</b>
<dl class="y4"><dt>Colour</dt><dd>${toy.colour}</dd><dt>Maker</dt><dd>${toy.maker}</dd></dl></div>`,
  },
  /** All makers but one change with the markup, which is too little to prove a repair. */
  makersChanged: {
    ...first,
    detail: (toy) =>
      product(
        toy,
        `<i class="q">${toy.slug === 'kite' ? toy.maker : `${toy.colour} Works`}</i> <u class="z">${toy.colour}</u>`,
      ),
  },
  /** The values come with a script, and from no API. */
  scripted: {
    ...first,
    detail: (toy) =>
      `<div id="app"></div><script>app.innerHTML = decodeURIComponent(atob('${btoa(encodeURIComponent(product(toy)))}'))</script>`,
  },
  behindButton: {
    ...first,
    detail: (toy) =>
      product(
        toy,
        `<button onclick="more.innerHTML = atob('${btoa(specs(toy))}')">Details</button><div id="more"></div>`,
      ),
  },
};

const APP = `<!doctype html><title>Toys</title><div id="app"></div><script type="module">
const reply = await fetch(location.pathname.replace('/app/', '/api/'), { headers: { 'x-csrf-token': '${TOKEN}' } });
const { toy, toys } = await reply.json();
app.innerHTML = toy
  ? \`${product({ name: '@name', price: '@price', maker: '@maker', colour: '@colour' })}\`
  : '<ul>' + toys.map((toy) => \`${first.row({ name: '@name', price: '@price' }, '/app/toys/@slug')}\`).join('') + '</ul>';
</script>`.replace(/@(\w+)/g, (_, name) => `\${toy.${name}}`);

const LOGIN_FORM = page(
  'Sign in',
  '<form method="post"><input name="username"><input type="password" name="password"><button>Sign in</button></form>',
);

/**
 * Each source has a shop of its own at `/SOURCE/toys`. `designs` names a shop's design, `gone` holds the paths that
 * answer 404, and `visits` every request but those for robots.txt and the icon.
 */
export async function startSite() {
  const site = { designs: {}, gone: new Set(), visits: [] };

  function shop(name, slug, url, nav) {
    const design = DESIGNS[site.designs[name] ?? 'first'];
    const toy = TOYS.find((each) => each.slug === slug);
    if (slug) return toy && page(toy.name, design.detail(toy), nav);
    const number = Number(url.searchParams.get('page') ?? 1);
    const rows = TOYS.slice((number - 1) * PER_PAGE, number * PER_PAGE).map((each) =>
      design.row(each, `/${name}/toys/${each.slug}`),
    );
    const next = number * PER_PAGE < TOYS.length ? design.next(`/${name}/toys?page=${number + 1}`) : '';
    return page('All toys', design.list(rows.join('\n')) + next, nav);
  }

  function answer({ method, headers }, url, body) {
    const [, name, part, slug] = url.pathname.split('/');
    const isMember = headers.cookie?.includes(SESSION);
    const signOut = isMember ? '<a href="/logout">Sign out</a>' : '';
    if (site.gone.has(url.pathname)) return undefined;
    if (!name) return page('Home', '<p>Welcome</p>', signOut);
    if (name === 'login') {
      const isRight = method === 'POST' && new URLSearchParams(body).get('password') === LOGIN.password;
      return isRight ? { status: 303, headers: { location: '/', 'set-cookie': `${SESSION}; Path=/` } } : LOGIN_FORM;
    }
    if (name === 'guide') {
      const links = GUIDE.map((href) => `<li><a href="${href}">${href.split('/').pop() || 'Start'}</a></li>`).join('');
      return page('Guide', `<h1>Chapter ${part || 'zero'}</h1><p>How to care for a wooden toy.</p><ul>${links}</ul>`);
    }
    if (name === 'api') {
      if (headers['x-csrf-token'] !== TOKEN) return { status: 403, json: {} };
      return { json: slug ? { toy: TOYS.find((each) => each.slug === slug) } : { toys: TOYS } };
    }
    if (name === 'app') return APP;
    if (name === 'club' && !isMember) return { status: 303, headers: { location: '/login' } };
    if (part === 'orders') return { json: { number: method === 'POST' ? 1001 : 0, member: LOGIN.username } };
    return part === 'toys' ? shop(name, slug, url, signOut) : undefined;
  }

  async function handle(request, response) {
    const url = new URL(request.url, ORIGIN);
    if (!/robots\.txt|favicon/.test(url.pathname)) site.visits.push(`${request.method} ${request.url}`);
    const given = answer(request, url, await text(request)) ?? { status: 404 };
    const { status = 200, headers, json, body } = typeof given === 'string' ? { body: given } : given;
    response.writeHead(status, { 'content-type': json ? 'application/json' : 'text/html; charset=utf-8', ...headers });
    response.end(json ? JSON.stringify(json) : body);
  }

  const servers = [await listen(ORIGIN, handle), await listen(UNCLAIMED, handle)];
  async function close() {
    for (const server of servers.toReversed()) {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    }
  }
  return Object.assign(site, { close });
}

/** The tests of another checkout on this machine may hold the port for a while. */
async function listen(origin, handle) {
  const server = createServer(handle);
  for (let tries = 100; !server.listening; tries--) {
    await once(server.listen(Number(new URL(origin).port), '127.0.0.1'), 'listening').catch((error) => {
      if (error.code !== 'EADDRINUSE' || !tries) throw error;
      return sleep(1000);
    });
  }
  return server;
}

/** The script of a model that reads the shops rightly, and as an agent presses "Details". */
export function readsToys({ prompt, schema, tools }) {
  if (tools) {
    const ref = /button "Details".*?\[ref=(\w+)\]/.exec(prompt)?.[1];
    const isOpen = TOYS.some(({ maker }) => prompt.includes(maker));
    return isOpen ? { tool: 'done', input: { evidence: 'Maker' } } : { tool: 'click', input: { ref } };
  }
  const valuesOf = (toy, { properties }) =>
    Object.fromEntries(
      Object.keys(properties).map((name) => {
        const value = { ...toy, price: `€${toy.price}`, craftedBy: toy.maker }[name];
        return [name, prompt.includes(value) ? value : null];
      }),
    );
  const shown = TOYS.filter(({ name }) => prompt.includes(name));
  const rows = schema.properties.items;
  return { json: rows ? { items: shown.map((toy) => valuesOf(toy, rows.items)) } : valuesOf(shown[0], schema) };
}

const strings = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});

/** What is asked of a gateway. Each answer has its `value`, its `errors`, and what it `cost`. */
export function questionsFor(gateway) {
  async function ask(document, variables, pick = (data) => data) {
    const { data, errors = [], extensions } = await gateway.query(document, variables);
    const { fetches, browserPages, modelCalls } = extensions?.cost ?? {};
    return {
      value: data && pick(data),
      errors: errors.map((error) => `${error.extensions?.code}: ${error.message}`),
      cost: { fetches, browserPages, modelCalls },
    };
  }
  const of = (source, selection, pick) =>
    ask(
      `{ ${source}(policy: { maxAgeSeconds: 0 } ${source === 'club' ? 'profile: "ann"' : ''}) { ${selection} } }`,
      {},
      (data) => pick(data[source]),
    );
  const flat = (toy) => toy && { ...toy, price: toy.price && Number(toy.price.amount).toFixed(2) };
  const extract = (url, variables) =>
    ask(
      `query ($url: URL!, $schema: JSON!, $instruction: String, $examples: [PageExample!]) {
        page(url: $url, policy: { maxAgeSeconds: 0 }) { extract(schema: $schema, instruction: $instruction, examples: $examples) { data } } }`,
      { url, ...variables },
      (data) => data.page?.extract?.data,
    );

  async function run(request) {
    const started = await ask('mutation ($request: RunInput!) { startRun(request: $request) { id } }', { request });
    await gateway.drain();
    const { value } = await ask(
      'query ($id: ID!) { run(id: $id) { output failure { message } cost { fetches browserPages modelCalls } } }',
      started.value.startRun,
    );
    const { output, failure, cost } = value.run;
    return { value: output, errors: failure ? [failure.message] : [], cost };
  }

  return {
    ask,
    run,
    toy: (source, slug) =>
      of(source, `toy(slug: "${slug}") { slug name price { amount } maker colour }`, ({ toy }) => flat(toy)),
    toys: (source, range = 'first: 20') =>
      of(source, `toys(${range}) { nodes { name price { amount } } }`, ({ toys }) => toys?.nodes.map(flat)),
    cursor: (source, count) =>
      of(source, `toys(first: ${count}) { pageInfo { endCursor } }`, ({ toys }) => toys.pageInfo.endCursor),
    cached: () => ask('{ filed { toy(slug: "drum") { name } } }', {}, (data) => data.filed.toy),
    order: () => ask('mutation { clubOrder(profile: "ann", slug: "kite", idempotencyKey: "order-1") { number } }'),
    callAdapter: () => ask(`mutation { callAdapter(origin: "${ORIGIN}", name: "member", profile: "ann") }`),
    extractByExample: (slug) =>
      extract(`${ORIGIN}/examples/toys/${slug}`, {
        schema: strings('name', 'maker'),
        examples: [{ url: `${ORIGIN}/examples/toys/kite`, data: { name: 'Box kite', maker: 'Aldergrove' } }],
      }),
    /** The field has no label on the page, or no model would be asked. */
    extractByModel: (origin, slug) =>
      extract(`${origin}/instructed/toys/${slug}`, { schema: strings('craftedBy'), instruction: 'Who makes it?' }),
    pursue: (origin, slug) =>
      run({ url: `${origin}/pursued/toys/${slug}`, objective: 'Get the colour', schema: strings('colour') }),
    pursueList: (origin, number) =>
      run({
        url: `${origin}/pursued/toys?page=${number}`,
        objective: 'List the toys',
        mode: 'CONTENT',
        schema: { type: 'array', items: strings('name') },
      }),
    openDetails: (origin, more) =>
      run({ url: `${origin}/driven/toys/kite`, objective: 'Open the details', mode: 'INTERACTIVE', ...more }),
    /** The addresses that the guide's crawl fetches, until it ends or its `policy` is spent. */
    async crawl(policy = '{}') {
      const fetched = [];
      const events = await gateway.subscribe(
        `subscription { crawl(url: "${GUIDE[0]}", policy: ${policy}) { url status } }`,
      );
      for await (const { data } of events) if (data?.crawl.status === 'FETCHED') fetched.push(data.crawl.url);
      return fetched;
    },
  };
}

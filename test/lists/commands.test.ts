import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { html, type Item } from './pages.js';
import { detail, KITE, STOCK, sourceText, startShop } from './shop.js';

async function learnedShop(example: object = KITE, routes = {}) {
  const shop = await startShop(routes);
  const cwd = tempFolder({ 'sites/shop/source.ts': sourceText(shop.origin, example) });
  const run = (...args: string[]) => runCli(args, { cwd });
  const path = (file: string) => join(cwd, 'sites/shop', file);
  return {
    shop,
    cwd,
    run,
    path,
    read: (file: string) => readFileSync(path(file), 'utf8'),
    learned: await run('learn', 'shop'),
  };
}

describe('learn and check', () => {
  it('writes recipes, fixtures and a playbook, which serve without the example pages', async () => {
    const { shop, cwd, run, path, read, learned } = await learnedShop();
    expect(learned.code, learned.stderr).toBe(0);
    expect(learned.stdout).toMatch(/field +locator +confidence +pages verified +sample values/);
    // The list's rows bear the name out. Nothing but its own page shows a maker.
    expect(learned.stdout).toMatch(/name .*%\) +[1-9] +Oak Kite/);
    expect(learned.stdout).toMatch(/maker +label "maker".*%\) +unverified +Maker of Kites/i);
    expect(learned.stderr).toContain(`200 ${shop.origin}/p/kite`);

    const recipe = JSON.parse(read('recipes/Thing.json'));
    expect(recipe.version).toBe(2);
    expect(recipe.verified.pages.length).toBeGreaterThan(1);
    expect(recipe.verified.pages.filter((url: string) => recipe.learnedFrom.includes(url))).toEqual([]);
    expect(JSON.parse(read('recipes/things.json')).verified.paging).toBe(true);

    const files = [
      'playbook.md',
      'recipes/Thing.json',
      ...readdirSync(path('fixtures')).map((file) => `fixtures/${file}`),
    ];
    writeFileSync(path('playbook.md'), `${read('playbook.md')}\nClosed on Mondays.\n`);
    const before = files.map(read);
    await run('learn', 'shop');
    expect(files.map(read)).toEqual(before);

    shop.routes['/p/kite'] = { status: 404 };
    const gateway = await startGateway({ sites: join(cwd, 'sites') });
    const { data, extensions } = await gateway.query('{ shop { thing(url: "/p/vase") { name } } }');
    expect([data.shop.thing.name, extensions.cost.fetches]).toEqual(['Tin Vase', 1]);
  });

  it('replays fixtures offline, and fails for a changed page, a changed source and a damaged recipe', async () => {
    const { shop, run, path, read } = await learnedShop();
    shop.close();
    expect(await run('check')).toMatchObject({ code: 0, stdout: expect.stringMatching(/7 passed, 0 failed/) });

    writeFileSync(path('fixtures/Thing-1.page.html'), read('fixtures/Thing-1.page.html').replace('11.50', '12.50'));
    writeFileSync(path('recipes/things.json'), '{ "version": 1');
    const damaged = await run('check', 'shop');
    expect(damaged.code).toBe(1);
    expect(damaged.stdout).toMatch(/price was .*11\.50.* and reads .*12\.50/);
    expect(damaged.stdout).toMatch(/things\.json is not JSON/);

    writeFileSync(path('source.ts'), read('source.ts').replace('Oak Kite', 'Elm Kite'));
    expect((await run('check')).stdout).toMatch(
      /Thing\.json was learned for other fields or examples.*sitegraph learn shop/,
    );
  });

  it("uses no record's recipe, filed or stored, that rows taught before their example was corrected", async () => {
    const toys = [
      ['Kite', 11, 15],
      ['Loom', 23, 29],
      ['Easel', 37, 42],
      ['Vase', 54, 68],
    ];
    const prices = (now, was) => `<b class="now">€${now}.50</b> <s class="was">€${was}.50</s>`;
    const rows = toys.map(([name, now, was]) => `<li><a href="/p/${name}">${name}</a> ${prices(now, was)}</li>`);
    const { origin } = await startSite({
      '/': `<h1>Toys</h1><ul>${rows.join('')}</ul>`,
      ...Object.fromEntries(
        toys.map(([name, now, was]) => [`/p/${name}`, `<h1>${name}</h1><p>${prices(now, was)}</p>`]),
      ),
    });
    const text = (price: string) => `import { defineSource, entity, list, money, one, z } from 'sitegraph';
      const Toy = entity('Toy', { fields: { name: z.string(), price: money() } });
      const toys = list(Toy, { url: '/', examples: [{ items: [{ name: 'Kite', price: '${price}' }] }] });
      export default defineSource({ name: 'shop', origin: '${origin}', queries: { toy: one(Toy), toys } });`;
    const cwd = tempFolder({ 'sites/shop/source.ts': text('€15.50') });
    const run = (...args: string[]) => runCli(args, { cwd });
    await run('learn', 'shop');

    writeFileSync(join(cwd, 'sites/shop/source.ts'), text('€11.50'));
    const { data, extensions } = JSON.parse(
      (await run('query', '{ shop { toy(url: "/p/Vase") { price { amount } } } }')).stdout,
    );
    expect(data.shop.toy.price.amount).toBe('54.50');
    expect(extensions.warnings.map(({ code }) => code)).toContain('STALE_RECIPE');
    expect((await run('check')).stdout).toContain('Toy.json was learned for other fields or examples');
  });

  it('with --live, passes a changed price and fails a page that can no longer be read', async () => {
    const { shop, run } = await learnedShop();
    shop.routes['/p/kite'] = detail({ ...(STOCK[0] as Item), price: '9.00' });
    expect(await run('check', '--live')).toMatchObject({ code: 0, stdout: expect.stringMatching(/changed: price/) });
    shop.routes['/p/kite'] = '<h1>Back soon</h1>';
    expect(await run('check', '--live')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL +shop\.Thing +fixtures\/Thing-1/),
    });
  });

  it('names the example that is not on its page, and saves the other fields', async () => {
    const { read, learned } = await learnedShop({ ...KITE, price: '€11.90' });
    expect(learned.code).toBe(1);
    expect(learned.stderr).toMatch(/shop\.Thing\.price: "€11.90" is not on .*closest text is "€11.50"/);
    expect(Object.keys(JSON.parse(read('recipes/Thing.json')).rules.fields)).toEqual(['name', 'maker']);
  });

  it('keeps a saved recipe when its example has gone out of date', async () => {
    const { shop, run, read } = await learnedShop();
    const recipe = read('recipes/Thing.json');
    shop.routes['/p/kite'] = detail({ ...(STOCK[0] as Item), price: '9.00' });
    expect((await run('learn', 'shop')).code).toBe(1);
    expect(read('recipes/Thing.json')).toBe(recipe);
  });

  it('calls nothing verified when there was no other page to verify it on', async () => {
    const { read, learned } = await learnedShop(KITE, { '/things': { status: 404 } });
    expect(JSON.parse(read('recipes/Thing.json')).verified).toEqual({
      pages: [],
      fields: { name: 0, price: 0, maker: 0 },
    });
    expect(learned.stdout).toMatch(/price .* unverified/);
  });

  it("keeps the profile's password, its cookie and the page's tokens out of every file that it writes", async () => {
    const secrets = ['c00kie-5ecret-value', 'planted pass&word', 'f0rm-t0ken-value', 'scr1pt-t0ken-value'];
    const [cookie, password] = secrets as [string, string];
    const leaky = `<a id="out" href="/out?of=${encodeURIComponent(password)}">Out</a><p hidden>${cookie} ${password.replace('&', '&amp;')}</p>
      <input type="hidden" name="_csrf" value="${secrets[2]}"><script>const config = { "authToken": "${secrets[3]}" }</script>`;
    const shop = await startShop({
      '/login': ({ body }) =>
        new URLSearchParams(body).get('password') === password
          ? { status: 303, headers: { location: '/p/kite', 'set-cookie': `session=${cookie}; Path=/` } }
          : '<form method="post"><input name="username"><input type="password" name="password"><button>Sign in</button></form>',
      '/p/kite': ({ headers }) =>
        headers.cookie?.includes(cookie)
          ? detail(STOCK[0] as Item, leaky)
          : { status: 302, headers: { location: '/login' } },
    });
    const source = sourceText(shop.origin).replace(
      'entities:',
      "login: { url: '/login', signedIn: '#out' }, entities:",
    );
    const cwd = tempFolder({ 'sites/shop/source.ts': source });
    const gateway = await startGateway({ data: join(cwd, '.sitegraph') });
    await gateway.services.profiles.save({ id: 'me', origin: shop.origin, secrets: { username: 'ann', password } });
    await gateway.shutdown();
    const { code, stdout, stderr } = await runCli(['learn', 'shop', '--profile', 'me'], { cwd });
    expect(code, stderr).toBe(0);
    const saved = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
      .join('');
    expect(saved).toContain('name="_csrf"');
    expect([...secrets, 'planted'].filter((secret) => (saved + stdout + stderr).includes(secret))).toEqual([]);
  });
});

describe('add', () => {
  async function add(path: string, args: string[], routes = {}) {
    const shop = await startShop(routes);
    const cwd = tempFolder();
    const file = join(cwd, 'sites', `127-0-0-1-${new URL(shop.origin).port}`, 'source.ts');
    const again = () => runCli(['add', shop.origin + path, ...args], { cwd });
    const result = await again();
    const source = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
    return {
      ...result,
      cwd,
      file,
      again,
      source,
      answer: source && JSON.parse(result.stdout.slice(result.stdout.indexOf('{\n  "data"'))),
    };
  }

  it('drafts a typed source from examples, learns it, and never overwrites it', async () => {
    const { code, cwd, file, source, answer, again } = await add('/p/kite', [
      '--name',
      'toys',
      '--example',
      'title=Oak Kite',
      '--example',
      'price=11.50',
    ]);
    expect(code).toBe(0);
    expect(source).toMatch(/title: z\.string\(\),\s+price: money\(\),/);
    expect(answer.data.toys.item).toMatchObject({ title: 'Oak Kite', price: { amount: '11.50', currency: 'EUR' } });
    const other = await runCli(['query', '{ toys { item(url: "/p/loom") { title } } }'], { cwd });
    expect(JSON.parse(other.stdout).data.toys.item).toEqual({ title: 'Tin Loom' });

    writeFileSync(file, '// mine');
    rmSync(join(file, '../recipes'), { recursive: true });
    expect(await again()).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') });
    expect(readFileSync(file, 'utf8')).toBe('// mine');
  });

  it("guesses a list's fields, and those of its rows' pages", async () => {
    const { code, source, answer } = await add('/things', []);
    expect(code).toBe(0);
    expect(source).toMatch(/price: money\(\), \/\/ guess/);
    expect(answer.data.site.items.nodes[1]).toMatchObject({
      title: 'Tin Loom',
      price: { amount: '18.50' },
      maker: 'Maker of Looms',
    });
  });

  it('writes nothing when no example is on the page', async () => {
    const { code, stderr, source } = await add('/p/kite', ['--example', 'title=Oak Kyte']);
    expect([code, source]).toEqual([1, undefined]);
    expect(stderr).toMatch(/"Oak Kyte" is not on .*"Oak Kite"/);
  });

  it.each([
    ['add', 'shop.example'],
    ['add', 'http://127.0.0.1/', '--example', 'title'],
    ['add', 'http://127.0.0.1/', '--example', 'my title=x'],
  ])('calls %s %s %s %s a misuse', async (...args) => {
    expect((await runCli(args)).code).toBe(2);
  });
});

describe('a draft', () => {
  const DRAFT =
    'query ($url: URL!, $examples: [FieldExample!]) { draftSource(url: $url, examples: $examples) { source guesses } }';

  it("keeps a page's text as text", async () => {
    const title = 'It\'s a \\ "kite" `1` */ \' }); throw 1; //';
    const shop = await startShop({
      '/odd': html(`<dl><dt>Size\u2028throw 2</dt><dd>Large</dd></dl>`).replace('Things', title),
    });
    const { data } = await (await startGateway()).query(DRAFT, { url: `${shop.origin}/odd` });
    const gateway = await startGateway({ sites: tempFolder({ 'odd/source.ts': data.draftSource.source }) });
    expect((await gateway.query('{ site { item(url: "/odd") { title } } }')).data.site.item).toEqual({ title });
  });

  it("is a list when the examples are a row's, and takes a search's words as its input", async () => {
    const shop = await startShop();
    const examples = ['Oak Kite', 'Tin Loom'].map((value) => ({ field: 'name', value }));
    const { data } = await (await startGateway()).query(DRAFT, { url: `${shop.origin}/things?q=oak`, examples });
    expect(data.draftSource.source).toContain("url: '/things?q={text}'");
    expect(data.draftSource.source).toContain("{ url: '/p/loom', name: 'Tin Loom' }");
  });
});

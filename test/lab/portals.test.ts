import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startCopy } from './support/lab.js';

const FORM = `form: { fill: { Sku: '{sku}', Title: '{title}', Maker: '{maker}', Category: '{category}', Stock: '{stock}', Active: '{active}', Photo: '{photo}' }, submit: 'Save' }`;
const MUTATIONS = `mutations: {
  create: action({ url: '/admin/shop/product/add/', auth: true, ${FORM},
    input: { sku: z.string(), title: z.string(), maker: z.string(), category: z.string(), stock: z.int(), active: z.boolean(), photo: file().optional() } }),
  edit: action({ url: '/admin/shop/product/{id}/change/', auth: true, input: { id: z.int(), stock: z.int() }, form: { fill: { Stock: '{stock}' }, submit: 'Save' } }),
},`;

it("reads and writes Django's admin from an empty folder, with no browser", async () => {
  const { base, data: files, truth } = await startCopy('djangoadmin');
  const { login, private: before } = await truth();

  const [cwd, browser] = [tempFolder(), '/no/such/browser'];
  const options = { cwd, input: `${login.password}\n`, env: { SITEGRAPH_BROWSER: browser, DISPLAY: '' } };
  const added = await runCli(['add', base + before.list, '--name', 'admin', '--username', login.username], options);
  expect(added.code, added.stderr).toBe(0);
  const all = await runCli(
    [
      'query',
      '{ admin(profile: "me") { items { nodes { sku title maker category stock price { amount } } } } }',
      '--all',
    ],
    options,
  );
  const rows = all.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([all.code, rows.length], all.stderr).toEqual([0, 1218]);
  expect(rows.map(({ price, ...row }) => ({ ...row, price: price && Number(price.amount) }))).toEqual(
    before.records.map(({ sku, title, maker, category, stock, price }) => ({
      sku,
      title,
      maker,
      category,
      stock,
      price,
    })),
  );

  const file = join(cwd, 'sites', readdirSync(join(cwd, 'sites'))[0], 'source.ts');
  writeFileSync(
    file,
    readFileSync(file, 'utf8')
      .replace('import { ', 'import { action, file, ')
      .replace('  queries:', `${MUTATIONS} queries:`),
  );
  const gateway = await startGateway({
    sites: join(cwd, 'sites'),
    data: join(cwd, '.sitegraph'),
    browser,
    allowPrivate: ['127.0.0.1'],
  });
  const pictured = before.records.find(({ photo, summary, variants }) => photo && summary && variants.length);
  const image = readFileSync(join(files, pictured.photo)).toString('base64');
  const made = {
    sku: 'kite-new',
    title: 'Kite & <string> 凧',
    maker: pictured.maker,
    category: '工房',
    stock: 3,
    active: false,
  };
  const args = Object.entries(made).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const create = `mutation { adminCreate(profile: "me", ${args}, photo: { name: "new.png", base64: "${image}" }) { done } }`;
  expect((await gateway.query(create)).errors).toBeUndefined();
  expect((await gateway.query(create)).errors).toMatchObject([
    { message: expect.stringContaining('Product with this Sku already exists.'), extensions: { code: 'REJECTED' } },
  ]);
  expect(
    (await gateway.query(`mutation { adminEdit(profile: "me", id: ${pictured.id}, stock: 777) { done } }`)).errors,
  ).toBeUndefined();
  const [newest, ...rest] = (await truth()).private.records;
  expect(newest).toMatchObject(made);
  expect(rest).toEqual(before.records.map((record) => (record === pictured ? { ...record, stock: 777 } : record)));
  for (const { photo } of [pictured, newest]) {
    const { data } = await gateway.query(`{ page(url: "${base}${photo}", profile: "me") { file { base64 } } }`);
    expect(data.page.file.base64).toBe(image);
  }
});

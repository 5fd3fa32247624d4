import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, list, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { errorsOf, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { isInstalled, startCopy } from './support/lab.js';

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

// These two take minutes to install, so they are tested where that has been done: sitelab install NAME

it.runIf(isInstalled('nextjs'))(
  "sends a Next.js shop's search by POST, and reads its reviews at every depth",
  async () => {
    const { base, records } = await (await startCopy('nextjs')).truth();
    const Review = z.object({
      author: z.string(),
      text: z.string(),
      get replies() {
        return z.array(Review);
      },
    });
    const shown = records.find(({ reviews }) => reviews.length > 1 && reviews[0].replies.length);
    const Product = entity('Product', {
      fields: { title: z.string(), reviews: z.array(Review) },
      examples: [{ url: shown.path, title: shown.title, reviews: shown.reviews }],
    });
    const titles = (word) => records.filter(({ title }) => title.includes(word)).map(({ title }) => ({ title }));
    const find = list(z.object({ title: z.string() }), {
      url: '/find',
      input: { word: z.string() },
      form: { fill: { Word: '{word}' } },
      examples: [{ input: { word: 'loom' }, items: titles('loom').slice(0, 2) }],
    });
    const gateway = await startGateway({
      sources: [defineSource({ name: 'shop', origin: base, queries: { find, product: one(Product) } })],
    });
    const ask = async (fields) => {
      const result = await gateway.query(`{ shop(policy: { maxTier: HTML }) { ${fields} } }`);
      expect(errorsOf(result), result.errors?.[0].message).toEqual([]);
      return result.data.shop;
    };
    for (const word of ['teapot', 'a', 'nothing like it'])
      expect((await ask(`find(word: "${word}", first: 100) { nodes { title } }`)).find.nodes).toEqual(titles(word));
    const reviews = 'reviews { author text replies { author text replies { author text replies { text } } } }';
    const products = await ask(
      records.map(({ path }, index) => `p${index}: product(url: "${path}") { ${reviews} }`).join(' '),
    );
    expect(Object.values(products)).toEqual(records.map((record) => ({ reviews: record.reviews })));
  },
);

it.runIf(isInstalled('temporal'))("serves Temporal's workflows from its API, given what its page shows", async () => {
  const { base, list: url, records } = await (await startCopy('temporal')).truth();
  // The page shows a time to the hundredth of a second.
  const timeOf = (text) => new Date(Math.floor(Date.parse(text) / 10) * 10).toISOString();
  const shown = records.map(({ id, type, status, started }) => ({ id, type, status, started: timeOf(started) }));
  const items = shown.slice(0, 2);
  const Workflow = z.object({ id: z.string(), type: z.string(), status: z.string(), started: z.iso.datetime() });
  const queries = { workflows: list(Workflow, { url, examples: [{ items }] }) };
  const gateway = await startGateway({
    sources: [defineSource({ name: 'jobs', origin: base, timezone: 'UTC', queries })],
  });
  const { detail } = await gateway.services.runs.submit({ task: 'learn', source: 'jobs' });
  expect(detail[0].api, JSON.stringify({ ...detail[0], files: undefined })).toMatch(/^served by its API/);
  const { data, errors } = await gateway.query(
    '{ jobs { workflows(first: 200) { nodes { id type status started _provenance(fields: ["status"]) { tier } } } } }',
  );
  expect(errors).toBeUndefined();
  expect(
    data.jobs.workflows.nodes.map(({ _provenance: [{ tier }], ...row }) => ({
      ...row,
      started: timeOf(row.started),
      tier,
    })),
  ).toEqual(shown.map((row) => ({ ...row, tier: 'API' })));
});

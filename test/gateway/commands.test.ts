import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT, runCli, serveGateway, tempFolder } from '../support/gateway.js';
import { startShop } from './shop.js';

const node = (args, cwd) => promisify(execFile)(process.execPath, args, { cwd });
const NAME = 'query ($slug: ID!) { shop { product(slug: $slug) { name } } }';

const sourceFor = (origin) => `import { defineSource, entity, money, one, z } from 'sitegraph';
const Product = entity('Product', { key: 'slug', url: '/products/{slug}', fields: { slug: z.string(), name: z.string(), price: money() }, read: { name: 'h1', price: '.price' } });
export default defineSource({ name: 'shop', origin: '${origin}', queries: { product: one(Product) } });`;

it('runs a query from an argument, a file or standard input, and then lists its run', async () => {
  const cwd = tempFolder({
    'sites/shop/source.ts': sourceFor((await startShop()).origin),
    'name.graphql': `\ufeff${NAME}\r\n`,
  });
  for (const document of [NAME, 'name.graphql', '-']) {
    const { code, stdout, stderr } = await runCli(['query', document, '--var', 'slug=kite'], { cwd, input: NAME });
    expect([code, stderr, JSON.parse(stdout).data]).toEqual([0, '', { shop: { product: { name: 'Kite' } } }]);
  }
  expect((await runCli(['runs'], { cwd })).stdout).toMatch(/^RUN .*\nrun_\w+ +\S+ +SUCCEEDED +HTML +shop\.Product\n$/);
  expect((await runCli(['schema'], { cwd })).stdout).toContain('type ShopProduct');
});

it.each([
  [['query', '{ nope }'], {}, 1, /Cannot query field "nope"/],
  [['query', '{'], {}, 2, /not GraphQL/],
  [['query', 'missing.graphql'], {}, 2, /neither a GraphQL document nor a file/],
  [['nope'], {}, 2, /unknown command/],
  [['serve', '--port', 'x'], {}, 2, /--port is not valid/],
  [['schema'], { SITEGRAPH_RATE: '-1' }, 2, /SITEGRAPH_RATE is not valid/],
  [['serve', '--host', '0.0.0.0'], {}, 2, /--api-key/],
])('exits from %j with its reason on standard error', async (args, env, code, message) => {
  expect(await runCli(args, { env })).toMatchObject({ code, stderr: expect.stringMatching(message) });
});

it('says what is missing and what is broken', async () => {
  const healthy = await runCli(['doctor']);
  expect([healthy.code, healthy.stdout]).toEqual([0, expect.stringMatching(/ok +Chromium/)]);
  const { code, stdout } = await runCli(['doctor', '--browser', '/no/chromium'], {
    cwd: tempFolder({ 'sites/a/source.ts': 'export default {};' }),
  });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/FAULT +Sources +sites\/a\/source\.ts[\s\S]*FAULT +Chromium/),
  ]);
});

it('writes a client that compiles, and runs a query and a subscription', async () => {
  const { origin } = await startShop();
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    skipLibCheck: true,
    types: ['node'],
    outDir: 'out',
    rootDir: '.',
  };
  const cwd = tempFolder({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['app.ts'] }),
    'sites/shop/source.ts': sourceFor(origin),
    'watch.graphql': 'subscription Watch { shop(everySeconds: 60) { product(slug: "loom") { name } } }',
    'app.ts': `import { createClient, graphql, WatchDocument } from './generated/index.js';
      const client = createClient({ url: process.argv[2] });
      const Price = graphql(\`query Price($slug: ID!) { shop { product(slug: $slug) { price { amount } } } }\`);
      const amount: string | undefined = (await client.query(Price, { slug: 'kite' })).data?.shop?.product?.price?.amount;
      // @ts-expect-error
      () => client.query(Price);
      for await (const { data } of client.subscribe(WatchDocument)) {
        console.log(amount, data?.shop?.product?.name);
        break;
      }`,
  });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  expect(await runCli(['codegen'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/2 documents.*npm install graphql@16 @graphql-typed-document-node\/core/s),
  });
  expect((await node([join(ROOT, 'node_modules/typescript/bin/tsc')], cwd).catch((error) => error)).stdout).toBe('');
  const { url } = await serveGateway({ sites: join(cwd, 'sites') });
  expect((await node(['out/app.js', `${url}/graphql`], cwd)).stdout).toBe('9.50 Loom\n');
});

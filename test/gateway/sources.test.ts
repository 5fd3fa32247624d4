import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { printSchema } from 'graphql';
import { defineInterface, defineSource, entity, link, list, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, ROOT, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { startShop } from './shop.js';

const file = (body) => `import { defineSource, entity, link, list, money, one, z } from 'sitegraph';\n${body}`;
const withEntity = (config, name = 'bad') =>
  file(
    `export default defineSource({ name: '${name}', origin: 'http://127.0.0.1:1', queries: { it: one(entity('It', { fields: { title: z.string() }, ${config} })) } });`,
  );

describe('the schema', () => {
  it('has a type for each zod field, with its description', async () => {
    const Thing = entity('Thing', {
      key: 'id',
      fields: {
        id: z.int(),
        price: money().describe('What a buyer pays').optional(),
        state: z.enum(['open', 'closed']),
        stock: z.enum(['in stock', 'sold out']),
        size: z.object({ width: z.number(), seen: z.iso.datetime() }),
        grid: z.array(z.array(z.boolean())),
        extra: z.record(z.string(), z.string()),
      },
      api: () => null,
    });
    const things = list(Thing, { input: { since: z.iso.date().optional(), text: z.string() }, api: () => [] });
    const { schema } = await startGateway({
      sources: [defineSource({ name: 'site', origin: 'http://127.0.0.1:1', queries: { thing: one(Thing), things } })],
    });
    const sdl = printSchema(schema).replace(/\s+/g, ' ');
    expect(sdl).toContain(
      'id: SafeInt! """What a buyer pays""" price: Money state: SiteThingState stock: String size: SiteThingSize grid: [[Boolean!]!] extra: JSON',
    );
    expect(sdl).toContain('type SiteThingSize { width: Float seen: DateTime }');
    expect(sdl).toContain(
      'thing(id: ID!): SiteThing things(since: Date, text: String!, first: Int = 20, after: String): SiteThingConnection',
    );
  });

  it('gives several sites one interface, links across them, and lets a source extend its types', async () => {
    const shop = await startShop();
    const site = await startSite({ '/': '<h1>Good</h1><a>kite</a><b>new</b>' });
    const Titled = defineInterface('Titled', { fields: { title: z.string(), age: z.enum(['new', 'old']) } });
    const source = (name) =>
      defineSource({
        name,
        origin: site.origin,
        queries: {
          review: one(
            entity('Review', {
              implements: Titled,
              fields: { ...Titled.fields, of: link('shop.Product') },
              read: { title: 'h1', of: 'a', age: 'b' },
            }),
          ),
        },
        extend: (builder, refs) =>
          builder.objectField(refs.Review, 'shout', (t) =>
            t.string({ resolve: async (review) => `${await review.get('title')}!` }),
          ),
      });
    const gateway = await startGateway({ sources: [source('a'), source('b'), ...shop.options.sources] });
    const { data, errors } = await gateway.query(
      '{ a { review(url: "/") { ...T shout } } b { review(url: "/") { ...T of { name } } } } fragment T on Titled { title age }',
    );
    expect(errors).toBeUndefined();
    expect([data.a.review, data.b.review]).toEqual([
      { title: 'Good', age: 'new', shout: 'Good!' },
      { title: 'Good', age: 'new', of: { name: 'Kite' } },
    ]);
  });
});

describe('a broken site file', () => {
  it.each([
    ['has a syntax error', 'export default {', /Unexpected token/],
    ['has no default export', 'export const a = 1;', /no default export/],
    [
      'reads a field that it lacks',
      withEntity("read: { titel: 'h1' }"),
      /bad\.It\.read\.titel: It has no such field\. Its fields are title, url/,
    ],
    ['has a bad selector', withEntity("read: { title: 'h1[' }"), /bad\.It\.read\.title: "h1\[" is not a CSS selector/],
    ['has an unknown option', withEntity("reads: { title: 'h1' }"), /"reads".*The options are .*read/],
    ['has a bad ttl', withEntity("ttl: 'soon'"), /ttl: Write it as '30s'/],
    ['has a template with no key', withEntity("url: '/{id}'"), /bad\.It\.url: .*key in braces/],
    ['has a type that GraphQL lacks', withEntity('fields: { n: z.bigint() }'), /n is a z\.bigint\(\)/],
    ['links to nothing', withEntity("fields: { by: link('Who') }"), /bad\.It\.by: there is no entity "Who"/],
    [
      "takes one of the core's names",
      withEntity('', 'runs'),
      /runs: a name clashes with the core's.*Rename the source/,
    ],
    [
      'names an input "first"',
      file(
        "export default defineSource({ name: 'bad', origin: 'http://127.0.0.1:1', queries: { it: list(z.object({ a: z.string() }), { input: { first: z.int() }, api: () => [] }) } });",
      ),
      /bad\.it\.input\.first: .*Rename it/,
    ],
  ])('is named with its fix when it %s, and the others serve', async (_, text, message) => {
    const sites = tempFolder({
      'bad/source.ts': text,
      'good/source.ts': withEntity('api: () => ({ title: "Fine" })', 'good'),
    });
    const result = await (await startGateway({ sites })).query(
      '{ good { it(url: "/") { title } } sources { name } loadProblems { file message } }',
    );
    expect(errorsOf(result)).toEqual([]);
    expect(result.data).toEqual({
      good: { it: { title: 'Fine' } },
      sources: [{ name: 'good' }],
      loadProblems: [{ file: join(sites, 'bad/source.ts'), message: expect.stringMatching(message) }],
    });
  });

  it('costs a source that links to it that one field', async () => {
    const sites = tempFolder({
      'good/source.ts': withEntity("fields: { title: z.string(), by: link('bad.It') }", 'good'),
    });
    const { schema, services } = await startGateway({ sites });
    expect(Object.keys(schema.getType('GoodIt').getFields())).toEqual(['title', 'url', '_provenance']);
    expect(services.catalog.problems[0].message).toContain('good.It.by: no source that loaded has "bad.It"');
  });
});

it('makes a wrong field name or example value a compile error', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    skipLibCheck: true,
    types: [],
    paths: { sitegraph: [join(ROOT, 'dist/index.d.ts')] },
  };
  const folder = tempFolder({
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'source.mts': file(`
      const fields = { slug: z.string(), price: money(), pages: z.int().optional(), tags: z.array(z.string()), by: link('Book') };
      const Book = entity('Book', {
        key: 'slug', url: '/{slug}', fields, ttl: '1h', read: { pages: { label: 'Pages', pattern: /\\d+/ } },
        api: ({ slug }, ctx) => ctx.json(slug.toLowerCase()),
        batch: (slugs) => slugs.map((slug) => ({ slug: slug.trim() })),
        examples: [{ url: '/a', price: '€9.50', pages: null, tags: ['novel'], by: 'b' }, { slug: 'b', price: 9.5 }],
      });
      entity('Page', { fields, api: ({ url }) => ({ slug: url.trim() }) });
      list(Book, { url: '/?q={text}', input: { text: z.string() }, api: ({ text }) => ({ items: [{ slug: text.trim() }], next: 2 }),
        examples: [{ input: { text: 'a' }, items: [{ url: '/a', pages: 2 }] }] });
      one(z.object({ n: z.int() }), { url: '/', read: { n: 'b' } });
      export default defineSource({ name: 'books', origin: 'https://books.example', entities: [Book], queries: { book: one(Book) },
        extend: (builder, refs) => builder.objectField(refs.Book, 'x', (t) => t.field({ type: 'JSON', resolve: (book) => book.get('slug') })) });
      // @ts-expect-error
      entity('Book', { fields, read: { titel: 'h1' } });
      // @ts-expect-error
      entity('Book', { fields, examples: [{ url: '/a', pages: 'many' }] });
      // @ts-expect-error
      entity('Book', { fields, examples: [{ url: '/a', titel: 'A' }] });
      // @ts-expect-error
      entity('Book', { fields, key: 'id' });
      // @ts-expect-error
      list(Book, { url: '/', examples: [{ items: [{ tags: 'one' }] }] });
      // @ts-expect-error
      list(Book, { url: '/', input: { text: z.string() }, examples: [{ input: { txet: 'a' }, items: [] }] });
      // @ts-expect-error
      list(Book, { url: '/', rows: 'li', read: { titel: 'a' } });`),
  });
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder],
    { encoding: 'utf8' },
  );
  expect([stdout, status]).toEqual(['', 0]);
});

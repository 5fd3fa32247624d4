// A user's program. make.mjs copies it into a release's folder, where it must compile against every later release.
import {
  type AdapterContext,
  action,
  createGateway,
  defineAgent,
  defineInterface,
  defineSource,
  defineStage,
  defineTool,
  defineWorkflow,
  entity,
  type FailureCode,
  type Gateway,
  type Listening,
  link,
  list,
  money,
  one,
  parseDate,
  parseMoney,
  type Result,
  SitegraphError,
  serve,
  z,
} from 'sitegraph';
import { type Deps, type Outcome, type RunEvent, runScrape, type ScrapeRequest } from 'sitegraph/engine';
import { fakeBrowser, memoryCredentials, scriptedModel, testDeps } from 'sitegraph/testing';

const stock = defineTool({
  name: 'stock',
  description: 'How many are in stock.',
  input: { sku: z.string() },
  output: z.object({ count: z.int() }),
  execute: ({ sku }, { json }) => json('/api/stock', { query: { sku } }),
});

const finder = defineAgent({
  name: 'finder',
  system: 'Find the author.',
  input: { slug: z.string() },
  output: { name: z.string() },
  tools: [stock, 'browser'],
});

async function author(slug: string, ctx: AdapterContext): Promise<{ name: string }> {
  const reply: Response = await ctx.fetch(`${ctx.origin}/api/authors/${slug}`, {
    headers: { key: `${ctx.secrets.key}` },
  });
  if (reply.status === 429) throw new SitegraphError('RATE_LIMITED', 'Too many.', { retryAfterMs: 1000 });
  if (reply.ok) return ctx.json(reply);
  ctx.warn('SLOW', await ctx.text('/status'));
  await ctx.keepSecrets({ key: ctx.read('<b>k</b>', { key: 'b' }).key });
  return ctx.agent(finder, { slug });
}

const Product = defineInterface('Product', { fields: { title: z.string(), price: money() } });

const Author = entity('Author', {
  key: 'slug',
  url: '/authors/{slug}',
  fields: { slug: z.string(), name: z.string(), born: z.iso.date().optional() },
  api: ({ slug }, ctx) => author(slug, ctx),
  read: { name: { css: 'h1', pattern: /by (.+)/ }, born: { label: 'Born' } },
});

const Book = entity('Book', {
  implements: Product,
  ttl: '1h',
  fields: { ...Product.fields, author: link('Author') },
  examples: [{ url: '/books/lavinia', title: 'Lavinia', price: '€9.50', author: 'le-guin' }],
});

const books = defineSource({
  name: 'books',
  origin: 'https://books.example',
  hosts: ['api.books.example'],
  locale: 'en-GB',
  timezone: 'UTC',
  currency: 'EUR',
  headers: { accept: 'text/html' },
  rate: 1,
  robots: false,
  login: { url: '/login', signedIn: 'a[href="/logout"]' },
  entities: [Author, Book],
  queries: {
    book: one(Book),
    search: list(Book, {
      url: '/search?q={text}',
      input: { text: z.string() },
      rows: 'li.hit',
      read: { url: 'a@href', title: 'a' },
      next: 'a[rel=next]',
    }),
  },
  mutations: {
    wish: action({ url: '/books/{slug}', auth: true, input: { slug: z.string() }, output: { count: z.int() } }),
  },
});

export const quote = defineStage({
  title: 'Ask for a quote',
  for: 'wish',
  match: ({ page }) => page.locator('form').isVisible(),
  async run({ page, inputs, outputs }) {
    await page.getByLabel('City').fill(String(inputs.city));
    outputs.count = 1;
  },
  success: true,
});

export const wish = defineStage({
  title: 'Wish',
  for: ['wish'],
  match: { url: '/books/{slug}', visible: [{ role: 'button', name: 'Wish' }] },
  steps: [{ do: 'click', target: { role: 'button', name: 'Wish' }, effect: true }],
  success: { visible: [{ text: 'Added', partial: true }] },
  done: true,
});

export const track = defineWorkflow({
  objective: 'Track the parcel',
  input: z.object({ code: z.string() }),
  output: z.object({ status: z.string() }),
});

export const parsed = [parseMoney('€9.50'), parseDate('1 May 2020')];

export async function embed(): Promise<string | undefined> {
  const gateway: Gateway = await createGateway({ sources: [books], port: 0, recover: false, report: console.error });
  const result: Result<{ sources: { name: string }[] }> = await gateway.query('{ sources { name } }', {}, undefined);
  for await (const { data, errors } of await gateway.subscribe('subscription { activity { seq } }'))
    console.log(data, errors?.[0]?.message);
  const server: Listening = await serve(gateway, { host: '127.0.0.1', port: 0 });
  console.log(server.url, gateway.settings.data, gateway.schema.getQueryType());
  await runScrape({ source: 'books', operation: 'book', input: { url: '/books/lavinia' } }, gateway.deps);
  await Promise.all([server.close(), gateway.check(), gateway.drain(), gateway.shutdown()]);
  return result.data?.sources[0]?.name;
}

export async function test(): Promise<FailureCode | undefined> {
  const model = scriptedModel(['text', { json: { span: 120 } }, { tool: 'done' }, ({ prompt }) => prompt]);
  const made = await testDeps({ sources: [books], pages: { '/': '<h1>Delta</h1>' }, model, now: 0 });
  const events: RunEvent[] = made.events;
  const deps: Deps = {
    web: fakeBrowser({ '/': '<h1>Sled</h1>' }),
    store: made.store,
    catalog: made.catalog,
    credentials: await memoryCredentials({ me: { origin: 'https://books.example', secrets: { token: 'x' } } }),
    onEvent: (event) => events.push(event),
    clock: Date.now,
  };
  const request: ScrapeRequest = { url: 'https://books.example/', objective: 'Get it', policy: { maxTier: 'MODEL' } };
  const outcome: Outcome = await runScrape(request, deps, AbortSignal.timeout(1000));
  console.log(outcome.id, outcome.status, outcome.output, outcome.cost.fetches, model.requests[0]?.prompt);
  return outcome.failure?.code;
}

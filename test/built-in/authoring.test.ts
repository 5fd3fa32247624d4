import { action, defineSource, entity, link, list, one, SitegraphError, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const User = entity('User', {
  key: 'login',
  fields: { login: z.string(), name: z.string(), age: z.int().optional() },
  api: ({ login }, ctx) => ctx.json(`/users/${login}`),
});
const Post = entity('Post', {
  key: 'id',
  fields: { id: z.int(), title: z.string(), tags: z.array(z.string()), author: link('User') },
  api: ({ id }, ctx) => ctx.json(`/posts/${id}`),
});
const post = { id: 1, title: 'Kites', tags: ['n/a', '-'], author: { login: 'ann', name: 'Ann', age: 'old' } };

async function start(routes, on = { User: { by: 'login' } }) {
  const site = await startSite(routes);
  const source = defineSource({
    name: 'blog',
    origin: site.origin,
    robots: false,
    queries: {
      user: one(User),
      post: one(Post),
      posts: list(Post, {
        input: { by: z.string(), order: z.enum(['new', 'old']).default('new') },
        on,
        api: async (query, ctx) => {
          const reply = await ctx.fetch('/posts', { query });
          if (reply.status === 400) throw new SitegraphError('RATE_LIMITED', 'Too fast.', { retryAfterMs: 60_000 });
          return ctx.json(reply);
        },
      }),
    },
    mutations: {
      publish: action({
        output: { post: link('Post') },
        api: async (_, ctx) => ({ post: await ctx.json('/new', { json: {} }) }),
      }),
    },
  });
  return { site, gateway: await startGateway({ sources: [source] }) };
}

it('answers from the fields that came with a link, and looks up only those that did not pass', async () => {
  const { site, gateway } = await start({
    '/posts/1': { json: post },
    '/users/ann': { json: { name: 'Ann', age: 40 } },
  });
  const known = await gateway.query('{ blog { post(id: 1) { tags author { name } } } }');
  expect(known.data).toEqual({ blog: { post: { tags: ['n/a', '-'], author: { name: 'Ann' } } } });
  expect(site.requestedPaths()).toEqual(['/posts/1']);
  const more = await gateway.query('{ blog { post(id: 1) { author { age } } } }');
  expect(more.data).toEqual({ blog: { post: { author: { age: 40 } } } });
});

it('gives the record that a write made without asking for it again', async () => {
  const { site, gateway } = await start({ '/new': { json: post } });
  const { data } = await gateway.query('mutation { blogPublish { post { id title } } }');
  expect(data).toEqual({ blogPublish: { post: { id: 1, title: 'Kites' } } });
  expect(site.requestedPaths()).toEqual(['/new']);
});

it('serves a list as a field of a record, with the inputs that the record does not fill', async () => {
  const { gateway } = await start({
    '/users/ann': { json: { name: 'Ann' } },
    '/posts?by=ann&order=old': { json: [post] },
  });
  const { data } = await gateway.query('{ blog { user(login: "ann") { posts(order: old) { nodes { title } end } } } }');
  expect(data.blog.user.posts).toEqual({ nodes: [{ title: 'Kites' }], end: 'EXHAUSTED' });
});

it.each([
  [{ Person: { by: 'login' } }, 'there is no such entity'],
  [{ User: { author: 'login' } }, '"author" is not an input'],
  [{ User: { by: 'slug' } }, '"slug" is not a field'],
])('names the fault in on: %j', async (on, message) => {
  const { gateway } = await start({}, on);
  expect(gateway.services.catalog.problems[0].message).toContain(message);
});

it("looks up a row by its api although the row's page is on another site", async () => {
  const { gateway } = await start({
    '/posts': { json: [{ id: 1, url: 'https://pages.example/1' }] },
    '/posts/1': { json: post },
  });
  const { data } = await gateway.query('{ blog { posts(by: "ann") { nodes { title } } } }');
  expect(data.blog.posts.nodes).toEqual([{ title: 'Kites' }]);
});

it("repeats an API's own words for an error", async () => {
  const { gateway } = await start({ '/new': { status: 422, json: { errors: { title: 'is too long' } } } });
  const result = await gateway.query('mutation { blogPublish { post { id } } }');
  expect(errorsOf(result)).toEqual(['BAD_INPUT blogPublish']);
  expect(result.errors[0].message).toContain('title: is too long');
});

it('holds back the whole host when an adapter reports a rate limit', async () => {
  const { site, gateway } = await start({ '/posts': { status: 400 }, '/posts/1': { json: post } });
  await gateway.query('{ blog { posts(by: "ann") { end } } }');
  expect(errorsOf(await gateway.query('{ blog { post(id: 1) { title } } }'))).toEqual(['RATE_LIMITED blog.post']);
  expect(site.hits('/posts/1')).toBe(0);
});

import { defineSource, entity, list, one, z } from 'sitegraph';
import { startSite } from '../support/site.js';

/** The first two have as many people as replies, and nothing on a page says which number is which. */
const TOPICS = [
  { id: 1, title: 'Glue', people: 13, replies: 13 },
  { id: 2, title: 'Paint', people: 22, replies: 22 },
  { id: 3, title: 'Hinges', people: 14, replies: 19 },
  { id: 4, title: 'Varnish', people: 15, replies: 27 },
  { id: 5, title: 'Dowels', people: 11, replies: 11 },
  { id: 6, title: 'Clamps', people: 16, replies: 38 },
];

const page = (title, body) =>
  `<!doctype html><html lang="en"><title>${title}</title><body><nav><a href="/">Forum</a></nav><main>${body}</main></body></html>`;

/** A forum whose `topics` and `names` a test may change. `names` are its classes. */
export async function startForum() {
  const topics = structuredClone(TOPICS);
  const names = { row: 'topic', first: 'left', second: 'other', title: 'name' };
  const counts = ({ people, replies }) =>
    `<span class="${names.first}">${people}</span> <span class="${names.second}">${replies}</span>`;
  const row = (topic) =>
    `<li class="${names.row}"><a class="${names.title}" href="/t/${topic.id}">${topic.title}</a> ${counts(topic)}</li>`;
  const site = await startSite({
    '/': () => page('Forum', `<h1>Topics</h1><ul>${topics.map(row).join('')}</ul>`),
    '*': ({ url }) => {
      const topic = topics.find(({ id }) => url.pathname === `/t/${id}`);
      return topic
        ? page(topic.title, `<h1 class="${names.title}">${topic.title}</h1><p>${counts(topic)}</p>`)
        : { status: 404 };
    },
  });
  return { ...site, topics, names };
}

const ITEMS = [
  { title: 'Glue', replies: 13 },
  { title: 'Paint', replies: 22 },
];

export function listSource(origin, name = 'forum', more = {}) {
  const Row = z.object({ title: z.string(), replies: z.int() });
  return defineSource({
    name,
    origin,
    queries: { topics: list(Row, { url: '/', examples: [{ items: ITEMS }], ...more }) },
  });
}

export function recordSource(origin, more = {}) {
  const Topic = entity('Topic', {
    key: 'id',
    url: '/t/{id}',
    fields: { id: z.int(), title: z.string(), replies: z.int() },
    examples: ITEMS.map((item, index) => ({ id: index + 1, ...item })),
    ...more,
  });
  return defineSource({ name: 'forum', origin, queries: { topic: one(Topic) } });
}

export function sourceFile(origin) {
  return `import { defineSource, list, z } from 'sitegraph';
export default defineSource({ name: 'forum', origin: '${origin}', queries: {
  topics: list(z.object({ title: z.string(), replies: z.int() }), { url: '/', examples: [{ items: ${JSON.stringify(ITEMS)} }] }),
} });`;
}

export const LIST = '{ forum { topics { nodes { title replies } } } }';
export const DOUBTS = '{ doubts { id source operation url field row question choices } }';
export const SETTLE = 'mutation ($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) { id cause status } }';
export const CORRECT = `mutation ($operation: String!, $url: URL!, $data: JSON!, $profile: ID) {
  correct(source: "forum", operation: $operation, url: $url, data: $data, profile: $profile) { id }
}`;

export const rowsOf = ({ topics }) => topics.map(({ title, replies }) => ({ title, replies }));

export async function doubtsOf(gateway) {
  return (await gateway.query(DOUBTS)).data.doubts;
}

/** Answers the first doubt truthfully. */
export async function settleFirst(gateway, { topics }) {
  const [{ id, row, url }] = await doubtsOf(gateway);
  const topic = topics.find((each) => (row ? each.title === row.title : url.endsWith(`/t/${each.id}`)));
  return gateway.query(SETTLE, { id, value: topic.replies });
}

export async function repliesOf(gateway, id) {
  const { data, errors } = await gateway.query(`{ forum { topic(id: ${id}) { replies } } }`);
  return errors?.[0].extensions.code ?? data.forum.topic.replies;
}

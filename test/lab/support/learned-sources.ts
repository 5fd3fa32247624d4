import { defineSource, entity, list, money, one, z } from 'sitegraph';

// Sources with no selector: two example pages and two example rows, taken from the lab's truth.

const pick = (record, names: string[]) => Object.fromEntries(names.map((name) => [name, record[name]]));
const valuesIn = (record) => Object.values(record).filter((value) => String(value ?? '') !== '').length;

/** The record with the most values, and the one with the fewest. */
function fullestAndBarest(records) {
  const sorted = records.toSorted((a, b) => valuesIn(b) - valuesIn(a));
  return [sorted[0], sorted.at(-1)];
}

const ISSUE = {
  number: z.int(),
  title: z.string(),
  body: z.string(),
  state: z.enum(['open', 'closed']),
  author: z.string(),
  authorName: z.string(),
  labels: z.array(z.string()),
  assignee: z.string().optional(),
  milestone: z.string().optional(),
  created: z.iso.datetime(),
  due: z.iso.date().optional(),
};

export function learnedGitea(truth, choose = fullestAndBarest) {
  const records = truth.records.map((issue) => ({
    ...pick(issue, Object.keys(ISSUE)),
    labels: issue.labels.toSorted(),
    due: issue.due?.slice(0, 10) ?? null,
  }));
  const Issue = entity('Issue', {
    key: 'number',
    url: '/atelier/catalog/issues/{number}',
    fields: ISSUE,
    examples: choose(records),
  });
  const items = records.slice(0, 2).map((issue) => pick(issue, ['number', 'title']));
  const queries = {
    issue: one(Issue),
    issues: list(Issue, { url: '/atelier/catalog/issues?state=all', examples: [{ items }] }),
  };
  return {
    source: defineSource({ name: 'gitea', origin: truth.base, queries }),
    records,
    key: 'number',
    selection: Object.keys(ISSUE).join(' '),
  };
}

export const POST = {
  title: z.string(),
  summary: z.string(),
  author: z.string(),
  category: z.string(),
  tags: z.array(z.string()),
  price: money().optional(),
  stock: z.int(),
  date: z.iso.datetime(),
  note: z.string().optional(),
};

export function learnedWordpress(truth, origin: string, choose = fullestAndBarest) {
  const records = truth.records.map((post) => ({
    ...pick(post, Object.keys(POST)),
    ...post.shown,
    url: origin + post.path,
    author: post.author.name,
    tags: post.tags.toSorted(),
    price: post.price === null ? null : { amount: post.price.toFixed(2) },
  }));
  const examples = choose(records).map((post) => ({ ...post, price: post.price && `${post.price.amount} EUR` }));
  const Post = entity('Post', { fields: POST, examples });
  const items = records.slice(0, 2).map((post) => pick(post, ['url', 'title']));
  const queries = { post: one(Post), posts: list(Post, { url: '/', examples: [{ items }] }) };
  const selection = `url ${Object.keys(POST).join(' ').replace('price', 'price { amount }')}`;
  return { source: defineSource({ name: 'wordpress', origin, queries }), records, key: 'url', selection };
}

/** How a connection's nodes stand to the truth. A null with an error at its path is a refusal, not a wrong value. */
export function tally(nodes, errors, { records, key }) {
  const failed = new Set((errors ?? []).map(({ path }) => path.slice(-2).join('.')));
  // WordPress's block themes curl the apostrophe in an author's name, which the truth's `shown` does not cover.
  const text = (value) => JSON.stringify(Array.isArray(value) ? value.toSorted() : value)?.replaceAll('’', "'");
  const result = { right: 0, refused: [] as string[], wrong: [] as string[], total: 0 };
  for (const record of records) {
    const index = nodes.findIndex((node) => String(node[key]) === String(record[key]));
    for (const [name, value] of Object.entries(record).filter(([name]) => name !== key)) {
      result.total++;
      if (index < 0 || failed.has(`${index}.${name}`)) result.refused.push(`${record[key]} ${name}`);
      else if (text(nodes[index][name]) === text(value)) result.right++;
      else result.wrong.push(`${record[key]} ${name}: ${text(nodes[index][name])}, not ${text(value)}`);
    }
  }
  return result;
}

import { expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { checkedRoute, FIVE, loadSpec, slice, startSource } from './support.js';

const spec = loadSpec('notion.json');
const AT = '2026-03-01T10:00:00.000Z';
const annotations = {
  bold: false,
  italic: false,
  strikethrough: false,
  underline: false,
  code: false,
  color: 'default',
};
const rich = (...pieces) =>
  pieces.map((content) => ({
    type: 'text',
    text: { content, link: null },
    plain_text: content,
    href: null,
    annotations,
  }));
const common = (id) => ({
  id,
  url: `https://www.notion.so/${id}`,
  public_url: null,
  created_time: AT,
  last_edited_time: AT,
  in_trash: false,
  archived: false,
  icon: null,
  cover: null,
});
const authors = { created_by: { object: 'user', id: 'u1' }, last_edited_by: { object: 'user', id: 'u1' } };
const page = (n) => ({
  ...common(`page-${n}`),
  ...authors,
  object: 'page',
  is_archived: false,
  is_locked: false,
  parent: { type: 'data_source_id', data_source_id: 'table', database_id: 'base' },
  properties: {
    Name: { id: 'title', type: 'title', title: rich('Page ', String(n)) },
    Stage: { id: 'a', type: 'select', select: { id: 's', name: 'Draft', color: 'red' } },
    Tags: { id: 'b', type: 'multi_select', multi_select: [{ id: 't', name: 'kite', color: 'blue' }] },
    Cost: { id: 'c', type: 'number', number: null },
    Twice: { id: 'd', type: 'formula', formula: { type: 'number', number: 0 } },
  },
});
const titled = { title: rich('Tasks'), description: [], is_inline: false };
const home = { type: 'workspace', workspace: true };
const refusal = (status, code, headers = {}) => ({
  status,
  headers,
  json: { object: 'error', status, code, message: code },
});

function results(all, body, more = {}) {
  const { items, next } = slice(all.map(page), body.start_cursor);
  return {
    json: {
      object: 'list',
      type: 'page_or_data_source',
      page_or_data_source: {},
      results: items,
      has_more: Boolean(next),
      next_cursor: next ?? null,
      ...(!next && more),
    },
  };
}

function start(token = 'ntn_good') {
  const incomplete = { request_status: { type: 'incomplete', incomplete_reason: 'query_result_limit_reached' } };
  const route = checkedRoute(spec, {
    'POST /v1/search': {
      body: 'SearchParameters',
      reply: 'SearchResponse',
      answer: ({ body }) => results(body.query === 'nothing' ? [] : FIVE, body),
    },
    'GET /v1/pages/{id}': {
      reply: 'GetPageResponse',
      answer: ({ params: { id } }) =>
        id === 'unshared' ? refusal(404, 'object_not_found') : { json: page(id.at(-1)) },
    },
    'GET /v1/pages/{id}/markdown': {
      reply: 'PageMarkdownResponse',
      answer: ({ params: { id } }) => ({
        json: { object: 'page_markdown', id, markdown: `# ${id}`, truncated: id === 'page-5', unknown_block_ids: [] },
      }),
    },
    'GET /v1/databases/base': {
      reply: 'GetDatabaseResponse',
      answer: () => ({
        json: {
          ...common('base'),
          ...titled,
          object: 'database',
          parent: home,
          is_locked: false,
          data_sources: [{ id: 'table', name: 'Tasks' }],
        },
      }),
    },
    'GET /v1/data_sources/table': {
      reply: 'GetDataSourceResponse',
      answer: () => ({
        json: {
          ...common('table'),
          ...titled,
          ...authors,
          object: 'data_source',
          parent: { type: 'database_id', database_id: 'base' },
          database_parent: home,
          properties: { Name: { id: 'title', name: 'Name', description: null, type: 'title', title: {} } },
        },
      }),
    },
    'POST /v1/data_sources/{data_source_id}/query': {
      body: 'QueryDataSourceParameters',
      reply: 'QueryDataSourceResponse',
      answer: ({ params, body }) =>
        results(body.filter ? [2] : FIVE, body, params.data_source_id === 'huge' ? incomplete : {}),
    },
    'POST /v1/pages': {
      body: 'CreatePageParameters',
      reply: 'CreatePageResponse',
      answer: () => ({ json: { object: 'page', id: 'page-9' } }),
    },
  });
  const guarded = (visit) => {
    if (visit.headers['notion-version'] !== '2026-03-11') return refusal(400, 'missing_version');
    return visit.headers.authorization === 'Bearer ntn_good' ? route(visit) : refusal(401, 'unauthorized');
  };
  return startSource('notion', guarded, { token });
}

it('pages through a search, with properties as plain values', async () => {
  const { site, read } = await start();
  const { search } = await read('search(query: "Page") { end nodes { title url inTrash properties parent { id } } }');
  expect(search.nodes.map(({ title }) => title)).toEqual(FIVE.map((n) => `Page ${n}`));
  expect(search.end).toBe('EXHAUSTED');
  expect(search.nodes[0]).toEqual({
    title: 'Page 1',
    url: 'https://www.notion.so/page-1',
    inTrash: false,
    parent: null,
    properties: { Name: 'Page 1', Stage: 'Draft', Tags: ['kite'], Cost: null, Twice: 0 },
  });
  expect(site.visits).toHaveLength(3);
});

it('walks from a database to its rows and their content, and back', async () => {
  const { read } = await start();
  const { database } = await read(`database(id: "base") { dataSources { name columns { name type } database { title }
    rows(filter: { property: "Stage", select: { equals: "Draft" } }, sorts: { property: "Name", direction: ascending }) { nodes { markdown truncated } } } }`);
  expect(database.dataSources).toEqual([
    {
      name: 'Tasks',
      columns: [{ name: 'Name', type: 'title' }],
      database: { title: 'Tasks' },
      rows: { nodes: [{ markdown: '# page-2', truncated: false }] },
    },
  ]);
});

it('tells an empty list and an unshared page from a failure', async () => {
  const { read } = await start();
  expect(await read('search(query: "nothing") { nodes { id } } page(id: "unshared") { id }')).toEqual({
    search: { nodes: [] },
    page: null,
  });
});

it('says when Notion cuts a query or a page short', async () => {
  const { ask } = await start();
  const result = await ask('rows(dataSource: "huge") { end nodes { id } } page(id: "page-5") { truncated }');
  expect(result.data.notion).toEqual({
    rows: { end: 'FAILED', nodes: FIVE.map((n) => ({ id: `page-${n}` })) },
    page: { truncated: true },
  });
  expect(errorsOf(result)).toEqual(['TOO_LARGE notion.rows']);
  expect(result.extensions.warnings).toMatchObject([{ code: 'TRUNCATED' }]);
});

it.each([
  [429, 'rate_limited'],
  [529, 'service_overload'],
])('waits out a short %i, and reports a long one', async (status, code) => {
  const { read, codesOf, interrupt } = await start();
  interrupt(refusal(status, code, { 'retry-after': '0' }));
  expect(await read('page(id: "page-1") { title }')).toEqual({ page: { title: 'Page 1' } });
  interrupt(refusal(status, code, { 'retry-after': '600' }));
  expect(await codesOf('search { end }')).toEqual(['RATE_LIMITED']);
});

it('reports an expired token', async () => {
  const { codesOf } = await start('ntn_old');
  expect(await codesOf('search { end }')).toEqual(['LOGIN_REQUIRED']);
});

it('creates a page, and looks it up if Notion gives only its id', async () => {
  const { site, write } = await start();
  const created = await write(
    'notionCreatePage(profile: "me", parent: "page-1", title: "Notes", markdown: "# Hi") { page { id title } }',
  );
  expect(created).toEqual({ page: { id: 'page-9', title: 'Page 9' } });
  expect(JSON.parse(site.visits[0].body)).toEqual({
    parent: { page_id: 'page-1' },
    properties: { title: { title: [{ text: { content: 'Notes' } }] } },
    markdown: '# Hi',
  });
});

import { action, defineSource, entity, link, list, one, z } from 'sitegraph';
import { call, pages, toDatabase, toDataSource, toPage } from './api.js';

// It goes into paths, so it is held to its form.
const id = z
  .string()
  .regex(/^[\w-]+$/, 'Write the id alone')
  .describe('The 32 characters that end its address, with or without dashes');
const common = { id, createdAt: z.iso.datetime(), updatedAt: z.iso.datetime(), inTrash: z.boolean() };

const Page = entity('Page', {
  description: 'A page, or a row of a database.',
  key: 'id',
  auth: true,
  fields: {
    ...common,
    title: z.string(),
    properties: z.record(z.string(), z.unknown()).describe('Its values, by the names of their columns'),
    parent: link('Page').optional().describe('The page that it is in'),
    dataSource: link('DataSource').optional().describe('The table that it is a row of'),
    markdown: z.string().describe('Its content. In a list, this costs two requests a row'),
    truncated: z.boolean().describe('Notion left part of the content out of markdown'),
  },
  api: async ({ id }, ctx) => {
    const page = toPage(await call(ctx, `/pages/${id}`));
    const { markdown, truncated } = await call<{ markdown: string; truncated: boolean }>(ctx, `/pages/${id}/markdown`);
    if (truncated) ctx.warn('TRUNCATED', `Notion gave only part of the content of the page ${id}.`);
    return { ...page, markdown, truncated };
  },
});

const DataSource = entity('DataSource', {
  description: 'One table of a database.',
  key: 'id',
  auth: true,
  fields: {
    ...common,
    name: z.string(),
    database: link('Database').optional(),
    columns: z.array(z.object({ name: z.string(), type: z.string() })),
  },
  api: async ({ id }, ctx) => toDataSource(await call(ctx, `/data_sources/${id}`)),
});

const Database = entity('Database', {
  description: 'A database. Its rows are in its data sources, of which most have one.',
  key: 'id',
  auth: true,
  fields: { ...common, title: z.string(), dataSources: z.array(link('DataSource')) },
  api: async ({ id }, ctx) => toDatabase(await call(ctx, `/databases/${id}`)),
});

export default defineSource({
  name: 'notion',
  description: 'The Notion pages and databases that are shared with an integration.',
  origin: 'https://api.notion.com',
  headers: { 'notion-version': '2026-03-11' },
  robots: false,
  queries: {
    page: one(Page),
    database: one(Database),
    dataSource: one(DataSource),
    search: list(Page, {
      description: 'Pages by their titles. Without a query, all of them.',
      auth: true,
      input: { query: z.string().optional() },
      api: ({ query }, ctx) => pages(ctx, '/search', { query, filter: { property: 'object', value: 'page' } }),
    }),
    rows: list(Page, {
      description: "A data source's rows. Notion gives the first 10,000.",
      auth: true,
      input: {
        dataSource: id,
        filter: z.record(z.string(), z.unknown()).optional().describe("A filter as Notion's API takes it"),
        sorts: z.array(z.object({ property: z.string(), direction: z.enum(['ascending', 'descending']) })).optional(),
      },
      on: { DataSource: { dataSource: 'id' } },
      api: ({ dataSource, ...query }, ctx) => pages(ctx, `/data_sources/${dataSource}/query`, query),
    }),
  },
  mutations: {
    createPage: action({
      description: 'Creates a page inside another.',
      auth: true,
      input: {
        parent: id.describe('The id of the page to put it in'),
        title: z.string().min(1),
        markdown: z.string().optional(),
      },
      output: { page: link('Page') },
      api: async ({ parent, title, markdown }, ctx) => {
        const properties = { title: { title: [{ text: { content: title } }] } };
        return { page: toPage(await call(ctx, '/pages', { parent: { page_id: parent }, properties, markdown })) };
      },
    }),
  },
});

import { EXTRACTORS, type Link, type SearchHit, type Section } from '../contracts/page.js';
import { openPageOrFile } from '../resolvers/page-files.js';
import {
  content,
  followTo,
  type Leading,
  links,
  metadata,
  type OpenPage,
  subject,
  tables,
  viewsOf,
  webSearch,
} from '../resolvers/pages.js';
import { type Builder, declared, objectType } from './builder.js';
import { PolicyType, scopeArgs, TierType } from './common.js';
import { PageArticleType, PageProductType, TableType } from './structured.js';

const ExtractorType = declared((builder) =>
  builder.enumType('Extractor', {
    description: "What picks a page's main content. READABILITY is Firefox's Reader View, written by turndown.",
    values: EXTRACTORS,
  }),
);

export const contentArgs = declared((builder) =>
  builder.args((t) => ({
    only: t.stringList({ description: 'CSS. Give all of what these match, and nothing else.' }),
    without: t.stringList({ description: 'CSS. Leave out what these match.' }),
    extractor: t.field({ type: ExtractorType(builder), defaultValue: 'SITEGRAPH' }),
  })),
);

export const renderingArgs = declared((builder) =>
  builder.args((t) => ({
    render: t.boolean({
      description: 'True for the browser always, false for never. By default, when the page needs it.',
    }),
    waitFor: t.string({ description: 'CSS. Render the page, and wait until this matches.' }),
  })),
);

export const SectionType = objectType<Section>(
  'PageSection',
  'A heading and what follows it, up to the next heading.',
  (t) => ({
    path: t.exposeStringList('path', {
      nullable: false,
      description: 'The headings above it, outermost first, and its own.',
    }),
    anchor: t.exposeString('anchor', { description: 'The fragment that leads to it, with no "#".' }),
    markdown: t.exposeString('markdown', { nullable: false }),
    hash: t.exposeString('hash', { nullable: false, description: 'Changes when the Markdown does.' }),
  }),
);

const LinkType = objectType<Leading<Link>>('Link', 'A link to a web page.', (t, builder) => ({
  url: t.expose('url', { type: 'URL', nullable: false }),
  text: t.exposeString('text'),
  rel: t.exposeStringList('rel', { nullable: false }),
  page: t.field({ type: PageType(builder), resolve: (link, _, __, { path }) => followTo(link, path) }),
}));

const SearchHitType = objectType<Leading<SearchHit>>('SearchHit', 'One result of a web search.', (t, builder) => ({
  url: t.expose('url', { type: 'URL', nullable: false }),
  title: t.exposeString('title'),
  snippet: t.exposeString('snippet'),
  engine: t.exposeString('engine', { nullable: false, description: '"searxng", or the engine whose page gave it.' }),
  page: t.field({ type: PageType(builder), resolve: (hit, _, __, { path }) => followTo(hit, path) }),
}));

/** Other files add fields of their own with `builder.objectFields(PageType(builder), …)`. */
export const PageType: ReturnType<typeof objectType<OpenPage>> = objectType<OpenPage>(
  'Page',
  'Any page. Each view is computed only if it is selected.',
  (t, builder) => {
    const args = {
      main: t.arg.boolean({ defaultValue: true, description: 'Leave out menus, banners, adverts and the like.' }),
      ...contentArgs(builder),
    };
    return {
      url: t.field({
        type: 'URL',
        nullable: false,
        description: 'After redirects.',
        resolve: ({ snapshot }) => snapshot.url,
      }),
      kind: t.string({
        nullable: false,
        description: 'By content: html, pdf, json, xml, text or binary.',
        resolve: ({ snapshot }) => snapshot.kind,
      }),
      title: t.string({ resolve: async (page) => (await viewsOf(page)).title(page.snapshot) }),
      markdown: t.string({ args, resolve: (page, options, _, { path }) => content(page, 'markdown', options, path) }),
      text: t.string({ args, resolve: (page, options, _, { path }) => content(page, 'text', options, path) }),
      sections: t.field({
        type: [SectionType(builder)],
        description: "The Markdown, cut at each heading, or at each of a PDF's pages.",
        args,
        resolve: (page, options, _, { path }) => content(page, 'sections', options, path),
      }),
      html: t.string({
        description: 'Decoded, and rendered if that was needed. Null for what is not HTML.',
        resolve: ({ snapshot }) => (snapshot.kind === 'html' ? snapshot.body : undefined),
      }),
      pageCount: t.int({
        description: 'Of a PDF.',
        resolve: async (page) => (await viewsOf(page)).pageCount(page.snapshot),
      }),
      links: t.field({
        type: [LinkType(builder)],
        description: 'Each address once, in the order of the page.',
        args: { first: t.arg.int(), sameSite: t.arg.boolean({ description: "Only those on the page's own origin." }) },
        resolve: (page, options) => links(page, options),
      }),
      tables: t.field({ type: [TableType(builder)], resolve: (page, _, __, { path }) => tables(page, path) }),
      metadata: t.field({
        type: 'JSON',
        description: 'JSON-LD, microdata, RDFa, OpenGraph and meta tags.',
        resolve: metadata,
      }),
      article: t.field({
        type: PageArticleType(builder),
        resolve: (page, _, __, { path }) => subject(page, 'article', path),
      }),
      product: t.field({
        type: PageProductType(builder),
        resolve: (page, _, __, { path }) => subject(page, 'product', path),
      }),
      tier: t.field({
        type: TierType(builder),
        nullable: false,
        resolve: ({ snapshot }) => (snapshot.rendered ? 'BROWSER' : 'HTML'),
      }),
      fetchedAt: t.expose('fetchedAt', { type: 'DateTime', nullable: false }),
    };
  },
);

export function declarePages(builder: Builder): void {
  builder.queryFields((t) => ({
    page: t.field({
      type: PageType(builder),
      description: 'Any page or document, with no source. Null with no error when the site has no such page.',
      args: {
        url: t.arg({ type: 'URL', required: true }),
        html: t.arg.string({ description: 'Read this as the page at `url`, and fetch nothing.' }),
        ...renderingArgs(builder),
        ...scopeArgs(builder),
      },
      resolve: (_, args, context, info) => openPageOrFile(args, context, info),
    }),
    webSearch: t.field({
      type: [SearchHitType(builder)],
      description: 'An empty list means that nothing matches. A wall or an unreadable page of results is an error.',
      args: {
        text: t.arg.string({ required: true }),
        first: t.arg.int({ defaultValue: 10 }),
        policy: t.arg({ type: PolicyType(builder) }),
      },
      resolve: (_, args, context, { path }) => webSearch(args, context, path),
    }),
  }));
}

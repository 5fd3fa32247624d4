import { CRAWL_CHANGES, CRAWL_STATUSES, type CrawlEvent, type CrawlTotals } from '../contracts/crawl.js';
import { crawlEvent, followCrawl } from '../resolvers/crawl.js';
import { type Builder, objectType } from './builder.js';
import { scopeArgs } from './common.js';
import { contentArgs, renderingArgs, SectionType } from './page.js';

function inCapitals<Value extends string>(values: readonly Value[]): Record<string, { value: Value }> {
  return Object.fromEntries(values.map((value) => [value.toUpperCase(), { value }]));
}

const TotalsType = objectType<CrawlTotals>(
  'CrawlTotals',
  'Of the whole crawl so far, what came before a resumption included.',
  (t) =>
    Object.fromEntries(
      (['queued', ...CRAWL_STATUSES, ...CRAWL_CHANGES] as const).map((name) => [
        name,
        t.exposeInt(name, { nullable: false }),
      ]),
    ),
);

const ReasonType = objectType<{ code: string; message: string }>(
  'CrawlReason',
  'Why an address was skipped, or how it failed.',
  (t) => ({
    code: t.exposeString('code', { nullable: false }),
    message: t.exposeString('message', { nullable: false }),
  }),
);

const CrawlEventType = objectType<CrawlEvent>('CrawlEvent', 'What became of one address.', (t, builder) => ({
  url: t.expose('url', { type: 'URL', nullable: false }),
  status: t.expose('status', {
    type: builder.enumType('CrawlStatus', { values: inCapitals(CRAWL_STATUSES) }),
    nullable: false,
  }),
  change: t.expose('change', {
    type: builder.enumType('CrawlChange', { values: inCapitals(CRAWL_CHANGES) }),
    description: 'Against the last crawl. Null when we cannot tell, as for a page that failed.',
  }),
  title: t.exposeString('title'),
  markdown: t.exposeString('markdown'),
  hash: t.exposeString('hash', { description: 'Changes when the title or the Markdown does.' }),
  sections: t.expose('sections', { type: [SectionType(builder)] }),
  duplicateOf: t.expose('duplicateOf', { type: 'URL', description: 'An earlier address with the same content.' }),
  reason: t.expose('reason', { type: ReasonType(builder) }),
  totals: t.expose('totals', { type: TotalsType(builder), nullable: false }),
}));

export function declareCrawl(builder: Builder): void {
  builder.subscriptionField('crawl', (t) =>
    t.field({
      type: CrawlEventType(builder),
      nullable: false,
      description: 'One event for each address under `url`. Subscribe again to resume, or to learn what has changed.',
      args: {
        url: t.arg({ type: 'URL', required: true }),
        within: t.arg.string({ description: 'The path to stay in. By default, the folder of `url`.' }),
        exclude: t.arg.stringList({ description: 'Starts of paths to leave out, in which * is any text.' }),
        include: t.arg.stringList({ description: 'Starts of paths to keep to, in the same form.' }),
        subdomains: t.arg.boolean({ description: "Go on to the host's subdomains too." }),
        addressesOnly: t.arg.boolean({ description: 'Find the pages, and give no content.' }),
        ...renderingArgs(builder),
        ...contentArgs(builder),
        limit: t.arg.int({ defaultValue: 10_000, description: 'The most pages to request.' }),
        depth: t.arg.int({ description: 'The most links to follow from `url` or from a page in a sitemap.' }),
        restart: t.arg.boolean({ description: 'Begin anew, though the last crawl did not finish.' }),
        ...scopeArgs(builder),
      },
      subscribe: (_, args, context, { path }) => followCrawl(args, context, path),
      resolve: (event, _, context, { path }) => crawlEvent(event, context, path),
    }),
  );
}

import type { Warning } from '../../contracts/failure.js';
import type { ContentOptions, Link, PageViews, Section } from '../../contracts/page.js';
import { htmlSnapshot, type Snapshot } from '../../contracts/snapshot.js';
import { markdownOf, notText, omissionsOf, plainTextOf, sectionsOf } from '../page/content/index.js';
import { latePartOf } from '../page/content/late-parts.js';
import { linksOf } from '../page/content/links.js';
import { sectionOf } from '../page/content/sections.js';
import { titleOf } from '../page/content/title.js';
import { isUnfinished } from '../page/content/unfinished.js';
import { checkXml, formatAsHtml } from '../page/formats/index.js';
import { pdfAsHtml, pdfFactsOf, pdfPagesAsProse, pdfTextOf, pdfTitleOf } from '../page/pdf/index.js';

const WHOLE = { main: false };

/** A page's views, worked out in this thread. */
export const directViews: PageViews & {
  isUnfinished(snapshot: Snapshot): Promise<boolean>;
  hasLatePart(snapshot: Snapshot): Promise<boolean>;
  /** For a page that has a `formatOf`. */
  asHtml(snapshot: Snapshot): Promise<Snapshot>;
} = {
  // Each of these four is loaded when a query first selects it.
  metadata: async (snapshot) => (await import('../page/metadata/index.js')).metadataOf(snapshot),
  tables: async (snapshot) =>
    snapshot.kind === 'xml'
      ? (await import('../page/formats/xml-table.js')).xmlTablesOf(snapshot)
      : (await import('../page/tables.js')).tablesOf(snapshot),
  product: async (snapshot) => (await import('./product/index.js')).productOf(snapshot),
  article: async (snapshot) => (await import('./article/index.js')).articleOf(snapshot),

  isUnfinished: async (snapshot) => isUnfinished(snapshot),
  hasLatePart: async (snapshot) => latePartOf(snapshot) !== undefined,
  asHtml: formatAsHtml,

  async title(snapshot: Snapshot): Promise<string | undefined> {
    if (snapshot.kind === 'binary') throw notText(snapshot);
    return snapshot.kind === 'pdf' ? await pdfTitleOf(snapshot) : titleOf(snapshot);
  },

  async markdown(snapshot: Snapshot, options?: ContentOptions): Promise<string> {
    if (usesReadability(snapshot, options)) return (await readerView()).markdown(snapshot, options);
    if (snapshot.kind !== 'pdf') return markdownOf(snapshot, options);
    return (await directViews.sections(snapshot)).map(({ markdown }) => markdown).join('\n\n');
  },

  async text(snapshot: Snapshot, options?: ContentOptions): Promise<string> {
    if (usesReadability(snapshot, options)) return (await readerView()).text(snapshot, options);
    if (snapshot.kind !== 'pdf') return plainTextOf(snapshot, options);
    const pages = await pdfPages(snapshot);
    return pages.map((page, index) => `[Page ${index + 1}]\n\n${plainTextOf(page, WHOLE)}`.trimEnd()).join('\n\n');
  },

  async sections(snapshot: Snapshot, options?: ContentOptions): Promise<Section[]> {
    if (usesReadability(snapshot, options)) return (await readerView()).sections(snapshot, options);
    if (snapshot.kind !== 'pdf') return sectionsOf(snapshot, options);
    return (await pdfPages(snapshot)).map((page, index) => {
      const markdown = `<!-- page ${index + 1} -->\n\n${markdownOf(page, WHOLE)}`.trimEnd();
      return sectionOf([`Page ${index + 1}`], `page=${index + 1}`, markdown);
    });
  },

  async links(snapshot: Snapshot): Promise<Link[]> {
    if (snapshot.kind === 'binary') throw notText(snapshot);
    if (snapshot.kind !== 'pdf') return linksOf(snapshot);
    return (await pdfTextOf(snapshot)).links.map((url) => ({ url, text: '', rel: [] }));
  },

  async pageCount(snapshot: Snapshot): Promise<number | undefined> {
    return snapshot.kind === 'pdf' ? (await pdfFactsOf(snapshot)).pageCount : undefined;
  },

  async readable(snapshot: Snapshot): Promise<Snapshot> {
    if (snapshot.kind === 'binary') throw notText(snapshot);
    checkXml(snapshot);
    return snapshot.kind === 'pdf' ? await pdfAsHtml(snapshot) : snapshot;
  },

  async omissions(snapshot: Snapshot): Promise<Warning[]> {
    return snapshot.kind === 'pdf' ? (await pdfTextOf(snapshot)).warnings : omissionsOf(snapshot);
  },
};

export { directViews as WORK };

export function usesReadability({ kind }: Snapshot, options?: ContentOptions): options is ContentOptions {
  return kind === 'html' && options?.extractor === 'READABILITY';
}

async function readerView(): Promise<typeof import('./reader-view.js').readerView> {
  return (await import('./reader-view.js')).readerView;
}

async function pdfPages(snapshot: Snapshot): Promise<Snapshot[]> {
  return (await pdfPagesAsProse(snapshot)).map((html) => htmlSnapshot(snapshot.url, html, snapshot.fetchedAt));
}

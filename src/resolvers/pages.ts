import DataLoader from 'dataloader';
import { responsePathAsArray } from 'graphql';
import { explain, SitegraphError } from '../contracts/failure.js';
import type { FileData } from '../contracts/file.js';
import { LIMITS } from '../contracts/limits.js';
import type { ContentOptions, Link, PageData, PageResult, PageViews, Rendering, SearchHit } from '../contracts/page.js';
import { htmlSnapshot, type Snapshot } from '../contracts/snapshot.js';
import { type Context, given } from './context.js';
import type { Path } from './reply.js';
import { type Branch, openBranch, type ScopeArgs } from './scope.js';

/** The parent of every field of `Page`. */
export interface OpenPage extends PageData {
  branch: Branch;
  /** The caller brought the HTML, and nothing was fetched. */
  supplied: boolean;
  asked?: Rendering & { url: string };
  /** It was fetched as a file alone, and its Snapshot is empty. */
  file?: FileData;
}

/** Something that leads on to a page, under the profile and the budget of the branch that found it. */
export type Leading<Value> = Value & { branch: Branch };

/** The most pages in one run. */
const BATCH_SIZE = 25;

export function openPage(
  args: ScopeArgs & { url: string; html?: string | null; render?: boolean | null; waitFor?: string | null },
  context: Context,
  path: Path,
): OpenPage | Promise<OpenPage | undefined> {
  const branch = openBranch(context, args, path);
  const { html, render, waitFor } = given(args);
  if (html === undefined) return followTo({ url: args.url, branch }, path, { render, waitFor });
  if (render || waitFor) {
    throw new SitegraphError('BAD_INPUT', 'html is read as it is, so it cannot be rendered.', {
      hint: 'Leave out html, or render and waitFor.',
    });
  }
  if (html.length > LIMITS.replyBytes) {
    throw new SitegraphError('TOO_LARGE', `The html is larger than ${LIMITS.replyBytes / 2 ** 20} MB.`, {
      hint: 'Send a part of it.',
    });
  }
  const snapshot = htmlSnapshot(args.url, html.replace(/^\ufeff/, ''));
  return { state: 'loaded', snapshot, fetchedAt: snapshot.fetchedAt, branch, supplied: true };
}

/** Undefined when the site has no such page. The pages that one tick asks for load together. */
export async function followTo(
  { url, branch }: Leading<{ url: string }>,
  path: Path,
  rendering: Rendering = {},
): Promise<OpenPage | undefined> {
  if (!/^https?:/i.test(url)) {
    throw new SitegraphError('FORBIDDEN', `A ${new URL(url).protocol} address cannot be fetched.`, {
      hint: 'Give an http: or https: address.',
    });
  }
  const { services, reply } = branch.context;
  const make = (): DataLoader<string, PageResult> =>
    new DataLoader((urls) => services.pages.load(branch, [...urls], rendering), { maxBatchSize: BATCH_SIZE });
  const page = await branch.once(`pages ${JSON.stringify(rendering)}`, make).load(url);
  if (page.state === 'failed') throw SitegraphError.from(page.failure);
  if (page.state === 'missing') return undefined;
  if (page.unrendered && branch.context.whole?.isKept) throw SitegraphError.from(page.unrendered);
  for (const warning of page.snapshot.warnings ?? []) reply.warn(warning, path);
  if (page.stale)
    reply.warn({ code: 'STALE', message: `${url} is down, so this is the copy that was last read.` }, path);
  if (page.unrendered)
    reply.warn(
      { code: 'NOT_RENDERED', message: `${url} was read without its scripts. ${explain(page.unrendered)}` },
      path,
    );
  return { ...page, branch, supplied: false, asked: { url, ...rendering } };
}

export function viewsOf({ branch }: OpenPage): Promise<PageViews> {
  return branch.context.services.pages.views();
}

/** The page for a reader of HTML, a PDF included. Throws for a file that has no text. */
export async function readable(page: OpenPage): Promise<Snapshot> {
  return await (await viewsOf(page)).readable(page.snapshot);
}

/** The page's Markdown, text or sections, with a warning for what they leave out. */
export async function content<View extends 'markdown' | 'text' | 'sections'>(
  page: OpenPage,
  view: View,
  args: { [Name in keyof ContentOptions]: ContentOptions[Name] | null },
  path: Path,
): Promise<Awaited<ReturnType<PageViews[View]>>> {
  const views = await viewsOf(page);
  const value = await views[view](page.snapshot, given(args));
  // An empty answer would say that the page has no text, and we could not tell.
  if (page.unrendered && !value.length) throw SitegraphError.from(page.unrendered);
  for (const warning of await views.omissions(page.snapshot)) page.branch.context.reply.warn(warning, path);
  return value as Awaited<ReturnType<PageViews[View]>>;
}

export async function metadata(page: OpenPage): Promise<Awaited<ReturnType<PageViews['metadata']>>> {
  return await (await viewsOf(page)).metadata(page.snapshot);
}

export async function tables(page: OpenPage, path: Path): Promise<Awaited<ReturnType<PageViews['tables']>>> {
  const views = await viewsOf(page);
  const found = await views.tables(await readable(page));
  // A table that is too large says so itself.
  for (const warning of await views.omissions(page.snapshot))
    if (warning.code !== 'TRUNCATED') page.branch.context.reply.warn(warning, path);
  if (page.unrendered && !found.length) throw SitegraphError.from(page.unrendered);
  if (found.some(({ truncated }) => truncated)) {
    page.branch.context.reply.warn(
      { code: 'TRUNCATED', message: 'A table is too large, and some of its cells were left out.' },
      path,
    );
  }
  return found;
}

/** The article or the product that the page is about, with a warning for each conflict between its data and its text. */
export async function subject<View extends 'article' | 'product'>(
  page: OpenPage,
  view: View,
  path: Path,
): Promise<Awaited<ReturnType<PageViews[View]>>> {
  const found = await (await viewsOf(page))[view](await readable(page));
  if (page.unrendered && !found) throw SitegraphError.from(page.unrendered);
  const { reply, whole } = page.branch.context;
  for (const warning of found?.warnings ?? []) {
    reply.warn(warning, path);
    whole?.warned?.(responsePathAsArray(path).concat(warning.field ?? []), warning);
  }
  return found as Awaited<ReturnType<PageViews[View]>>;
}

export async function links(
  page: OpenPage,
  args: { first?: number | null; sameSite?: boolean | null },
): Promise<Leading<Link>[]> {
  const { branch, snapshot } = page;
  const { first, sameSite } = given(args);
  if (first !== undefined && first < 0)
    throw new SitegraphError('BAD_INPUT', `first must not be negative, and is ${first}.`);
  const { origin } = new URL(snapshot.url);
  const isOwn = ({ url }: Link): boolean => url.startsWith(`${origin}/`);
  const found = await (await viewsOf(page)).links(snapshot);
  const wanted = found.filter((link) => !sameSite || isOwn(link)).slice(0, first);
  // A profile is for its own site. Any other is read as a stranger reads it.
  return wanted.map((link) => ({ ...link, branch: isOwn(link) ? branch : branch.anonymous() }));
}

export async function webSearch(
  args: { text: string; first?: number | null; policy?: object | null },
  context: Context,
  path: Path,
): Promise<Leading<SearchHit>[]> {
  const branch = openBranch(context, args, path);
  const { hits, warnings } = await context.services.pages.search(branch, args.text, args.first ?? 10);
  for (const warning of warnings) context.reply.warn(warning, path);
  return hits.map((hit) => ({ ...hit, branch }));
}

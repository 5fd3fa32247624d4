import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Shape } from '../../../contracts/source.js';
import { fillTemplate, matchTemplate } from '../../../contracts/url-template.js';
import { all, documentOf } from '../../page/dom.js';
import { addressOf } from '../../read/list/controls.js';

/** Another page of the examples' kind, and what a list's row shows of it. */
export interface Lead {
  url: string;
  row?: JsonObject;
}

/** Following a link must change nothing, so one that sounds like an action is left alone. */
const ACTION =
  /(^|[^a-z])(log-?(out|off|in)|sign-?(out|in|up)|delete|remove|unsubscribe|add|new|edit|cart|checkout|vote)([^a-z]|$)/i;

/** The pages of a list's rows, those that differ most from each other first. */
export function leadsInRows(rows: JsonObject[], { key = 'url', template }: Shape): Lead[] {
  const leads = rows.flatMap((row): Lead[] => {
    const url = typeof row.url === 'string' ? row.url : template && row[key] ? fillTemplate(template, row) : undefined;
    return url ? [{ url, row }] : [];
  });
  const sizeOf = (value: unknown): number =>
    typeof value === 'string' || Array.isArray(value) ? value.length : Number(value !== null && value !== undefined);
  const names = [...new Set(rows.flatMap(Object.keys))].filter((name) => name !== 'url' && name !== key);
  // The longest value is the likeliest to be cut short, and the shortest to be missing.
  const extremes = [1, -1].flatMap((sign) =>
    names.flatMap((name) => {
      const sorted = leads.toSorted((a, b) => sign * (sizeOf(b.row?.[name]) - sizeOf(a.row?.[name])));
      return sizeOf(sorted[0]?.row?.[name]) === sizeOf(sorted.at(-1)?.row?.[name]) ? [] : sorted.slice(0, 1);
    }),
  );
  return [...new Set([...extremes, ...leads])];
}

/** Links on the example pages whose addresses are built like the examples' own, or else like `like`. */
export function leadsInLinks(pages: Snapshot[], template?: string, like?: string): Lead[] {
  const urls = pages.flatMap((snapshot) => {
    const links = snapshot.kind === 'html' ? all(documentOf(snapshot), 'a[href]') : [];
    return links.flatMap((link) => {
      const url = addressOf(snapshot, link)?.replace(/#(?![!/]).*/, '');
      if (!url || ACTION.test(new URL(url).pathname + new URL(url).search)) return [];
      return outlineOf(url) === outlineOf(like ?? snapshot.url) && (!template || matchTemplate(template, url))
        ? [url]
        : [];
    });
  });
  return [...new Set(urls)].map((url) => ({ url }));
}

/** An address without what is particular to its record. */
function outlineOf(url: string): string {
  const { host, pathname, searchParams } = new URL(url);
  const segments = pathname.split('/').filter(Boolean);
  const last = segments.pop() ?? '';
  const kind = /^\d+$/.test(last) ? 'number' : (/\.\w{2,5}$/.exec(last)?.[0] ?? String(last !== ''));
  // At the top of a site any page has one segment, so only a name of several words stands out.
  const slug = segments.length ? '' : /[-_\d]/.test(last);
  return [
    host,
    ...segments.map((segment) => segment.replace(/\d+/g, '0')),
    kind,
    slug,
    ...[...searchParams.keys()].sort(),
  ].join(' ');
}

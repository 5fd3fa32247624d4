import type { Snapshot } from '../../contracts/snapshot.js';
import { contextOf } from './context.js';
import { all, documentOf, memoize } from './dom.js';
import { shortTextOf } from './text.js';

/** Less text than a page with content of its own has. */
const SHELL_CHARACTERS = 200;
const ACTIVE = /<script(?![^>]*\btype\s*=\s*["']?[\w/]*\+?json)[\s>]|<i?frame[\s>]|\sonload\s*=/i;

/** Whether a browser could show more than this static page holds. */
export const mayRenderMore = memoize(
  ({ rendered, kind, body }: Snapshot): boolean => !rendered && kind === 'html' && ACTIVE.test(body),
);

/** A static page with next to no text, that leaves the rest to its scripts. */
export function isShell(snapshot: Snapshot): boolean {
  return mayRenderMore(snapshot) && shortTextOf(documentOf(snapshot), SHELL_CHARACTERS) !== undefined;
}

const REFRESH = /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i;
const STUB = { seconds: 10, characters: 400 } as const;

export function mayForward({ kind, body }: Snapshot): boolean {
  return kind === 'html' && /http-equiv\s*=\s*["']?refresh/i.test(body);
}

/** Where a page sends its reader, if a `meta` refresh is all that it is there for. */
export function forwardingOf(snapshot: Snapshot): string | undefined {
  if (!mayForward(snapshot)) return undefined;
  const document = documentOf(snapshot);
  const [meta] = all(document, 'meta[http-equiv=refresh i]:not(noscript *)');
  const [, seconds, address] = REFRESH.exec(meta?.attribs.content ?? '') ?? [];
  const { baseUrl } = contextOf(snapshot);
  if (!address || Number(seconds) > STUB.seconds || !URL.canParse(address, baseUrl)) return undefined;
  const url = new URL(address, baseUrl);
  url.hash = '';
  const isOther = /^https?:$/.test(url.protocol) && url.href !== snapshot.url;
  return isOther && shortTextOf(document, STUB.characters) !== undefined ? url.href : undefined;
}

import { isUtf8 } from 'node:buffer';
import type { LinkType, ValueContext } from '../../../contracts/field.js';
import { withoutSessionIds } from '../../../contracts/session-ids.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { decodeText } from '../encoding.js';
import { found, invalid, type Outcome } from './parsed.js';

/** These run or embed something instead of pointing at it. */
const NOT_AN_ADDRESS = /^(?:javascript|vbscript|data|blob|about|file):$/;
const ADDRESS_START = /^(?:https?:\/\/|\.{0,2}\/|[?#])/i;

/** An absolute address, or undefined if the text cannot be made into one. */
export function absoluteUrl(text: string, baseUrl: string | undefined): string | undefined {
  const url = URL.parse(text, baseUrl);
  if (!url) return undefined;
  return NOT_AN_ADDRESS.test(url.protocol) ? undefined : url.href;
}

export function readUrl(text: string, { baseUrl, sessionIds }: ValueContext): Outcome<string> {
  // Any words at all would resolve against the base.
  const isProse = text === '#' || (/\s/.test(text) && !ADDRESS_START.test(text) && !/^\S*\/|\.\w{2,4}$/.test(text));
  const url = isProse ? undefined : absoluteUrl(text, baseUrl);
  return url ? found(withoutSessionIds(url, sessionIds)) : invalid(text, 'is not an address');
}

/** The target's key, from its address or as it stands; the whole address for a target with no key. */
export function readLink(text: string, { entity, key, template }: LinkType, context: ValueContext): Outcome<string> {
  if (!key) return readUrl(text, context);
  if (!template) return found(text);
  const isAddress = ADDRESS_START.test(text);
  // A key may hold a slash too, and would resolve against a sibling's page into a longer key.
  const mayBeRelative = /\?|\.html?$/.test(text) || (text.includes('/') && !template.includes('{+'));
  const url = isAddress || mayBeRelative ? absoluteUrl(text, context.baseUrl ?? 'http://host.invalid') : undefined;
  const value = url && matchTemplate(template, inUnicode(url, context))?.[key];
  if (value) return found(value);
  return isAddress ? invalid(text, `is not the address of a ${entity}, which is ${template}`) : found(text);
}

/** The address with its query in UTF-8, so that a key in it reads as the page shows it. */
function inUnicode(address: string, { encoding }: ValueContext): string {
  if (!encoding) return address;
  return address.replace(/\?[^#]*/, (query) =>
    query.replace(/%[89a-f][\da-f](?:%[\da-f]{2}|\w)*/gi, (escaped) => {
      const bytes = escaped.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
      const buffer = Buffer.from(bytes, 'latin1');
      return isUtf8(buffer) ? escaped : encodeURIComponent(decodeText(buffer, encoding, false).body);
    }),
  );
}

import { withoutSessionIds } from '../../../contracts/session-ids.js';

const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:', 'ftp:']);

/** The whole address, unless it is broken or is one that nobody should be handed, such as `javascript:`. */
export function absolute(reference: string, baseUrl: string): string | undefined {
  const url = URL.parse(reference, baseUrl);
  return url && SCHEMES.has(url.protocol) ? withoutSessionIds(url.href) : undefined;
}

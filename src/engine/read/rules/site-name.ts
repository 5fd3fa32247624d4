import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../../page/dom.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { lettersOf, textKey } from './keys.js';

const SUFFIX = /^(.{8,}\S)\s+[|·•–—-]\s+([^|·•–—]{2,40})$/s;

const keyOf = (text: string): string => lettersOf(textKey(text));

const namesIn = memoize((snapshot: Snapshot): string[] => {
  const host = URL.canParse(snapshot.url) ? new URL(snapshot.url).hostname.replace(/^www\./, '') : '';
  const names = [...metaContents(snapshot, 'og:site_name'), host, host.split('.')[0] as string];
  return names.map(keyOf).filter((name) => name.length > 2);
});

export function isSiteName(text: string, snapshot: Snapshot): boolean {
  return namesIn(snapshot).includes(keyOf(text));
}

/** "Box kite | Kite Shop" without the shop. */
export function withoutSiteName(text: string, snapshot: Snapshot): string {
  const [, rest, suffix = ''] = SUFFIX.exec(text) ?? [];
  return rest && namesIn(snapshot).some((name) => keyOf(suffix).startsWith(name)) ? rest : text;
}

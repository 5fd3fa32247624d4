import type { Parts } from './parts.js';

const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)|("[^"\n]*"|'[^'\n]*'|url\([^)"'\n]{0,2000}\))/g;
const ADDRESS = String.raw`url\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^)"'\s(]*))\s*\)`;
const IMPORT = new RegExp(String.raw`@import\s*(?:${ADDRESS}|"([^"\n]*)"|'([^'\n]*)')([^;{}@]*);?`, 'gi');
const USE = new RegExp(ADDRESS, 'gi');
const FONT = /\.woff2?($|[?#])/i;
/** Older formats of a font that is also given as WOFF. */
const OLD_FONT = /\.(eot|ttf|otf)($|[?#])|\.svg[^#]*#/i;
const DEEPEST_IMPORT = 2;

export function resolved(address: string, base: string): string | undefined {
  return address.trim() && URL.canParse(address, base) ? new URL(address, base).href : undefined;
}

/** A style sheet with the sheets that it imports in their place, and every address whole. */
export async function withImports(css: string, base: string, parts: Parts, depth = 0): Promise<string> {
  const whole = css.replace(COMMENT, '$1').replace(USE, (all, ...groups: string[]) => {
    const address = groups[0] ?? groups[1] ?? groups[2] ?? '';
    return isLocal(address) ? all : `url("${resolved(address, base)?.replace(/["\\]/g, encodeURIComponent) ?? ''}")`;
  });
  return replaceEach(whole, IMPORT, async (match) => {
    const url = resolved(match.slice(1, 6).find(Boolean) ?? '', base);
    const sheet = url && depth < DEEPEST_IMPORT ? await parts.sheet(url) : undefined;
    const inner = sheet ? await withImports(sheet.css, sheet.url, parts, depth + 1) : '';
    const media = match[6]?.replace(/\b(layer|supports)\b(\(.*?\)+)?/g, '').trim();
    return media ? `@media ${media} {${inner}}` : inner;
  });
}

/** The same with its images and fonts inside it. It holds no tag, so it cannot end the element that it stands in. */
export async function withImages(css: string, parts: Parts): Promise<string> {
  const inlined = await replaceEach(css, USE, async ([all, ...groups]) => {
    const url = groups.find(Boolean) ?? '';
    if (isLocal(url)) return all;
    const isWanted = url && !OLD_FONT.test(url);
    const data = isWanted ? await parts.dataUrl(FONT.test(url) ? 'font' : 'background', url) : undefined;
    return `url("${data ?? 'data:,'}")`;
  });
  return inlined.replace(/<(?=[a-z/!?])/gi, '\\3c ');
}

function isLocal(address: string): boolean {
  return /^(data:|#)/i.test(address);
}

async function replaceEach(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Promise<string>,
): Promise<string> {
  const replacements = await Promise.all([...text.matchAll(pattern)].map(replace));
  let next = 0;
  return text.replace(pattern, () => replacements[next++] ?? '');
}

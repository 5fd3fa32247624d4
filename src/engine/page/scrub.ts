const PLACEHOLDER = '{{secret}}';
const SECRET_WORD = '(?:[cx]srf|nonce|token|secret|password|session_?id|api[_-]?key|jwt)';
const VALUE = String.raw`[^<>]{0,500}?\b(?:value|content)=["']?)[^\s"'<>]{8,}`;

/** Each keeps its first group, and replaces the rest. */
const PAGE_TOKENS = [
  new RegExp(String.raw`(<(?:input|meta)\b(?=[^<>]{0,500}\bname=["']?[\w.:-]*?${SECRET_WORD})${VALUE}`, 'gi'),
  new RegExp(String.raw`(${SECRET_WORD}[\w-]{0,20}\\?["']?\s{0,3}[:=]\s{0,3}\\?["'])[^"'\s\\<>]{8,}`, 'gi'),
  new RegExp(
    String.raw`(${SECRET_WORD}[\w-]{0,20}\\?["']?\s{0,3}[:=]\s{0,3})(?=[\w.+/=%~:-]*\d)[\w.+/=%~:-]{10,}`,
    'gi',
  ),
  /()\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
];
/** The markup is Chromium's, so its quoting is regular. */
const HIDDEN_FIELD = /(<input\b(?=[^<>]*\btype="hidden")[^<>]*?\bvalue=")[^"]+/gi;
const SHORTEST_TOKEN = 8;

/**
 * A page without the tokens that it hands its own forms and scripts, of which the vault knows nothing. A hidden field
 * may hold a value to be read, such as a product's number, so all of those go only with `hiddenFields`.
 */
export function withoutPageTokens(text: string, { hiddenFields = false } = {}): string {
  const patterns = hiddenFields ? [HIDDEN_FIELD, ...PAGE_TOKENS] : PAGE_TOKENS;
  return patterns.reduce((rest, pattern) => rest.replace(pattern, `$1${PLACEHOLDER}`), text);
}

/** `text`, with a placeholder for each of these known tokens, by its name. */
export function withoutTokens(text: string, tokens: Record<string, string>): string {
  return Object.entries(tokens).reduce((rest, [name, value]) => {
    const bare = value.replace(/^\w+ /, '');
    if (bare.length < SHORTEST_TOKEN) return rest;
    const placeholder = (): string => `{{token:${name.replace(/[^\w.-]/g, '_')}}}`;
    return rest.replaceAll(bare, placeholder).replaceAll(encodeURIComponent(bare), placeholder);
  }, text);
}

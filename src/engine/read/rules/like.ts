import { rememberedByText } from '../../page/values/plain.js';

/** At either end of a pattern: other text may stand there. */
export const MORE = '…';

function sourceOf(token: string): string {
  if (token === '9') return String.raw`\d+(?:[.,]\d+)*`;
  if (token.startsWith('9')) return String.raw`\d{${token.length}}`;
  if (token === '**') return '.+';
  if (token === '*') return String.raw`\p{L}+\.?`;
  return token === ' ' ? String.raw`\s*` : token.replace(/[\\^$.+?()[\]{}|/]/, '\\$&');
}

const expressionOf = rememberedByText((pattern): RegExp => {
  const body = (pattern.replaceAll(MORE, '').match(/9+|\*\*|./gsu) ?? []).map(sourceOf).join('');
  // 9-9-9 is not in 1-555-496-0999, though 9-9 may well be the month of 2024-03-01.
  const marks = pattern.includes('9-9-9') ? '.,-' : '.,';
  const start = pattern.startsWith(MORE) ? String.raw`(?<![\p{L}\d]|\d[${marks}])` : '^';
  const end = pattern.endsWith(MORE) ? String.raw`(?![\p{L}\d]|[${marks}]\d)` : '$';
  return new RegExp(`${start}${body}${end}`, 'gisu');
});

/** The one stretch of a text that is built like the pattern. A text with two different ones does not say which is meant. */
export function stretchLike(text: string, pattern: string): string | undefined {
  const [first, ...others] = text.match(expressionOf(pattern)) ?? [];
  return others.every((other) => other === first) ? first : undefined;
}

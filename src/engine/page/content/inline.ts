import { absolute } from './addresses.js';
import type { Span, Style } from './block.js';

const MARKS = [
  ['strong', '**'],
  ['emphasis', '*'],
  ['struck', '~~'],
] as const;
// Only what Markdown would read as markup, so that snake_case and a < b stay as they are.
const MARKUP =
  /[*`[\]]|\\(?=[!-/:-@[-`{-~]|$)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[a-zA-Z/!?])|&(?=#?\w+;)|~(?=~)/gu;
const MAYBE_MARKUP = /[*`[\]\\_<&~]/;
const RAW_TEX = /(\\\(.{1,500}?\\\)|\\\[.{1,1000}?\\\]|\$\$[^$]{1,1000}\$\$)/;
const LINE_MARKUP = /^(?:(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=]+$|-{3})|(\d{1,9})(?=[.)](?: |$)))/gm;

/** Spans as Markdown, with absolute addresses. A line break stays a bare `\n`. */
export function inlineMarkdown(spans: Span[], baseUrl: string): string {
  const runs = runsOf(spans, 'href').map(([href, run]) => ({
    text: marked(run, 0, baseUrl),
    address: href === undefined ? undefined : absolute(href, baseUrl),
  }));
  const parts = runs.map(({ text, address }, index) => {
    if (address) return `[${text}](${destination(address)})`;
    // "Look!" before a link would turn it into an image.
    return runs[index + 1]?.address && text.endsWith('!') ? `${text.slice(0, -1)}\\!` : text;
  });
  return parts.join('');
}

/** Keeps a paragraph's lines from being read as a heading, a list or a quotation. */
export function escapeLineStarts(markdown: string): string {
  return markdown.replace(LINE_MARKUP, '$1\\');
}

export function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

function marked(spans: Span[], depth: number, baseUrl: string): string {
  const mark = MARKS[depth];
  if (!mark) return unmarked(spans, baseUrl);
  let markdown = '';
  for (const [on, run] of runsOf(spans, mark[0])) {
    const text = marked(run, depth + 1, baseUrl);
    markdown += on && text.trim() ? mark[1] + text + mark[1] : text;
  }
  return markdown;
}

function unmarked(spans: Span[], baseUrl: string): string {
  let markdown = '';
  let code = '';
  for (const span of spans) {
    if (span.style.code && span.image === undefined) code += span.text;
    else {
      markdown += codeSpan(code) + (span.image === undefined ? written(span) : image(span, baseUrl));
      code = '';
    }
  }
  return markdown + codeSpan(code);
}

function written({ text, style }: Span): string {
  if (style.note) return `[^${style.note}]`;
  if (style.tex) return formula(text, style.tex === 'display');
  if (!/[\\$]/.test(text)) return escaped(text);
  // TeX that a script would have set. Escaped, it would mean something else.
  return text
    .split(RAW_TEX)
    .map((part, at) =>
      at % 2 && /[\\_^=]/.test(part.slice(2, -2)) ? formula(part.slice(2, -2).trim(), part[1] !== '(') : escaped(part),
    )
    .join('');
}

/** Spaces mean nothing to TeX, and keep a reader that knows no maths from seeing a tag or a link in it. */
function formula(tex: string, isDisplay: boolean): string {
  const fence = isDisplay ? '$$' : '$';
  return fence + tex.replace(/<(?=[a-zA-Z/!?])|\](?=[(:[])/g, '$& ').replace(/(?<!\\)[$`]/g, '\\$&') + fence;
}

function image({ image: source = '', text, plays }: Span, baseUrl: string): string {
  const address = absolute(source, baseUrl);
  return address ? `${plays ? '' : '!'}[${escaped(text)}](${destination(address)})` : '';
}

function codeSpan(code: string): string {
  if (!code) return '';
  const ticks = '`'.repeat(longestBackticks(code) + 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + code.replaceAll('\n', ' ') + padding + ticks;
}

function escaped(text: string): string {
  return MAYBE_MARKUP.test(text) ? text.replace(MARKUP, '\\$&') : text;
}

function destination(address: string): string {
  const spaceless = address.replaceAll(' ', '%20');
  const balanced = /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(spaceless);
  return balanced ? spaceless : spaceless.replaceAll('(', '%28').replaceAll(')', '%29');
}

/** Neighbouring spans that agree on one part of their style. */
function runsOf<Key extends keyof Style>(spans: Span[], key: Key): [Style[Key] | undefined, Span[]][] {
  const runs: [Style[Key] | undefined, Span[]][] = [];
  for (const span of spans) {
    const value = span.style[key] === false ? undefined : span.style[key];
    const last = runs.at(-1);
    if (last && last[0] === value) last[1].push(span);
    else runs.push([value, [span]]);
  }
  return runs;
}

import { z } from 'zod';

/** A hand-written way to one field. The parts apply in this order, and each may be left out. */
export const Selector = z.strictObject({
  /** Elements within the page or the row. */
  css: z.string().optional(),
  /** The value beside or under this text: a table's header, a `dt`, or "Label: value". */
  label: z.string().optional(),
  /** An attribute in place of the text. */
  attr: z.string().optional(),
  /** A dotted path into the JSON that the text, the reply or the page's embedded data holds. */
  json: z.string().optional(),
  /** A regular expression; its first group, or else its whole match, is the value. */
  pattern: z.string().optional(),
  /** The flags of `pattern`. */
  flags: z.string().optional(),
  /** Take the first of several different matches. Otherwise they are a fault, since any could be the wrong one. */
  first: z.boolean().optional(),
});
export type Selector = z.infer<typeof Selector>;

/** As an author writes it: `'css'`, `'css@attribute'`, `'@attribute'`, or an object. */
export type SelectorInput = string | (Omit<Selector, 'pattern' | 'flags'> & { pattern?: string | RegExp });

export function toSelector(input: SelectorInput): Selector {
  if (typeof input === 'string') {
    const [, css = input, attr] = /^(.*?)\s*@([\w:.-]+)$/s.exec(input) ?? [];
    return { ...(css.trim() && { css: css.trim() }), ...(attr && { attr }) };
  }
  const { pattern, ...rest } = input;
  if (!(pattern instanceof RegExp)) return { ...rest, ...(pattern !== undefined && { pattern }) };
  return { ...rest, pattern: pattern.source, flags: pattern.flags.replace(/[gy]/g, '') };
}

/** As provenance and messages show it. */
export function describeSelector({ css, label, attr, json, pattern }: Selector): string {
  const element = `${css ?? ''}${attr ? `@${attr}` : ''}`;
  const parts = [element, label && `label "${label}"`, json && `json ${json}`, pattern && `/${pattern}/`];
  return parts.filter(Boolean).join(' ') || 'the whole text';
}

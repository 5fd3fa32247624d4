import type { Element } from '../dom.js';

/** How a stretch of text is marked up. Spans that are styled alike share one object. */
export interface Style {
  href?: string;
  strong?: boolean;
  emphasis?: boolean;
  struck?: boolean;
  /** The element that makes it code, which tells two neighbours from one with parts. */
  code?: Element;
  /** The text is TeX. */
  tex?: 'inline' | 'display';
  /** The text is the mark of the note with this label. */
  note?: string;
}

/** Text in one style. A line break is `\n`; an image's text is its description. */
export interface Span {
  text: string;
  style: Style;
  image?: string;
  /** The `image` is a player, to be linked to. */
  plays?: boolean;
  /** The `image` is all that its cell says, so its description counts as text. */
  isWord?: boolean;
}

/** A list item or a quotation around a block. */
export interface Nest {
  outer: Nest | undefined;
  /** `- `, `3. `, `> `, or a note's `[^2]: `. */
  marker: string;
  /** What opens an item that is ticked or not: `[x] `, `✗ `. */
  tick?: string;
  /** The list, or the quotation itself. */
  owner: Element;
}

/** An element that holds blocks: those from index `start` up to, but not including, `end`. */
export interface Box {
  element: Element;
  parent: Box | undefined;
  start: number;
  end: number;
}

export type BlockContent =
  | { kind: 'paragraph'; spans: Span[] }
  | { kind: 'heading'; spans: Span[]; level: number }
  | { kind: 'code'; language: string }
  | { kind: 'table'; head: Span[][]; rows: Span[][][] }
  | { kind: 'rule' };

/** The unit that is kept or dropped whole, and written whole. */
export type Block = BlockContent & {
  /** What a person reads, with no markup. Empty for a lone image or a rule. */
  text: string;
  /** How much of `text` is in links, and how much in buttons and labels. */
  linkLength: number;
  controlLength: number;
  box: Box;
  nest: Nest | undefined;
};

/** A page as a flat list of blocks, in reading order. */
export interface Flow {
  blocks: Block[];
  /** Parents come before their children. */
  boxes: Box[];
  /** A table was too large to be written whole. */
  truncated?: boolean;
}

export function textOfSpans(spans: Span[]): string {
  let text = '';
  for (const span of spans) if (span.image === undefined || span.isWord) text += span.text;
  return text.includes('  ') ? text.replace(/ {2,}/g, ' ').trim() : text.trim();
}

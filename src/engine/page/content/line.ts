import type { Span, Style } from './block.js';

const SPACES = /[\t\n\f\r\u00a0][\t\n\f\r \u00a0]*| [\t\n\f\r \u00a0]+/g;
const INVISIBLE = /[\u00ad\u200b\ufeff]/g;

/** Gathers inline content, collapsing spaces across elements as a browser does. */
export class Line {
  spans: Span[] = [];
  linkLength = 0;
  controlLength = 0;
  private gap: '' | ' ' | '\n' = '';
  private atSeam = false;
  /** Kept apart, since looking at the end of a growing string copies all of it. */
  private lastCharacter = '';

  add(raw: string, style: Style, inControl: boolean): void {
    const spaced = raw.replace(SPACES, ' ').replace(INVISIBLE, '');
    const text = spaced.trim();
    if (spaced.startsWith(' ') || (!text && spaced)) this.space();
    if (!text) return;
    if (this.atSeam && this.wouldGlue(text, style)) this.space();
    this.push({ text, style });
    if (style.href !== undefined) this.linkLength += text.length;
    if (inControl) this.controlLength += text.length;
    if (spaced.endsWith(' ')) this.space();
  }

  addImage(image: string, description: string, style: Style, plays?: boolean): void {
    this.push({ text: description.replace(SPACES, ' ').trim(), style, image, plays });
  }

  space(): void {
    this.gap ||= ' ';
  }

  /** Ends what has come so far with a mark, unless it has one. */
  punctuate(mark: string, style: Style): void {
    if (!this.spans.length || /[.,;:!?]/.test(this.lastCharacter)) return;
    this.gap = '';
    this.push({ text: mark, style });
  }

  lineBreak(): void {
    this.gap = '\n';
  }

  /** One element has ended and its sibling begins with nothing between them. */
  seam(): void {
    this.atSeam = true;
  }

  get endsInBreak(): boolean {
    return this.gap === '\n';
  }

  // Neighbours such as <span>Sale</span><span>New</span> are parted by CSS, which we do not have.
  private wouldGlue(text: string, style: Style): boolean {
    const last = this.spans.at(-1);
    if (!last || style.code) return false;
    if (style.href !== undefined && last.style.href !== undefined && style.href !== last.style.href) return true;
    return /[\p{Ll}\d:!?)]$/u.test(this.lastCharacter) && /^[\p{Lu}$€£]/u.test(text);
  }

  private push(span: Span): void {
    const { gap } = this;
    const last = this.spans.at(-1);
    this.gap = '';
    this.atSeam = false;
    this.lastCharacter = span.text.slice(-1);
    if (last && last.style === span.style && last.image === undefined && span.image === undefined) {
      last.text += gap + span.text;
      return;
    }
    if (last && gap) this.spans.push({ text: gap, style: sharedStyle(last.style, span.style) });
    this.spans.push(span);
  }
}

/** A space carries only the marks on both its sides, since Markdown's marks may not begin or end on a space. */
function sharedStyle(before: Style, after: Style): Style {
  return {
    href: before.href === after.href ? before.href : undefined,
    strong: before.strong && after.strong,
    emphasis: before.emphasis && after.emphasis,
    struck: before.struck && after.struck,
    code: before.code === after.code ? before.code : undefined,
  };
}

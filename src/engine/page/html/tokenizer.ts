import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { PAGE_LIMITS, tooLarge } from './limits.js';
import { type Name, nameOf } from './names.js';
import { commentAt, rawTextEnd } from './spans.js';

export type Attributes = Record<string, string>;
type Kind = 'text' | 'start' | 'end' | 'comment' | 'doctype' | 'eof';

const [BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, CLOSE, QUESTION] = [33, 34, 39, 47, 61, 62, 63] as const;
const DOCTYPE = /<!doctype/iy;

// Objects with no prototype at all are slow dictionaries in V8; those with an empty one are not.
const NOTHING_INHERITED: object = Object.create(null);
export const noAttributes = (): Attributes => Object.create(NOTHING_INHERITED);

/** Names lately seen, by hash, so that a known name costs no new string. */
const NAME_SLOTS = 8192;
const LONGEST_KEPT_NAME = 64;
const recentNames = new Array<Name>(NAME_SLOTS).fill(nameOf(''));

const isSpace = (code: number): boolean => code <= 32 && (code === 32 || code === 10 || code === 9 || code === 12);
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const replaceNuls = (text: string): string => text.replaceAll('\0', '\ufffd');
export const isBlank = (text: string): boolean => !/[^\t\n\f\r ]/.test(text);

/** Cuts a page into tokens. It is also the current token, so that reading one allocates next to nothing. */
export class Tokenizer {
  kind: Kind = 'eof';
  tag: Name = nameOf('');
  attributes: Attributes = noAttributes();
  selfClosing = false;
  /** Of a text, a comment or a doctype. */
  data = '';
  private readonly hasNuls: boolean;
  private readonly html: string;
  private readonly names = new Map<string, Name>();
  private at = 0;
  private nextAmpersand = -1;

  constructor(html: string) {
    this.html = html.includes('\r') ? html.replace(/\r\n?/g, '\n') : html;
    // `includes` is slow to look for a NUL in a two-byte string, half of whose bytes are zero.
    this.hasNuls = /\0/.test(html);
  }

  /** Moves to the next token. CDATA sections exist only `inForeign` content. */
  next(inForeign: boolean): void {
    let kind: Kind | undefined;
    while (!kind) {
      if (this.at >= this.html.length) kind = 'eof';
      else kind = this.startsMarkup(this.at) ? this.markup(inForeign) : this.text(inForeign);
    }
    this.kind = kind;
  }

  /** Reads the content and the end tag of an element that holds only text, whose start tag is the current token. */
  rawText(): string {
    const { name } = this.tag;
    const from = this.at;
    const end = rawTextEnd(this.html, from, name);
    let text = this.html.slice(from, end);
    if ((name === 'title' || name === 'textarea') && this.hasAmpersand(from, end)) text = decodeHTML(text);
    this.at = end;
    if (end < this.html.length) this.readTag(end + 2, undefined);
    return this.hasNuls ? replaceNuls(text) : text;
  }

  /** Reads all that is left as it stands. */
  rest(): string {
    const text = this.html.slice(this.at);
    this.at = this.html.length;
    return replaceNuls(text);
  }

  /** Takes the white space off the front of the current text. */
  takeLeadingSpace(): string {
    const { data } = this;
    const length = data.search(/[^\t\n\f\r ]|$/);
    this.data = data.slice(length);
    return data.slice(0, length);
  }

  private startsMarkup(at: number): boolean {
    const { html } = this;
    if (html.charCodeAt(at) !== 60 || at + 1 >= html.length) return false;
    const code = html.charCodeAt(at + 1);
    return isLetter(code) || (code === SLASH && at + 2 < html.length) || code === BANG || code === QUESTION;
  }

  private text(inForeign: boolean): Kind | undefined {
    const { html, at } = this;
    let end = html.indexOf('<', at + 1);
    while (end >= 0 && !this.startsMarkup(end)) end = html.indexOf('<', end + 1);
    if (end < 0) end = html.length;
    const text = html.slice(at, end);
    this.data = this.hasAmpersand(at, end) ? decodeHTML(text) : text;
    this.at = end;
    if (this.hasNuls) this.data = this.data.replaceAll('\0', inForeign ? '\ufffd' : '');
    return this.data ? 'text' : undefined;
  }

  private markup(inForeign: boolean): Kind | undefined {
    const { html, at } = this;
    const code = html.charCodeAt(at + 1);
    if (code === SLASH) {
      const following = html.charCodeAt(at + 2);
      if (isLetter(following)) return this.readTag(at + 2, undefined) ? 'end' : 'eof';
      this.readUpTo('>', at + 2);
      return following === CLOSE ? undefined : 'comment';
    }
    if (code === BANG) return this.declaration(inForeign);
    if (code === QUESTION) {
      this.readUpTo('>', at + 1);
      return 'comment';
    }
    this.attributes = noAttributes();
    return this.readTag(at + 1, this.attributes) ? 'start' : 'eof';
  }

  private declaration(inForeign: boolean): Kind | undefined {
    const { html, at } = this;
    if (html.startsWith('<!--', at)) {
      const { data, end } = commentAt(html, at + 4);
      this.data = this.hasNuls ? replaceNuls(data) : data;
      this.at = end;
      return 'comment';
    }
    if (inForeign && html.startsWith('<![CDATA[', at)) {
      this.readUpTo(']]>', at + 9);
      return this.data ? 'text' : undefined;
    }
    DOCTYPE.lastIndex = at;
    const isDoctype = DOCTYPE.test(html);
    this.readUpTo('>', isDoctype ? at + 9 : at + 2);
    return isDoctype ? 'doctype' : 'comment';
  }

  private readUpTo(closer: string, from: number): void {
    const found = this.html.indexOf(closer, from);
    const end = found < 0 ? this.html.length : found;
    this.data = replaceNuls(this.html.slice(from, end));
    this.at = end + closer.length;
  }

  /** False if the page ends inside the tag, which then counts for nothing. */
  private readTag(from: number, attributes: Attributes | undefined): boolean {
    const { html } = this;
    this.tag = this.readName(from, CLOSE);
    this.selfClosing = false;
    let count = 0;
    while (this.at < html.length) {
      const code = html.charCodeAt(this.at++);
      if (code === CLOSE) return true;
      this.selfClosing = code === SLASH;
      if (code === SLASH || isSpace(code)) continue;
      const { name } = this.readName(this.at - 1, EQUALS);
      const value = this.readValue();
      if (attributes && (count === 0 || attributes[name] === undefined)) attributes[name] = value;
      if (++count > PAGE_LIMITS.attributesPerTag) {
        throw tooLarge(`has a tag with more than ${PAGE_LIMITS.attributesPerTag} attributes`);
      }
    }
    return false;
  }

  private readName(from: number, alsoEndsAt: number): Name {
    const { html } = this;
    let hash = html.charCodeAt(from);
    let end = from + 1;
    for (; end < html.length; end++) {
      const code = html.charCodeAt(end);
      if (code <= CLOSE && (code === CLOSE || code === SLASH || code === alsoEndsAt || isSpace(code))) break;
      hash = (Math.imul(hash, 31) + code) | 0;
    }
    this.at = end;
    const slot = hash & (NAME_SLOTS - 1);
    const recent = recentNames[slot] as Name;
    if (recent.written.length === end - from && html.startsWith(recent.written, from)) return recent;
    const name = this.nameFor(html.slice(from, end));
    if (end - from <= LONGEST_KEPT_NAME) recentNames[slot] = name;
    return name;
  }

  private nameFor(written: string): Name {
    const name = this.names.get(written) ?? nameOf(written);
    if (this.names.set(written, name).size > PAGE_LIMITS.names) {
      throw tooLarge(`has more than ${PAGE_LIMITS.names} different names of tags and attributes`);
    }
    return name;
  }

  private readValue(): string {
    const { html } = this;
    if (this.skipSpaces() !== EQUALS) return '';
    this.at++;
    const first = this.skipSpaces();
    let from = this.at;
    let end = from;
    if (first === QUOTE || first === APOSTROPHE) {
      end = html.indexOf(first === QUOTE ? '"' : "'", ++from);
      if (end < 0) end = html.length;
      this.at = end + 1;
    } else {
      while (end < html.length && html.charCodeAt(end) !== CLOSE && !isSpace(html.charCodeAt(end))) end++;
      this.at = end;
    }
    const written = html.slice(from, end);
    const value = this.hasAmpersand(from, end) ? decodeHTMLAttribute(written) : written;
    return this.hasNuls ? replaceNuls(value) : value;
  }

  /** Gives the character that it stops at, or -1 at the end of the page. */
  private skipSpaces(): number {
    for (; this.at < this.html.length; this.at++) {
      const code = this.html.charCodeAt(this.at);
      if (!isSpace(code)) return code;
    }
    return -1;
  }

  private hasAmpersand(from: number, end: number): boolean {
    if (this.nextAmpersand < from) {
      const found = this.html.indexOf('&', from);
      this.nextAmpersand = found < 0 ? this.html.length : found;
    }
    return this.nextAmpersand < end;
  }
}

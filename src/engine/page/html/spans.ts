import { entryOf } from '../../../contracts/entry-of.js';

// Where the stretches of a page that hold no tags come to their end.

const COMMENT_END = /--!?>/g;
const UNFINISHED_COMMENT_END = /(?:--!|--?)$/;

/** The comment whose text starts at `from`, and the place after it. */
export function commentAt(html: string, from: number): { data: string; end: number } {
  if (html.startsWith('>', from)) return { data: '', end: from + 1 };
  if (html.startsWith('->', from)) return { data: '', end: from + 2 };
  const closer = search(COMMENT_END, html, from);
  if (!closer) return { data: html.slice(from).replace(UNFINISHED_COMMENT_END, ''), end: html.length };
  return { data: html.slice(from, closer.index), end: closer.index + closer[0].length };
}

const endTags = new Map<string, RegExp>();

/** Where the end tag of a script, a style, a title or the like starts; the page's length if it has none. */
export function rawTextEnd(html: string, from: number, name: string): number {
  if (name === 'script') return scriptEnd(html, from);
  const endTag = entryOf(endTags, name, () => new RegExp(`</${name}[\\t\\n\\f />]`, 'gi'));
  return search(endTag, html, from)?.index ?? html.length;
}

const SCRIPT_MARK = /<!--|<\/script[\t\n\f />]/iy;
const COMMENTED_SCRIPT_MARK = /-->|<\/?script[\t\n\f />]/gi;

function scriptEnd(html: string, from: number): number {
  let at = html.indexOf('<', from);
  while (at >= 0) {
    SCRIPT_MARK.lastIndex = at;
    if (SCRIPT_MARK.test(html)) {
      if (html[at + 1] === '!') at = commentedScriptEnd(html, at + 2);
      if (html[at] !== '-') return at;
    }
    at = html.indexOf('<', at + 1);
  }
  return html.length;
}

/** After `<!--`, a script may write a whole `<script></script>` without ending. Stops at `-->` or the true end tag. */
function commentedScriptEnd(html: string, from: number): number {
  let nested = false;
  for (let mark = search(COMMENTED_SCRIPT_MARK, html, from); mark; mark = COMMENTED_SCRIPT_MARK.exec(html)) {
    const closes = mark[0][1] === '/';
    if (mark[0] === '-->' || (closes && !nested)) return mark.index;
    nested = !closes;
  }
  return html.length;
}

function search(pattern: RegExp, html: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(html);
}

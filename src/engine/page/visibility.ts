import type { Element } from './dom.js';
import { UNSEEN } from './text.js';

const NOT_TEXT = new Set([
  ...UNSEEN,
  ...'svg canvas video audio object embed map select datalist textarea input rp rt rtc annotation annotation-xml'.split(
    ' ',
  ),
]);
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** Text for screen readers, icon fonts' ligatures, a heading's permalink and a code block's furniture. */
const FURNITURE =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|material-(?:icons|symbols)\S*|headerlink|hash-link|header-anchor|mw-editsection|linenos?|linenodiv|line-numbers-rows|\S*syntax-highlighter-line-number|hljs-ln-numbers|cm-gutters|CodeMirror-(?:gutters|gutter-wrapper|measure)|ace_gutter|margin-view-overlays|copybtn|copy-button|katex-html)(?:\s|$)/;
const FOLDED = /accordion|collaps|tab-?(?:pane|content)|tabs?__|panel|faq|answer|spoiler|toggle|read-?more/i;

/** Nothing in it is part of the page's text. */
export function isFurniture({ name, attribs }: Element): boolean {
  if (NOT_TEXT.has(name)) return true;
  if (attribs.class === undefined || name === 'pre' || name === 'code') return false;
  return FURNITURE.test(attribs.class) || (name === 'td' && /\bgutter\b/.test(attribs.class));
}

/** Hidden for good. A closed tab or accordion is not: its text is one click away, and belongs to the page. */
export function isHidden(element: Element): boolean {
  const { hidden, style, open } = element.attribs;
  if (element.name === 'dialog') return open === undefined;
  if (hidden === undefined && !(style !== undefined && HIDING_STYLE.test(style))) return false;
  return !isFolded(element);
}

function isFolded({ name, attribs }: Element): boolean {
  const { hidden, role, id = '' } = attribs;
  if (name === 'body' || hidden === 'until-found' || role === 'tabpanel' || role === 'region') return true;
  // React streams late parts of a page as hidden elements with ids like these, which a script then moves into place.
  return /^S:[\da-f]+$/.test(id) || FOLDED.test(`${attribs.class ?? ''} ${id}`);
}

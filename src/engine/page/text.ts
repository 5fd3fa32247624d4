import { type AnyNode, isElement, isText } from './html/index.js';

const names = (list: string): Set<string> => new Set(list.split(' '));

/** Elements whose content a reader of the page never sees as text. */
export const UNSEEN = names('script style template noscript head title desc metadata');
export const BLOCKS = names(
  'address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table tr ul',
);

const LINE = '\u0001';
const BLOCK = '\u0002';
const SPACES = /[\t\n\f\r \u00a0]+/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they stand for breaks until the spaces are collapsed
const BREAKS = / ?[\u0001\u0002][\u0001\u0002 ]*/g;

export function collapse(text: string): string {
  return text.replace(SPACES, ' ').trim();
}

/** What a person reads in a node: trimmed, its spaces collapsed, its blocks parted by blank lines. */
export function textOf(node: AnyNode): string {
  if (isText(node)) return collapse(node.data);
  return gather(node)
    .replace(SPACES, ' ')
    .replace(BREAKS, (breaks) => (breaks.trim() === LINE ? '\n' : '\n\n'))
    .trim();
}

/** The characters as they are, for code and scripts. */
export function rawTextOf(node: AnyNode): string {
  if (isText(node)) return node.data;
  return 'children' in node ? node.children.map(rawTextOf).join('') : '';
}

function gather(node: AnyNode): string {
  if (!('children' in node)) return '';
  let text = '';
  for (const child of node.children) {
    if (isText(child)) text += child.data;
    else if (!isElement(child) || UNSEEN.has(child.name)) continue;
    else if (child.name === 'br') text += LINE;
    else if (BLOCKS.has(child.name)) text += BLOCK + gather(child) + BLOCK;
    else if (child.name === 'td' || child.name === 'th') text += ` ${gather(child)} `;
    else text += gather(child);
  }
  return text;
}

// The classes of element that the HTML standard's tree construction tells apart, one bit each.
export const SPECIAL = 1 << 0;
/** An end tag inside one of these cannot close anything outside it. */
export const SCOPE = 1 << 1;
export const BUTTON = 1 << 2;
export const LIST = 1 << 3;
export const TABLE_SCOPE = 1 << 4;
export const IMPLIED_END = 1 << 5;
export const HEADING = 1 << 6;
export const PARAGRAPH = 1 << 7;
export const TEMPLATE = 1 << 8;
/** Holds rows, cells and the like; anything else is moved out in front of the table. */
export const TABLE_FRAME = 1 << 9;
export const SECTION = 1 << 10;
export const ROW = 1 << 11;
export const CELL = 1 << 12;
export const TABLE_PART = 1 << 13;
/** A new list item closes an open one through these. */
export const ITEM_PASSES = 1 << 14;
export const ENDS_FOREIGN = 1 << 15;
/** After one of these, a frameset can no longer replace the body. */
export const CONTENT = 1 << 16;
export const FOREIGN = 1 << 17;
/** SVG and MathML elements that hold HTML. */
export const HOLDS_HTML = 1 << 18;
export const MATH_TEXT = 1 << 19;

export const words = (list: string): string[] => list.split(' ');

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const BLOCKS =
  'address article aside blockquote center details dir div dl fieldset figcaption figure footer header hgroup main ' +
  'menu nav ol section summary ul';
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';

const CLASSES: [number, string][] = [
  [
    SPECIAL,
    `${BLOCKS} ${HEADINGS} ${TABLE_PARTS} applet body button dd dt form frameset head html li listing marquee ` +
      'object p plaintext pre select table template',
  ],
  [SCOPE, 'applet caption html marquee object select table td template th'],
  [BUTTON, 'button'],
  [LIST, 'ol ul'],
  [TABLE_SCOPE, 'html table template'],
  [IMPLIED_END, 'dd dt li optgroup option p rb rp rt rtc'],
  [HEADING, HEADINGS],
  [PARAGRAPH, 'p'],
  [TEMPLATE, 'template'],
  [TABLE_FRAME, 'table tbody tfoot thead tr'],
  [SECTION, 'tbody tfoot thead'],
  [ROW, 'tr'],
  [CELL, 'td th'],
  [TABLE_PART, TABLE_PARTS],
  [ITEM_PASSES, 'address div p'],
  [
    ENDS_FOREIGN,
    `${HEADINGS} b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ` +
      'ol p pre ruby s small span strike strong sub sup table tt u ul var',
  ],
  [
    CONTENT,
    'applet area br button dd dt embed hr iframe image img keygen li listing marquee object pre select table ' +
      'textarea wbr xmp',
  ],
];

/** Tags that the body treats alike. */
const GROUPS = {
  block: `${BLOCKS} dialog search`,
  paragraph: 'p',
  heading: HEADINGS,
  item: 'dd dt li',
  formatting: 'a b big code em font i nobr s small strike strong tt u',
  void: 'area br embed img keygen wbr',
  head: 'base basefont bgsound link meta noframes script style template title',
  raw: 'iframe noembed noscript textarea',
  object: 'applet marquee object',
  ignored: `${TABLE_PARTS} frame head`,
  unique:
    'body button form frameset hr html image input listing math optgroup option param plaintext pre rb rp rt rtc ' +
    'select source svg table track xmp',
} as const;

type Group = keyof typeof GROUPS | 'ordinary';

/** The name of a tag or an attribute, with what the tables say of an HTML element of that name. */
export interface Name {
  readonly written: string;
  readonly name: string;
  readonly classes: number;
  readonly group: Group;
}

const classesByName = new Map<string, number>();
for (const [bit, list] of CLASSES) {
  for (const name of words(list)) classesByName.set(name, (classesByName.get(name) ?? 0) | bit);
}
const groupsByName = new Map(
  Object.entries(GROUPS).flatMap(([group, list]) => words(list).map((name) => [name, group as Group] as const)),
);

export function nameOf(written: string): Name {
  const name = interned(lowerAscii(written).replaceAll('\0', '\ufffd'));
  return {
    written: name === written ? name : interned(written),
    name,
    classes: classesByName.get(name) ?? 0,
    group: groupsByName.get(name) ?? 'ordinary',
  };
}

export function lowerAscii(text: string): string {
  if (!/[^\t-~]/.test(text)) return text.toLowerCase();
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** V8 keeps one copy of each property key: it compares by address, and does not hold on to the page it was cut from. */
export function interned(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}

// What an element of the shown page says. Its elements belong to the frame's window, so `instanceof` is of no use.

const PRICE = /^\D{0,4}[$€£¥₹]\s?\d|\d\s?(?:[$€£¥₹]|kr|zł|CHF|EUR|USD)\.?$/;
const TAG_NAMES: Record<string, string> = {
  h1: 'title',
  h2: 'title',
  h3: 'title',
  h4: 'title',
  time: 'date',
  img: 'image',
  del: 'listPrice',
  s: 'listPrice',
};
/** The words of a class name that say what a value is, and not how it looks. */
const TELLING =
  /^(name|title|price|author|date|description|summary|excerpt|label|stock|availability|rating|brand|category|tags?|sku|version|location|company|status|score)$/;
const LABELLED = /^(\p{L}+(?: \p{L}+){0,2}): (.{1,60})$/u;
const LONGEST_LABEL = 30;
const SEPARATOR = /^\P{L}*(and|or|und|et|y|e|en|och)?\P{L}*$/u;

function styleOf(element: Element): CSSStyleDeclaration | undefined {
  return element.ownerDocument.defaultView?.getComputedStyle(element);
}

/** The text as the page has it: `innerText` would give it in the letter case that a style shows it in. */
function rawText(node: Node): string {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? '';
  const display = node.nodeType === Node.ELEMENT_NODE ? styleOf(node as Element)?.display : 'none';
  if (display === 'none') return '';
  const text = [...node.childNodes].map(rawText).join('');
  return display?.startsWith('inline') && node.nodeName !== 'BR' ? text : ` ${text} `;
}

export function collapsed(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function linkOf(element: Element): string | undefined {
  return element.closest('a')?.getAttribute('data-address') ?? undefined;
}

export function valueIn(element: Element): string {
  if (element.localName === 'img') return element.getAttribute('data-address') ?? '';
  if (element.matches('input, textarea')) return (element as HTMLInputElement).value.trim();
  if (element.localName === 'select') return collapsed((element as HTMLSelectElement).selectedOptions[0]?.text ?? '');
  return collapsed(rawText(element)) || (linkOf(element) ?? '');
}

/** What the keyboard steps through: the elements in view that have text of their own, and images. */
export function valueElements(page: Document): Element[] {
  const hasOwnText = ({ childNodes }: Element): boolean =>
    [...childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
  return [...page.querySelectorAll('body *')].filter(
    (element) => (element.localName === 'img' || hasOwnText(element)) && element.getClientRects().length > 0,
  );
}

export function lineOf(element: Element): Element[] {
  return element.parentElement ? [element, ...lineOf(element.parentElement)] : [element];
}

/** The elements that say this and nothing more, from the inside out. */
function wrappersOf(element: Element): Element[] {
  const text = element.textContent?.trim();
  return text ? lineOf(element).filter((each) => each.textContent?.trim() === text) : [element];
}

function labelOf(wrapper: Element): string | undefined {
  const before = wrapper.previousElementSibling;
  const text = collapsed(wrapper.previousSibling?.textContent?.trim() || (before?.textContent ?? ''));
  const { parentElement: row, localName } = wrapper;
  if (text.length <= LONGEST_LABEL && (text.endsWith(':') || before?.matches('th, dt, label'))) return text;
  const heads = localName === 'td' ? wrapper.closest('table')?.querySelectorAll('thead tr:last-child > *') : undefined;
  return heads?.[[...(row?.children ?? [])].indexOf(wrapper)]?.textContent ?? undefined;
}

export function camelCase(text: string): string {
  const words =
    text
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g) ?? [];
  return words
    .slice(0, 3)
    .map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word))
    .join('');
}

/** A first name for what was clicked, which the person may change. "Price: 9" is a name and a value. */
export function named(element: Element, text: string): { name: string; value: string } {
  const [, label = '', value] = (!element.closest('a, h1, h2, h3, h4') && LABELLED.exec(text)) || [];
  return value ? { name: camelCase(label) || 'text', value } : { name: nameFor(element, text), value: text };
}

function nameFor(element: Element, value: string): string {
  const wrappers = wrappersOf(element);
  const near = [...wrappers, wrappers.at(-1)?.parentElement ?? element];
  const names = [
    ...wrappers.map(labelOf),
    element.matches('input, textarea, select') && element.getAttribute('name'),
    ...wrappers.map((each) => each.getAttribute('itemprop')),
    ...wrappers.map((each) => TAG_NAMES[each.localName]),
    element.closest('[datetime]') && 'date',
    PRICE.test(value) && value.length < LONGEST_LABEL && 'price',
    ...near.map((each) =>
      (each.getAttribute('class') ?? '')
        .toLowerCase()
        .split(/[^a-z]+/)
        .findLast((word) => TELLING.test(word)),
    ),
    element
      .closest('a')
      ?.getAttribute('rel')
      ?.split(' ')
      .find((word) => TELLING.test(word)),
    /^#?\d+$/.test(value) && 'number',
    element.closest('a') && (value === linkOf(element) ? 'link' : 'name'),
  ];
  return names.map((name) => name && camelCase(name)).find(Boolean) || 'text';
}

/** How far up from `a` the element lies that holds both. */
export function distance(a: Element, b: Element): number {
  return lineOf(a).findIndex((each) => each.contains(b));
}

/** Whether two elements are the same part of two rows: the rows are siblings, and the way down from each is the same. */
export function areTwins(a: Element, b: Element, inList: boolean): boolean {
  const [ours, theirs] = [lineOf(a).slice(0, distance(a, b)), lineOf(b).slice(0, distance(b, a))];
  const [row, other] = [ours.pop(), theirs.pop()];
  if (!row || !other || row.localName !== other.localName || row.matches('td, th, dd, dt')) return false;
  const stepsOf = (line: Element[]): string =>
    line
      .map((each) => {
        const alike = [...(each.parentElement?.children ?? [])].filter(
          ({ localName, classList }) => localName === each.localName && classList[0] === each.classList[0],
        );
        return `${each.localName}.${each.classList[0]}:${alike.indexOf(each)}`;
      })
      .join();
  if (stepsOf(ours) !== stepsOf(theirs)) return false;
  const sharesClass = [...row.classList].some((name) => other.classList.contains(name));
  if (inList) return sharesClass || row.matches('li, tr, article') || (ours.length > 0 && !row.classList.length);
  // On a record's page, rows of a table or a list of "Label: value" are different fields.
  const isAlike = sharesClass || (row.matches('li, a') && row.className === other.className);
  return isAlike && wrappersOf(a).includes(row) && !valueIn(row).includes(':') && areInSeries(row, other);
}

/** Only their like stands between them, and a comma or an "and": "opened by Ann in Tools" is no series. */
function areInSeries(one: Element, other: Element): boolean {
  const nodes = [...(one.parentElement?.childNodes ?? [])];
  const ends = [nodes.indexOf(one), nodes.indexOf(other)];
  return nodes
    .slice(Math.min(...ends), Math.max(...ends))
    .every((node) => node.nodeName === one.nodeName || SEPARATOR.test(node.textContent ?? ''));
}

/** `URL.canParse` would take "Note: this" for one. */
export function isAddress(value: unknown): boolean {
  return typeof value === 'string' && /^https?:\/\/\S+$/.test(value);
}

/**
 * An element and its like, in the page's order: the values of an array, or the same part of each of several groups. They
 * are the nearest, since the page may repeat all of them again.
 */
export function twinsOf(element: Element, of: 'values' | 'groups' = 'values'): Element[] {
  const wrappers = wrappersOf(element);
  const levels = of === 'values' ? wrappers : [...lineOf(element).slice(wrappers.length), ...wrappers];
  for (const level of levels) {
    const alike = [...(level.parentElement?.querySelectorAll(element.localName) ?? [])];
    const twins = alike.filter(
      (other) =>
        other === element || (!level.contains(other) && valueIn(other) && areTwins(element, other, of === 'groups')),
    );
    if (twins.length > 1) return twins;
  }
  return [element];
}

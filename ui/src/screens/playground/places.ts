// Where a shown page has a value. A draft holds values and no places, so that it fits the page however that is loaded.

import { isRecord } from '../../format.js';
import { listed, type Values } from './draft.js';
import { distance, lineOf } from './elements.js';

const LONGEST_TEXT = 4000;
/** A number or a date is sought within texts no longer than this. */
const SHORT_TEXT = 80;
const MOST_COMPARED = 40;

const squeezed = (text: string): string => text.replace(/\s+/g, '').toLowerCase();

interface Entry {
  element: Element;
  text: string;
  key: string;
}

/** An index of one shown page. */
export class Places {
  readonly #entries: Entry[] = [];
  readonly #exact = new Map<string, Element[]>();
  readonly #loose = new Map<string, Element[]>();

  constructor(
    readonly page: Document,
    readonly url: string,
  ) {
    for (const element of page.querySelectorAll('body *')) {
      if (element.localName === 'style' || !element.getClientRects().length) continue;
      const text = element.textContent ?? '';
      const stated = ['data-address', 'datetime', 'value'].map((name) => element.getAttribute(name) ?? '');
      const key = text.length <= LONGEST_TEXT ? squeezed(text) : '';
      if (key) this.#entries.push({ element, text, key });
      for (const each of new Set([key, ...stated.map(squeezed)].filter(Boolean))) {
        const known = this.#exact.get(each);
        if (known) known.push(element);
        else this.#exact.set(each, [element]);
      }
    }
  }

  /** The innermost elements that show a value, in the page's order: those that say just that, or else those that hold it. */
  of(value: unknown, isWithin: (element: Element) => boolean = () => true): Element[] {
    const text = isRecord(value) ? value.amount : value;
    if ((typeof text !== 'string' && typeof text !== 'number') || text === '') return [];
    const address = String(text).startsWith('/') ? URL.parse(String(text), this.url)?.href : undefined;
    const exact = (this.#exact.get(squeezed(address ?? String(text))) ?? []).filter(isWithin);
    return innermost(exact.length ? exact : this.#holding(text, isRecord(value)).filter(isWithin));
  }

  /** The one that a person clicked, or else the nearest to `anchor`. */
  best(value: unknown, { anchor, isWithin, spots = [] }: Near): Element | undefined {
    const all = this.of(value, isWithin);
    const own = spots.filter((spot) => isWithin?.(spot) ?? true);
    const clicked =
      own.find((spot) => all.some((element) => spot.contains(element))) ?? own.find((spot) => this.#shows(spot, value));
    return (anchor && !isWithin ? undefined : clicked) ?? (anchor ? nearest(anchor, all) : all[0]);
  }

  /** One element of each row, by the value that the page has least often. */
  anchors(rows: Values[], spots: Element[] = []): (Element | undefined)[] {
    const taken = new Set<Element>();
    return rows.map((row) => {
      const values = Object.values(row).flatMap((value) => listed(value).slice(0, 1));
      const [rarest = [], ...others] = values
        .map((value) => this.of(value))
        .filter(({ length }) => length)
        .sort((a, b) => a.length - b.length);
      const free = rarest.filter((element) => !taken.has(element));
      const far = (element: Element): number =>
        others.reduce((sum, some) => sum + distance(element, nearest(element, some) ?? element), 0);
      const clicked = free.filter((element) => spots.some((spot) => spot.contains(element)));
      const [anchor] =
        free.length > 1 ? sortedBy((clicked.length ? clicked : free).slice(0, MOST_COMPARED), far) : free;
      if (anchor) taken.add(anchor);
      return anchor;
    });
  }

  #shows(element: Element, value: unknown): boolean {
    return this.of(value, (each) => element.contains(each)).length > 0;
  }

  #holding(value: string | number, isAmount: boolean): Element[] {
    const name = `${isAmount} ${typeof value} ${value}`;
    const found = this.#loose.get(name) ?? this.#entries.filter(testFor(value, isAmount)).map(({ element }) => element);
    this.#loose.set(name, found);
    return found;
  }
}

export interface Near {
  anchor?: Element;
  isWithin?(element: Element): boolean;
  spots?: Element[];
}

/** A value that was read is parsed, so the page may write it in another way. */
function testFor(value: string | number, isAmount: boolean): (entry: Entry) => boolean {
  if (typeof value === 'number' || isAmount) {
    const digits = (text: string): string => text.replace(/[.,]0{1,2}$|([.,]\d)0$/, '$1').replace(/\D/g, '');
    const wanted = digits(String(value));
    return ({ text, key }) =>
      key.length <= SHORT_TEXT &&
      (text.match(/\d(?:[\d.,'\u00a0\u202f]*\d)?/g) ?? []).some((each) => digits(each) === wanted);
  }
  const key = squeezed(value);
  const day = /^\d{4}-\d\d-\d\d/.exec(value)?.[0];
  const isDay = ({ element, text, key: own }: Entry): boolean =>
    element.getAttribute('datetime')?.startsWith(day ?? '') ??
    (own.length <= SHORT_TEXT && new Date(`${text.trim()} UTC`).toJSON()?.slice(0, 10) === day);
  return (entry) => entry.key.includes(key) || (day !== undefined && isDay(entry));
}

/** In the page's order, an element's descendants come straight after it. */
function innermost(elements: Element[]): Element[] {
  return elements.filter((element, index) => !element.contains(elements[index + 1] ?? null));
}

function sortedBy(elements: Element[], measure: (element: Element) => number): Element[] {
  return elements
    .map((element) => ({ element, size: measure(element) }))
    .sort((a, b) => a.size - b.size)
    .map(({ element }) => element);
}

/** Of those that are equally near, the first after the anchor: a `dd` follows its `dt`. */
export function nearest(anchor: Element, elements: Element[]): Element | undefined {
  for (const above of lineOf(anchor)) {
    const within = elements.filter((element) => above.contains(element));
    if (within.length) return within.find((element) => isAfter(element, anchor)) ?? within[0];
  }
  return undefined;
}

function isAfter(element: Element, other: Element): boolean {
  return Boolean(other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** Tells which of some rows, each given by one of its elements, an element is in. -1 is none. */
export function rowFinder(anchors: (Element | undefined)[]): (element: Element) => number {
  const below = new Map<Element, number[]>();
  for (const [index, anchor] of anchors.entries())
    for (const above of anchor ? lineOf(anchor) : []) {
      const known = below.get(above);
      if (known) known.push(index);
      else below.set(above, [index]);
    }
  return (element) => {
    const line = lineOf(element);
    const level = line.findIndex((above) => below.has(above));
    const rows = below.get(line[level] as Element) ?? [];
    if (rows.length < 2) return rows[0] ?? -1;
    // A row may go on in the siblings after its own element, which are of another kind.
    const own = line[level - 1];
    let before = own?.previousElementSibling;
    while (before && !below.has(before)) before = before.previousElementSibling;
    const [row = -1, other] = (before && below.get(before)) ?? [];
    return other === undefined && before?.localName !== own?.localName ? row : -1;
  };
}

/** An element as the places of its ancestors among their siblings. */
export function pathTo(element: Element): string {
  return lineOf(element)
    .slice(0, -1)
    .map((each) => [...(each.parentElement?.children ?? [])].indexOf(each))
    .reverse()
    .join(' ');
}

export function elementAt(page: Document, path: string): Element | undefined {
  return path
    .split(' ')
    .reduce<Element | undefined>((element, place) => element?.children[Number(place)], page.documentElement);
}

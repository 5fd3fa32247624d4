// The row of numbers in a pager, as in "1 [2] 3 4" or "1-10 11-20".
import { type AnyNode, type Element, isElement, isText, memoize } from '../../../page/dom.js';
import { lineOf, UNSEEN } from '../../../page/text.js';
import { CURRENT_NAME } from '../paging-words.js';
import { plainNames } from './wording.js';

export interface PageNumber {
  from: number;
  /** The same, unless it is a range of rows. */
  to: number;
  /** The elements that hold this number and no other, the innermost first. */
  own: Element[];
  control?: Element;
}

export interface Numbers {
  box: Element;
  numbers: PageNumber[];
}

const LEVELS = 4;
const MOST_NODES = 600;
/** A box with more letters than this is no pager. */
const MOST_LETTERS = 160;
const NUMBER = /^(?:\p{L}+\.? ?)?[[(]? ?(\d{1,3}(?:[.,]\d{3})+|\d{1,6})(?: ?[-–] ?(\d{1,6})?)? ?[\])]?(?: ?[页頁])?$/u;
const CONTROL = /^(?:a|button|option)$/;

/** The row of numbers that an element is in, or beside. */
export function numbersAround(element: Element): Numbers | undefined {
  for (const box of lineOf(element).slice(1, LEVELS + 1)) {
    const numbers = numbersIn(box);
    if (!numbers) return undefined;
    if (numbers.length > 1) return { box, numbers };
  }
  return undefined;
}

export function isPageNumber(text: string): boolean {
  return NUMBER.test(text);
}

/** None for a box that is too large. */
const numbersIn = memoize((box: Element): PageNumber[] | undefined => {
  const found: { from: number; to: number; line: Element[] }[] = [];
  let [nodes, letters] = [0, 0];
  const visit = (node: AnyNode, line: Element[]): boolean => {
    if (isElement(node) && !UNSEEN.has(node.name))
      return ++nodes < MOST_NODES && node.children.every((child) => visit(child, [node, ...line]));
    for (const text of isText(node) ? node.data.split(/[|·,]\s|[|·]/) : []) {
      const [, from, to] = NUMBER.exec(text.trim()) ?? [];
      const first = Number(from?.replace(/\D/g, ''));
      if (from) found.push({ from: first, to: Number(to ?? first), line });
      else letters += text.trim().length;
    }
    return letters < MOST_LETTERS;
  };
  if (!box.children.every((child) => visit(child, []))) return undefined;
  return found.map(({ from, to, line }, index) => {
    const own = line.filter((at) => !found[index - 1]?.line.includes(at) && !found[index + 1]?.line.includes(at));
    const control = own.find(({ name, attribs }) => CONTROL.test(name) || 'onclick' in attribs || 'title' in attribs);
    return { from, to, own, control };
  });
});

/** The number of the page on show: the one that is marked, is no link, leads here, or is unlike the others. */
export function currentOf(numbers: PageNumber[], leadsHere: (control: Element) => boolean): PageNumber | undefined {
  const makeOf = ({ own }: PageNumber): string => own.map(({ name, attribs }) => `${name}.${attribs.class}`).join();
  const makes = numbers.map(makeOf);
  const tests: ((number: PageNumber, index: number) => boolean)[] = [
    ({ own }) => own.some((at) => 'aria-current' in at.attribs || 'selected' in at.attribs),
    ({ own }) => own.some((at) => CURRENT_NAME.test(plainNames(at).replace('inactive', ''))),
    ({ control }) => !control || (control.name === 'a' ? !('href' in control.attribs) : 'disabled' in control.attribs),
    ({ control }) => !!control && leadsHere(control),
    (_, index) => makes.length > 2 && new Set(makes.toSpliced(index, 1)).size === 1 && new Set(makes).size === 2,
  ];
  // A total, as in "of 40 pages", is no link either, but it has no neighbour in the row.
  const isInRun = ({ from, to }: PageNumber, index: number): boolean =>
    numbers[index + 1]?.from === to + 1 || numbers[index - 1]?.to === from - 1;
  for (const test of tests) {
    const [only, other] = numbers.filter((number, index) => isInRun(number, index) && test(number, index));
    if (only && !other) return only;
  }
  return undefined;
}

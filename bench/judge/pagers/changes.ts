// Ways in which another site's pager could differ from a saved one. Each changes the tree in place.
import { type Element, isText } from 'domhandler';
import { removeElement } from 'domutils';
import { all } from '../../../src/engine/page/dom.js';
import { textOf } from '../../../src/engine/page/text.js';
import type { Dice } from '../dice.js';

export interface Pager {
  elements: Element[];
  /** The links of the pager, and those of them that lead to the next page. */
  links: Element[];
  next: Element[];
  dice: Dice;
}

const isNumbered = (link: Element): boolean => /^\W*\d+\W*$/.test(textOf(link));

function withoutNames({ elements }: Pager): void {
  for (const { attribs } of elements) {
    // A name that says "disabled" is all that tells such a link from a live one.
    attribs.class = /disabled|inactive/.exec(attribs.class ?? '')?.[0] ?? '';
    for (const name of ['id', 'rel', 'src']) delete attribs[name];
  }
}

function inAnotherLanguage({ links, dice }: Pager): void {
  for (const element of links.flatMap((link) => [link, ...all(link, '*')])) {
    for (const name of ['title', 'alt', 'aria-label']) delete element.attribs[name];
    for (const node of element.children.filter(isText)) node.data = node.data.replace(/\p{L}+/gu, () => dice.word());
  }
}

function numbersOnly({ links, next }: Pager): void {
  if (next.some(isNumbered)) links.filter((link) => !isNumbered(link)).forEach(removeElement);
}

function withoutNumbers({ links, next }: Pager): void {
  if (next.some((link) => link.name === 'a' && !isNumbered(link))) links.filter(isNumbered).forEach(removeElement);
}

function scripted({ links }: Pager): void {
  for (const link of links) link.attribs.href = '#';
}

export const CHANGES: ((pager: Pager) => void)[][] = [
  [withoutNames],
  [inAnotherLanguage],
  [numbersOnly],
  [withoutNumbers],
  [withoutNames, inAnotherLanguage, numbersOnly],
  [withoutNumbers, inAnotherLanguage],
  [withoutNumbers, withoutNames],
  [scripted],
];

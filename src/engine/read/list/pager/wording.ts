import { all, type Element } from '../../../page/dom.js';
import { collapse, elementsIn, namesOf, parentOf, rawTextOf } from '../../../page/text.js';
import * as Words from '../paging-words.js';

/** What a control says of itself, in its text, its labels and its class names. */
export interface Wording {
  text: string;
  onward: Record<'relNext' | 'saysNext' | 'saysMore' | 'saysLoad' | 'namedNext' | 'namedMore' | 'arrow', boolean>;
  astray: Record<'saysBack' | 'namedBack' | 'saysLast' | 'namedLast' | 'saysThing' | 'unknownWords', boolean>;
}

/** An element's names in lower case, with `nextPage` as `next-page`. */
export function plainNames(element: Element): string {
  const { 'data-testid': test = '', 'data-icon': icon = '', href = '', src = '' } = element.attribs;
  const picture = element.name === 'use' ? href : src.slice(-40).replace(/.*\//, '');
  return `${namesOf(element)} ${test} ${icon} ${picture}`.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}

export function wordingOf(element: Element): Wording {
  const isControl = element.name === 'a' || element.name === 'button' || element.children.length < 4;
  const text = isControl ? collapse(rawTextOf(element)) : '';
  const parts = [element, ...(isControl ? all(element, '*') : [])];
  const labels = parts.flatMap(({ attribs }) => [attribs['aria-label'], attribs.title, attribs.alt]);
  const words = [text, ...labels, element.name === 'input' ? element.attribs.value : '']
    .map((saying = '') => Words.lettersAndSpaces(saying.slice(0, 80)))
    .filter(Boolean);
  const says = (pattern: RegExp): boolean => words.some((each) => pattern.test(each));
  const parent = parentOf(element);
  const names = [...parts, ...(parent && elementsIn(parent).length === 1 ? [parent] : [])].map(plainNames).join(' ');
  const { rel = '' } = element.attribs;
  const signs = text.replace(/[\p{L}\p{M}\d\s[\]()]+/gu, '');
  const [saysNext, saysMore] = [says(Words.NEXT), says(Words.MORE)];
  const keepsNext = Object.keys(element.attribs).some((name) => name.startsWith('data-next'));
  return {
    text,
    onward: {
      relNext: /\bnext\b/i.test(rel),
      saysNext,
      saysMore,
      saysLoad: saysMore && says(Words.LOADS),
      namedNext: Words.NEXT_NAME.test(names) || keepsNext,
      namedMore: Words.MORE_NAME.test(names),
      arrow: Words.FORWARD_ARROW.test(signs) || Words.DOUBLE_ARROW.test(signs) || Words.RIGHT_NAME.test(names),
    },
    astray: {
      saysBack: /\b(prev|first)/i.test(rel) || says(Words.BACK) || (!saysNext && Words.BACK_ARROW.test(signs)),
      namedBack: Words.BACK_NAME.test(names),
      saysLast: /\blast/i.test(rel) || says(Words.LAST),
      namedLast: Words.LAST_NAME.test(names) || Words.DOUBLE_ARROW.test(signs),
      saysThing: says(Words.ANOTHER_THING),
      unknownWords: !saysNext && !saysMore && /\p{L}/u.test(text) && !/^\p{L}+ ?\d+$/u.test(text),
    },
  };
}

export function isIcon({ text }: Wording): boolean {
  return !/[\p{L}\d]/u.test(text);
}

/** On a last page, the link that a selector finds may be the one to the page before. */
export function saysBack(element: Element): boolean {
  const { onward, astray } = wordingOf(element);
  const isAstray = astray.saysBack || astray.namedBack || astray.saysLast || astray.namedLast;
  return isAstray && !onward.saysNext && !onward.relNext;
}

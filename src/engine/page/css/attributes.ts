import type { AttributeSelector } from 'css-what';
import { foreignAttributeName } from '../html/foreign.js';
import { interned, lowerAscii, words } from '../html/names.js';
import { HTML } from '../html/nodes.js';
import type { Test } from './query.js';

/** HTML compares the values of these without regard to case. */
const CASELESS = new Set(
  words(
    'accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir ' +
      'direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref ' +
      'noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign ' +
      'valuetype vlink',
  ),
);

const COMPARISONS: Record<string, (value: string, wanted: string) => boolean> = {
  exists: () => true,
  equals: (value, wanted) => value === wanted,
  not: (value, wanted) => value !== wanted,
  element: hasWord,
  start: (value, wanted) => value.startsWith(wanted),
  end: (value, wanted) => value.endsWith(wanted),
  any: (value, wanted) => value.includes(wanted),
  hyphen: (value, wanted) => value === wanted || value.startsWith(`${wanted}-`),
};
const NEED_A_VALUE = new Set(['element', 'start', 'end', 'any']);

/** Also tests classes and ids, which are attributes to the selector's parser. */
export function attributeTest(token: AttributeSelector): Test {
  const action: string = token.action;
  const { value: wanted, ignoreCase } = token;
  const name = interned(lowerAscii(token.name));
  const foreignName = foreignAttributeName(name);
  const compare = COMPARISONS[action];
  if (!compare || (NEED_A_VALUE.has(action) && !wanted)) return () => false;
  if (action === 'element' && /[\t\n\f\r ]/.test(wanted)) return () => false;
  const lowerWanted = lowerAscii(wanted);
  const caselessInHtml = ignoreCase === null && CASELESS.has(name);
  const caselessInQuirks = ignoreCase === 'quirks';
  const ifMissing = action === 'not' && wanted !== '';
  return (element, query) => {
    const value = element.attribs[name] ?? (foreignName === name ? undefined : element.attribs[foreignName]);
    if (value === undefined) return ifMissing;
    const caseless =
      ignoreCase === true || (caselessInQuirks && query.quirks) || (caselessInHtml && element.namespace === HTML);
    return caseless ? compare(lowerAscii(value), lowerWanted) : compare(value, wanted);
  };
}

function hasWord(list: string, word: string): boolean {
  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    if (isGap(list, at - 1) && isGap(list, at + word.length)) return true;
  }
  return false;
}

function isGap(list: string, at: number): boolean {
  if (at < 0 || at >= list.length) return true;
  const code = list.charCodeAt(at);
  return code === 32 || code === 10 || code === 9 || code === 12 || code === 13;
}

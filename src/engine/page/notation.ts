import { type Element, isElement } from './dom.js';
import { rawTextOf } from './text.js';

// Text whose meaning lies in where it is set. Run on, 10³ would read as 103 and a half as 12.

const LEVEL = '0123456789+-−';
const SHIFTED = new Map([
  ['sup', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'],
  ['sub', '₀₁₂₃₄₅₆₇₈₉₊₋₋'],
]);
const JOINERS = new Map([
  ['mfrac', ['/']],
  ['msup', ['^']],
  ['msub', ['_']],
  ['msubsup', ['_', '^']],
]);

/** A raised or lowered number that follows a digit, in characters that keep it apart. */
export function shiftedNumber(element: Element): string | undefined {
  const characters = SHIFTED.get(element.name);
  if (!characters || !element.prev || !/\d$/.test(rawTextOf(element.prev))) return undefined;
  const text = rawTextOf(element);
  return /^[-−+]?\d+$/.test(text) ? text.replace(/./g, (each) => characters.charAt(LEVEL.indexOf(each))) : undefined;
}

/** A fraction, a power, an index or a root of MathML, on one line. */
export function linearMath(element: Element): string | undefined {
  const joiners = JOINERS.get(element.name);
  if (!joiners && element.name !== 'msqrt') return undefined;
  if (!joiners) return `√${grouped(mathText(element))}`;
  return element.children
    .filter(isElement)
    .map((part, at) => (joiners[at - 1] ?? '') + grouped(linearMath(part) ?? mathText(part)))
    .join('');
}

function mathText(element: Element): string {
  return element.children
    .map((child) => (isElement(child) ? (linearMath(child) ?? mathText(child)) : rawTextOf(child).trim()))
    .join('');
}

function grouped(text: string): string {
  return /^(?:.|[\d.]+|\p{L}+)$/u.test(text) ? text : `(${text})`;
}

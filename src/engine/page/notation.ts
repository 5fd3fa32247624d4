import { siblingOf } from './css/query.js';
import { type ChildNode, type Element, first, isElement, isText, parseHtml } from './dom.js';
import { collapse, rawTextOf } from './text.js';
import { isFurniture, isHidden } from './visibility.js';

// Text whose meaning lies in where it is set. Run on, 10³ would read as 103 and a half as 12.

const LEVEL = '0123456789+-−';
const SHIFTED = new Map([
  ['sup', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'],
  ['sub', '₀₁₂₃₄₅₆₇₈₉₊₋₋'],
]);
const JOINERS = new Map([
  ['mfrac', ['/']],
  ...['msup', 'mover'].map((name): [string, string[]] => [name, ['^']]),
  ...['msub', 'munder'].map((name): [string, string[]] => [name, ['_']]),
  ...['msubsup', 'munderover'].map((name): [string, string[]] => [name, ['_', '^']]),
]);
const TOKENS = new Set(['mi', 'mn', 'mo', 'mtext', 'ms']);
const UNSHOWN = new Set(['annotation', 'annotation-xml', 'mphantom']);
/** What the renderers of formulas wrap a picture and its source in. */
const FORMULA_CLASS = /(?:^|\s)(?:katex(?:-display)?|mwe-math-element|MathJax(?:_\w+)?)(?:\s|$)/;
const TEX_IMAGE_CLASS = /(?:^|\s|-)(?:latex|tex|math|equation)(?:\s|$|-)/;

export interface Formula {
  /** Empty for a picture whose source follows it. */
  text: string;
  /** How the page sets its TeX. Without, the text is MathML on one line. */
  tex?: 'inline' | 'display';
}

/** A raised or lowered number that follows a digit, in characters that keep it apart. */
export function shiftedNumber(element: Element): string | undefined {
  const characters = SHIFTED.get(element.name);
  if (!characters || !element.prev || !/\d$/.test(rawTextOf(element.prev))) return undefined;
  const text = rawTextOf(element);
  // A raised link is the mark of a note.
  return /^[-−+]?\d+$/.test(text) && !first(element, 'a[href]')
    ? text.replace(/./g, (each) => characters.charAt(LEVEL.indexOf(each)))
    : undefined;
}

/** The formula that an element is, or is the picture of. */
export function formulaOf(element: Element): Formula | undefined {
  const { name, attribs } = element;
  if (name === 'script') return formulaInScript(element);
  if (name === 'img') {
    if (hasUnseenTwin(element)) return { text: '' };
    return attribs.alt && TEX_IMAGE_CLASS.test(attribs.class ?? '') ? texOf(attribs.alt, false) : undefined;
  }
  const isRendered = name === 'mjx-container' || (attribs.class !== undefined && FORMULA_CLASS.test(attribs.class));
  if (isRendered && hasSourceAfter(element)) return { text: '' };
  const math = tagOf(element) === 'math' ? element : isRendered ? first(element, 'math') : wrappedMath(element);
  if (!math) return attribs['data-latex'] ? texOf(attribs['data-latex'], name === 'div') : undefined;
  const source = first(math, 'annotation[encoding*=tex i]');
  const tex = source ? rawTextOf(source) : (math.attribs['data-latex'] ?? math.attribs.alttext);
  return tex?.trim() ? texOf(tex, math.attribs.display === 'block') : { text: mathText(math) };
}

function formulaInScript(script: Element): Formula | undefined {
  const { type = '' } = script.attribs;
  if (!/^math\//i.test(type)) return undefined;
  const source = rawTextOf(script);
  if (isTexScript(script)) return texOf(source, /display/.test(type));
  const math = first(parseHtml(source), 'math');
  return math ? formulaOf(math) : { text: collapse(source) };
}

/** Publishers write MathML with a prefix, as in `mml:math`. */
function tagOf({ name }: Element): string {
  return name.slice(name.indexOf(':') + 1);
}

/** MathML that is hidden, for screen readers, beside a picture of it. */
function wrappedMath(element: Element): Element | undefined {
  const { style, hidden, class: classes } = element.attribs;
  if (style === undefined && hidden === undefined && classes === undefined) return undefined;
  const math = element.name === 'math' ? element : element.children.find(isElement);
  return math?.name === 'math' && (isHidden(element) || isFurniture(element)) ? math : undefined;
}

function hasUnseenTwin({ prev, next }: Element): boolean {
  const beyondSpace = (node: ChildNode | null, side: 'prev' | 'next'): ChildNode | null =>
    node && isText(node) && !node.data.trim() ? node[side] : node;
  return [beyondSpace(prev, 'prev'), beyondSpace(next, 'next')].some(
    (node) => node && isElement(node) && wrappedMath(node),
  );
}

function isTexScript({ name, attribs }: Element): boolean {
  return name === 'script' && /^math\/tex/i.test(attribs.type ?? '');
}

/** MathJax 2 puts a preview and a picture before the script that holds the TeX. */
function hasSourceAfter(element: Element): boolean {
  const next = siblingOf(element, 'next');
  const after = next && FORMULA_CLASS.test(next.attribs.class ?? '') ? siblingOf(next, 'next') : next;
  return /MathJax/.test(element.attribs.class ?? '') && after !== undefined && isTexScript(after);
}

function texOf(source: string, isDisplay: boolean): Formula {
  const text = collapse(source.replace(/(?<!\\)%.*\n/g, '\n'));
  return { text: /^\{\\(?:display|text)style (.*)\}$/.exec(text)?.[1] ?? text, tex: isDisplay ? 'display' : 'inline' };
}

function mathText(element: Element): string {
  const [name, { attribs }] = [tagOf(element), element];
  const children = element.children.filter(isElement).filter((child) => !UNSHOWN.has(tagOf(child)));
  if (TOKENS.has(name) || !children.length) return collapse(rawTextOf(element)).replace(/[\u2061-\u2064]/g, '');
  const parts = children.map(mathText);
  if (name === 'mfrac' && /^0\D*$/.test(attribs.linethickness ?? '')) return parts.map(grouped).join(' choose ');
  if (name === 'mmultiscripts') {
    const before = children.findIndex((child) => tagOf(child) === 'mprescripts');
    const scripts = (some: string[]): string =>
      some.map((part, at) => part && (at % 2 ? '^' : '_') + grouped(part)).join('');
    return before < 0
      ? parts[0] + scripts(parts.slice(1))
      : `${scripts(parts.slice(before + 1))} ${parts[0]}${scripts(parts.slice(1, before))}`;
  }
  const joiners = JOINERS.get(name);
  if (joiners) return parts.map((part, at) => (joiners[at - 1] ?? '') + grouped(part)).join('');
  if (name === 'mroot') return `${grouped(parts[0] ?? '')}^(1/${grouped(parts[1] ?? '')})`;
  if (name === 'mtable') return `[${parts.join('; ')}]`;
  if (name === 'mtr' || name === 'mlabeledtr') return parts.join(', ');
  if (name === 'mfenced') return `${attribs.open ?? '('}${parts.join(', ')}${attribs.close ?? ')'}`;
  // Only single letters, and a number before one, may touch: x^2 then y is not x^2y.
  const row = parts.map((part, at) => {
    const [before, own] = [children[at - 1], children[at]].map((child) => child && tagOf(child));
    // An operator that is not drawn still parts two numbers.
    if (!part && /\d$/.test(parts[at - 1] ?? '') && /^\d/.test(parts[at + 1] ?? '')) return ' ';
    const touches =
      !before || before === 'mo' || own === 'mo' || (own === 'mi' && part.length === 1 && /^m[in]$/.test(before));
    return touches ? part : ` ${part}`;
  });
  return name === 'msqrt' ? `√${grouped(row.join(''))}` : row.join('');
}

function grouped(text: string): string {
  return /^(?:.|[\d.]+|\p{L}+)$/u.test(text) ? text : `(${text})`;
}

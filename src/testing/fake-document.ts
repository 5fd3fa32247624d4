import { fillPlaceholders, type StepScope, type Target } from '../contracts/steps.js';
import { all, matches } from '../engine/page/css/select.js';
import { type AnyNode, type Document, type Element, isElement, isText } from '../engine/page/html/index.js';
import { BLOCKS, collapse, lineOf, textOf, UNSEEN } from '../engine/page/text.js';

/** The first that fits gives an element its role. */
const ROLES: [css: string, role: string][] = [
  ['a[href]', 'link'],
  ['button, summary, input[type=submit], input[type=button]', 'button'],
  ['input[type=checkbox]', 'checkbox'],
  ['input[type=radio]', 'radio'],
  ['select', 'combobox'],
  ['textarea, input:not([type=hidden])', 'textbox'],
];

function roleOf(element: Element): string | undefined {
  return element.attribs.role ?? ROLES.find(([css]) => matches(element, css))?.[1];
}

export function nameOf(element: Element, document: Document): string {
  const { id, value, placeholder, name, 'aria-label': given } = element.attribs;
  if (given) return given;
  if (!matches(element, 'input, select, textarea')) return collapse(textOf(element));
  const label = all(document, 'label').find(
    (each) => (id && each.attribs.for === id) || all(each, '*').includes(element),
  );
  return (label && collapse(textOf(label))) ?? (roleOf(element) === 'button' ? value : (placeholder ?? name)) ?? '';
}

function isShown(element: Element): boolean {
  return lineOf(element).every(({ name, attribs }) => !UNSEEN.has(name) && !('hidden' in attribs));
}

/** An element's ref is its place in this list. */
export function controlsOf(document: Document): Element[] {
  return all(document, '*').filter((element) => roleOf(element) && isShown(element));
}

export function outlineOf(document: Document): string {
  const controls = controlsOf(document);
  function write(node: AnyNode): string {
    if (isText(node)) return node.data.replace(/\s+/g, ' ');
    if (!isElement(node) || !isShown(node)) return '';
    if (controls.includes(node)) {
      const name = JSON.stringify(nameOf(node, document));
      return ` ${roleOf(node)} ${name} [ref=e${controls.indexOf(node)}] ${node.attribs.href ?? ''} `;
    }
    const inner = node.children.map(write).join('');
    return BLOCKS.has(node.name) ? `\n${inner}\n` : matches(node, 'td, th') ? `${inner} ` : inner;
  }
  return document.children.map(write).join('').split('\n').map(collapse).filter(Boolean).join('\n');
}

export function targetFor(element: Element, document: Document): Target {
  return { role: roleOf(element), name: nameOf(element, document) };
}

/** The shown elements that fit a target. */
export function locate(document: Document, target: Target, inputs: StepScope['inputs']): Element[] {
  const filled = (text: string): string => fillPlaceholders(text, { inputs });
  const fits = (wanted: string | undefined, actual: () => string): boolean =>
    wanted === undefined ||
    (target.partial ? actual().toLowerCase().includes(filled(wanted).toLowerCase()) : actual() === filled(wanted));
  const { within } = target;
  const roots = within
    ? all(document, filled(within.css)).filter((root) => textOf(root).includes(filled(within.text ?? '')))
    : [document];
  const found = roots
    .flatMap((root) => all(root, filled(target.css ?? '*')))
    .filter(
      (element) =>
        isShown(element) &&
        (target.role === undefined || roleOf(element) === target.role) &&
        fits(target.name, () => nameOf(element, document)) &&
        fits(target.label, () => (matches(element, 'input, select, textarea') ? nameOf(element, document) : '')) &&
        fits(target.placeholder, () => element.attribs.placeholder ?? '') &&
        fits(target.text, () => collapse(textOf(element))),
    );
  // Text belongs to the innermost element that holds it.
  const innermost =
    target.text === undefined
      ? found
      : found.filter((outer) => !all(outer, '*').some((inner) => found.includes(inner)));
  return target.first ? innermost.slice(0, 1) : innermost;
}

/** What a form would send. */
export function fieldsOf(form: Element): URLSearchParams {
  const sent = all(form, 'input[name], select[name], textarea[name]').filter(
    (field) => !matches(field, '[type=submit], [type=checkbox]:not([checked]), [type=radio]:not([checked])'),
  );
  const otherwise = (field: Element): string =>
    matches(field, '[checked]') ? 'on' : textOf(all(field, 'option')[0] ?? field);
  return new URLSearchParams(
    sent.map((field) => [field.attribs.name as string, field.attribs.value ?? otherwise(field)]),
  );
}

export function formOf(element: Element): Element | undefined {
  return lineOf(element).find(({ name }) => name === 'form');
}

// A page's forms and their controls, as a browser sees them.
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { type AnyNode, all, type Document, documentOf, type Element, isElement, isText, memoize } from '../dom.js';
import { collapse, isUnseen, lineOf, rawTextOf } from '../text.js';

export const SUBMIT_BUTTONS = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';

/** The controls of one form. Those that belong to no form count as one more, which has no element. */
export interface PageForm {
  snapshot: Snapshot;
  element?: Element;
  controls: Element[];
}

export const formsOn = memoize((snapshot: Snapshot): PageForm[] => {
  if (snapshot.kind !== 'html') return [];
  const document = documentOf(snapshot);
  const forms = new Map<Element | undefined, PageForm>();
  let last: Element | undefined;
  for (const element of all(document, 'form, input, select, textarea, button')) {
    if (element.name === 'form') last = element;
    else if (lineOf(element).some(({ name }) => name === 'template')) continue;
    const owner = element.name === 'form' ? element : ownerOf(element, document, last);
    const form = forms.get(owner) ?? { snapshot, element: owner, controls: [] };
    forms.set(owner, form);
    if (element !== owner) form.controls.push(element);
  }
  return [...forms.values()];
});

function ownerOf(control: Element, document: Document, lastForm: Element | undefined): Element | undefined {
  const { form: id } = control.attribs;
  if (id) return [byId(document).get(id)].find((element) => element?.name === 'form');
  const line = lineOf(control);
  const around = line.find(({ name }) => name === 'form');
  if (around || !lastForm || lastForm.children.length) return around;
  // A form that opens between a table's rows is left empty by the parser, and still owns the controls that follow.
  const [, parent, ...above] = lineOf(lastForm);
  const table =
    parent && /^(table|tbody|tr)$/.test(parent.name) && [parent, ...above].find((at) => at.name === 'table');
  return table && line.includes(table) ? lastForm : undefined;
}

/** The boxes in which a rendered page holds the frames that an element is in, the nearest first. */
export function framesAround(element: Element): Element[] {
  return lineOf(element).filter(({ attribs }) => 'data-frame' in attribs);
}

/** The addresses of a static page's frames. */
export function framesOn(snapshot: Snapshot): string[] {
  if (snapshot.kind !== 'html' || snapshot.rendered) return [];
  const frames = all(documentOf(snapshot), 'iframe[src], frame[src]').filter((frame) => !isHidden(frame));
  return frames.flatMap(({ attribs: { src = '' } }) => URL.parse(src, contextOf(snapshot).baseUrl)?.href ?? []);
}

export function formOf(control: Element, snapshot: Snapshot): PageForm | undefined {
  return formsOn(snapshot).find(({ controls }) => controls.includes(control));
}

const byId = memoize((document: Document) => indexBy(all(document, '[id]'), 'id'));
const labelsFor = memoize((document: Document) => indexBy(all(document, 'label[for]'), 'for'));

function indexBy(elements: Element[], attribute: string): Map<string | undefined, Element> {
  return new Map(elements.toReversed().map((element) => [element.attribs[attribute], element]));
}

/** An input's or a button's type in lower case, or `select` or `textarea`. */
export function typeOf({ name, attribs }: Element): string {
  if (name !== 'input' && name !== 'button') return name;
  return attribs.type?.toLowerCase() || (name === 'button' ? 'submit' : 'text');
}

export function isButton(control: Element): boolean {
  return control.name === 'button' || /^(submit|image|button|reset)$/.test(typeOf(control));
}

export function submits(control: Element): boolean {
  return /^(submit|image)$/.test(typeOf(control));
}

export function isTickable(control: Element): boolean {
  return /^(checkbox|radio)$/.test(typeOf(control));
}

export function isDisabled(control: Element): boolean {
  return lineOf(control).some(
    (at) => 'disabled' in at.attribs && (at === control || /^(fieldset|optgroup)$/.test(at.name)),
  );
}

export function hides({ name, attribs }: Element): boolean {
  return (
    'hidden' in attribs ||
    (name === 'dialog' && !('open' in attribs)) ||
    /display\s*:\s*none|visibility\s*:\s*hidden|left:\s*-\d{3}/i.test(attribs.style ?? '')
  );
}

/** As far as the markup tells: style sheets are not read. */
export function isHidden(element: Element): boolean {
  return lineOf(element).some(hides);
}

/** The text in a node, less that of the controls in it. */
function wordsIn(node: AnyNode | null | undefined): string {
  if (!node || isText(node)) return node?.data ?? '';
  if (!isElement(node) || isUnseen(node) || /^(select|textarea)$/.test(node.name)) return '';
  return node.children.map(wordsIn).join('');
}

export function captionOf(button: Element): string {
  const { value, alt, title, 'aria-label': aria } = button.attribs;
  const shown = button.name === 'input' ? (typeOf(button) === 'image' && alt) || value : collapse(wordsIn(button));
  return collapse(shown || aria || title || '');
}

/** What the markup says that a control is called. */
export function labelsOf(control: Element, snapshot: Snapshot): string[] {
  const document = documentOf(snapshot);
  const { id, 'aria-label': aria = '', 'aria-labelledby': ids } = control.attribs;
  const label = (id && labelsFor(document).get(id)) || lineOf(control).find(({ name }) => name === 'label');
  const named = ids?.split(/\s+/).map((each) => wordsIn(byId(document).get(each)));
  return [wordsIn(label), aria, named?.join(' ') ?? ''].map(collapse).filter(Boolean);
}

/** What a person would call a control that has no label: its placeholder, or the words beside it. */
export function hintsOf(control: Element): string[] {
  const { placeholder = '', title = '' } = control.attribs;
  const neighbour = (node: AnyNode | undefined, side: 'prev' | 'next'): string => {
    let at = node?.[side];
    while (at && !wordsIn(at).trim() && !(isElement(at) && at.name !== 'br')) at = at[side];
    return wordsIn(at);
  };
  const cell = lineOf(control).find(({ name }) => name === 'td' || name === 'dd');
  const beside = neighbour(control, isTickable(control) ? 'next' : 'prev');
  return [placeholder, title, beside, neighbour(cell, 'prev')].map(collapse).filter(Boolean);
}

/** What a group of radio buttons or tick boxes is called as a whole. */
export function legendOf(control: Element): string | undefined {
  const group = lineOf(control).find(({ name, attribs }) => name === 'fieldset' || /group$/.test(attribs.role ?? ''));
  const legend = group?.children.filter(isElement).find(({ name }) => name === 'legend');
  return legend ? collapse(wordsIn(legend)) : group?.attribs['aria-label'];
}

export function optionText(option: Element): string {
  return option.attribs.label || collapse(rawTextOf(option));
}

/** What an option, a radio button or a tick box sends when it is chosen. */
export function choiceValue(choice: Element): string {
  return choice.attribs.value ?? (choice.name === 'option' ? collapse(rawTextOf(choice)) : 'on');
}

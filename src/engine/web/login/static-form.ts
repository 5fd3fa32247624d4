import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { all, type Document, documentOf, type Element, first, matches } from '../../page/dom.js';
import { lineOf, textOf } from '../../page/text.js';
import { type Control, FILLABLE_TYPES, selectorsOf } from './controls.js';

export const SUBMIT_BUTTONS = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';
/** A form may also offer to cancel, to register, or to sign in somewhere else. */
export const SIDE_BUTTON =
  /cancel|forgot|regist|sign.?up|create|resend|back\b|passkey|\bsso\b|with (google|apple|git|face|micro)|show|deny/i;
export const REMEMBER = /remember|stay|keep|trust|persist/i;

/** A page's visible fields, each with its element. */
export function controlsOf(snapshot: Snapshot, login: Partial<Login> = {}): Map<Control, Element> {
  if (snapshot.kind !== 'html' || !/<input\b/i.test(snapshot.body)) return new Map();
  const document = documentOf(snapshot);
  const forms = all(document, 'form');
  const labels = all(document, 'label[for]');
  const inputs = all(document, 'input:not([disabled], [readonly])').filter(
    (input) => FILLABLE_TYPES.has(typeOf(input)) && !isHidden(input),
  );
  const controls = inputs.map((input): [Control, Element] => {
    const { name = '', id, placeholder, autocomplete = '', maxlength, 'aria-label': aria } = input.attribs;
    const label =
      labels.find(({ attribs }) => attribs.for === id) ?? lineOf(input).find(({ name }) => name === 'label');
    const form = formOf(input, document);
    const control = {
      type: typeOf(input),
      name,
      autocomplete,
      words: [name, id, label && textOf(label), placeholder, aria].join(' '),
      maxLength: Number(maxlength ?? -1),
      form: String(form && forms.indexOf(form)),
      formWords: form ? formWordsOf(form) : '',
      role: selectorsOf(login).find(([, css]) => matches(input, css))?.[0],
    };
    return [control, input];
  });
  return new Map(controls);
}

export function formOf(element: Element, document: Document): Element | undefined {
  const { form: id } = element.attribs;
  return id
    ? all(document, 'form').find(({ attribs }) => attribs.id === id)
    : lineOf(element).find(({ name }) => name === 'form');
}

export function isHidden(element: Element): boolean {
  return lineOf(element).some(
    ({ name, attribs }) =>
      'hidden' in attribs ||
      (name === 'dialog' && !('open' in attribs)) ||
      /display:\s*none|visibility:\s*hidden|left:\s*-\d{3}/.test(attribs.style ?? ''),
  );
}

function typeOf(input: Element): string {
  return input.attribs.type?.toLowerCase() || 'text';
}

function captionOf(button: Element): string {
  return button.name === 'input' ? (button.attribs.value ?? '') : textOf(button);
}

function formWordsOf(form: Element): string {
  const { action = '', id, class: classes, role } = form.attribs;
  return [action.replace(/\?.*/s, ''), id, classes, role, ...all(form, SUBMIT_BUTTONS).map(captionOf)].join(' ');
}

export interface Submission {
  url: URL;
  method: string;
  fields: [name: string, value: string][];
}

/** What a browser with no scripts would send for this form, with `values` typed in. */
export function submissionOf(
  form: Element,
  values: Map<Element, string>,
  snapshot: Snapshot,
  submitCss?: string,
): Submission {
  const document = documentOf(snapshot);
  const own = (css: string): Element[] => all(document, css).filter((element) => formOf(element, document) === form);
  // One form may span the whole page, with a search box and its button above the login.
  const inOrder = own('input, button');
  const lastTyped = inOrder.findLastIndex((element) => values.has(element));
  const isAfter = (one: Element): number => Number(inOrder.indexOf(one) > lastTyped);
  const buttons = own(SUBMIT_BUTTONS).sort((a, b) => isAfter(b) - isAfter(a));
  const button =
    (submitCss ? own(submitCss)[0] : undefined) ??
    buttons.find((one) => !SIDE_BUTTON.test(captionOf(one))) ??
    buttons[0];
  const fields = own(':is(input, select, textarea, button)[name]:not([disabled])').flatMap((element) => {
    const value = values.get(element) ?? (element === button ? (element.attribs.value ?? '') : presetOf(element));
    return value === undefined ? [] : [[element.attribs.name, value] as [string, string]];
  });
  const base = new URL(first(document, 'base[href]')?.attribs.href ?? '', snapshot.url);
  const action = button?.attribs.formaction ?? form.attribs.action;
  const method = button?.attribs.formmethod ?? form.attribs.method ?? 'GET';
  return { url: action ? new URL(action, base) : new URL(snapshot.url), method: method.toUpperCase(), fields };
}

function presetOf(element: Element): string | undefined {
  const { name = '', value } = element.attribs;
  if (element.name === 'textarea') return textOf(element);
  if (element.name === 'select') {
    const option = first(element, 'option[selected]') ?? first(element, 'option');
    return option && (option.attribs.value ?? textOf(option));
  }
  const type = typeOf(element);
  if (element.name === 'button' || ['submit', 'button', 'reset', 'image', 'file'].includes(type)) return undefined;
  if (type !== 'checkbox' && type !== 'radio') return value ?? '';
  // "Remember me" makes logins rarer.
  return 'checked' in element.attribs || (type === 'checkbox' && REMEMBER.test(name)) ? (value ?? 'on') : undefined;
}

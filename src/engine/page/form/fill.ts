// Finds a form, its controls and its button by the words that a source uses for them.
import { SitegraphError } from '../../../contracts/failure.js';
import { Upload } from '../../../contracts/file.js';
import { type Filling, parseFormAddress } from '../../../contracts/form.js';
import { type Json, stableJson } from '../../../contracts/json.js';
import { quoted } from '../../../contracts/quoted.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element } from '../dom.js';
import { labelKey } from '../labels.js';
import { lineOf } from '../text.js';
import { readBoolean } from '../values/choice.js';
import {
  captionOf,
  choiceValue,
  formsOn,
  hintsOf,
  isButton,
  isDisabled,
  isHidden,
  isTickable,
  labelsOf,
  legendOf,
  optionText,
  type PageForm,
  submits,
  typeOf,
} from './controls.js';
import { type Entries, presetOf, targetOf } from './submission.js';

const MOST_NAMED = 25;
/** Such a button is pressed only by name, or when the form has no other. */
const DRASTIC = /delete|remove|discard|destroy|cancel|clear|reset|\bback\b|preview|lösch|abbrech|supprim|annul|elimin/i;

/** The form that has the most of the filling's controls. Throws DRIFT, naming those that are there, unless just one does. */
export function findForm(snapshot: Snapshot, filling: Filling): PageForm {
  const { keys, submit, css } = filling;
  const [onPage, forms] = [formsIn(snapshot), formsIn(snapshot, css)];
  const best = fitOn(snapshot, filling);
  const fitting = best > 0 ? forms.filter((form) => fitOf(form, filling) === best) : [];
  const shown = fitting.filter(({ controls }) => !controls.every(isHidden));
  const [form, ...rivals] = shown.length ? shown : fitting;
  if (!form) {
    const wanted = [...keys, ...(submit ? [submit] : [])].map((key) => quoted(key)).join(', ');
    const lacked = css !== undefined && !forms.length ? `matches ${css}` : wanted ? `has ${wanted}` : 'was found';
    const there = onPage.length ? ` Its forms are: ${listed(onPage.map(describeForm), '; ')}.` : '';
    throw notFound(`No form on ${pageOf(snapshot)} ${lacked}.${there}`);
  }
  // A page may have the same form twice, for wide screens and for narrow ones.
  if (rivals.every((rival) => sendsOf(rival) === sendsOf(form))) return form;
  const described = listed([form, ...rivals].map(describeForm), '; ');
  throw new SitegraphError('DRIFT', `${rivals.length + 1} forms on ${pageOf(snapshot)} fit: ${described}.`, {
    hint: 'Pick one with `form.css`.',
  });
}

/** The share of the filling's controls that the page's best form has, or -1 if it has no form. */
export function fitOn(snapshot: Snapshot, filling: Filling): number {
  return Math.max(-1, ...formsIn(snapshot, filling.css).map((form) => fitOf(form, filling)));
}

function fitOf(form: PageForm, { keys, submit }: Filling): number {
  const found = keys.map((key) => controlsNamed(form, key));
  if (submit !== undefined) found.push(buttonsNamed(form, submit));
  return found.length ? found.filter(({ length }) => length).length / found.length : 1;
}

function formsIn(snapshot: Snapshot, css?: string): PageForm[] {
  const forms = formsOn(snapshot).filter(({ controls }) => controls.length);
  return css === undefined || !forms.length ? forms : within(forms, all(documentOf(snapshot), css));
}

/** CSS may match a form, a box around it, or a part of it. */
function within(forms: PageForm[], matched: Element[]): PageForm[] {
  const boxes = new Set(matched);
  const isInside = (element: Element): boolean => lineOf(element).some((at) => boxes.has(at));
  return forms.flatMap((form) => {
    if (form.element) return [form.element, ...form.controls].some(isInside) ? form : [];
    const controls = form.controls.filter(isInside);
    return controls.length ? { ...form, controls } : [];
  });
}

/** A page curls the quotation marks that a source's author types straight. */
function captionKey(text: string): string {
  return labelKey(text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"'));
}

function sendsOf(form: PageForm): string {
  const fields = form.controls.filter((control) => !isButton(control) || control.attribs.name);
  return stableJson([targetOf(form), fields.map((control) => [control.attribs.name, presetOf(control)])]);
}

function controlsNamed({ controls, snapshot }: PageForm, key: string): Element[] {
  const says = (text: string | undefined): boolean => text !== undefined && captionKey(text) === captionKey(key);
  const fields = controls.filter((control) => !isButton(control));
  const tests: ((control: Element) => boolean)[] = [
    ({ attribs: { name } }) => name === key || name === `${key}[]`,
    (control) => labelsOf(control, snapshot).some(says),
    (control) => isTickable(control) && says(legendOf(control)),
    ({ attribs: { id } }) => id === key,
    (control) => typeOf(control) !== 'hidden' && hintsOf(control).some(says),
  ];
  for (const test of tests) {
    const found = fields.filter(test);
    // A hidden field of a tick box's name stands for "not ticked".
    const shown = found.filter((control) => typeOf(control) !== 'hidden');
    if (found.length) return shown.length ? shown : found;
  }
  return [];
}

/** Sets the controls that `key` names. Throws DRIFT if there are none, and BAD_INPUT for a value that they do not take. */
export function entriesFor(form: PageForm, key: string, value: Json): Entries {
  const named = controlsNamed(form, key);
  const controls = named.filter((control) => !isDisabled(control) && !('readonly' in control.attribs));
  const what = `${quoted(key)} on ${pageOf(form.snapshot)}`;
  const [control] = controls;
  if (!named.length) throw notFound(`The form has no control ${what}. It has: ${describeControls(form)}.`);
  if (!control) throw notFound(`The control ${what} cannot be changed.`);
  const names = [...new Set(controls.map(({ attribs }) => attribs.name ?? ''))];
  const values = [value].flat();
  if (names.length > 1 && !controls.every(isTickable)) {
    throw new SitegraphError('DRIFT', `Several controls are called ${what}: ${listed(names)}.`, {
      hint: 'Use the name of one.',
    });
  }
  if (typeOf(control) === 'file') return new Map([[control, uploadsFor(control, values, what)]]);
  if (values.some((each) => typeof each === 'object')) throw refusal(`${what} takes text, not a file or an object.`);
  if (isTickable(control)) return ticked(form, controls, value, what);
  if (control.name === 'select' && controls.length === 1) {
    if (values.length !== 1 && !('multiple' in control.attribs)) throw refusal(`${what} takes one value.`);
    return new Map([[control, values.map((each) => choiceValue(optionOf(control, each, what)))]]);
  }
  return repeated(controls, values, Array.isArray(value), what);
}

function uploadsFor(control: Element, values: Json[], what: string): Upload[] {
  const uploads = Upload.array().safeParse(values).data;
  if (!uploads) throw refusal(`${what} takes a file.`, 'Fill it from an input that is a file().');
  if (uploads.length > 1 && !('multiple' in control.attribs)) throw refusal(`${what} takes one file.`);
  return uploads;
}

/** Controls of one name take a list's items in turn. The last takes the rest, as if a script had added more. */
function repeated(controls: Element[], values: Json[], isList: boolean, what: string): Entries {
  const textFor = (control: Element, value: Json): string =>
    control.name === 'select' ? choiceValue(optionOf(control, value, what)) : String(value);
  return new Map(
    controls.slice(0, isList ? undefined : 1).map((control, index) => {
      const own = values.slice(index, index === controls.length - 1 ? undefined : index + 1);
      return [control, own.length ? own.map((value) => textFor(control, value)) : ['']];
    }),
  );
}

function optionOf(select: Element, value: Json, what: string): Element {
  const options = all(select, 'option').filter((option) => !isDisabled(option));
  // A script may bring the options, perhaps once another control has been set.
  if (options.every((option) => !choiceValue(option)) && value !== '') throw notFound(`${what} has no options.`);
  return choiceOf(options, (option) => [optionText(option)], value, what);
}

function ticked({ controls, snapshot }: PageForm, boxes: Element[], value: Json, what: string): Entries {
  const [box] = boxes as [Element];
  const captionsOf = (each: Element): string[] => [...labelsOf(each, snapshot), ...hintsOf(each)];
  const tick = boxes.length === 1 && !Array.isArray(value) ? truthOf(value) : undefined;
  const named = (): Element[] => [value].flat().map((each) => choiceOf(boxes, captionsOf, each, what));
  const chosen = tick === undefined ? named() : tick ? [box] : [];
  const isRadio = typeOf(box) === 'radio';
  if (isRadio && chosen.length !== 1) throw refusal(`${what} takes one choice.`);
  const isRival = (each: Element): boolean => typeOf(each) === 'radio' && each.attribs.name === box.attribs.name;
  const group = isRadio && box.attribs.name ? controls.filter(isRival) : boxes;
  return new Map(group.map((each) => [each, chosen.includes(each) ? [choiceValue(each)] : []]));
}

function truthOf(value: Json): boolean | undefined {
  const truth = readBoolean(String(value));
  return truth.state === 'found' ? truth.value : undefined;
}

/** By what a person reads, or else by what is sent. */
function choiceOf(choices: Element[], captionsOf: (choice: Element) => string[], value: Json, what: string): Element {
  const text = String(value);
  const tests: ((choice: Element) => boolean)[] = [
    (choice) => captionsOf(choice).includes(text),
    (choice) => choiceValue(choice) === text,
    (choice) => captionsOf(choice).some((caption) => captionKey(caption) === captionKey(text)),
    (choice) => [...captionsOf(choice), choiceValue(choice)].some((each) => truthOf(each) === value),
  ];
  const found = tests.map((test) => choices.filter(test)).find(({ length }) => length) ?? [];
  const values = [...new Set(found.map(choiceValue))];
  if (values.length > 1)
    throw refusal(`${what} has several choices called ${quoted(text)}.`, `Give the value of one: ${listed(values)}.`);
  if (found[0]) return found[0];
  const offered = listed(choices.map((choice) => quoted(captionsOf(choice)[0] || choiceValue(choice))));
  throw refusal(`${what} has no choice ${quoted(text)}.`, `Its choices are ${offered}.`);
}

function buttonsNamed({ controls }: PageForm, submit: string): Element[] {
  const buttons = controls.filter(isButton);
  const captioned = buttons.filter((button) => captionKey(captionOf(button)) === captionKey(submit));
  const isNamed = ({ attribs }: Element): boolean => [attribs.name, attribs.value, attribs.id].includes(submit);
  return captioned.length ? captioned : buttons.filter(isNamed);
}

/** The form's submit buttons, those after the filled controls first: one form may span the page, search box and all. */
export function buttonsAfter({ controls }: PageForm, entries: Entries): Element[] {
  const start = controls.findLastIndex((control) => entries.has(control)) + 1;
  return [...controls.slice(start), ...controls.slice(0, start)].filter(submits);
}

/** The button to press. A form that has none is sent by the Enter key. */
export function buttonOf(form: PageForm, entries: Entries, submit: string | undefined): Element | undefined {
  const page = pageOf(form.snapshot);
  const buttons = submit === undefined ? buttonsAfter(form, entries) : buttonsNamed(form, submit);
  const offered = listed(form.controls.filter(isButton).map((button) => quoted(captionOf(button)))) || 'none';
  if (submit === undefined) {
    const mild = buttons.find((button) => !DRASTIC.test(`${captionOf(button)} ${button.attribs.name ?? ''}`));
    if (mild || !buttons.length || (buttons.length === 1 && !entries.size)) return mild ?? buttons[0];
    throw notFound(`The form on ${page} has no button that plainly sends it. Its buttons are: ${offered}.`);
  }
  const sends = ({ attribs: { name, value, formaction } }: Element): string => `${name && [name, value]} ${formaction}`;
  if (!buttons.length) throw notFound(`The form on ${page} has no button ${quoted(submit)}. It has: ${offered}.`);
  if (new Set(buttons.map(sends)).size === 1) return buttons.find((button) => !isHidden(button)) ?? buttons[0];
  throw notFound(`The form on ${page} has ${buttons.length} different buttons called ${quoted(submit)}.`);
}

function describeControls({ controls, snapshot }: PageForm): string {
  const described = controls.flatMap((control) => {
    if (isButton(control) || typeOf(control) === 'hidden') return [];
    const label = (typeOf(control) === 'radio' ? legendOf(control) : labelsOf(control, snapshot)[0])?.replace(/:$/, '');
    return [control.attribs.name, label && quoted(label)].filter(Boolean).join(' ') || [];
  });
  return listed([...new Set(described)]) || 'no fields';
}

function describeForm(form: PageForm): string {
  const { id, action } = form.element?.attribs ?? {};
  const name = id ? `#${id}` : action ? `[action="${action}"]` : '';
  const buttons = listed(form.controls.filter(submits).map((button) => quoted(captionOf(button))));
  return `${form.element ? `form${name}` : 'outside any form'} (${describeControls(form)}${buttons && `, sent by ${buttons}`})`;
}

function listed(items: string[], separator = ', '): string {
  const more = items.length - MOST_NAMED;
  return items.slice(0, MOST_NAMED).join(separator) + (more > 0 ? ` and ${more} more` : '');
}

function pageOf({ url }: Snapshot): string {
  return parseFormAddress(url).address;
}

function notFound(message: string): SitegraphError {
  return new SitegraphError('DRIFT', message, { hint: "Correct the operation's `form`." });
}

function refusal(message: string, hint?: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', message, { hint });
}

import type { Snapshot } from '../../../contracts/snapshot.js';
import type { AnyNode, Element } from '../../page/dom.js';
import { all, documentOf, first } from '../../page/dom.js';
import { collapse, lineOf, rawTextOf, textOf } from '../../page/text.js';
import { isTickable } from '../../page/ticks.js';

/** The words beside a radio button or a tick box. */
function captionOf(input: Element, snapshot: Snapshot): string {
  const { id, value = '' } = input.attribs;
  const label =
    lineOf(input).find(({ name }) => name === 'label') ??
    all(documentOf(snapshot), 'label[for]').find(({ attribs }) => attribs.for === id);
  return ((label ?? input.next) && textOf(label ?? (input.next as AnyNode))) || value;
}

/** What is chosen, ticked or typed in a control, in the words that a person sees. */
export function stateOf(control: Element, snapshot: Snapshot): string[] {
  const { name, attribs } = control;
  if (isTickable(control)) return 'checked' in attribs ? [captionOf(control, snapshot)] : [];
  if (name !== 'select') return [name === 'textarea' ? rawTextOf(control).trim() : (attribs.value?.trim() ?? '')];
  const options = all(control, 'option');
  const chosen = options.filter((option) => 'selected' in option.attribs);
  const shown = 'multiple' in attribs ? chosen : chosen.length ? chosen.slice(-1) : options.slice(0, 1);
  // An option with an empty value only asks for a choice.
  return shown.map((option) => (option.attribs.value === '' ? '' : collapse(rawTextOf(option))));
}

/** The control of which an element is one of the choices, or the caption of one. All are there whichever is chosen. */
export function chooserOf(element: Element, snapshot: Snapshot): Element | undefined {
  const near = lineOf(element).slice(0, 3);
  const label = near.find(({ name }) => name === 'label');
  const id = label?.attribs.for;
  const input = id
    ? all(documentOf(snapshot), 'input').find(({ attribs }) => attribs.id === id)
    : label && first(label, 'input');
  return near.find(({ name }) => name === 'select') ?? [element, input].find((at) => at && isTickable(at));
}

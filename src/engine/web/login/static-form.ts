import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { type Element, matches } from '../../page/dom.js';
import {
  captionOf,
  formsOn,
  hides,
  isDisabled,
  isHidden,
  labelsOf,
  type PageForm,
  submits,
  typeOf,
} from '../../page/form/controls.js';
import { elementsOf, lineOf, textOf } from '../../page/text.js';
import { type Control, FILLABLE_TYPES, selectorsOf } from './controls.js';

/** A form may also offer to cancel, to register, or to sign in somewhere else. */
export const SIDE_BUTTON =
  /cancel|forgot|regist|sign.?up|create|resend|back\b|passkey|\bsso\b|with (google|apple|git|face|micro)|show|deny/i;
export const REMEMBER = /remember|stay|keep|trust|persist/i;

/**
 * A page's visible fields, each with its element. With `folded`, also those of a form that is hidden as a whole, as one
 * in a menu or a dialog is until a click.
 */
export function controlsOf(snapshot: Snapshot, login: Partial<Login> = {}, folded = false): Map<Control, Element> {
  if (!/<input\b/i.test(snapshot.body)) return new Map();
  const controls = formsOn(snapshot).flatMap((form, index) => {
    const inputs = form.controls.filter(
      (input) => FILLABLE_TYPES.has(typeOf(input)) && !isDisabled(input) && !isLocked(input),
    );
    const isShown = (input: Element): boolean => (folded && form.element ? !isTrap(input, inputs) : !isHidden(input));
    const fields = [...new Set(inputs.filter(isShown).map((input) => passwordBehind(input, inputs) ?? input))];
    const about = fields.length ? { form: String(index), ...wordsOf(form, fields[0] as Element) } : undefined;
    return fields.flatMap((input): [Control, Element][] => {
      const { name = '', id, placeholder, autocomplete = '', maxlength } = input.attribs;
      const control = about && {
        ...about,
        type: typeOf(input),
        name,
        autocomplete,
        words: [name, id, ...labelsOf(input, snapshot), placeholder].join(' '),
        maxLength: Number(maxlength ?? -1),
        role: selectorsOf(login).find(([, css]) => matches(input, css))?.[0],
      };
      return control ? [[control, input]] : [];
    });
  });
  return new Map(controls);
}

/** Some sites lock a field until it has the focus, to keep browsers from filling it in. */
function isLocked({ attribs }: Element): boolean {
  return 'readonly' in attribs && !/readonly/i.test(attribs.onfocus ?? '');
}

/** Before placeholders, a text field showed the word "Password", and gave way to the hidden field next to it. */
function passwordBehind(input: Element, inputs: Element[]): Element | undefined {
  const { name, id, value } = input.attribs;
  if (typeOf(input) !== 'text' || !value || !/pass|pwd|kennwort|пароль/i.test([name, id, value].join(' ')))
    return undefined;
  const at = inputs.indexOf(input);
  return [inputs[at + 1], inputs[at - 1]].find((other) => other && typeOf(other) === 'password' && hides(other));
}

/** A field that is hidden by itself is there to catch programs, or for a later step. */
function isTrap(input: Element, inputs: Element[]): boolean {
  const hider = lineOf(input).find(hides);
  return hider !== undefined && inputs.filter((other) => lineOf(other).includes(hider)).length < 2;
}

function wordsOf(
  { element, controls, snapshot }: PageForm,
  field: Element,
): Pick<Control, 'formWords' | 'buttons' | 'heading'> {
  const { action = '', id, name, class: classes, role } = element?.attribs ?? {};
  const elements = elementsOf(snapshot);
  const heading = elements.slice(0, elements.indexOf(field)).findLast((each) => /^(h[1-4]|legend)$/.test(each.name));
  return {
    formWords: [action.replace(/\?.*/s, ''), id, name, classes, role].join(' '),
    buttons: element ? controls.filter(submits).map(captionOf) : [],
    heading: heading ? textOf(heading) : '',
  };
}

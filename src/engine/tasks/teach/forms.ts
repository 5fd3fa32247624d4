import type { Snapshot } from '../../../contracts/snapshot.js';
import type { ShownForm } from '../../../contracts/working-draft.js';
import { all, type Element } from '../../page/dom.js';
import {
  captionOf,
  formsOn,
  hintsOf,
  isButton,
  isDisabled,
  isHidden,
  labelsOf,
  legendOf,
  optionText,
  submits,
  typeOf,
} from '../../page/form/controls.js';
import { presetOf, targetOf } from '../../page/form/submission.js';

const MOST = { forms: 10, controls: 40, choices: 300 } as const;

/** One that asks for a password is a login, which a profile fills in. One that posts a long text or a file is no search. */
export function formsToFill(snapshot: Snapshot): ShownForm[] {
  const forms = formsOn(snapshot).filter((form) => {
    const unfit = targetOf(form).method === 'GET' ? /^password$/ : /^(password|textarea|file)$/;
    return !form.controls.some((each) => unfit.test(typeOf(each)));
  });
  const shown = forms.flatMap((form): ShownForm[] => {
    const usable = form.controls.filter((each) => !isHidden(each) && !isDisabled(each));
    const fillable = usable.filter((each) => !isButton(each) && !/^(hidden|file)$/.test(typeOf(each)));
    const groups = new Map<string, Element[]>();
    for (const each of fillable) {
      const key = each.attribs.name || labelsOf(each, snapshot)[0] || each.attribs.id || hintsOf(each)[0];
      if (key) groups.set(key, [...(groups.get(key) ?? []), each]);
    }
    const controls = [...groups].slice(0, MOST.controls).map(([key, group]) => controlOf(key, group, snapshot));
    const buttons = [...new Set(usable.filter(submits).map(captionOf).filter(Boolean))];
    return controls.length ? [{ posts: targetOf(form).method !== 'GET', controls, buttons }] : [];
  });
  return shown.slice(0, MOST.forms);
}

function controlOf(control: string, group: Element[], snapshot: Snapshot): ShownForm['controls'][number] {
  const [first] = group as [Element];
  const captionIn = (each: Element): string => labelsOf(each, snapshot)[0] ?? hintsOf(each)[0] ?? '';
  const type = typeOf(first);
  const label = captionIn(first).replace(/:$/, '') || control;
  if (type === 'checkbox' && group.length === 1) return { control, label, value: presetOf(first).length > 0 };
  if (type !== 'select' && type !== 'radio' && type !== 'checkbox')
    return { control, label, value: String(presetOf(first)[0] ?? '') };
  const options = type === 'select' ? all(first, 'option') : group;
  const textOf = (each: Element): string =>
    type === 'select' ? optionText(each) : captionIn(each) || (each.attribs.value ?? '');
  const chosen = options.find(({ attribs }) => 'selected' in attribs || 'checked' in attribs);
  const preset = chosen ?? (type === 'select' ? options[0] : undefined);
  return {
    control,
    label: type === 'select' ? label : (legendOf(first) ?? control),
    value: preset ? textOf(preset) : '',
    choices: [...new Set(options.slice(0, MOST.choices).map(textOf))],
  };
}

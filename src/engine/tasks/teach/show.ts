import { SitegraphError } from '../../../contracts/failure.js';
import { formAddress, parseFormAddress } from '../../../contracts/form.js';
import type { DraftShape } from '../../../contracts/learning.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import {
  type Guesses,
  ROW_ADDRESS,
  type ShownForm,
  type ShownPage,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { formOf } from '../../induce/draft/from-working.js';
import { planSource, shapeOf } from '../../induce/draft/plan.js';
import { isFitType } from '../../induce/draft/source-text.js';
import { titleOf } from '../../page/content/title.js';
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
import { pageWithContent } from '../../reach/cheapest-page.js';
import { ownPage, ownPageIfAny } from '../../run/job.js';
import type { Run } from '../../run/run.js';
import { previewOf } from '../preview/index.js';
import { hidesStyles, renderWithStyles } from '../preview/script-styles.js';
import { draftField } from './open.js';
import { DraftPages, visitorOf } from './pages.js';

const MOST = { forms: 10, controls: 40, choices: 300 } as const;

interface View {
  draft: WorkingDraft;
  /** With none, the answer to the draft's form. */
  url?: string;
  rendered: boolean;
}

export async function showPage(
  run: Run,
  { draft, url, rendered, fresh }: View & { fresh: boolean },
): Promise<ShownPage> {
  const visitor = await visitorOf(run, draft);
  const pages = new DraftPages(visitor);
  if (fresh) pages.forget();
  const form = draft.form && formOf(draft.form);
  const given = url ?? (form && formAddress({ address: form.url, input: form.input }));
  if (!given) throw new SitegraphError('BAD_INPUT', 'The draft has no form, so a url is needed.');
  const asked = ownPage(given, visitor.source);
  const snapshot = await pageWithContent((inTab) => pages.get(asked, inTab), rendered);
  const isAnswer = parseFormAddress(asked).input !== undefined;
  const shape = isAnswer ? 'LIST' : shapeOf(snapshot);
  const styled = hidesStyles(snapshot) ? await renderWithStyles(pages, asked) : snapshot;
  // A draft's first page may lead to another site, such as the one without `www`, and the draft then moves there.
  const isMoved = !isAnswer && (!draft.pages.length || ownPageIfAny(snapshot.url, visitor.source));
  return {
    url: isMoved ? snapshot.url : asked,
    title: titleOf(snapshot),
    shape,
    preview: await previewOf(styled, pages, !draft.pages.some((page) => page.shape === 'LIST') && shape === 'RECORD'),
    forms: formsToFill(snapshot),
  };
}

/** The fields that a page seems to have, with their values. */
export async function guessPage(
  run: Run,
  { draft, url, shape, rendered }: Required<View> & { shape: DraftShape },
): Promise<Guesses> {
  const visitor = await visitorOf(run, draft);
  const pages = new DraftPages(visitor);
  const snapshot = await pageWithContent((inTab) => pages.get(ownPage(url, visitor.source), inTab), rendered);
  const { type, fields, list, record } = planSource(snapshot, [], shape);
  const own = fields.filter(({ name }) => name !== ROW_ADDRESS);
  const items = shape === 'LIST' ? list?.items : record && [record.values];
  if (!items || !own.length) {
    const lacked = shape === 'LIST' ? 'rows' : 'heading, structured data or labels';
    throw new SitegraphError('NOT_LEARNED', `The page has no ${lacked} to guess fields from.`, {
      hint: 'Click its values instead.',
    });
  }
  return {
    type: type && isFitType(type) ? type : undefined,
    items,
    fields: own.map((field) => ({ ...draftField(field), kind: undefined, guess: field.basis })),
  };
}

/** One that asks for a password is a login, which a profile fills in. One that posts a long text or a file is no search. */
function formsToFill(snapshot: Snapshot): ShownForm[] {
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

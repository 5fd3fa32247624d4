import { SitegraphError } from '../../../contracts/failure.js';
import { formAddress, parseFormAddress } from '../../../contracts/form.js';
import type { DraftShape } from '../../../contracts/learning.js';
import { type Guesses, ROW_ADDRESS, type ShownPage, type WorkingDraft } from '../../../contracts/working-draft.js';
import { formOf } from '../../induce/draft/from-working.js';
import { isFitType } from '../../induce/draft/source-text.js';
import { pageWithContent } from '../../reach/cheapest-page.js';
import { ownPage, ownPageIfAny } from '../../run/job.js';
import type { Run } from '../../run/run.js';
import { onPage } from '../draft-on-page.js';
import { previewOf } from '../preview/index.js';
import { hidesStyles, renderWithStyles } from '../preview/script-styles.js';
import { draftField } from './open.js';
import { DraftPages, visitorOf } from './pages.js';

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
  const shape = isAnswer ? 'LIST' : await onPage('shape', snapshot);
  const styled = hidesStyles(snapshot) ? await renderWithStyles(pages, asked) : snapshot;
  // A draft's first page may lead to another site, such as the one without `www`, and the draft then moves there.
  const isMoved = !isAnswer && (!draft.pages.length || ownPageIfAny(snapshot.url, visitor.source));
  return {
    url: isMoved ? snapshot.url : asked,
    title: await onPage('title', snapshot),
    shape,
    preview: await previewOf(styled, pages, !draft.pages.some((page) => page.shape === 'LIST') && shape === 'RECORD'),
    forms: await onPage('forms', snapshot),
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
  const { type, fields, list, record } = await onPage('plan', snapshot, [], shape);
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

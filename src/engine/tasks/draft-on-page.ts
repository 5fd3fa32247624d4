// All that drafting a source asks of a page's tree, in another thread where that is heavy.
import type { Snapshot } from '../../contracts/snapshot.js';
import type { WorkingDraft } from '../../contracts/working-draft.js';
import { planFromWorking } from '../induce/draft/from-working.js';
import { guessRecord, planSource, type SourcePlan, shapeOf } from '../induce/draft/plan.js';
import { titleOf } from '../page/content/title.js';
import { threadedIfHeavy } from '../page/threads/pool.js';
import { formsToFill } from './teach/forms.js';

export const WORK = {
  plan: planSource,
  record: guessRecord,
  shape: shapeOf,
  title: titleOf,
  forms: formsToFill,
  /** `urls` are those that the pages were asked for by. */
  working: (pages: Snapshot[], urls: string[], draft: WorkingDraft): SourcePlan =>
    planFromWorking(draft, new Map(urls.map((url, index) => [url, pages[index] as Snapshot]))),
};

export const onPage = threadedIfHeavy('tasks/draft-on-page', WORK, 'learning');

import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { structuredPatch } from 'diff';
import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import { parseFormAddress } from '../../../contracts/form.js';
import { digest } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Catalog } from '../../../contracts/source.js';
import {
  type DraftPage,
  type DraftText,
  examplesOn,
  type Topic,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { folderNameOf } from '../../../sources/load-stages.js';
import { editedMeanwhile } from '../../../sources/save.js';
import { withChanges } from '../../induce/draft/change-text.js';
import { unusedName } from '../../induce/draft/guess.js';
import type { SourcePlan } from '../../induce/draft/plan.js';
import { isFitType, sourceText } from '../../induce/draft/source-text.js';
import { pageWithContent } from '../../reach/cheapest-page.js';
import type { Run } from '../../run/run.js';
import { takenNames, unusedSourceName } from '../draft.js';
import { onPage } from '../draft-on-page.js';
import { compileText, openSource, sourceOf, topicOf } from './open.js';
import { DraftPages, visitorOf } from './pages.js';

/** A draft's file, and the part of the source in it that the draft is about. */
export interface Written {
  text: DraftText;
  topic: Topic;
}

const CONTEXT_LINES = 2;

/** Nothing is saved. The text is compiled as a site file is, so a trial is of the very source that would be. */
export async function writeDraft(run: Run, draft: WorkingDraft): Promise<Written> {
  const { catalog, credentials } = run.deps;
  const saved = sourceOf(catalog, draft);
  const opened = saved && (await openSource(catalog, saved.name, draft.file?.query));
  if (opened?.draft.file && opened.draft.file.hash !== draft.file?.hash) throw editedMeanwhile(opened.draft.file.path);
  checkForm(draft, opened?.topic);
  const safe = credentials.redact(draft, draft.origin);
  const pages = await examplePages(run, draft);
  const plan = await onPage('working', [...pages.values()], [...pages.keys()], safe);
  if (!opened) return newSource(catalog, draft, plan);

  const source = withChanges(opened.text, opened.topic, credentials.redact(opened.draft, draft.origin), safe, plan);
  const topic = topicOf(await compileText(catalog, opened.file, source, opened.topic.source), opened.topic.query);
  const { name } = opened.topic.source;
  const changes = changesIn(opened.text, source);
  const path = opened.draft.file?.path ?? '';
  return { topic, text: { name, path, source, hash: digest(source), query: topic.query, changes } };
}

/** A list that a form leads to has the form's answer as its one example. */
function checkForm({ form, pages }: WorkingDraft, topic?: Topic): void {
  const isOther = (page: DraftPage): boolean =>
    page.shape === 'LIST' && examplesOn(page).length > 0 && !parseFormAddress(page.url).input;
  const other = form || topic?.list?.form ? pages.find(isOther) : undefined;
  if (other) {
    throw new SitegraphError('BAD_INPUT', `The list is the answer to a form, so ${other.url} cannot be a page of it.`, {
      hint: 'Close that page, or teach it in another draft.',
    });
  }
  if (form && topic?.list) throw new SitegraphError('BAD_INPUT', 'A saved list gets its form in the file.');
}

/** One that is gone is left for the learner to name. */
async function examplePages(run: Run, draft: WorkingDraft): Promise<Map<string, Snapshot>> {
  const pages = new DraftPages(await visitorOf(run, draft));
  const found = new Map<string, Snapshot>();
  const visits = draft.pages.filter((page) => examplesOn(page).length);
  await Promise.all(
    visits.map(async ({ url }) => {
      try {
        found.set(url, await pageWithContent((rendered) => pages.get(url, rendered)));
      } catch (error) {
        if (failureOf(error).code !== 'NOT_FOUND') throw error;
      }
    }),
  );
  return found;
}

async function newSource(catalog: Catalog, draft: WorkingDraft, plan: SourcePlan): Promise<Written> {
  if (!plan.fields.length || !(plan.list || plan.record))
    throw new SitegraphError('BAD_INPUT', 'The draft has no example yet.', { hint: 'Give a value that a page shows.' });
  const site = new URL(draft.origin);
  const name = draft.name ?? unusedSourceName(catalog, site);
  const source = sourceText(plan, name, site.origin);
  const topic = topicOf(await compileText(catalog, resolve('draft.ts'), source));
  const path = `${freeFolder(catalog, site, name)}/source.ts`;
  const isTypeTaken = draft.type !== undefined && !isFitType(draft.type);
  const taken = takenNames(catalog).includes(name) ? name : isTypeTaken ? draft.type : undefined;
  const obstacle = taken && `The name "${taken}" is taken. Choose another.`;
  return { topic, text: { name, path, source, hash: digest(source), query: topic.query, obstacle } };
}

/** A folder that holds anything is someone's, even if its source does not load. */
function freeFolder({ folders }: Catalog, site: URL, name: string): string {
  const taken = [...folders].filter(([, path]) => existsSync(path) && readdirSync(path).length).map(([each]) => each);
  const own = folderNameOf(site.href);
  const names = taken.map((each) => ({ name: each }));
  return taken.includes(own) ? unusedName(`${own}-${name.toLowerCase()}`, names) : own;
}

function changesIn(before: string, after: string): DraftText['changes'] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES });
  return hunks.flatMap(({ lines }, index) =>
    [...(index ? [' …'] : []), ...lines].flatMap((line) => {
      const sign = (['+', '-', ' '] as const).find((each) => line.startsWith(each));
      return sign ? { sign, text: line.slice(1).replace(/\r$/, '') } : [];
    }),
  );
}

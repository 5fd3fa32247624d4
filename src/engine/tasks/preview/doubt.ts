import { z } from 'zod';
import { parseInput } from '../../../contracts/failure.js';
import { noSuchDoubt } from '../../../contracts/knowledge.js';
import { sourceNamed } from '../../../contracts/source.js';
import { pageWithContent } from '../../reach/cheapest-page.js';
import { Pages } from '../../reach/pages.js';
import { accessFor } from '../../reach/session.js';
import type { Run } from '../../run/run.js';
import type { TaskResult } from '../task.js';
import { previewOf } from './index.js';

/** The operation is not named in the run's request, since looking at a page says nothing of its health. */
const Request = z.object({ id: z.string(), operation: z.string() });

/** Makes the page of a doubt safe to show. */
export async function runDoubtPage(run: Run): Promise<TaskResult> {
  const { id, ...names } = parseInput(Request, run.request.attachment, 'The doubt');
  const { catalog, knowledge } = run.deps;
  const source = sourceNamed(catalog, run.request.source);
  const operation = source.operations[names.operation];
  const owner = operation && { source, operation, profile: run.request.profile };
  const doubt = owner && (await knowledge.doubts.of(owner)).find((each) => each.id === id);
  if (!owner || !doubt) throw noSuchDoubt(id);
  const pages = new Pages({ run, source, operation, access: await accessFor(run, source) });
  const kept = await knowledge.doubts.pageOf(owner, doubt);
  const snapshot = kept ?? (await pageWithContent((rendered) => pages.get(doubt.url, rendered), operation.render));
  return { output: { url: doubt.url }, detail: await previewOf({ ...snapshot, url: doubt.url }, pages, false) };
}

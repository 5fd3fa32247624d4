import type { z } from 'zod';
import { parseInput } from '../../../contracts/failure.js';
import { canLogIn } from '../../../contracts/profile.js';
import { TeachRequest } from '../../../contracts/working-draft.js';
import { type Guard, guardOf } from '../../reach/find-login.js';
import { accessFor } from '../../reach/session.js';
import type { Run } from '../../run/run.js';
import type { TaskResult } from '../task.js';
import { openSource } from './open.js';
import { guessPage, showPage } from './show.js';
import { writeDraft } from './text.js';
import { tryDraft } from './trial.js';

/** One step of teaching a working draft. The draft is an attachment, so the run's record holds none of its values. */
export async function runTeach(run: Run): Promise<TaskResult> {
  const request = parseInput(TeachRequest, run.request.attachment, 'The draft');
  return { output: { step: request.step }, detail: await take(run, request) };
}

async function take(run: Run, request: z.output<typeof TeachRequest>): Promise<unknown> {
  switch (request.step) {
    case 'open':
      return (await openSource(run.deps.catalog, request.source, request.query)).draft;
    case 'signIn':
      return signIn(run, request.url);
    case 'show':
      return showPage(run, request);
    case 'guess':
      return guessPage(run, request);
    case 'try':
      return tryDraft(run, request.draft, request.also);
    case 'write':
      return (await writeDraft(run, request.draft)).text;
  }
}

/** A profile with a password is meant to sign in. One with a token or cookies is signed in already. */
async function signIn(run: Run, url: string): Promise<Guard> {
  const { profile } = await accessFor(run, { url });
  return guardOf(run, url, profile !== undefined && canLogIn(profile));
}

import { SitegraphError } from '../../contracts/failure.js';
import { accessFor } from '../reach/session.js';
import { renew } from '../reach/sign-in.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

/** Signs a profile in to a source now, whatever the state of its session. */
export async function runLogin(run: Run): Promise<TaskResult> {
  const name = run.request.source ?? '';
  const source = run.deps.catalog.sources.get(name);
  if (!source?.login) {
    const message = source ? `The source "${name}" has no \`login\`.` : `There is no source "${name}".`;
    throw new SitegraphError('BAD_INPUT', message, { hint: 'Name a source that has `login: { url, signedIn }`.' });
  }
  const { profile, ...access } = await accessFor(run, source);
  if (!profile) throw new SitegraphError('BAD_INPUT', 'A login needs a profile.');
  await renew({ run, login: source.login, access: { ...access, profile } }, profile.session);
  return { output: { profile: profile.id, origin: profile.origin } };
}

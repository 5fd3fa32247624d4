import { SitegraphError } from '../contracts/failure.js';
import type { Profiles } from '../contracts/profile.js';
import { createPrompter } from './prompt.js';

/** Asks for the password and saves it, for `work` to sign in with. If that fails, the profile is as it was before. */
export async function withPassword<Result>(
  profiles: Profiles,
  { id, origin, username }: Record<'id' | 'origin' | 'username', string>,
  work: () => Promise<Result>,
): Promise<Result> {
  const isKnown = (await profiles.list()).some((profile) => profile.id === id && profile.origins.includes(origin));
  const old = isKnown ? (await profiles.open(id, origin)).secrets : undefined;
  if (old?.username !== undefined && old.username !== username) {
    throw new SitegraphError('BAD_INPUT', `The profile "${id}" is that of ${old.username} at ${origin}.`, {
      hint: 'Name another with --profile.',
    });
  }
  const prompter = createPrompter();
  const password = await prompter.ask(`Password for ${username}:`, { secret: true }).finally(prompter.close);
  await profiles.save({ id, origin, secrets: { username, password }, merge: true });
  try {
    return await work();
  } catch (error) {
    const secrets = { username: old?.username ?? null, password: old?.password ?? null };
    const hasWorked = (await profiles.open(id, origin)).findings !== undefined;
    if (old) await profiles.save({ id, origin, secrets, merge: true });
    else if (!hasWorked) await profiles.remove(id, origin);
    throw error;
  }
}

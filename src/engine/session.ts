import { SitegraphError } from '../contracts/failure.js';
import type { Snapshot } from '../contracts/snapshot.js';
import type { Source } from '../contracts/source.js';
import type { Access } from '../contracts/web.js';
import type { Job } from './job.js';
import { documentOf } from './read/html.js';
import { first } from './read/select.js';
import { isShell } from './read/shell.js';
import type { Run } from './run.js';

/** A source's rights at the gate, under the run's profile. Without a source, those of a caller's own `url`. */
export async function accessFor(run: Run, target: Source | { url: string }): Promise<Access> {
  const id = run.request.profile;
  const origin = new URL('url' in target ? target.url : target.origin).origin;
  const profile = id === undefined ? undefined : await run.deps.credentials.open(id, origin);
  if ('url' in target) return { hosts: [], robots: true, profile };
  const { hosts, robots, pacing, headers } = target;
  return { hosts, robots, pacing, headers, profile };
}

/** Every reach of an operation passes here: an adapter's call, a fetch, a browser visit. */
export function signedIn<Result>(job: Job, reach: () => Promise<Result>): Promise<Result> {
  if (job.operation.auth && !job.access.profile) {
    throw new SitegraphError('LOGIN_REQUIRED', `${job.source.name}.${job.operation.name} needs a profile.`, {
      hint: `Save one with saveProfile, then ask for ${job.source.name}(profile: "ID").`,
    });
  }
  return reach();
}

/** Throws LOGIN_REQUIRED if this is what the site shows to a stranger. */
export function checkSignedIn({ source, operation }: Job, snapshot: Snapshot, askedUrl?: string): void {
  if (!operation.auth || !source.login || snapshot.kind !== 'html' || isShell(snapshot)) return;
  if (first(documentOf(snapshot), source.login.signedIn)) return;
  throw new SitegraphError('LOGIN_REQUIRED', `${askedUrl ?? snapshot.url} shows that the profile is not signed in.`, {
    hint: 'Sign in again, and save the profile.',
  });
}

// Pages that stand in the place of the one asked for. Every page is checked, so a heavy one is checked in a thread.
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../dom.js';
import { forwardingOf, mayForward } from '../shell.js';
import { threadedIfHeavy } from '../threads/pool.js';
import { type Consent, consentIn } from './consent.js';
import { type NotFound, notFoundIn } from './not-found.js';

/** A longer page is not parsed to find out. */
const LONGEST_HTML = { consent: 400_000, notFound: 1_000_000 } as const;

export const WORK = { consentIn, notFoundIn, forwardingOf };
const onPage = threadedIfHeavy('page/stand-ins/index', WORK, 'recipe');

function isWithin({ kind, body }: Snapshot, longest: number): boolean {
  return kind === 'html' && body.length <= longest;
}

export async function consentOn(snapshot: Snapshot, askedUrl: string): Promise<Consent | undefined> {
  return isWithin(snapshot, LONGEST_HTML.consent) ? onPage('consentIn', snapshot, askedUrl) : undefined;
}

export const notFoundOn = memoize(
  async (snapshot: Snapshot): Promise<NotFound | undefined> =>
    isWithin(snapshot, LONGEST_HTML.notFound) ? onPage('notFoundIn', snapshot) : undefined,
);

export async function forwardingOn(snapshot: Snapshot): Promise<string | undefined> {
  return mayForward(snapshot) ? onPage('forwardingOf', snapshot) : undefined;
}

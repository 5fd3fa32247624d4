import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Locks } from '../contracts/coordination.js';
import { explain, failureOf, SitegraphError } from '../contracts/failure.js';
import { filterEntries } from '../contracts/json.js';
import {
  canLogIn,
  howToSaveProfile,
  type ProfileSite,
  type ProfileSummary,
  type Profiles,
  staysWithin,
  type Vault,
} from '../contracts/profile.js';
import type { Records } from '../contracts/store.js';
import { isWebAddress } from '../contracts/url-template.js';
import { collection } from './collection.js';
import { isLive, withCookies } from './cookies.js';
import { Identity, identityHeaders, NO_SESSION, type Session } from './identity.js';
import { type IdentityCell, openProfile } from './open-profile.js';
import { type ParsedSecrets, parseSecrets, parseSession } from './profile-input.js';
import type { Redactor } from './redactor.js';
import { createTurns } from './turns.js';

/** By origin. The names stand outside the encryption, so that profiles can be listed and removed without the key. */
const StoredProfile = z.record(z.string(), z.object({ secretNames: z.array(z.string()), sealed: z.string() }));
type StoredProfile = z.infer<typeof StoredProfile>;

const WHO = ['username', 'email', 'user', 'login', 'token', 'authorization', 'cookie', 'cookies'];

export type ProfileStore = Omit<Profiles, 'redact' | 'vault'>;

interface Parts {
  records: Records;
  vault: Vault;
  redactor: Redactor;
  locks?: Locks;
}

export function createProfileStore({ records, vault, redactor, locks }: Parts): ProfileStore {
  const profiles = collection(records, { name: 'profiles', schema: StoredProfile });
  const cells = new Map<string, IdentityCell>();
  /** The store is read on every `open`, but a text that has not changed is not decrypted again. */
  const decrypted = new Map<string, { sealed: string; identity: Identity }>();

  function unseal(id: string, origin: string, sealed: string): Identity {
    const label = labelOf(id, origin);
    const known = decrypted.get(label);
    if (known?.sealed === sealed) return known.identity;
    const identity = Identity.parse(JSON.parse(vault.open(sealed, label)));
    decrypted.set(label, { sealed, identity });
    redactor.learn(label, identity, origin);
    return identity;
  }

  function identityIn(stored: StoredProfile | undefined, id: string, origin: string): Identity | undefined {
    const entry = stored?.[origin];
    return entry && unseal(id, origin, entry.sealed);
  }

  /** Atomic. When `change` answers undefined, the stored identity stands. */
  async function update(
    id: string,
    origin: string,
    change: (old?: Identity) => Identity | undefined,
  ): Promise<StoredProfile> {
    return profiles.update(id, (stored = {}) => {
      const identity = change(identityIn(stored, id, origin));
      if (!identity) return stored;
      const sealed = vault.seal(JSON.stringify(identity), labelOf(id, origin));
      return { ...stored, [origin]: { secretNames: Object.keys(identity.secrets).sort(), sealed } };
    });
  }

  function cellOf(id: string, origin: string, identity: Identity): IdentityCell {
    const label = labelOf(id, origin);
    const known = cells.get(label);
    if (known?.identity.revision === identity.revision) {
      known.adopt(identity);
      return known;
    }
    const cell: IdentityCell = {
      identity,
      turns: createTurns(label, locks),
      // A run keeps the identity that it opened: its results are cached under that revision.
      adopt(latest) {
        if (latest?.revision === identity.revision && latest.changes >= cell.identity.changes) cell.identity = latest;
      },
      refresh: async () => cell.adopt(identityIn(await profiles.get(id), id, origin)),
      async change(apply) {
        const next = (old: Identity): Identity => ({ ...apply(old), changes: old.changes + 1 });
        const stored = await update(id, origin, (old) => (old?.revision === identity.revision ? next(old) : undefined));
        cell.adopt(identityIn(stored, id, origin));
      },
    };
    cells.set(label, cell);
    return cell;
  }

  /** Saving under a second key would leave a vault that no one key opens. */
  async function checkKey(): Promise<void> {
    const [other] = (await profiles.list({ limit: 10 })).filter(({ value }) => Object.keys(value).length > 0);
    const [origin] = Object.keys(other?.value ?? {});
    if (other && origin) identityIn(other.value, other.key, origin);
  }

  return {
    async open(id, address) {
      const url = parseOrigin(address);
      const stored = (await profiles.get(id)) ?? {};
      const origins = Object.keys(stored);
      const origin = url.origin in stored ? url.origin : origins.find((home) => staysWithin(new URL(home), url));
      const identity = origin && identityIn(stored, id, origin);
      if (!origin || !identity) throw missingProfile(id, url.origin, origins);
      return openProfile(id, origin, cellOf(id, origin, identity));
    },

    async save({ id, origin: address, secrets, storageState, merge }) {
      checkId(id);
      const home = parseOrigin(address);
      const given = secrets === undefined || secrets === null ? undefined : parseSecrets(secrets, home);
      const imported =
        storageState === undefined || storageState === null ? undefined : parseSession(storageState, home);
      await checkKey();
      const stored = await update(id, home.origin, (old) =>
        merge && old && given ? mergedIdentity(old, given, imported) : savedIdentity(old, given, imported),
      );
      identityIn(stored, id, home.origin);
      return summaryOf(id, stored);
    },

    async list() {
      return (await profiles.list())
        .map(({ key, value }) => summaryOf(key, value))
        .filter(({ origins }) => origins.length > 0);
    },

    async sites(id) {
      return Object.entries((await profiles.get(id)) ?? {}).map(([origin, { secretNames, sealed }]): ProfileSite => {
        try {
          return { origin, secretNames, ...standingOf(unseal(id, origin, sealed), new URL(origin)) };
        } catch (error) {
          const reason = explain(failureOf(error));
          return { origin, secretNames, session: 'UNREADABLE', reason, hasSession: false, canSignIn: false };
        }
      });
    },

    async remove(id, address) {
      const only = address && parseOrigin(address).origin;
      const origins = Object.keys((await profiles.get(id).catch(() => undefined)) ?? {});
      for (const origin of origins.filter((each) => !only || each === only)) {
        cells.delete(labelOf(id, origin));
        decrypted.delete(labelOf(id, origin));
      }
      if (!only) return profiles.delete(id);
      if (!origins.includes(only)) return false;
      await profiles.update(id, (stored = {}) => filterEntries(stored, (_, origin) => origin !== only));
      return true;
    },

    async logout(id, address) {
      const only = address && parseOrigin(address).origin;
      const origins = Object.keys((await profiles.get(id)) ?? {}).filter((origin) => !only || origin === only);
      for (const origin of origins) await update(id, origin, (old) => old && signedOut(old));
      return origins.length > 0;
    },
  };
}

/** New secrets replace the old. The old session goes with them unless they only add to it, for it may be someone else's. */
function savedIdentity(old: Identity | undefined, given?: ParsedSecrets, imported?: Session): Identity {
  const secrets = given?.secrets ?? old?.secrets ?? {};
  const samePerson = old && Object.entries(old.secrets).every(([name, value]) => secrets[name] === value);
  const { cookies, storage, findings } = imported ?? (samePerson ? old : NO_SESSION);
  // New secrets may be what the site was missing, but they do not bring an ended login back.
  const verdict = !imported && samePerson && findings && !given?.cookies.length ? old.verdict : undefined;
  return { ...freshStart(), secrets, cookies: withCookies(cookies, given?.cookies ?? []), storage, findings, verdict };
}

/** The session stays, unless a secret that says whose it is has changed. */
function mergedIdentity(old: Identity, given: ParsedSecrets, imported?: Session): Identity {
  const secrets = filterEntries({ ...old.secrets, ...given.secrets }, (_, name) => !given.dropped.includes(name));
  const isOther = WHO.some((name) => name in old.secrets && secrets[name] !== old.secrets[name]);
  return savedIdentity(isOther ? undefined : { ...old, secrets }, { ...given, secrets }, imported);
}

function signedOut({ secrets: { cookie: _header, cookies: _list, ...secrets }, refusal }: Identity): Identity {
  return { ...freshStart(), ...NO_SESSION, secrets, refusal };
}

/** What is known of the session without asking the site. */
function standingOf(identity: Identity, home: URL): Omit<ProfileSite, 'origin' | 'secretNames'> {
  const { cookies, storage, findings, refusal, verdict } = identity;
  const stores = [...Object.values(storage), findings?.sessionStorage ?? {}];
  const hasSession = cookies.some((cookie) => isLive(cookie)) || stores.some((items) => Object.keys(items).length > 0);
  const holdsAny = hasSession || Object.keys(identityHeaders(identity, home, home)).length > 0;
  const about = { hasSession, canSignIn: canLogIn(identity) };
  if (refusal && !verdict?.isIn) return { ...about, session: 'REFUSED', reason: refusal.reason };
  if (!holdsAny) return { ...about, session: cookies.length ? 'EXPIRED' : 'SIGNED_OUT' };
  if (verdict) return { ...about, session: verdict.isIn ? 'SIGNED_IN' : 'EXPIRED', since: verdict.at };
  return { ...about, session: findings ? 'SIGNED_IN' : 'UNTRIED' };
}

function freshStart(): Pick<Identity, 'revision' | 'session' | 'changes'> {
  return { revision: randomUUID(), session: randomUUID(), changes: 0 };
}

function labelOf(id: string, origin: string): string {
  return `profile "${id}" for ${origin}`;
}

function summaryOf(id: string, stored: StoredProfile): ProfileSummary {
  const names = Object.values(stored).flatMap(({ secretNames }) => secretNames);
  return { id, origins: Object.keys(stored).sort(), secretNames: [...new Set(names)].sort() };
}

function checkId(id: string): void {
  if (/^[^\p{C}]{1,200}$/u.test(id) && id.trim()) return;
  throw new SitegraphError('BAD_INPUT', "A profile's id must be 1 to 200 printable characters.", {
    hint: 'Use a name such as "me".',
  });
}

function parseOrigin(address: string): URL {
  if (isWebAddress(address)) return new URL(new URL(address).origin);
  throw new SitegraphError('BAD_INPUT', "A profile's origin must be an http: or https: address.", {
    hint: 'Write it as https://example.com.',
  });
}

function missingProfile(id: string, origin: string, origins: string[]): SitegraphError {
  const message =
    origins.length > 0 ? `The profile "${id}" holds nothing for ${origin}.` : `There is no profile "${id}".`;
  return new SitegraphError('LOGIN_REQUIRED', message, { hint: howToSaveProfile(origin, id) });
}

import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Profile, StoredCookie } from '../contracts/profile.js';
import { cookieHeader, cookieKey, isLive, parseSetCookies, sharesCookies, withCookies } from './cookies.js';
import { type Identity, identityHeaders, mergeSession, NO_SESSION, sessionOf, storageStateOf } from './identity.js';
import { createTurns, type Turns } from './turns.js';

/** This process's view of one revision of an identity, shared by all the runs that have it open. */
export interface IdentityCell {
  identity: Identity;
  turns: Turns;
  adopt(latest: Identity | undefined): void;
  refresh(): Promise<void>;
  /** Atomic. It does nothing once the profile has been saved anew or removed. */
  change(apply: (current: Identity) => Identity): Promise<void>;
}

/** These change on every page of many sites, and a stale one ends no session. */
const NOT_A_SESSION = /[cx]srf|^(_ga|_gid|__cf|AWSALB)|flash|redirect|lang|locale/i;

/** These vouch for the device, not the session: with them a login needs no second code, and meets no wall twice. */
const OUTLIVES_SESSION = /device|trust|2fa|mfa|consent|clearance|waf|datadome/i;

export function openProfile(id: string, origin: string, cell: IdentityCell): Profile {
  const home = new URL(origin);
  /** What a browser was last given through this handle. */
  let lent: Identity = cell.identity;

  /** What was learned under one session says nothing about the next. */
  async function changeSession(session: string, apply: (current: Identity) => Partial<Identity>): Promise<void> {
    const changed = (current: Identity): Identity =>
      current.session === session ? { ...current, ...apply(current) } : current;
    if (!isDeepStrictEqual(changed(cell.identity), cell.identity)) await cell.change(changed);
  }

  return {
    id,
    origin,
    revision: cell.identity.revision,
    get session() {
      return cell.identity.session;
    },
    get secrets() {
      return cell.identity.secrets;
    },
    get refusal() {
      return cell.identity.refusal;
    },
    get findings() {
      return cell.identity.findings;
    },
    draft: () => openProfile(id, origin, draftCell(cell.identity)),
    headersFor: (url) => (URL.canParse(url) ? identityHeaders(cell.identity, home, new URL(url)) : {}),
    refresh: () => cell.refresh(),

    inTurn(address, exchange) {
      const url = new URL(address);
      const sendsCookies = sharesCookies(home, url) && cookieHeader(cell.identity.cookies, url);
      return sendsCookies ? cell.turns.take(cell.refresh, exchange) : exchange(false);
    },

    async keepCookies(address, setCookie) {
      const url = new URL(address);
      if (!sharesCookies(home, url)) return;
      const changes = parseSetCookies(setCookie, url);
      cell.turns.noteReply(rotates(cell.identity.cookies, changes));
      if (changes.length === 0) return;
      await changeSession(cell.identity.session, ({ cookies }) => ({ cookies: withCookies(cookies, changes) }));
    },

    storageState() {
      lent = cell.identity;
      return storageStateOf(lent);
    },

    async keepStorageState(state) {
      const [before, after] = [lent, sessionOf(state, home)];
      lent = { ...before, ...after };
      cell.turns.noteReply(rotates(before.cookies, after.cookies));
      await changeSession(before.session, (current) => mergeSession(current, before, after));
    },

    async keepLogin(state, findings) {
      const login = {
        ...sessionOf(state, home),
        findings,
        session: randomUUID(),
        verdict: { isIn: true, at: Date.now() },
      };
      cell.turns.reset();
      await cell.change(({ refusal: _lifted, ...current }) => ({ ...current, ...login }));
    },

    async keepVerdict(session, isIn) {
      if (cell.identity.session !== session || cell.identity.verdict?.isIn === isIn) return;
      await changeSession(session, () => ({ verdict: { isIn, at: Date.now() } }));
    },

    keepSecrets: (secrets) => cell.change((current) => ({ ...current, secrets: { ...current.secrets, ...secrets } })),
    keepRefusal: (refusal) => cell.change((current) => ({ ...current, refusal })),
  };
}

function draftCell(identity: Identity): IdentityCell {
  const cookies = identity.cookies.filter(({ name }) => OUTLIVES_SESSION.test(name));
  const cell: IdentityCell = {
    identity: { ...identity, ...NO_SESSION, cookies, session: randomUUID() },
    turns: createTurns('draft', undefined),
    adopt() {},
    async refresh() {},
    async change(apply) {
      cell.identity = apply(cell.identity);
    },
  };
  return cell;
}

function rotates(cookies: StoredCookie[], changes: StoredCookie[]): boolean {
  return changes.some(
    (change) =>
      isLive(change) &&
      !NOT_A_SESSION.test(change.name) &&
      cookies.some((old) => cookieKey(old) === cookieKey(change) && old.value !== change.value),
  );
}

import { LRUCache } from 'lru-cache';
import type { Cache, Scope } from '../contracts/cache.js';
import { entryOf } from '../contracts/entry-of.js';
import { digest } from '../contracts/json.js';
import type { Backend } from './backend.js';
import { createMemory } from './memory.js';

/** Entries of another format are out of reach, and expire. */
const FORMAT = 1;
const SCANNED_CHARACTERS = 2_000_000;
/** How long an entry stays after its ttl, for conditional refetches and `staleIfError`. */
const STALE_MS = 7 * 86_400_000;

export interface CacheParts {
  backend: Backend;
  generations: { current(owner: string): Promise<number> };
  /** Changes when a profile is saved or removed, so that a new identity never sees the old one's entries. */
  profileRevision(id: string, origin: string): Promise<string>;
  /** See `Store.stamp`. */
  stamp?(): string;
  /** A page may echo a password or a session. Such an entry stays in memory, and never reaches the disk. */
  holdsSecret?(text: string): boolean;
  /** A fault of the backend costs a refetch, so it is reported and no more. */
  report(error: unknown): void;
}

/** A bounded memory tier of plain objects in front of keyv. Writes reach the backend in batches. */
export function createCache(parts: CacheParts): Cache & { close(): Promise<void> } {
  const { backend, generations, profileRevision, stamp, report } = parts;
  const memory = createMemory();
  /** The latest entries of scans, as text: rows that are near each other often link to the same record. */
  const scanned = new LRUCache<string, string>({ maxSize: SCANNED_CHARACTERS, sizeCalculation: (text) => text.length });
  const flights = new Map<string, Promise<unknown>>();
  const reading = new Map<string, Promise<object | undefined>>();
  const unwritten = new Map<string, { key: string; value: string; ttl: number }>();
  let writing: Promise<unknown> = Promise.resolve();
  let writtenAt = Number.NEGATIVE_INFINITY;

  /** A lone entry is written at once. In a stream of them, each write waits to take many. */
  function writeSoon(): void {
    const waitMs = writtenAt + (backend.gatherMs ?? 0) - performance.now();
    if (waitMs > 0) setTimeout(write, waitMs);
    else setImmediate(write);
  }

  function write(): Promise<unknown> {
    writtenAt = performance.now();
    const entries = [...unwritten.values()];
    unwritten.clear();
    if (entries.length) writing = writing.then(() => backend.setMany(entries)).catch(report);
    return writing;
  }

  function toBackend(key: string, value: string, ttlMs: number): void {
    if (parts.holdsSecret?.(value)) return;
    if (!unwritten.size) writeSoon();
    unwritten.set(key, { key, value, ttl: Math.ceil(ttlMs + STALE_MS) });
  }

  /** Another process may have stored a newer entry than `near`, and so may this one while we ask. */
  async function fromBackend(key: string, near: object | undefined, isScan?: boolean): Promise<object | undefined> {
    try {
      const text = (isScan ? scanned.get(key) : undefined) ?? unwritten.get(key)?.value ?? (await backend.get(key));
      if (text === undefined || memory.get(key) !== near) return undefined;
      const entry = JSON.parse(text);
      if (near || !isScan) memory.set(key, text, entry);
      return entry;
    } catch (error) {
      return void report(error);
    }
  }

  async function keyspaceOf({ name, origin }: { name: string; origin: string }, profile?: string): Promise<string> {
    const identity = profile === undefined ? null : [profile, await profileRevision(profile, origin)];
    return `${FORMAT}:${digest([name, await generations.current(name), identity], 32)}:`;
  }

  // A caller with tighter limits could fail where this one would succeed, so they share nothing.
  function flightKey({ policy, lane }: Scope, key: string): string {
    return [key, lane, policy.maxTier, policy.maxFetches, policy.maxSteps, policy.maxTokens, policy.maxMs].join();
  }

  return {
    keyspace: ({ once, profile, basis }, owner) =>
      once(`keyspace ${owner.name}`, async () => {
        const keyspace = await keyspaceOf(owner, profile);
        basis.keyspaces.push(async () => keyspace === (await keyspaceOf(owner, profile).catch(() => {})));
        return keyspace;
      }),

    async holds(basis) {
      if (Date.now() >= basis.until) return false;
      for (const [key, entry] of basis.entries) if (memory.get(key) !== (entry.deref() ?? null)) return false;
      const current = stamp?.();
      if (current !== undefined && current === basis.stamp) return true;
      if ((await Promise.all(basis.keyspaces.map((holds) => holds()))).includes(false)) return false;
      basis.stamp = current;
      return true;
    },

    peek: <Entry>(key: string) => memory.get(key) as Entry | undefined,

    async get<Entry>(key: string, good: (entry: Entry) => boolean, isScan?: boolean) {
      const near = memory.get(key);
      if (near && good(near as Entry)) return near as Entry;
      const far = await entryOf(reading, key, () => fromBackend(key, near, isScan).finally(() => reading.delete(key)));
      return (memory.get(key) ?? far) as Entry | undefined;
    },

    set(key, entry, ttlMs) {
      const value = JSON.stringify(entry);
      memory.set(key, value);
      scanned.delete(key);
      toBackend(key, value, ttlMs);
    },

    setScanned(key, entry, ttlMs) {
      const value = JSON.stringify(entry);
      memory.delete(key);
      scanned.set(key, value);
      toBackend(key, value, ttlMs);
    },

    share<Result>(scope: Scope, key: string, load: () => Promise<Result>) {
      const name = flightKey(scope, key);
      const flight = flights.get(name) ?? load().finally(() => flights.delete(name));
      flights.set(name, flight);
      return flight as Promise<Result>;
    },

    async close() {
      await write();
      await backend.close();
    },
  };
}

import { z } from 'zod';
import { Audit, type Site } from '../../contracts/knowledge.js';
import { type Collection, collection } from '../../store/collection.js';
import { type Shelf, siteKey } from './shelf.js';

const MOST_KEPT = 50;
/** Reads that come faster than this count as one, so that a burst does not keep a browser busy. */
const READ_MS = 100;

/** Comparisons of a cheap read with the browser's: when the next is due, and what the last ones found. */
export class Audits {
  /** One at a time. */
  isRunning = false;
  readonly #stored: Collection<Audit[]>;
  readonly #sinceLast = new Map<string, { reads: number; at: number }>();

  constructor(private readonly shelf: Shelf) {
    this.#stored = collection(shelf.records, { name: 'audits', schema: z.array(Audit) });
  }

  /** Counts a cheap read, and says whether it is the one in `every` to be audited. */
  countRead(key: string, every: number): boolean {
    const now = this.shelf.clock();
    const { reads, at } = this.#sinceLast.get(key) ?? { reads: 0, at: now };
    const isDue = Math.min(reads + 1, 2 + (now - at) / READ_MS) >= every && !this.isRunning;
    this.#sinceLast.set(key, isDue ? { reads: 0, at: now } : { reads: reads + 1, at });
    return isDue;
  }

  async keep(site: Site, audit: Audit): Promise<void> {
    await this.#stored.update(siteKey(site), (old = []) =>
      [this.shelf.credentials.redact(audit), ...old].slice(0, MOST_KEPT),
    );
  }

  /** Newest first. */
  async list(site: Site): Promise<Audit[]> {
    return (await this.#stored.get(siteKey(site))) ?? [];
  }
}

import { digest } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { LARGEST_PAGE, SavedPage, savedPageOf, snapshotOfSaved } from './saved-page.js';
import { type Sealed, type Shelf, sealed } from './shelf.js';

/** What may name a kept page. */
export interface Paged {
  page?: string;
}

/** The pages that doubts and answers are about, as they were then: a list's rows may be gone by the time a person answers. */
export class KeptPages {
  readonly #stored: Sealed<SavedPage>;

  constructor(
    private readonly shelf: Shelf,
    name: string,
  ) {
    this.#stored = sealed(shelf, name, SavedPage);
  }

  /** Gives the page's name within the document `owner`. Nothing for one that is too large to keep. */
  async keep(owner: string, snapshot: Snapshot): Promise<string | undefined> {
    const page = snapshot.body.length <= LARGEST_PAGE ? savedPageOf(snapshot, this.shelf.credentials) : undefined;
    const name = page && digest([page.url, page.body]);
    if (page) await this.#stored.put(`${owner} ${name}`, page);
    return name;
  }

  /** A page that is lost or cannot be decrypted is fetched again. */
  async get(owner: string, { page }: Paged): Promise<Snapshot | undefined> {
    const saved = page === undefined ? undefined : await this.#stored.get(`${owner} ${page}`).catch(() => undefined);
    return saved && snapshotOfSaved(saved);
  }

  /** Deletes the pages that `before` named and `after` does not. */
  async prune(owner: string, before: Paged[], after: Paged[]): Promise<void> {
    for (const name of new Set(before.flatMap(({ page }) => page ?? [])))
      if (!after.some(({ page }) => page === name)) await this.#stored.delete(`${owner} ${name}`);
  }
}

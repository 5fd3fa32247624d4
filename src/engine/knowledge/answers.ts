import { z } from 'zod';
import { Answer } from '../../contracts/doubt.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Subject } from '../../contracts/source.js';
import { KeptPages } from './kept-pages.js';
import { operationKey, type Sealed, type Shelf, sealed } from './shelf.js';

const StoredAnswer = Answer.extend({ page: z.string().optional() });
type StoredAnswer = z.infer<typeof StoredAnswer>;

/** For each operation. */
export const MOST_ANSWERS = 30;

/**
 * What was answered about each operation's pages, with those pages, encrypted. Whether an answer counts is for its
 * revision to say, or for `examples.json`.
 */
export class AnswerStore {
  readonly #stored: Sealed<StoredAnswer[]>;
  readonly #pages: KeptPages;

  constructor(shelf: Shelf) {
    this.#stored = sealed(shelf, 'answers', z.array(StoredAnswer));
    this.#pages = new KeptPages(shelf, 'answer-pages');
  }

  /** Oldest first. */
  async list(subject: Subject): Promise<Answer[]> {
    return (await this.#stored.get(operationKey(subject))) ?? [];
  }

  /** The page as it was when the answer was given. */
  async pageOf(subject: Subject, { id }: Answer): Promise<Snapshot | undefined> {
    const answers = await this.#stored.get(operationKey(subject)).catch(() => undefined);
    return this.#pages.get(operationKey(subject), answers?.find((answer) => answer.id === id) ?? {});
  }

  /** Where there is no room, the oldest answer whose id is not among the `needed` gives way. */
  async keep(subject: Subject, answer: Answer, snapshot: Snapshot, needed: string[]): Promise<void> {
    const key = operationKey(subject);
    const page = await this.#pages.keep(key, snapshot);
    let before: StoredAnswer[] = [];
    const after = await this.#stored.update(key, (old = []) => {
      before = old;
      const others = old.filter(({ id }) => id !== answer.id);
      const spare = others.length >= MOST_ANSWERS ? others.find(({ id }) => !needed.includes(id)) : undefined;
      return [...others.filter((other) => other !== spare), { ...answer, page }];
    });
    await this.#pages.prune(key, before, after);
  }
}

import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { Answer } from '../../contracts/doubt.js';
import type { Warning } from '../../contracts/failure.js';
import { digest } from '../../contracts/json.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Layer, Revision } from '../../contracts/revision.js';
import type { Subject } from '../../contracts/source.js';
import { type Collection, collection } from '../../store/collection.js';
import { answerLayerIn } from '../read/answered.js';
import { basisOf, isCurrent, learnsFromExamples } from '../read/lesson.js';
import type { AnswerStore } from './answers.js';
import { filedFor } from './recipe-files.js';
import { operationKey, type Shelf } from './shelf.js';
import {
  isRevision,
  LayerList,
  type LearnedLayer,
  type Notes,
  notesIn,
  type StoredLayer,
  withNotes,
} from './stored-layer.js';
import type { Upgrade } from './upgrade.js';

/** All that says how one operation is read just now, from its folder and from the store. */
export interface InForce {
  /** Whether the operation needs a recipe at all. */
  learns: boolean;
  /** The recipe in the site's folder, which goes before those that were learned at run time. */
  filed?: Recipe;
  /** Those for every profile first. */
  learned: LearnedLayer[];
  /** The changes over the recipe and the selectors, newest first: the store's, then the promoted ones. */
  layers: Layer[];
  /** Those that count, under every profile: the promoted ones, then the store's. */
  answers: Answer[];
  /** A digest of the answers, when no layer has been learned from all of them and it is time to try. */
  untaught?: string;
  notes: Notes;
  warnings: Warning[];
}

/** Another process may repair, roll back or promote. This is how soon it is noticed. */
const RELOAD_MS = 2000;
/** Answers that an outage kept from being learned are tried again after this long. */
const RETEACH_MS = 60_000;
const DAY_MS = 86_400_000;
/** For each operation. Revisions in force are never dropped; `revise` retires them. */
const MOST_KEPT: Record<string, number> = {
  PROPOSED: 5,
  ROLLED_BACK: 20,
  PROMOTED: 20,
  RETIRED: 20,
  recipe: 5,
  faulty: 20,
};
/** Any caller of `page.extract` can ask something new, so what that teaches is kept only while it is used. */
const EXTRACTS = { prefix: '/', most: 7000, unusedMs: 90 * DAY_MS, pruneEvery: 200 } as const;

/** The store of rules: one list of layers for each operation. */
export class LayerStore {
  readonly #stored: Collection<z.infer<typeof LayerList>>;
  readonly #loaded = new LRUCache<
    string,
    { edition: string; generation?: number; at: number; inForce: Promise<InForce> }
  >({ max: 5000 });
  #extractsAdded = 0;

  constructor(
    private readonly shelf: Shelf,
    private readonly upgrade: Upgrade,
    private readonly answers: AnswerStore,
  ) {
    this.#stored = collection(shelf.records, { name: 'layers', schema: LayerList });
  }

  /** With the source's `generation`, what another process has decided counts at once, and not after a moment. */
  inForce(subject: Subject, generation?: number): Promise<InForce> {
    const [key, now] = [operationKey(subject), this.shelf.clock()];
    const edition = `${subject.operation.contract} ${subject.source.edition}`;
    const known = this.#loaded.get(key);
    const isBehind = generation !== undefined && generation > (known?.generation ?? -1);
    if (known?.edition === edition && now - known.at < RELOAD_MS && !isBehind) return known.inForce;
    const inForce = this.#load(subject, known?.edition !== edition);
    this.#loaded.set(key, { edition, generation: isBehind ? generation : known?.generation, at: now, inForce });
    inForce.catch(() => this.reload(key));
    return inForce;
  }

  /** Makes the operation's next read look in the store and the folder again. */
  reload(key: string): void {
    const known = this.#loaded.get(key);
    if (known) known.at = Number.NEGATIVE_INFINITY;
  }

  async history(key: string): Promise<StoredLayer[]> {
    await this.upgrade.done();
    const { layers = [], usedAt = Number.POSITIVE_INFINITY } = (await this.#stored.get(key)) ?? {};
    if (key.startsWith(EXTRACTS.prefix) && usedAt < this.shelf.clock() - DAY_MS)
      this.shelf.background.save(`use ${key}`, () => this.update(key, (same) => same));
    return layers;
  }

  /** Those of one source, or of all. */
  async revisions(source?: string): Promise<Revision[]> {
    await this.upgrade.done();
    // The keys of `page.extract` sort before every source's.
    const range = source ? { prefix: `${source}/` } : { after: `${EXTRACTS.prefix}~` };
    return (await this.#stored.list(range)).flatMap(({ value }) => value.layers.filter(isRevision).reverse());
  }

  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  async update(key: string, change: (layers: StoredLayer[]) => StoredLayer[]): Promise<void> {
    const { clock, background } = this.shelf;
    await this.upgrade.done();
    let isNew = false;
    await this.#stored.update(key, (old) => {
      isNew = !old;
      return { layers: trimmed(change(old?.layers ?? [])), usedAt: clock() };
    });
    this.reload(key);
    if (isNew && key.startsWith(EXTRACTS.prefix) && this.#extractsAdded++ % EXTRACTS.pruneEvery === 0)
      background.save('prune extracts', () => this.#pruneExtracts());
  }

  /** Takes the place of the recipe that was learned for the same examples and profile. */
  keepRecipe(key: string, layer: LearnedLayer): Promise<void> {
    const isReplaced = (old: StoredLayer): boolean =>
      old.cause === 'examples' && old.recipe.lesson === layer.recipe.lesson && old.profile === layer.profile;
    return this.update(key, (layers) => [
      ...layers.filter((old) => !isReplaced(old)),
      this.shelf.credentials.redact(layer),
    ]);
  }

  note(subject: Subject, change: (notes: Notes) => Partial<Notes>): Promise<void> {
    return this.update(operationKey(subject), (layers) => withNotes(layers, subject, change));
  }

  async #load(subject: Subject, isFirst: boolean): Promise<InForce> {
    const { source, operation } = subject;
    const key = operationKey(subject);
    if (isFirst) await this.upgrade.adopt(subject);
    const [history, { recipe: filed, changes, answers: promoted, warnings }] = await Promise.all([
      this.history(key),
      filedFor(subject),
    ]);
    const basis = basisOf(operation);
    const active = history.filter(isRevision).filter((each) => each.status === 'ACTIVE' && each.basis === basis);
    const learned = history
      .filter((layer): layer is LearnedLayer => layer.cause === 'examples' && isCurrent(layer.recipe, subject))
      .sort((a, b) => Number(a.profile !== undefined) - Number(b.profile !== undefined));
    const [learns, notes] = [learnsFromExamples(source, operation), notesIn(history, operation.contract)];
    const given = history.filter(isRevision).flatMap(({ status, answer }) => (status === 'ACTIVE' && answer) || []);
    const ids = new Set([...promoted.map(({ id }) => id), ...given]);
    const layers = [...changes, ...active].reverse().filter(({ answers = [] }) => answers.every((id) => ids.has(id)));
    // The rules that answers taught still apply when the answers themselves cannot be decrypted.
    const stored = given.length ? await this.answers.list(subject).catch(() => []) : [];
    const own = stored.filter(({ id }) => given.includes(id) && !promoted.some((other) => other.id === id));
    const answers = [...promoted, ...own];
    const inForce = { learns, filed, learned, layers, answers, notes, warnings };
    if (answers.every(({ id }) => answerLayerIn(layers)?.answers?.includes(id))) return inForce;

    const untaught = digest([...ids].sort());
    const { answers: tried, message = '', at = Number.POSITIVE_INFINITY } = notes.untaught ?? {};
    if (tried !== untaught || at < this.shelf.clock() - RETEACH_MS) return { ...inForce, untaught };
    return { ...inForce, warnings: [...warnings, { code: 'STALE_RECIPE', message }] };
  }

  async #pruneExtracts(): Promise<void> {
    const { prefix, most, unusedMs, pruneEvery: limit } = EXTRACTS;
    const dated = collection(this.shelf.records, { name: 'layers', schema: LayerList.pick({ usedAt: true }) });
    const uses: { key: string; value: { usedAt: number } }[] = [];
    for (let isFull = true; isFull; ) {
      const page = await dated.list({ prefix, after: uses.at(-1)?.key, limit });
      uses.push(...page);
      isFull = page.length === limit;
    }
    for (const [rank, { key, value }] of uses.sort((a, b) => b.value.usedAt - a.value.usedAt).entries())
      if (rank >= most || value.usedAt < this.shelf.clock() - unusedMs) await dated.delete(key);
  }
}

function trimmed(layers: StoredLayer[]): StoredLayer[] {
  const kindOf = (layer: StoredLayer): string => {
    if (layer.cause === 'examples') return layer.profile === undefined ? 'recipe' : 'faulty';
    return isRevision(layer) ? layer.status : '';
  };
  const kinds = layers.map(kindOf);
  const newer = (index: number): number => kinds.slice(index + 1).filter((kind) => kind === kinds[index]).length;
  return layers.filter((_, index) => newer(index) < (MOST_KEPT[kinds[index] as string] ?? Number.POSITIVE_INFINITY));
}

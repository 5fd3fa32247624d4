import { SitegraphError } from '../../contracts/failure.js';
import type { RevisionFilter } from '../../contracts/knowledge.js';
import { isByModel, type Revision, type RevisionStatus } from '../../contracts/revision.js';
import type { Catalog } from '../../contracts/source.js';
import { createGenerations } from '../../store/generations.js';
import { basisOf } from '../read/lesson.js';
import type { ExampleStore } from './examples.js';
import { EXAMPLES_FILE } from './examples-file.js';
import type { LayerStore } from './layers.js';
import { operationKeyOf, type Shelf } from './shelf.js';
import { isRevision, type StoredLayer } from './stored-layer.js';

/** A person's decisions about revisions. */
export class Review {
  constructor(
    private readonly shelf: Shelf,
    private readonly catalog: Catalog,
    private readonly layers: LayerStore,
    private readonly examples: ExampleStore,
  ) {}

  /** Newest first. */
  async list({ source, origin, status }: RevisionFilter): Promise<Revision[]> {
    const isWanted = (revision: Revision): boolean =>
      revision.id !== '' &&
      (status ?? revision.status) === revision.status &&
      (origin === undefined || new URL(origin).origin === new URL(revision.origin).origin);
    const isRetired = (revision: Revision): boolean =>
      (revision.status === 'ACTIVE' || revision.status === 'PROPOSED') && this.#editOf(revision) !== undefined;
    return (await this.layers.revisions(source))
      .map((revision): Revision => (isRetired(revision) ? { ...revision, status: 'RETIRED' } : revision))
      .filter(isWanted)
      .sort((a, b) => b.at - a.at);
  }

  /** Puts a proposal in force, or a revision that was rolled back. */
  async approve(id: string): Promise<Revision> {
    const revision = await this.#find(id);
    const edit = this.#editOf(revision);
    if (!edit) return this.#decide(revision, 'ACTIVE');
    throw new SitegraphError('BAD_INPUT', `${id} no longer applies, since ${edit}.`, {
      hint: 'Undo that edit to have it back. If the site still needs a repair, the next read makes one.',
    });
  }

  /** Takes a revision out of force, or turns a proposal down. What it read, and what it was made from, is no longer believed. */
  async rollBack(id: string): Promise<Revision> {
    const revision = await this.#find(id);
    if (revision.cause === 'answer' && revision.answer === undefined) {
      throw new SitegraphError('BAD_INPUT', `${id} was learned from earlier answers, and would be learned again.`, {
        hint: 'Roll back the answer that is wrong, or remove it from examples.json.',
      });
    }
    if (revision.status === 'ACTIVE') await this.examples.forget(revision);
    if (isByModel(revision)) {
      const unlearned = (layer: StoredLayer): StoredLayer =>
        layer.cause === 'notes' ? { ...layer, neverSeen: {}, choices: [] } : layer;
      await this.layers.update(operationKeyOf(revision), (layers) => layers.map(unlearned));
    }
    return this.#decide(revision, 'ROLLED_BACK');
  }

  /** One that comes into force becomes the top layer. */
  async setStatus(revision: Revision, status: RevisionStatus): Promise<Revision> {
    const changed = { ...revision, status };
    const isIt = (layer: StoredLayer): boolean => isRevision(layer) && layer.id === revision.id;
    await this.layers.update(operationKeyOf(revision), (layers) =>
      status === 'ACTIVE'
        ? [...layers.filter((layer) => !isIt(layer)), changed]
        : layers.map((layer) => (isIt(layer) ? changed : layer)),
    );
    return changed;
  }

  /** The edit of its source after which a revision no longer applies, if there was one. */
  #editOf({ source: sourceName, operation: name, origin, basis, answer }: Revision): string | undefined {
    const source = this.catalog.sources.get(sourceName);
    const own = source?.operations[name];
    const operation = own ?? this.catalog.workflows.get(name)?.operation;
    if (own && source.origin !== origin)
      return `it was made for ${origin}, and ${sourceName} now reads ${source.origin}`;
    // An answer outlives an edit, and is learned again with the new examples.
    if (operation)
      return basisOf(operation) === basis || answer
        ? undefined
        : `the selectors, address or examples of ${name} were edited`;
    return source && !name.startsWith('objective_') ? `${sourceName} no longer has ${name}` : undefined;
  }

  async #find(id: string): Promise<Revision> {
    const revision = (await this.list({})).find((each) => each.id === id);
    if (!revision) {
      throw new SitegraphError('NOT_FOUND', `There is no revision "${id}".`, {
        hint: 'List them with: sitegraph revisions',
      });
    }
    if (revision.status === 'PROMOTED') {
      throw new SitegraphError('BAD_INPUT', `${id} was promoted, and is now in the folder of ${revision.source}.`, {
        hint: `Change or delete ${revision.answer ? EXAMPLES_FILE : `recipes/${revision.operation}.revised.json`} there.`,
      });
    }
    return revision;
  }

  async #decide(revision: Revision, status: RevisionStatus): Promise<Revision> {
    if (revision.status === status) return revision;
    const decided = await this.setStatus(revision, status);
    await createGenerations(this.shelf.records).advance(revision.source);
    return decided;
  }
}

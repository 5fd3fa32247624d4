import { z } from 'zod';
import { isObject, JsonObjectSchema, stableJson } from '../../contracts/json.js';
import { Paging, RowsRule } from '../../contracts/list-rule.js';
import { Recipe } from '../../contracts/recipe.js';
import { Revision } from '../../contracts/revision.js';
import { Rules } from '../../contracts/rule.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Subject } from '../../contracts/source.js';
import { collection } from '../../store/collection.js';
import { withoutPageTokens } from '../page/scrub.js';
import { basisOf } from '../read/lesson.js';
import { StoredValues } from './memory.js';
import { exampleKey, SavedPage, savedPageOf, VIEWS, type View, WholeExample } from './saved-page.js';
import { extractionKey, operationKey, type Sealed, type Shelf, sealed } from './shelf.js';
import { isRevision, LayerList, LearnedLayer, Notes, type StoredLayer, withNotes } from './stored-layer.js';

// Store format 1 kept rules in five collections and pages in three. This moves them into the two stores.

const Teaching = z.object({
  rules: z.array(Rules),
  list: z.object({ rows: RowsRule, rules: Rules, paging: Paging.optional() }).optional(),
  neverSeen: z.record(z.string(), z.array(z.string())),
  plan: JsonObjectSchema.optional(),
  choices: Notes.shape.choices,
});
const Extraction = LearnedLayer.pick({ lists: true, at: true }).extend({
  recipe: Recipe.omit({ version: true, operation: true, lesson: true }),
  usedAt: z.number().optional(),
});
const Specimen = SavedPage.pick({ url: true, kind: true, body: true }).extend(WholeExample.omit({ page: true }).shape);
const Samples = z.array(z.object({ snapshot: z.custom<Snapshot>(isObject), values: JsonObjectSchema }));
const RECIPE_KEY = /^([^/]+\/[^/]+)\/[^/]+\/(\S+)(?: as (.*))?$/s;

/** Each document is written before its old one is deleted, and none twice, so an upgrade that is cut off can go on. */
export class Upgrade {
  #done?: Promise<void>;

  constructor(private readonly shelf: Shelf) {}

  /** Moves all whose new key can be told from its old one. */
  done(): Promise<void> {
    this.#done ??= this.#moveAll().catch((error) => {
      this.#done = undefined;
      throw error;
    });
    return this.#done;
  }

  /** A model's teachings and a route were keyed by a digest of their operation, so they move when it is next used. */
  async adopt(subject: Subject): Promise<void> {
    await this.done();
    const { source, operation } = subject;

    const routeKey = `${source.name}/${operation.name}/${operation.contract}`;
    await this.#move('routes', Notes.shape.route, routeKey, (route) =>
      this.#update(operationKey(subject), (layers) => withNotes(layers, subject, () => ({ route }))),
    );
    for (const view of source.name ? VIEWS : (['static'] as const)) {
      await this.#move('teachings', Teaching, topicKey(subject, view), ({ rules, list, neverSeen, plan, choices }) =>
        this.#update(operationKey(subject), (layers) => {
          // Most rules were stored as a revision too, whose status now decides for both.
          const hasTwin = (taught: { rules: Rules }): boolean =>
            layers.filter(isRevision).some((revision) => stableJson(revision.rules) === stableJson(taught.rules));
          const taught = [...rules.toReversed().map((each) => ({ rules: each })), ...(list ? [list] : [])];
          const added = taught.filter((each) => !hasTwin(each)).map((each) => this.#unlisted(subject, view, each));
          const unseen = source.name ? { [view]: neverSeen } : { static: neverSeen, rendered: neverSeen };
          return withNotes([...layers, ...added], subject, (notes) => ({
            neverSeen: { ...notes.neverSeen, ...unseen },
            schema: plan ?? notes.schema,
            choices: view === 'staged' ? choices : notes.choices,
          }));
        }),
      );
    }
  }

  /** The pages that a model read were not kept by profile. They go to the first that needs them. */
  async adoptPages(owner: Subject & { profile?: string }, view: View): Promise<void> {
    const [pages, old] = [this.#pages(), `format-1 ${topicKey(owner, view)}`];
    const examples = await pages.get(old).catch(() => undefined);
    if (!examples) return;
    const own = examples.map((example) => ({ ...example, contract: owner.operation.contract }));
    await pages.put(exampleKey(view, operationKey(owner), owner.profile), own);
    await pages.delete(old);
  }

  async #moveAll(): Promise<void> {
    const { shelf } = this;
    const holds = (layers: StoredLayer[], layer: StoredLayer): boolean =>
      layers.map(stableJson).includes(stableJson(layer));
    const add = (key: string, added: StoredLayer[], usedAt?: number): Promise<void> =>
      this.#update(key, (layers) => [...layers, ...added.filter((layer) => !holds(layers, layer))], usedAt);
    await this.#moveEach('revisions', z.array(Revision), (revisions, key) => add(key, revisions));
    await this.#moveEach('recipes', LearnedLayer.omit({ cause: true }), (kept, key) => {
      const [, operation, origin, profile] = RECIPE_KEY.exec(key) ?? [];
      return add(`${operation}/${origin}`, [{ ...kept, cause: 'examples', profile }]);
    });
    await this.#moveEach('extractions', Extraction, ({ recipe: rules, lists, at, usedAt = at }, lesson) => {
      const recipe = { ...rules, version: 1, operation: 'extract', lesson } as const;
      return add(extractionKey(lesson), [{ cause: 'examples', recipe, lists, at }], usedAt);
    });
    await this.#moveEach('remembered-pages', StoredValues, (values, key) =>
      sealed(shelf, 'examples', StoredValues).put(`values ${key}`, values),
    );
    await this.#moveEach('teaching-samples', Samples, (samples, topic) => {
      const examples = samples.flatMap(({ snapshot, values }) => {
        const page = savedPageOf(snapshot, shelf.credentials);
        return page ? { page, records: [values], contract: '' } : [];
      });
      return this.#pages().put(`format-1 ${topic}`, examples);
    });
    await shelf.records.delete('teaching-order', 'keys');
    const specimens = sealed(shelf, 'specimens', Specimen);
    for (const key of await specimens.keys('')) {
      // One that this vault key does not open stays, for the key that does.
      const specimen = await specimens.get(key).catch(() => undefined);
      if (!specimen) continue;
      const { records, contract, ...rest } = specimen;
      const fetchedAt = new Date(shelf.clock()).toISOString();
      const page = { ...rest, body: withoutPageTokens(rest.body), rendered: false, fetchedAt };
      await this.#pages().put(`selectors ${key}`, [{ page, records, contract }]);
      await specimens.delete(key);
    }
  }

  async #moveEach<Value>(
    name: string,
    schema: z.ZodType<Value>,
    put: (value: Value, key: string) => Promise<void>,
  ): Promise<void> {
    for (let after: string | undefined; ; ) {
      const [next] = await this.shelf.records.list(name, { after, limit: 1 });
      if (!next) return;
      after = next.key;
      await this.#move(name, schema, next.key, (value) => put(value, next.key));
    }
  }

  /** A damaged document is reported, and left where it is. */
  async #move<Value>(
    name: string,
    schema: z.ZodType<Value>,
    key: string,
    put: (value: Value) => Promise<void>,
  ): Promise<void> {
    const old = collection(this.shelf.records, { name, schema });
    const value = await old.get(key).catch(this.shelf.report);
    if (!value) return;
    await put(value);
    await old.delete(key);
  }

  async #update(
    key: string,
    change: (layers: StoredLayer[]) => StoredLayer[],
    usedAt = this.shelf.clock(),
  ): Promise<void> {
    const stored = collection(this.shelf.records, { name: 'layers', schema: LayerList });
    await stored.update(key, (old) => ({ layers: change(old?.layers ?? []), usedAt }));
  }

  #pages(): Sealed<WholeExample[]> {
    return sealed(this.shelf, 'examples', z.array(WholeExample));
  }

  #unlisted({ source, operation }: Subject, view: View, taught: { rules: Rules }): Revision {
    const about = { source: source.name, operation: operation.name, origin: source.origin, basis: basisOf(operation) };
    const how = { cause: 'model', rendered: view !== 'static', staged: view === 'staged', status: 'ACTIVE' } as const;
    return { ...taught, ...about, ...how, id: '', at: this.shelf.clock(), runId: '', diff: [], evidence: [] };
  }
}

/** `page.extract` has no source, and its operation's contract was the whole key. */
function topicKey({ source, operation }: Subject, view: View): string {
  return source.name ? `${source.name}/${operation.name}/${operation.contract}/${view}` : operation.contract;
}

import { entryOf } from '../../../contracts/entry-of.js';
import type { Failure } from '../../../contracts/failure.js';
import { formAddress } from '../../../contracts/form.js';
import { filterEntries, type JsonObject, mapValues } from '../../../contracts/json.js';
import { type Reading, valuesOf } from '../../../contracts/reading.js';
import { RECIPE_VERSION, type Recipe, ruledFields } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { lookupOf, type Operation, type Source } from '../../../contracts/source.js';
import { templateNames } from '../../../contracts/url-template.js';
import { compare } from '../../induce/compare.js';
import { type Trial, verify } from '../../induce/verify.js';
import { Pages } from '../../reach/pages.js';
import { type Plan, planOf } from '../../reach/plan.js';
import { stagingOf } from '../../reach/stages/cast.js';
import { answered } from '../../read/answered.js';
import {
  fieldsInDetail,
  fieldsToLearn,
  hasDetail,
  identityOf,
  learnsFromExamples,
  lessonOf,
  listsOf,
  rowLessonsOf,
} from '../../read/lesson.js';
import { readerOf } from '../../read/reader.js';
import { Batch, type Job, nameOf, ownPage, ownPageIfAny, type Visitor } from '../../run/job.js';
import { createCookieJar } from '../../web/cookie-jar.js';
import { onPage } from '../examine.js';
import { type Lead, leadsInRows } from './leads.js';
import type { Learned } from './learned.js';
import { learnList } from './list.js';
import { learnRecord } from './record.js';
import { tryOn } from './record-trials.js';
import { StagedPages } from './staged-pages.js';

/** How many other pages a record's rules are sharpened and verified on. */
const SAMPLES = { quick: 4, thorough: 8 } as const;
/** A text of this length may have been cut with no mark to say so. */
const LONG_TEXT = 40;

/** Learns the operations of one source in one run. Lists and their entities teach each other, so they share it. */
export class Learner {
  private readonly visits = new Map<string, Pages>();
  private readonly drafts = new Map<Operation, Promise<Learned>>();
  /** The recipes of the lists whose rows were asked for. */
  private readonly listRecipes = new Map<Operation, Pick<Recipe, 'unlearned'>>();
  /** All that has been learned so far, whether it was asked for or needed on the way. */
  readonly finished = new Map<Operation, Learned>();

  constructor(
    private readonly visitor: Visitor,
    readonly source: Source,
    private readonly depth: keyof typeof SAMPLES,
    /** Pages that the run is about to read anyway. */
    private readonly wanted: { operation: Operation; leads: Lead[] } | undefined = undefined,
  ) {}

  async learn(operation: Operation): Promise<Learned> {
    const draft = await this.draft(operation);
    const learned =
      this.finished.get(operation) ??
      (operation.kind === 'list'
        ? await this.checkedAgainstDetail(operation, draft)
        : this.withFaultsOfRows(operation, draft));
    this.finished.set(operation, learned);
    return learned;
  }

  recipeOf(operation: Operation, { recipe }: Learned): Recipe {
    const [lesson, rowLessons] = [lessonOf(this.source, operation), rowLessonsOf(this.source, operation)];
    return {
      version: RECIPE_VERSION,
      operation: operation.name,
      lesson,
      ...(rowLessons.length > 0 && { rowLessons }),
      ...recipe,
    };
  }

  /** Why any check was left out. */
  hindrance(): 'policy' | 'outage' | undefined {
    return [...this.visits.values()].flatMap(({ hindrances }) => [...hindrances])[0];
  }

  pagesOf(operation: Operation): Pages {
    const { auth, kind, form, name } = operation;
    return entryOf(this.visits, `${auth} ${kind === 'list'} ${form && name}`, () => {
      const job = this.jobOf(operation);
      // A list's pages share their cookies, which a form that turns them may need.
      const jar = job.access.jar ?? (kind === 'list' ? createCookieJar(job.access.profile) : undefined);
      return this.pagesFor({ ...job, access: { ...job.access, jar } });
    });
  }

  protected pagesFor(job: Job): Pages {
    return new Pages(job, this.depth === 'quick');
  }

  /** A job that loads nothing, for the login, the checks and the revisions that every page of an operation passes. */
  jobOf(operation: Operation, url?: string): Job {
    const { run, access } = this.visitor;
    const load = { input: {}, fields: [] };
    return { run, access, source: this.source, operation, url, load, input: {}, batch: new Batch() };
  }

  /** The rows of the first list of this entity that can be read. */
  async rowsOf(entity: Operation): Promise<JsonObject[]> {
    const lists = listsOf(this.source, entity).filter(({ auth }) => !auth || this.visitor.access.profile);
    for (const list of lists.toSorted((a, b) => b.examples.length - a.examples.length)) {
      const rows = await this.pagesOf(list).ifAny(() => this.firstRows(list));
      if (rows?.length) return rows;
    }
    return [];
  }

  /** A list that has been learned already is only read, unless its recipe no longer finds its rows. */
  private async firstRows(list: Operation): Promise<JsonObject[]> {
    const url = list.examples[0]?.url ?? (list.url?.includes('{') ? undefined : list.url);
    if (!url) return [];
    const pages = this.pagesOf(list);
    const rowsBy = async (plan: Plan, snapshot: Snapshot): Promise<JsonObject[]> => {
      if (plan.reader.recipe) this.listRecipes.set(list, plan.reader.recipe);
      return (await onPage('read', plan, snapshot)).rows.map(valuesOf);
    };
    if (this.depth === 'quick' && !this.drafts.has(list)) {
      const plan = await planOf(this.jobOf(list));
      const { reader } = plan;
      const page = reader.recipe && (await pages.ifAny(() => pages.get(url, reader.recipe?.reach.tier === 'BROWSER')));
      const rows = page ? await rowsBy(plan, page) : [];
      if (rows.length) return rows;
    }
    const learned = learnsFromExamples(this.source, list) ? await this.draft(list) : undefined;
    if (learned) this.listRecipes.set(list, learned.recipe);
    // Rows that an answer has corrected must not teach their mistake again.
    const { layers } = await this.visitor.run.deps.knowledge.layers.inForce(this.jobOf(list));
    const { recipe } = answered({ recipe: learned && this.recipeOf(list, learned), layers });
    const reader = readerOf(this.source, list, recipe);
    const plan = { ...(await planOf(this.jobOf(list), null)), reader, layers: [] };
    return reader.list ? rowsBy(plan, learned?.pages[0]?.snapshot ?? (await pages.get(url, list.render))) : [];
  }

  private draft(operation: Operation): Promise<Learned> {
    return entryOf(this.drafts, operation, async () => {
      const pages = this.pagesOf(operation);
      pages.say(`Learning ${nameOf({ source: this.source, operation })}.`);
      const { isStaged } = await stagingOf(this.jobOf(operation));
      if (!isStaged || !operation.examples.length) return this.learnOn(pages, operation);
      const { byKey, input, url = '' } = operation;
      const isInAddress = byKey || input.every(({ name }) => templateNames(url).includes(name));
      const plain = isInAddress ? await this.learnOn(pages, operation) : undefined;
      if (plain && (!plain.recipe.unlearned?.length || !this.visitor.run.allows('BROWSER'))) return plain;
      const staged = await this.afterStages(operation);
      return plain && ruledFields(plain.recipe).length >= ruledFields(staged.recipe).length ? plain : staged;
    });
  }

  /** Learns on the pages that the operation's stages lead to, with each example's input. */
  private afterStages(operation: Operation): Promise<Learned> {
    const pages = entryOf(this.visits, `staged ${operation.name}`, () => new StagedPages(this.jobOf(operation)));
    const examples = operation.examples.map((example) => ({
      ...example,
      url: example.url && formAddress({ address: example.url, input: example.input }),
    }));
    return this.learnOn(pages, operation, examples);
  }

  private learnOn(pages: Pages, operation: Operation, examples = operation.examples): Promise<Learned> {
    const { source } = this;
    const { rows, next } = operation;
    const isStaged = pages instanceof StagedPages;
    const render = operation.render || isStaged;
    const lesson = { fields: fieldsToLearn(source, operation), settings: source.values, render };
    if (operation.kind === 'list') {
      const own = {
        rows,
        hasNext: next !== undefined,
        identity: identityOf(operation),
        hasDetail: hasDetail(source, operation),
        inDetail: fieldsInDetail(source, operation),
      };
      return learnList(pages, { ...lesson, ...own, examples, ownPage: (url) => ownPage(url, source) });
    }
    return learnRecord(pages, {
      ...lesson,
      examples: examples.map(({ url, records: [values = {}] }) => ({ url, values })),
      leads: isStaged ? undefined : (snapshots) => this.leadsOf(operation, snapshots),
    });
  }

  private async leadsOf(operation: Operation, examples: Snapshot[]): Promise<Lead[]> {
    const inRows = leadsInRows(await this.rowsOf(operation), operation.shape);
    const wanted = this.wanted?.operation === operation ? this.wanted.leads : [];
    const taken = new Set([...examples.map(({ url }) => url), ...operation.examples.map(({ url }) => url)]);
    const inLinks = operation.byKey ? await tryOn('leadsInLinks', examples, operation.shape.template) : [];
    const leads = [...inRows, ...wanted, ...inLinks].filter(
      ({ url }) => ownPageIfAny(url, this.source) && !taken.has(url) && taken.add(url),
    );
    return leads.slice(0, SAMPLES[this.depth]);
  }

  /** A field that only a list's rows could have taught fails for the reason that they did. */
  private withFaultsOfRows(entity: Operation, draft: Learned): Learned {
    const { rules, rendered, unlearned = [] } = draft.recipe;
    const isOpen = ({ field = '' }: Failure): boolean =>
      fieldsToLearn(this.source, entity).some(({ name }) => name === field) &&
      !(field in (rendered ?? rules).fields) &&
      !unlearned.some((other) => other.field === field);
    const inherited = listsOf(this.source, entity)
      .flatMap((list) => this.listRecipes.get(list)?.unlearned ?? [])
      .filter(isOpen);
    return inherited.length
      ? { ...draft, recipe: { ...draft.recipe, unlearned: [...unlearned, ...inherited] } }
      : draft;
  }

  /** Takes from a list the fields that its rows cut short or show otherwise, so that the rows' own pages supply them. */
  private async checkedAgainstDetail(list: Operation, draft: Learned): Promise<Learned> {
    const entity = lookupOf(this.source, list.shape);
    const rows = draft.pages.flatMap(({ records }) => records);
    if (
      !entity?.examples.length ||
      !learnsFromExamples(this.source, entity) ||
      (entity.auth && !this.visitor.access.profile)
    )
      return draft;
    if (this.depth === 'quick' && !mayBeMisread(rows)) return draft;
    const details = (await this.pagesOf(entity).ifAny(() => this.learn(entity)))?.pages ?? [];
    const leads = leadsInRows(rows, list.shape);
    const inDetail = fieldsInDetail(this.source, list);
    const cuts = list.shape.fields.flatMap(({ name, type }): Failure[] => {
      const cut = details.find(({ snapshot, records: [record] }) => {
        const [listed, whole] = [leads.find(({ url }) => url === snapshot.url)?.row?.[name], record?.[name]];
        if (listed === undefined || whole === undefined) return false;
        const comparison = compare(listed, whole, type);
        return comparison === 'less' || (comparison === 'different' && whole !== null && inDetail.includes(name));
      });
      const message = `The list does not show the ${name} that ${cut?.snapshot.url} does, so each row's own page supplies it.`;
      return cut ? [{ code: 'NOT_LEARNED', field: name, message }] : [];
    });
    const without = <Value>(byField: Record<string, Value>): Record<string, Value> =>
      filterEntries(byField, (_, name) => !cuts.some(({ field }) => field === name));
    const { rules, verified } = draft.recipe;
    const trials = details.flatMap(({ snapshot: { url }, records: [record = {}] }): Trial[] => {
      const row = leads.find((lead) => lead.url === url)?.row;
      const readings = mapValues(row ?? {}, (value): Reading => ({ state: 'found', value }));
      // A page whose rule the rows taught, or that an example names, bears out nothing new.
      const isExample = entity.examples.some((example) => example.url === url);
      const own = filterEntries(record, (_, name) => inDetail.includes(name));
      return row && !isExample ? [{ url, records: [readings], row: own }] : [];
    });
    const ruled = list.shape.fields.filter(
      ({ name }) => name in verified.fields && !draft.doubts.some(({ field }) => field === name),
    );
    const borneOut = { ...verified.fields, ...verify(ruled, trials).verified.fields };
    const recipe = {
      ...draft.recipe,
      rules: { ...rules, fields: without(rules.fields) },
      verified: { ...verified, fields: without(borneOut) },
    };
    return { ...draft, recipe, doubts: [...draft.doubts, ...cuts] };
  }
}

/** Arrays, long texts, texts of which several stop at the same greatest length, and those that only sometimes hold a price. */
function mayBeMisread(rows: JsonObject[]): boolean {
  return [...new Set(rows.flatMap(Object.keys))].some((name) => {
    const values = rows.map((row) => row[name]);
    const lengths = values.flatMap((value) =>
      typeof value === 'string' && !/^https?:|^\d{4}-\d\d/.test(value) ? value.length : [],
    );
    const longest = Math.max(0, ...lengths);
    const atLimit = lengths.filter((length) => length >= longest - 1).length;
    const priced = values.filter((value) => typeof value === 'string' && /\p{Sc}/u.test(value)).length;
    return (
      (priced > 0 && priced < lengths.length) ||
      values.some(Array.isArray) ||
      longest >= LONG_TEXT ||
      (longest >= 12 && atLimit >= 3 && atLimit < lengths.length) ||
      (longest >= 20 && atLimit >= 2)
    );
  });
}

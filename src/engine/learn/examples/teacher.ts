import { entryOf } from '../../../contracts/entry-of.js';
import type { Failure } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import { RECIPE_VERSION, type Recipe } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { lookupOf, type Operation, type Source } from '../../../contracts/source.js';
import { compare } from '../../induce/compare.js';
import { type Guard, Pages } from '../../reach/pages.js';
import { signedIn } from '../../reach/session.js';
import { checkPage, type Visitor } from '../../reach/visit.js';
import {
  fieldsInDetail,
  fieldsToLearn,
  hasDetail,
  identityOf,
  learnsFromExamples,
  lessonOf,
  listsOf,
} from '../../read/lesson.js';
import { readerOf } from '../../read/reader.js';
import { type Job, nameOf, ownPage } from '../../run/job.js';
import { leadsInLinks, leadsInRows } from './leads.js';
import type { Learned } from './learned.js';
import { learnList } from './list.js';
import { type Lead, learnRecord } from './record.js';

/** How many other pages a record's rules are sharpened and verified on. */
const SAMPLES = { quick: 4, thorough: 8 } as const;
/** A text of this length may have been cut with no mark to say so. */
const LONG_TEXT = 40;

/** Learns the operations of one source in one run. Lists and their entities teach each other, so they share it. */
export class Teacher {
  private readonly visits = new Map<boolean, Pages>();
  private readonly drafts = new Map<Operation, Promise<Learned>>();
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
        : await this.withFaultsOfRows(operation, draft));
    this.finished.set(operation, learned);
    return learned;
  }

  recipeOf(operation: Operation, { recipe }: Learned): Recipe {
    return { version: RECIPE_VERSION, operation: operation.name, lesson: lessonOf(this.source, operation), ...recipe };
  }

  /** Why any check was left out. */
  hindrance(): 'policy' | 'outage' | undefined {
    return [...this.visits.values()].flatMap(({ hindrances }) => [...hindrances])[0];
  }

  pagesOf(operation: Operation): Pages {
    const guard: Guard = (url, visit) => {
      const job = this.jobOf(operation, url);
      return signedIn(job, () => visit((snapshot) => checkPage(job, snapshot)));
    };
    return entryOf(this.visits, operation.auth, () => new Pages(this.visitor, guard));
  }

  /** A job that loads nothing, for the login, the checks and the revisions that every page of an operation passes. */
  jobOf(operation: Operation, url?: string): Job {
    const { run, access } = this.visitor;
    return { run, access, source: this.source, operation, url, load: { input: {}, fields: [] }, input: {}, batch: [] };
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

  private async firstRows(list: Operation): Promise<JsonObject[]> {
    const learned = learnsFromExamples(this.source, list) ? await this.draft(list) : undefined;
    const url = list.examples[0]?.url ?? (list.url?.includes('{') ? undefined : list.url);
    const read = readerOf(this.source, list, learned && this.recipeOf(list, learned)).list;
    if (!read || !url) return [];
    const reading = read(learned?.pages[0]?.snapshot ?? (await this.pagesOf(list).get(url, list.render)));
    return reading.state === 'found' ? reading.rows.map(valuesOf) : [];
  }

  private draft(operation: Operation): Promise<Learned> {
    return entryOf(this.drafts, operation, () => {
      const { source } = this;
      const { examples, render, rows, next } = operation;
      const pages = this.pagesOf(operation);
      const lesson = { fields: fieldsToLearn(source, operation), settings: source.values, render };
      pages.say(`Learning ${nameOf({ source, operation })}.`);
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
      const shown = examples.map(({ url, records: [values = {}] }) => ({ url, values }));
      return learnRecord(pages, {
        ...lesson,
        examples: shown,
        leads: (snapshots) => this.leadsOf(operation, snapshots),
      });
    });
  }

  private async leadsOf(operation: Operation, examples: Snapshot[]): Promise<Lead[]> {
    const inRows = leadsInRows(await this.rowsOf(operation), operation.shape);
    const wanted = this.wanted?.operation === operation ? this.wanted.leads : [];
    const taken = new Set([...examples.map(({ url }) => url), ...operation.examples.map(({ url }) => url)]);
    const inLinks = operation.byKey ? leadsInLinks(examples, operation.shape.template) : [];
    const leads = [...inRows, ...wanted, ...inLinks].filter(
      ({ url }) => this.isOwn(url) && !taken.has(url) && taken.add(url),
    );
    return leads.slice(0, SAMPLES[this.depth]);
  }

  private isOwn(url: string): boolean {
    try {
      return Boolean(ownPage(url, this.source));
    } catch {
      return false;
    }
  }

  /** A field that only a list's rows could have taught fails for the reason that they did. */
  private async withFaultsOfRows(entity: Operation, draft: Learned): Promise<Learned> {
    const { rules, rendered, unlearned = [] } = draft.recipe;
    const lists = await Promise.all(
      listsOf(this.source, entity).map((list) => this.drafts.get(list)?.catch(() => undefined)),
    );
    const isOpen = ({ field = '' }: Failure): boolean =>
      fieldsToLearn(this.source, entity).some(({ name }) => name === field) &&
      !(field in (rendered ?? rules).fields) &&
      !unlearned.some((other) => other.field === field);
    const inherited = lists.flatMap((list) => list?.recipe.unlearned ?? []).filter(isOpen);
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
      Object.fromEntries(Object.entries(byField).filter(([name]) => !cuts.some(({ field }) => field === name)));
    const { rules, verified } = draft.recipe;
    const recipe = {
      ...draft.recipe,
      rules: { ...rules, fields: without(rules.fields) },
      verified: { ...verified, fields: without(verified.fields) },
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

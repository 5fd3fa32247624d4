import { type Field, itemType, type ValueContext } from '../../../contracts/field.js';
import type { Json, JsonObject } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import { ruledFields } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import type { Sample, Sampled } from '../../induce/from-rows.js';
import { learnedRecord } from '../../induce/threaded.js';
import { type Trial, verify } from '../../induce/verify.js';
import { isShell, mayRenderMore } from '../../page/shell.js';
import type { Cheapest } from '../../reach/cheapest-page.js';
import type { Pages } from '../../reach/pages.js';
import { readRecipe } from '../../read/recipe.js';
import { isSameKind, readRules } from '../../read/rules/read-rules.js';
import type { Scope } from '../../read/rules/scope.js';
import { excused, type Shown } from './excuse.js';
import { blamed, doubtsIn, examplePages, faultsIn, type Learned } from './learned.js';

/** Another page of the examples' kind, and what a list's row shows of it. */
export interface Lead {
  url: string;
  row?: JsonObject;
}

export interface RecordLesson {
  fields: Field[];
  /** One that brings its own page is not fetched. */
  examples: { url?: string; snapshot?: Snapshot; values: JsonObject }[];
  settings?: ValueContext;
  /** The static page is not to be trusted. */
  render?: boolean;
  /** Finds other pages of the kind, given the examples' own. */
  leads?(pages: Snapshot[]): Promise<Lead[]>;
}

interface Pass extends Sampled {
  examples: Snapshot[];
  shown: Shown[];
}

/** Learns how to read one kind of page: from the static page if it shows the values, else from the rendered one. */
export async function learnRecord(pages: Pages, lesson: RecordLesson): Promise<Learned> {
  const wantsBrowser = (plain: Pass): boolean =>
    // Parts of a value may be on the static page, as a reply's author is in a byline, while the whole comes by script.
    (plain.problems.some(({ kind }) => kind === 'missing' || kind === 'contradiction') || !count(plain)) &&
    lesson.examples.every(({ snapshot }) => !snapshot) &&
    [...plain.examples, ...plain.seen.map(({ snapshot }) => snapshot)].some(mayRenderMore);
  const passes = await pages.cheapest((inBrowser) => learnPass(pages, lesson, inBrowser), wantsBrowser, lesson.render);
  const { recipe, ...learned } = bestOf(passes, lesson);
  const unlearned = recipe.unlearned && excused(recipe.unlearned, passes.last.shown, lesson.fields, lesson.settings);
  return { ...learned, recipe: { ...recipe, unlearned } };
}

function bestOf({ plain, rendered, obstacle }: Cheapest<Pass>, lesson: RecordLesson): Learned {
  if (plain && (!rendered || count(rendered) <= count(plain))) {
    const isEmpty = !count(plain) && plain.examples.every(isShell);
    // On a shell, the closest text worth naming is on the rendered page.
    const learned = conclude(lesson, isEmpty && rendered ? rendered : plain, {
      reach: { tier: 'HTML' },
      rules: plain.rules,
    });
    if (!obstacle) return learned;
    const unlearned = blamed(learned.recipe.unlearned ?? [], obstacle, isEmpty);
    return { ...learned, recipe: { ...learned.recipe, unlearned }, wantsBrowser: true };
  }
  const { rules } = rendered as Pass;
  const isUseful = plain && count(plain) > 0;
  const both = isUseful ? { rules: plain.rules, rendered: rules } : { rules };
  return conclude(lesson, rendered as Pass, { reach: { tier: isUseful ? 'HTML' : 'BROWSER' }, ...both });
}

function count(learned: Pick<Sampled, 'rules'>): number {
  return ruledFields(learned).length;
}

async function learnPass(pages: Pages, lesson: RecordLesson, rendered: boolean): Promise<Pass> {
  const { fields, settings } = lesson;
  const shown = await examplePages(lesson.examples, (url, { values }) =>
    pages.get(url, rendered, lesson.render ? undefined : showsAll(fields, values, settings)),
  );
  const induction = {
    fields,
    settings,
    examples: shown.map(({ snapshot, values }) => ({ scope: { snapshot }, values })),
  };
  const examples = shown.map(({ snapshot }) => snapshot);
  const isOnPage = (): boolean =>
    induction.examples.some(({ scope, values }) =>
      fields.some((field) => isFound(scope, field, values[field.name], settings)),
    );
  const leads = lesson.leads && (!examples.length || isOnPage()) ? await lesson.leads(examples) : [];

  // What the examples teach alone is needed only to judge a page that no row vouches for, or one that is still loading.
  const { aside } = pages.visitor.run;
  let first: Promise<Sampled> | undefined;
  const alone = (): Promise<Sampled> => {
    first ??= aside(learnedRecord(induction, []));
    return first;
  };
  const taught = rendered && !lesson.render && leads.length ? await alone() : undefined;
  const isWhole =
    taught &&
    ((snapshot: Snapshot): boolean =>
      count(taught) > 0 &&
      Object.values(readRules(taught.rules, fields, { snapshot }, settings)).every(({ state }) => state === 'found'));
  const visits = leads.map(async ({ url, row }): Promise<Sample[]> => {
    const snapshot = await pages.ifAny(() => pages.get(url, rendered, isWhole));
    if (!snapshot || examples.some((example) => example.url === snapshot.url)) return [];
    return row || isSameKind((await alone()).rules, fields, { snapshot }, settings) ? [{ snapshot, row }] : [];
  });
  const samples = (await Promise.all(visits)).flat();
  return { ...(await (samples.length ? aside(learnedRecord(induction, samples)) : alone())), examples, shown };
}

function isFound(scope: Scope, field: Field, value: Json | undefined, settings?: ValueContext): boolean {
  if (value === undefined || value === null) return false;
  const { elements, json } = findValue(scope, field, value, settings);
  return elements.length + json.length > 0 || itemType(field.type).kind === 'object';
}

function showsAll(fields: Field[], values: JsonObject, settings?: ValueContext): (snapshot: Snapshot) => boolean {
  const known = fields.filter(({ name }) => [values[name] ?? []].flat().length > 0);
  return (snapshot) =>
    known.every((field) =>
      [values[field.name] ?? null]
        .flat()
        .every((value) => findValue({ snapshot }, field, value, settings).elements.length > 0),
    );
}

type Reading = Pick<Learned['recipe'], 'reach' | 'rules' | 'rendered'>;

function trialOf({ snapshot, row }: Sample, recipe: Reading, { fields, settings }: RecordLesson): Trial {
  return { url: snapshot.url, row, records: [readRecipe(recipe, fields, snapshot, settings)] };
}

function conclude(lesson: RecordLesson, pass: Pass, recipe: Reading): Learned {
  const { fields, settings } = lesson;
  const ruled = fields.filter(({ name }) => name in pass.rules.fields);
  const { verified, doubts } = verify(
    ruled,
    pass.unseen.map((sample) => trialOf(sample, recipe, lesson)),
  );
  const ambiguous = doubtsIn(pass.problems);
  for (const { field = '' } of ambiguous) verified.fields[field] = 0;
  // A rule that only rows have taught would agree with them even if they were read wrongly.
  for (const { name } of ruled) if (!lesson.examples.some(({ values }) => name in values)) verified.fields[name] = 0;
  const learnedFrom = [...pass.examples, ...pass.seen.map(({ snapshot }) => snapshot)];
  const snapshots = [...learnedFrom, ...pass.unseen.map(({ snapshot }) => snapshot)];
  const unlearned = faultsIn(pass.problems);
  return {
    recipe: {
      ...recipe,
      ...(unlearned.length > 0 && { unlearned }),
      learnedFrom: learnedFrom.map(({ url }) => url),
      verified,
    },
    doubts: [...ambiguous, ...doubts.filter(({ field }) => !ambiguous.some((other) => other.field === field))],
    pages: snapshots.map((snapshot) => ({
      snapshot,
      records: [valuesOf(readRecipe(recipe, fields, snapshot, settings))],
    })),
  };
}

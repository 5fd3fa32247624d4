import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import { type Readings, valuesOf } from '../../../contracts/reading.js';
import { ruledFields } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Sample, Sampled } from '../../induce/from-rows.js';
import { learnedRecord } from '../../induce/threaded.js';
import { verify } from '../../induce/verify.js';
import { mayRenderMore } from '../../page/shell.js';
import { areShells } from '../../page/threads/facts.js';
import type { Cheapest } from '../../reach/cheapest-page.js';
import type { Pages } from '../../reach/pages.js';
import { excused, type Shown } from './excuse.js';
import type { Lead } from './leads.js';
import { blamed, doubtsIn, examplePages, faultsIn, type Learned } from './learned.js';
import { tryOn } from './record-trials.js';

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
  const { recipe, ...learned } = await bestOf(passes, lesson);
  const unlearned =
    recipe.unlearned && (await excused(recipe.unlearned, passes.last.shown, lesson.fields, lesson.settings));
  return { ...learned, recipe: { ...recipe, unlearned } };
}

async function bestOf({ plain, rendered, obstacle }: Cheapest<Pass>, lesson: RecordLesson): Promise<Learned> {
  if (plain && (!rendered || count(rendered) <= count(plain))) {
    const isEmpty = !count(plain) && (await areShells(plain.examples));
    // On a shell, the closest text worth naming is on the rendered page.
    const learned = await conclude(lesson, isEmpty && rendered ? rendered : plain, {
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
    pages.get(
      url,
      rendered,
      lesson.render ? undefined : (snapshot) => tryOn('showsAll', snapshot, values, { fields, settings }),
    ),
  );
  const induction = {
    fields,
    settings,
    examples: shown.map(({ snapshot, values }) => ({ scope: { snapshot }, values })),
  };
  const examples = shown.map(({ snapshot }) => snapshot);
  const isOnPage = async (): Promise<boolean> =>
    (
      await Promise.all(shown.map(({ snapshot, values }) => tryOn('hasAny', snapshot, values, { fields, settings })))
    ).includes(true);
  const leads = lesson.leads && (!examples.length || (await isOnPage())) ? await lesson.leads(examples) : [];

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
    (async (snapshot: Snapshot): Promise<boolean> =>
      count(taught) > 0 && tryOn('isWhole', snapshot, taught.rules, { fields, settings }));
  const visits = leads.map(async ({ url, row }): Promise<Sample[]> => {
    const snapshot = await pages.ifAny(() => pages.get(url, rendered, isWhole));
    if (!snapshot || examples.some((example) => example.url === snapshot.url)) return [];
    return row || (await tryOn('isSameKind', snapshot, (await alone()).rules, { fields, settings }))
      ? [{ snapshot, row }]
      : [];
  });
  const samples = (await Promise.all(visits)).flat();
  return { ...(await (samples.length ? aside(learnedRecord(induction, samples)) : alone())), examples, shown };
}

type Reading = Pick<Learned['recipe'], 'reach' | 'rules' | 'rendered'>;

async function conclude({ fields, settings, examples }: RecordLesson, pass: Pass, recipe: Reading): Promise<Learned> {
  const ruled = fields.filter(({ name }) => name in pass.rules.fields);
  const read = (samples: Sample[]): Promise<(Sample & { readings: Readings })[]> =>
    Promise.all(
      samples.map(async (sample) => ({
        ...sample,
        readings: await tryOn('read', sample.snapshot, recipe, { fields, settings }),
      })),
    );
  const seen = await read([...pass.examples.map((snapshot) => ({ snapshot })), ...pass.seen]);
  const unseen = await read(pass.unseen);
  const trials = unseen.map(({ snapshot, row, readings }) => ({ url: snapshot.url, row, records: [readings] }));
  const { verified, doubts } = verify(ruled, trials);
  const ambiguous = doubtsIn(pass.problems);
  for (const { field = '' } of ambiguous) verified.fields[field] = 0;
  // A rule that only rows have taught would agree with them even if they were read wrongly.
  for (const { name } of ruled) if (!examples.some(({ values }) => name in values)) verified.fields[name] = 0;
  const unlearned = faultsIn(pass.problems);
  return {
    recipe: {
      ...recipe,
      ...(unlearned.length > 0 && { unlearned }),
      learnedFrom: seen.map(({ snapshot }) => snapshot.url),
      verified,
    },
    doubts: [...ambiguous, ...doubts.filter(({ field }) => !ambiguous.some((other) => other.field === field))],
    pages: [...seen, ...unseen].map(({ snapshot, readings }) => ({ snapshot, records: [valuesOf(readings)] })),
  };
}

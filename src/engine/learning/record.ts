import type { Field, ValueContext } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Rules } from '../../contracts/rule.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { valuesRead } from '../learn/compare.js';
import { findValue } from '../learn/find.js';
import { induceWithRows, type Sample } from '../learn/from-rows.js';
import type { Induced } from '../learn/induce.js';
import { verify } from '../learn/verify.js';
import { readRecipe } from '../read/recipe.js';
import { isSameKind } from '../read/rules/read-rules.js';
import { isShell, mayRenderMore } from '../read/shell.js';
import { blamed, doubtsIn, faultsIn, type Learned, tryRendered } from './learned.js';
import { examplePages, type Pages } from './pages.js';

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

interface Pass extends Induced {
  examples: Snapshot[];
  /** Those that the rules were sharpened on, and those kept back to verify them. */
  seen: Sample[];
  unseen: Sample[];
}

/** Learns how to read one kind of page: from the static page if it shows the values, else from the rendered one. */
export async function learnRecord(pages: Pages, lesson: RecordLesson): Promise<Learned> {
  const plain = lesson.render ? undefined : await learnPass(pages, lesson, false);
  const isMissing = plain?.problems.some(({ kind }) => kind === 'missing') || (plain && !count(plain));
  const canRender =
    lesson.examples.every(({ snapshot }) => !snapshot) &&
    [...(plain?.examples ?? []), ...(plain?.seen ?? []).map(({ snapshot }) => snapshot)].some(mayRenderMore);
  if (plain && !(isMissing && canRender))
    return conclude(lesson, plain, { reach: { tier: 'HTML' }, rules: plain.rules });

  if (plain) pages.say('Some values are not on the static page; trying the browser.');
  const rendering = (): Promise<Pass> => learnPass(pages, lesson, true);
  const { result: rendered, obstacle } = plain
    ? await tryRendered(rendering)
    : { result: await rendering(), obstacle: undefined };
  if (plain && (!rendered || count(rendered) <= count(plain))) {
    const isEmpty = !count(plain) && plain.examples.every(isShell);
    // On a shell, the closest text worth naming is on the rendered page.
    const learned = conclude(lesson, isEmpty && rendered ? rendered : plain, {
      reach: { tier: 'HTML' },
      rules: plain.rules,
    });
    const unlearned = blamed(learned.recipe.unlearned ?? [], obstacle, isEmpty);
    return { ...learned, recipe: { ...learned.recipe, unlearned }, wantsBrowser: obstacle !== undefined };
  }
  const { rules } = rendered as Pass;
  const isUseful = plain && count(plain) > 0;
  return conclude(
    lesson,
    rendered as Pass,
    isUseful ? { reach: { tier: 'HTML' }, rules: plain.rules, rendered: rules } : { reach: { tier: 'BROWSER' }, rules },
  );
}

function count({ rules }: { rules: Rules }): number {
  return Object.keys(rules.fields).length;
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
  const alone = { ...induceWithRows(induction, []), examples, seen: [], unseen: [] };
  if (!lesson.leads || (examples.length && !count(alone))) return alone;

  const isWhole = (snapshot: Snapshot): boolean =>
    count(alone) > 0 &&
    Object.values(readRecipe({ reach: { tier: 'BROWSER' }, rules: alone.rules }, fields, snapshot, settings)).every(
      ({ state }) => state === 'found',
    );
  const visits = (await lesson.leads(examples)).map(async ({ url, row }): Promise<Sample[]> => {
    const snapshot = await pages.ifAny(() => pages.get(url, rendered, lesson.render ? undefined : isWhole));
    if (!snapshot || examples.some((example) => example.url === snapshot.url)) return [];
    // A link that only looks like the examples' own may lead to any kind of page.
    return row || isSameKind(alone.rules, fields, { snapshot }, settings) ? [{ snapshot, row }] : [];
  });
  const samples = (await Promise.all(visits)).flat();
  const taught = examples.length ? Math.floor(samples.length / 2) : Math.ceil(samples.length / 2);
  const [seen, unseen] = [samples.slice(0, taught), samples.slice(taught)];
  if (!seen.length) return { ...alone, unseen };
  const induced = induceWithRows(induction, seen);
  // A page that was kept back and shows a fault is worth more as an example than as a witness.
  const faulty = unseen.filter(
    (sample) =>
      sample.row &&
      verify(fields, [trialOf(sample, { reach: { tier: 'HTML' }, rules: induced.rules }, lesson)]).doubts.length,
  );
  const mended = faulty.length ? induceWithRows(induction, [...seen, ...faulty]) : induced;
  const isMended = faulty.some(
    (sample) =>
      !verify(fields, [trialOf(sample, { reach: { tier: 'HTML' }, rules: mended.rules }, lesson)]).doubts.length,
  );
  if (!isMended) return { ...induced, examples, seen, unseen };
  return {
    ...mended,
    examples,
    seen: [...seen, ...faulty],
    unseen: unseen.filter((sample) => !faulty.includes(sample)),
  };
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

function trialOf(
  { snapshot, row }: Sample,
  recipe: Reading,
  { fields, settings }: RecordLesson,
): Parameters<typeof verify>[1][number] {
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
      records: [valuesRead(readRecipe(recipe, fields, snapshot, settings))],
    })),
  };
}

import type { Failure } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { type JsonObject, stableJson } from '../../../contracts/json.js';
import type { ListRule, RowIdentity } from '../../../contracts/list-rule.js';
import { valuesOf } from '../../../contracts/reading.js';
import { without } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { ListExample } from '../../induce/list/example-rows.js';
import type { InducedList } from '../../induce/list/induce-list.js';
import { rowFields } from '../../induce/list/learn-rows.js';
import { learnedList } from '../../induce/threaded.js';
import { verify } from '../../induce/verify.js';
import { mayRenderMore } from '../../page/shell.js';
import { areShells } from '../../page/threads/facts.js';
import type { Pages } from '../../reach/pages.js';
import { excused } from './excuse.js';
import { blamed, doubtsIn, examplePages, faultsIn, type Learned } from './learned.js';
import { rowLessonOf, tryOn } from './list-trials.js';
import { learnPaging, namesOn } from './paging.js';

export interface ListLesson {
  fields: Field[];
  examples: { url?: string; records: JsonObject[]; notRecords?: JsonObject[] }[];
  settings?: ValueContext;
  render?: boolean;
  identity?: RowIdentity;
  /** What the author has written needs no learning. */
  rows?: string;
  hasNext?: boolean;
  /** The rows' own pages can supply what the rows do not show. */
  hasDetail?: boolean;
  /** The fields that those pages have a way of their own to. */
  inDetail: string[];
  /** Throws for an address that the source may not visit. */
  ownPage(url: string): string;
}

interface Pass extends InducedList {
  examples: Snapshot[];
  shown: ListExample[];
}

/** Learns a list's rows and its paging, and verifies both on its next page. */
export async function learnList(pages: Pages, lesson: ListLesson): Promise<Learned> {
  const { pass, obstacle, last } = await bestPass(pages, lesson);
  const { problems, examples } = pass;
  const unsure = doubtsIn(problems).map(({ field = '' }) => field);
  // A value whose place in the rows is in doubt is better taken from the row's own page.
  const leftOut = unsure.filter((name) => lesson.inDetail.includes(name));
  const rule = pass.rule && without(pass.rule, leftOut);
  const shown = last.shown.map((example) => ({ ...example, values: example.records[0] ?? {} }));
  const blame = blamed(faultsIn(problems), obstacle, obstacle !== undefined && (await areShells(examples)));
  const faults = await excused(blame, shown, lesson.fields, lesson.settings);
  const reach = { tier: examples[0]?.rendered ? 'BROWSER' : 'HTML' } as const;
  const learnedFrom = examples.map(({ url }) => url);
  const wantsBrowser = obstacle !== undefined;
  if (!rule) {
    return {
      recipe: { reach, rules: { fields: {} }, unlearned: faults, learnedFrom, verified: { pages: [], fields: {} } },
      doubts: [],
      pages: [],
      wantsBrowser,
    };
  }

  const notPaging: string[] = [];
  const turned = lesson.hasNext ? undefined : await learnPaging(pages, lesson, pass, rule, notPaging);
  const later = turned?.snapshot;
  const learned = later ? await withoutRepeatedRows(rule, lesson, pass, later) : rule;
  const read = await Promise.all(
    [...examples, ...(later ? [later] : [])].map(async (page) => {
      // A rendered page's rows are compared with its traffic, so all of them are needed.
      const { rows, body } = await tryOn(
        'rows',
        page,
        learned,
        rowLessonOf(lesson),
        pages.isForQuery && !page.rendered,
      );
      return { snapshot: body === undefined ? page : { ...page, body }, rows };
    }),
  );
  const ruled = rowFields(lesson.fields, lesson.identity).filter(({ name }) => name in learned.rules.fields);
  const { verified, doubts } = verify(
    ruled,
    read.slice(examples.length).map(({ snapshot, rows }) => ({ url: snapshot.url, records: rows })),
  );
  for (const name of unsure) if (name in verified.fields) verified.fields[name] = 0;
  const unlearned = faults.filter(
    ({ field = '' }) => !(field in learned.rules.fields) && !lesson.inDetail.includes(field),
  );
  const isInDoubt =
    !lesson.hasNext && !turned && pass.pagings.some(({ isLongShot }) => !isLongShot) && pages.hindrances.size > 0;
  if (isInDoubt) {
    const hint = 'Run sitegraph learn with a browser and no limit on fetches.';
    doubts.push({
      code: 'NOT_LEARNED',
      message: `${learnedFrom[0]} may have more rows, and the way to them could not be tried.`,
      hint,
    });
  }
  const leftToDetail = faults.filter((fault) => !unlearned.includes(fault));
  return {
    recipe: {
      reach,
      ...learned,
      paging: turned?.paging,
      ...(notPaging.length > 0 && { notPaging }),
      ...(unlearned.length > 0 && { unlearned }),
      learnedFrom,
      verified: { ...verified, ...(turned && { paging: later !== undefined }) },
    },
    doubts: [...leftToDetail, ...doubtsIn(problems), ...doubts],
    pages: read.map(({ snapshot, rows }) => ({ snapshot, records: rows.map(valuesOf) })),
    wantsBrowser: wantsBrowser && unlearned.length > 0,
  };
}

/** Rows that come again on the next page may be those of a box beside the list, so its rows are sought once more. */
async function withoutRepeatedRows(
  rule: ListRule,
  lesson: ListLesson,
  { shown, examples }: Pass,
  later: Snapshot,
): Promise<ListRule> {
  if (lesson.rows || !('css' in rule.rows)) return rule;
  const again = new Set(await namesOn(rule, lesson, later));
  const names = await Promise.all(examples.map((snapshot) => namesOn(rule, lesson, snapshot)));
  if (!names.flat().some((name) => again.has(name))) return rule;
  const rows = await tryOn(
    'rowsAgain',
    [...examples, later],
    { ...rowLessonOf(lesson), examples: shown, later },
    rule.rows,
  );
  return rows && (await namesOn({ ...rule, rows }, lesson, later)).length ? { ...rule, rows } : rule;
}

/** What the static pages teach, or the rendered ones if they teach more. */
async function bestPass(pages: Pages, lesson: ListLesson): Promise<{ pass: Pass; last: Pass; obstacle?: Failure }> {
  const { plain, rendered, obstacle, last } = await pages.cheapest(
    (inBrowser) => learnPass(pages, lesson, inBrowser),
    (pass) => lacksValues(pass, lesson) && pass.examples.some(mayRenderMore),
    lesson.render,
  );
  if (!plain || !rendered) return { pass: last, last, obstacle };
  // When neither teaches anything, the page that came closer has the more telling faults.
  const isCloser =
    !plain.rule && ((await areShells(plain.examples)) || rendered.problems.length < plain.problems.length);
  return { pass: worthOf(rendered) > worthOf(plain) || isCloser ? rendered : plain, last };
}

async function learnPass(pages: Pages, lesson: ListLesson, rendered: boolean): Promise<Pass> {
  const examples = await examplePages(lesson.examples, (url, { records }) =>
    pages.get(
      url,
      rendered,
      lesson.render ? undefined : (snapshot) => tryOn('shows', snapshot, records, rowLessonOf(lesson)),
    ),
  );
  const { rule, ...induced } = await pages.visitor.run.aside(learnedList({ ...lesson, examples }));
  const isChance = rule && faultsIn(induced.problems).length > 0 && (await areChanceRows(rule, examples));
  return {
    ...induced,
    rule: isChance ? undefined : rule,
    shown: examples,
    examples: examples.map(({ snapshot }) => snapshot),
  };
}

/**
 * Where some of the examples' values were not found, the rest may be words that the page has anyway. They show a list only
 * if they tell the example rows apart, and are where a visitor can see them.
 */
async function areChanceRows({ rows, rules }: ListRule, examples: ListExample[]): Promise<boolean> {
  const records = examples.flatMap((example) => example.records);
  const found = records.map((record) => stableJson(Object.keys(rules.fields).map((name) => record[name])));
  const pages = examples.map(({ snapshot }) => snapshot);
  return (records.length > 1 && new Set(found).size === 1) || tryOn('areHidden', pages, rows);
}

/** A browser for every page of the list costs more than the detail page does for one field. */
function lacksValues({ rule, problems }: Pass, lesson: ListLesson): boolean {
  return (
    !rule ||
    problems.some(
      ({ kind, field }) =>
        (kind === 'missing' || kind === 'contradiction') &&
        !lesson.inDetail.includes(field) &&
        !(field in rule.rules.fields),
    )
  );
}

function worthOf({ rule }: Pass): number {
  return Object.keys(rule?.rules.fields ?? {}).length;
}

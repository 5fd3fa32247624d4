// What learning a list asks of a page once it has rules to try, in another thread where the page is heavy.

import { entryOf } from '../../../contracts/entry-of.js';
import { stableJson } from '../../../contracts/json.js';
import type { ElementRows, ListRule, RowsRule } from '../../../contracts/list-rule.js';
import { type NextPage, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import { type ListExample, rowsInElements } from '../../induce/list/example-rows.js';
import type { PagingGuess } from '../../induce/list/json-guesses.js';
import { guessPaging } from '../../induce/list/learn-paging.js';
import { type ListLesson, rowFields } from '../../induce/list/learn-rows.js';
import { LONG_LIST, sampleOf } from '../../induce/list/sample.js';
import { memoize } from '../../page/dom.js';
import { lineOf } from '../../page/text.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { isHidden } from '../../page/visibility.js';
import { countsDown } from '../../read/list/count-down.js';
import { nextPageOf } from '../../read/list/next-page.js';
import { findRows, type ListOptions, readList } from '../../read/list/read-list.js';

/** How rows are read, as plain data. */
export type RowLesson = Pick<ListLesson, 'fields' | 'identity' | 'settings'> & Pick<ListOptions, 'hasDetail'>;

function read(snapshot: Snapshot, rule: ListRule, lesson: RowLesson): { rows: Readings[]; next?: NextPage } {
  const reading = readList(rule, rowFields(lesson.fields, lesson.identity), snapshot, lesson);
  return reading.state === 'found' ? reading : { rows: [] };
}

/** By page, and then by the rules that read it. Each way on that is tried asks again. */
const namesRead = memoize((_: Snapshot) => new Map<string, string[]>());

export const WORK = {
  shows: (snapshot: Snapshot, records: ListExample['records'], { fields, settings }: RowLesson): boolean =>
    records.every((record) =>
      fields.every(
        (field) =>
          !record[field.name] ||
          findValue({ snapshot }, field, record[field.name] ?? null, settings).elements.length > 0,
      ),
    ),
  /** Each row as one text. */
  names: (snapshot: Snapshot, rule: ListRule, lesson: RowLesson): string[] =>
    entryOf(namesRead(snapshot), JSON.stringify([rule.rows, rule.rules]), () =>
      read(snapshot, rule, lesson).rows.map((row) => stableJson(valuesOf(row))),
    ),
  next(snapshot: Snapshot, rule: ListRule, lesson: RowLesson): NextPage | undefined {
    const found = findRows(rule.rows, snapshot);
    return found.count > LONG_LIST ? nextPageOf(found, rule.paging) : read(snapshot, rule, lesson).next;
  },
  /** With `mayCut`, a long list is cut to a sample, and `body` is what is left of its page. */
  rows(snapshot: Snapshot, rule: ListRule, lesson: RowLesson, mayCut: boolean): { rows: Readings[]; body?: string } {
    const page = mayCut && findRows(rule.rows, snapshot).count > LONG_LIST ? sampleOf(snapshot, []) : snapshot;
    return { rows: read(page, rule, lesson).rows, body: page === snapshot ? undefined : page.body };
  },
  areHidden(pages: Snapshot[], rows: RowsRule): boolean {
    const elements = pages.flatMap((snapshot) => findRows(rows, snapshot).elements);
    return elements.length > 0 && elements.every((element) => lineOf(element).some(isHidden));
  },
  pagings: (snapshot: Snapshot, rows: RowsRule): PagingGuess[] => guessPaging(findRows(rows, snapshot)),
  countsDown: (snapshot: Snapshot, rows: RowsRule): boolean => countsDown(findRows(rows, snapshot)),
  rowsAgain: (
    _: Snapshot[],
    lesson: Parameters<typeof rowsInElements>[0],
    { layout }: ElementRows,
  ): RowsRule | undefined => rowsInElements(lesson, layout)?.rule,
};

export const tryOn = threadedIfHeavy('learn/examples/list-trials', WORK, 'learning', 'learnedRows');

export function rowLessonOf({ fields, identity, settings, hasDetail }: RowLesson): RowLesson {
  return { fields, identity, settings, hasDetail };
}

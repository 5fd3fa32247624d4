import type { Failure, Warning } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
import { quoted } from '../../contracts/quoted.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { fillTemplate } from '../../contracts/url-template.js';
import { differ } from '../induce/compare.js';
import { isShown } from '../induce/list/example-rows.js';
import { isValue } from '../knowledge/memory.js';
import { pageToTurn, pagingOf } from '../learn/memory/page-read.js';
import { documentOf, type Element, matches } from '../page/dom.js';
import { textOf } from '../page/text.js';
import type { Plan } from '../reach/plan.js';

import { leftoversOf, possibleRows } from '../read/list/leftovers.js';
import { nextLetterOn } from '../read/list/letters.js';
import { CHANCE, type Control, pagingControls } from '../read/list/pager/judged.js';
import { elementRows, type ListPage } from '../read/list/rows.js';
import { statedMore } from '../read/list/stated-more.js';
import { nameOf } from '../run/job.js';
import type { Seen } from './rungs/rung.js';

export type Bounds = Pick<Seen, 'next' | 'unreached' | 'warnings'>;

/** What a page shows of rows beyond those that were read: beside them, or on pages that the list's paging misses. */
export function boundsOf(
  plan: Plan,
  snapshot: Snapshot,
  count: number,
  next: Seen['next'],
  unread: JsonObject[],
): Bounds {
  const warnings = count ? [...unmatched(plan, snapshot), ...lostExamples(plan, snapshot, unread)] : [];
  if (next) return { next, warnings };
  const letter = byLetter(plan, snapshot);
  return {
    next: letter.next,
    unreached: letter.next || !count ? undefined : unreached(plan, snapshot, count),
    warnings: [...warnings, ...(letter.warnings ?? [])],
  };
}

/** This page's example rows of which no row that was read has half of the texts. */
export function unreadExamples({ job: { operation, load } }: Plan, { url }: Snapshot, rows: Readings[]): JsonObject[] {
  const records = load.cursor
    ? []
    : operation.examples.flatMap((example) => (example.url === url ? example.records : []));
  return records.filter((record) => {
    const given = operation.shape.fields.filter(({ name, type }) => type.kind === 'string' && isValue(record[name]));
    const hasSame = (row: Readings, { name, type }: Field): boolean => {
      const reading = row[name];
      // A field that failed has been reported, and one that is not read here says nothing.
      return (
        reading?.state !== 'absent' &&
        (reading?.state !== 'found' || !differ(record[name] ?? null, reading.value, type))
      );
    };
    return !rows.some((row) => given.filter((field) => hasSame(row, field)).length * 2 >= given.length);
  });
}

/** Examples grow old and leave their list. One that its page still shows whole is a row that the rules miss. */
function lostExamples({ job }: Plan, snapshot: Snapshot, unread: JsonObject[]): Warning[] {
  const lesson = { fields: job.operation.shape.fields, examples: [], settings: job.source.values };
  const lost = unread.find((record) => isShown(snapshot, record, lesson));
  if (!lost) return [];
  const cure =
    'If it is a row, give another of its kind as an example. If it no longer is, take it out of the examples.';
  const message = `${nameOf(job)} may lack rows: its example ${quoted(Object.values(lost).find(isValue) ?? null)} is on ${snapshot.url}, but not among them. ${cure}`;
  return [{ code: 'TRUNCATED', message }];
}

/** Rows that the author's own selector leaves out. Beside learned rows, they are taken or become a doubt. */
function unmatched({ job, reader }: Plan, snapshot: Snapshot): Warning[] {
  const css = job.operation.rows;
  if (css === undefined || reader.recipe?.rows || snapshot.kind !== 'html') return [];
  const rows = elementRows(documentOf(snapshot), { css });
  const missed = rows.length
    ? possibleRows(leftoversOf(rows, { css }, snapshot)).filter(
        ({ features, confidence }) => confidence > 0.5 && !features.narrowed,
      )
    : [];
  if (!missed[0]) return [];
  const cure = 'Widen rows in the source, or end it in :not(…) to leave them out on purpose.';
  const sample = textOf(missed[0].head).replace(/\s+/g, ' ').slice(0, 60);
  const message = `${nameOf(job)} may lack rows: on ${snapshot.url}, ${css} does not match ${missed.length} more of their kind, such as "${sample}". ${cure}`;
  return [{ code: 'TRUNCATED', message }];
}

/** An index of initials is followed by a learned list whose own address names no letter. */
function byLetter(plan: Plan, snapshot: Snapshot): Bounds {
  const { job, reader } = plan;
  const { url: template, next, examples } = job.operation;
  if (!next && !reader.recipe) return {};
  const found = nextLetterOn(pageToTurn(plan, snapshot) ?? { snapshot, elements: [] });
  const start = template ? fillTemplate(template, job.input) : examples[0]?.url;
  if (!found || !start) return {};
  if (!next && !found.isOfOneLetter(start)) return { next: { by: 'page', url: found.url } };
  if (found.isOfOneLetter(start) && job.operation.input.length) return {};
  const message = `${nameOf(job)} gives one letter of an index that goes on at ${found.url}. Make the letter an input of its url.`;
  return { warnings: [{ code: 'TRUNCATED', message }] };
}

/** The failure of a list that ends on a page which says that there is more, or has a control that may lead to more. */
function unreached(plan: Plan, snapshot: Snapshot, given: number): Failure | undefined {
  const { job } = plan;
  const page = pageToTurn(plan, snapshot);
  const skipped = job.load.cursor?.skip ?? 0;
  // A browser that went past its first Snapshot has seen more than that says.
  if (!page || skipped + given > page.count) return undefined;
  const words = statedMore(page, job.load.cursor && !skipped ? undefined : page.count);
  const control = words ? undefined : untakenControl(plan, page);
  if (!words && !control) return undefined;
  const label = control && (control.url ?? `"${textOf(control.elements[0] as Element).slice(0, 40) || 'an icon'}"`);
  const sign = words ? `says "${words}"` : `has a control that may turn the page (${label})`;
  return {
    code: 'NOT_LEARNED',
    message: `${nameOf(job)} may have more rows: ${page.snapshot.url} ${sign}, and no way to them was found.`,
    hint: 'Give the list a next selector, put its page parameter in its url (as in &pageno=1), or write an api.',
  };
}

/** A control that the judge cannot rule out, and that learning has not. */
function untakenControl(plan: Plan, { snapshot, elements }: ListPage): Control | undefined {
  const paging = pagingOf(plan);
  // Where pages count down, the last offers only those that came before it.
  if (paging?.kind === 'countdown') return undefined;
  const tried = plan.reader.recipe?.notPaging ?? [];
  return pagingControls(snapshot, elements, CHANCE.doubt).find(({ by, elements: own }) => {
    if (by === 'attribute') return !snapshot.rendered;
    // A list that has a way on ends where that does, though a script may leave its last button in place.
    if (plan.job.operation.next || (paging && by === 'click')) return false;
    return !own.some((element) => tried.some((css) => matches(element, css)));
  });
}

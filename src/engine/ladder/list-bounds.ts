import type { Failure, Warning } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { fillTemplate } from '../../contracts/url-template.js';
import { pageToTurn, pagingOf, rowsRulesOn } from '../learn/memory/page-read.js';
import { documentOf, type Element, matches } from '../page/dom.js';
import { textOf } from '../page/text.js';
import type { Plan } from '../reach/plan.js';
import { laidOut } from '../read/list/layouts.js';
import { nextLetterOn } from '../read/list/letters.js';
import { CHANCE, type Control, pagingControls } from '../read/list/pager/judged.js';
import { elementRows, type ListPage } from '../read/list/rows.js';
import { statedMore } from '../read/list/stated-more.js';
import { unmatchedRows } from '../read/list/unmatched.js';
import { nameOf } from '../run/job.js';
import type { Seen } from './rungs/rung.js';

type Bounds = Pick<Seen, 'next' | 'unreached' | 'warnings'>;

/** What a page shows of rows beyond those that were read: beside them, or on pages that the list's paging misses. */
export function boundsOf(plan: Plan, snapshot: Snapshot, { rows, next }: Seen): Bounds {
  const warnings = rows.length ? unmatched(plan, snapshot) : [];
  if (next) return { next, warnings };
  const letter = byLetter(plan, snapshot);
  return {
    next: letter.next,
    unreached: letter.next || !rows.length ? undefined : unreached(plan, snapshot, rows.length),
    warnings: [...warnings, ...(letter.warnings ?? [])],
  };
}

function unmatched(plan: Plan, snapshot: Snapshot): Warning[] {
  for (const rule of snapshot.kind === 'html' ? rowsRulesOn(plan, snapshot) : []) {
    if (!('css' in rule)) return [];
    const rows = elementRows(documentOf(laidOut(snapshot, rule.layout)), rule).flat();
    if (!rows.length) continue;
    const missed = rule.layout ? [] : unmatchedRows(rows, rule.css, rule.ordinary);
    if (!missed[0]) return [];
    const cure =
      rule.css === plan.job.operation.rows
        ? 'Widen rows in the source, or end it in :not(…) to leave them out on purpose.'
        : 'If they belong to the list, add one to its examples.';
    const sample = textOf(missed[0]).replace(/\s+/g, ' ').slice(0, 60);
    const message = `${nameOf(plan.job)} may lack rows: on ${snapshot.url}, ${rule.css} does not match ${missed.length} more of their kind, such as "${sample}". ${cure}`;
    return [{ code: 'TRUNCATED', message }];
  }
  return [];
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

import type { Selector } from '../../../contracts/selector.js';
import type { Place } from '../../knowledge/memory.js';
import { isCell } from '../../page/columns.js';
import { all, documentOf, type Element, first, type ParentNode } from '../../page/dom.js';
import { labelled } from '../../page/labels.js';
import { markOf, marksOf } from '../../page/markup.js';
import { lineOf } from '../../page/text.js';
import type { Plan } from '../../reach/plan.js';
import { labelsOf } from '../../read/rules/label-of.js';
import { isWritten, type Layout, type PageRead } from './page-read.js';

// A hand-written selector has no witnesses. What stands in for them is the place where it has always matched.

/** It counts places, or takes whatever comes first. */
const BY_POSITION = /:(nth|first|last)-|[+~]|\d(?<!\bh\d)|(^|[\s>])(td|dd|li|span|div|p)$/;
const LEVELS = 5;
const MOST_MARKS = 60;
/** A label that so many records have had is the field's, and not the name of one of them. */
const PROOF = 2;

/** Where a selector has matched on one page. */
export interface Spot {
  name: string;
  root: ParentNode;
  around: number[];
  /**
   * Looked for only where the selector could slip to a neighbour, and only on demand, since that scans the page.
   * A getter would live in V8's old space, and keep the page's tree until a full collection.
   */
  labels(): string[];
}

export interface Slip {
  /** Its old label now stands by another value. */
  isMislabelled: boolean;
  why: string;
}

/** The places of the author's selectors, in the page or in its first rows. */
export function spotsIn(plan: Plan, { snapshot, rows }: PageRead, most = 1): Spot[] {
  const { read, rows: rowsCss, kind } = plan.job.operation;
  if (snapshot.kind !== 'html' || !rows.length || (kind === 'list' && !rowsCss)) return [];
  const names = Object.keys(read).filter((name) =>
    rows.some((row) => row[name]?.state === 'found' && isWritten(plan, row, name)),
  );
  if (!names.length) return [];
  const roots: ParentNode[] = rowsCss ? all(documentOf(snapshot), rowsCss) : [documentOf(snapshot)];
  return names.flatMap((name) => {
    const spots: Spot[] = [];
    for (const root of roots) {
      const spot = spotOf(name, read[name] as Selector, root);
      if (spot && spots.push(spot) >= most) break;
    }
    return spots;
  });
}

function spotOf(name: string, { css, label, json }: Selector, root: ParentNode): Spot | undefined {
  const element = css !== undefined && label === undefined && json === undefined ? first(root, css) : undefined;
  if (!element) return undefined;
  const line = lineOf(element).slice(0, -2);
  const mayShift = BY_POSITION.test(css as string) || (root.parent !== null && line.slice(0, 2).some(isCell));
  return {
    name,
    root,
    around: line.slice(1, LEVELS + 1).map((at: Element) => markOf(at)),
    labels: () => (mayShift ? labelsOf(element, root) : []),
  };
}

/** How a spot differs from the place that is known, if it does. */
export function slipOf(spot: Spot, place: Place | undefined): Slip | undefined {
  if (!place) return undefined;
  const { root, around } = spot;
  const [label] = place.labels;
  const labels = label === undefined ? [] : spot.labels();
  if (label !== undefined && labels.length && !labels.some((each) => place.labels.includes(each))) {
    const isElsewhere = place.labels.some((each) => labelled(root, each, true).length > 0);
    const why = `it was under "${label}", and what matches now is under "${labels[0]}"`;
    if (isElsewhere || place.records >= PROOF) return { isMislabelled: true, why };
  }
  const strange = around.filter((mark) => !place.around.includes(mark)).length;
  return strange >= 2 && strange * 2 > around.length
    ? { isMislabelled: false, why: 'what matches now is in another part of the page' }
    : undefined;
}

export function layoutOf(plan: Plan, pageRead: PageRead): Layout {
  const spots = spotsIn(plan, pageRead, PROOF).map(({ name, around, labels }) => ({ name, around, labels: labels() }));
  return { spots, marks: [...marksOf(pageRead.snapshot).keys()] };
}

/** Adds what a page has shown to be right. With `anew`, its labels replace the known ones. */
export function learnPlaces(plan: Plan, pageRead: PageRead, names: string[], anew = false): void {
  const { memory } = plan;
  const { spots } = pageRead.layout ?? layoutOf(plan, pageRead);
  for (const { name, around, labels } of spots.filter(({ name }) => names.includes(name))) {
    const known = memory.places[name];
    const marks = [...new Set([...around, ...(known?.around ?? [])])].slice(0, MOST_MARKS);
    memory.places[name] =
      !known || anew
        ? { around: marks, labels, records: 1 }
        : { around: marks, labels: known.labels.filter((each) => labels.includes(each)), records: known.records + 1 };
  }
  memory.save();
}

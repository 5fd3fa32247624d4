import { isCell } from '../../page/columns.js';
import { type Element, first } from '../../page/dom.js';
import { elementsIn, isFrame, isHidden, lineOf, parentOf } from '../../page/text.js';
import { standsApart } from '../../read/list/boxes.js';
import { likeness, makeupOf } from '../../read/list/repeats.js';
import { folderOfAddress } from '../../read/list/rows.js';
import { counterpart, isLike, peersOf } from './peers.js';

/** Where a page shows one example row's values: for each value that it shows, every place. */
export type Sighting = Element[][];

export interface LocatedRows {
  /** One element of each row, in document order. */
  heads: Element[];
  /** For each sighting, the head of its row. */
  examples: (Element | undefined)[];
  before: number;
  after: number;
}

interface Candidate extends LocatedRows {
  /** How many of the examples' values lie in their rows. */
  shown: number;
  inFrame: boolean;
  /** An example is in two rows of different containers, so one of those is another list. */
  doubled: boolean;
}

const PLACES_TRIED = 6;
const LONGEST_ROW = 8;

/** The repeated thing of which each example is one. */
export function locateRows(sightings: Sighting[]): LocatedRows | undefined {
  const anchors = [...new Set(sightings.flatMap(anchorsOf))];
  const tried = new Set<Element>();
  const candidates = anchors.flatMap((anchor) =>
    lineOf(anchor)
      .slice(0, -2)
      .flatMap((level) => {
        if (tried.has(level)) return [];
        tried.add(level);
        return candidateAt(level, anchor, sightings, anchors) ?? [];
      }),
  );
  const best = candidates
    .filter((rows) => !candidates.some((other) => isSectionOf(rows, other, sightings) || isPartOf(rows, other)))
    .sort(byMerit)
    .slice(0, 1)
    .map(widened)[0];
  return sightings.length === 1 && (best?.shown ?? 0) < (sightings[0] as Sighting).length
    ? (loneRow(sightings[0] as Sighting) ?? best)
    : best;
}

/** A page's sections repeat too, but one of them holds several of the rows. */
function isSectionOf(outer: Candidate, inner: Candidate, sightings: Sighting[]): boolean {
  if (inner.inFrame || inner.examples.includes(undefined)) return false;
  // A section's heading can be one of its rows' values, but not their first.
  const lacksHeading =
    inner.shown >= Math.max(2 * sightings.length, outer.shown - sightings.length) &&
    sightings.every(([places = []], index) =>
      places.some((at) => lineOf(at).includes(inner.examples[index] as Element)),
    );
  if (inner.shown < outer.shown && !lacksHeading) return false;
  // Things that all lead to one address are the parts of one row.
  const recordsIn = (section: Element): number =>
    new Set(
      inner.heads
        .filter((head) => head !== section && lineOf(head).includes(section))
        .map((head) => linkAround(head, head)?.attribs.href ?? head),
    ).size;
  return outer.examples.some((section) => section && recordsIn(section) > 2);
}

/** A row that has two prices does not become two rows, each of a price and the siblings around it. */
function isPartOf(inner: Candidate, outer: Candidate): boolean {
  if (!(inner.before || inner.after) || outer.before || outer.after || outer.shown < inner.shown) return false;
  const parents = new Set(inner.heads.map(parentOf));
  return parents.size * 2 > inner.heads.length && [...parents].every((at) => outer.heads.includes(at as Element));
}

/** Takes in whatever wraps each row alone. */
function widened(rows: Candidate): Candidate {
  const parents = rows.heads.map((head) => parentOf(head) as Element);
  const outer = new Set(parents.flatMap((parent) => lineOf(parent).slice(1)));
  const isOwn =
    new Set(parents).size === parents.length &&
    parents.every((parent) => parent.name === parents[0]?.name && !outer.has(parent));
  if (!isOwn) return rows;
  return widened({
    ...rows,
    heads: parents,
    examples: rows.examples.map((head) => head && parentOf(head)),
    before: 0,
    after: 0,
  });
}

/** A list of one has nothing that repeats, so only its markup can say that it is a row. */
function loneRow(sighting: Sighting): LocatedRows | undefined {
  const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
  const isRow = ({ name, attribs }: Element): boolean =>
    /^(li|tr|article)$/.test(name) || /\b(item|card|result|row|tile)\b/.test(attribs.class ?? '');
  const head = anchorsOf(sighting)
    .flatMap(lineOf)
    .find((at) => isRow(at) && lines.every((line) => line.has(at)));
  return head && { heads: [head], examples: [head], before: 0, after: 0 };
}

/** The places of the values that are shown least often, which best tell this row from the others. */
export function anchorsOf(sighting: Sighting): Element[] {
  const rarest = sighting.toSorted((a, b) => a.length - b.length).slice(0, 2);
  return rarest.flatMap((places) => places.slice(0, PLACES_TRIED)).map(shownElement);
}

/** The elements around an example: around all of its values where a sibling of `level` has them, or else around any anchor. */
function holdersOf(sighting: Sighting, level: Element): Set<Element> {
  const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
  const around = anchorsOf(sighting).flatMap(lineOf);
  const whole = around.filter((at) => lines.every((line) => line.has(at)));
  return new Set(whole.some(({ parent }) => parent === level.parent) ? whole : around);
}

function shownElement(place: Element): Element {
  return lineOf(place).findLast(({ name }) => name === 'svg') ?? place;
}

function byMerit(a: Candidate, b: Candidate): number {
  const placed = ({ examples }: Candidate): number => examples.filter(Boolean).length;
  const depth = ({ heads }: Candidate): number => lineOf(heads[0] as Element).length;
  return (
    placed(b) - placed(a) ||
    b.shown - a.shown ||
    Number(a.inFrame) - Number(b.inFrame) ||
    Number(a.doubled) - Number(b.doubled) ||
    b.heads.length - a.heads.length ||
    a.before + a.after - b.before - b.after ||
    depth(a) - depth(b)
  );
}

function candidateAt(
  level: Element,
  anchor: Element,
  sightings: Sighting[],
  anchors: Element[],
): Candidate | undefined {
  const holdsAnchor = new Set(anchors.flatMap(lineOf));
  const peers = peersOf(
    level,
    sightings.map((sighting) => holdersOf(sighting, level)),
  ).filter((peer) => holdsAnchor.has(peer) || counterpart(level, anchor, peer));
  // The cells of a table's row are its parts, whatever they link to.
  if (isCell(level) && holdsValuesApart(parentOf(level), sightings)) return undefined;
  const heads = oneForEachRow(peers, level, sightings);
  if (heads.length < 2 || !repeatsHere(level, anchor, heads, sightings)) return undefined;
  const placings = place(heads, sightings);
  const offsets = placings.flatMap((placing) => placing?.offsets ?? []);
  const [before, after] = [Math.max(0, ...offsets.map((offset) => -offset)), Math.max(0, ...offsets)];
  const candidate = {
    heads,
    examples: placings.map((placing) => placing?.head),
    before,
    after: after && Math.max(after, Math.min(LONGEST_ROW, widestGap(heads) - before)),
    shown: offsets.length,
    doubled: sightings.some((sighting) => isDoubled(heads, sighting)),
    inFrame: lineOf(level).some((at) => isFrame(at) || isHidden(at) || (at !== level && standsApart(at))),
  };
  // A link has no siblings to be unlike when it is alone in its cell, but its cell has.
  const wrappers = widened(candidate).heads;
  const wrapper = lineOf(level).find((at) => wrappers.includes(at)) ?? level;
  return wrapper === level || repeatsHere(wrapper, anchor, wrappers, sightings) ? candidate : undefined;
}

/** An example has values in different children of the element, and none of them has all. */
function holdsValuesApart(box: Element | undefined, sightings: Sighting[]): boolean {
  const children = box ? elementsIn(box) : [];
  return sightings.some((sighting) => {
    const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
    const holdsAll = (at: Element | undefined): boolean => lines.every((line) => line.has(at as Element));
    return (
      holdsAll(box) &&
      !children.some(holdsAll) &&
      sightings.filter(([places = []]) => places.some((at) => lineOf(at).includes(box as Element))).length === 1
    );
  });
}

function isDoubled(heads: Element[], sighting: Sighting): boolean {
  const [rarest = []] = sighting.toSorted((a, b) => a.length - b.length);
  const line = new Set(rarest.flatMap(lineOf));
  const holding = heads.filter((head) => line.has(head));
  return new Set(holding.map(parentOf)).size > 1;
}

/** Where rows are runs of like siblings (name, price, name, price), only every so many of them heads a row. */
function oneForEachRow(peers: Element[], level: Element, sightings: Sighting[]): Element[] {
  if (peers.some((peer) => peer.parent !== level.parent)) return peers;
  const runs = sightings.map((sighting) => runOf(sighting, peers)).filter((run) => run.length > 1);
  if (runs.length < Math.min(2, sightings.length)) return peers;
  const own = runs.find((run) => run.includes(peers.indexOf(level)));
  if (!own) return peers;
  const named = peers.filter((peer) => peer.attribs.class === level.attribs.class);
  if (own.filter((index) => named.includes(peers[index] as Element)).length === 1) return named;
  const distance = runs.reduce((common, run) => divisor(common, Math.abs((run[0] as number) - (own[0] as number))), 0);
  const width = Math.max(...own) - Math.min(...own) + 1;
  const period = [...Array(LONGEST_ROW + 1).keys()].find(
    (n) => n >= width && distance % n === 0 && peers.length % n === 0,
  );
  return period ? peers.filter((_, index) => (index - peers.indexOf(level)) % period === 0) : peers;
}

/** The neighbouring peers over which one example's values are spread. */
function runOf(sighting: Sighting, peers: Element[]): number[] {
  const places = sighting
    .map((elements) =>
      elements
        .map((element) => peers.findIndex((peer) => lineOf(element).includes(peer)))
        .filter((index) => index >= 0),
    )
    .filter((indexes) => indexes.length);
  const centre = places.toSorted((a, b) => a.length - b.length)[0]?.[0];
  if (centre === undefined) return [];
  const nearest = places.map(
    (indexes) => indexes.toSorted((a, b) => Math.abs(a - centre) - Math.abs(b - centre))[0] as number,
  );
  return [...new Set(nearest.filter((index) => Math.abs(index - centre) < LONGEST_ROW))];
}

function divisor(a: number, b: number): number {
  return b ? divisor(b, a % b) : a;
}

/** The cells of a row and the links of a card are alike too, but they are not records. */
function repeatsHere(level: Element, anchor: Element, heads: Element[], sightings: Sighting[]): boolean {
  const siblings = heads.filter((head) => head !== level && head.parent === level.parent);
  if (!siblings.length) return true;
  const others = sightings.filter((sighting) => !sighting.some((places) => places.includes(anchor)));
  const holdsOther = new Set(others.flatMap(anchorsOf).flatMap(lineOf));
  if (siblings.some((sibling) => holdsOther.has(sibling))) return true;
  const link = linkAround(anchor, level);
  const alike = siblings.filter((sibling) => {
    if (!link) return isLike(level, sibling) && (level.name === 'li' || level.name === 'tr' || isRich(level, sibling));
    const twin = counterpart(level, link, sibling)?.attribs.href;
    return (
      twin !== undefined &&
      twin !== link.attribs.href &&
      (isRich(level, sibling) ||
        /^(li|tr|dt)$/.test(level.name) ||
        folderOfAddress(twin) === folderOfAddress(link.attribs.href))
    );
  });
  return alike.length * 2 > siblings.length;
}

function isRich(level: Element, sibling: Element): boolean {
  return makeupOf(level).size >= 3 && likeness(makeupOf(level), makeupOf(sibling)) >= 0.6;
}

function linkAround(anchor: Element, level: Element): Element | undefined {
  const line = lineOf(anchor);
  return line.slice(0, line.indexOf(level) + 1).find(({ name }) => name === 'a') ?? first(anchor, 'a[href]');
}

interface Placing {
  head: Element;
  /** For each value found, how many siblings from the head it lies. */
  offsets: number[];
}

/** Gives each example the row that shows most of it. No two get the same one. */
export function place(heads: Element[], sightings: Sighting[]): (Placing | undefined)[] {
  const isHead = new Set(heads);
  const taken = new Set<Element>();
  return sightings.map((sighting) => {
    const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
    const anchored = new Set(anchorsOf(sighting).flatMap(lineOf));
    const best = heads
      .filter((head) => anchored.has(head) && !taken.has(head))
      .map((head) => {
        const around = neighbours(head, isHead);
        return {
          head,
          offsets: lines.flatMap((line) => around.find(({ element }) => line.has(element))?.offset ?? []),
        };
      })
      .sort((a, b) => b.offsets.length - a.offsets.length)[0];
    if (best) taken.add(best.head);
    return best;
  });
}

/** The head, the siblings after it, then those before it, as far as the next head each way. */
function neighbours(head: Element, heads: Set<Element>): { element: Element; offset: number }[] {
  const siblings = head.parent ? elementsIn(head.parent) : [head];
  const at = siblings.indexOf(head);
  const found = [{ element: head, offset: 0 }];
  for (const direction of [1, -1]) {
    for (let offset = direction; Math.abs(offset) <= LONGEST_ROW; offset += direction) {
      const element = siblings[at + offset];
      if (!element || heads.has(element)) break;
      found.push({ element, offset });
    }
  }
  return found;
}

function widestGap(heads: Element[]): number {
  const siblings = heads[0]?.parent ? elementsIn(heads[0].parent) : [];
  const places = heads.map((head) => siblings.indexOf(head)).filter((index) => index >= 0);
  return Math.max(0, ...places.slice(1).map((place, index) => place - (places[index] as number) - 1));
}

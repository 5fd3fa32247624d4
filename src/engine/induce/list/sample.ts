import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { type AnyNode, all, documentOf, type Element, htmlOf, isElement } from '../../page/dom.js';
import { textOf } from '../../page/text.js';

/** More siblings than this are sampled. */
export const LONG_LIST = 600;
/** Which of them stay: the first, the last, some from all over, some of each make, and the likeliest to be each example. */
const KEPT = { first: 120, last: 20, spread: 8, ofEachMake: 2, makes: 50, forEachExample: 3 } as const;
/** Cuts are made at multiples of this, so that rows of 2, 3, 4 or 6 like elements keep their form. */
const STRIDE = 12;

/** The page with its long lists cut to a sample that has these records. A page with no long list is its own sample. */
export function sampleOf(snapshot: Snapshot, records: JsonObject[]): Snapshot {
  if (snapshot.kind !== 'html') return snapshot;
  const document = documentOf(snapshot);
  const wanted = records.map((record) => wordsIn(JSON.stringify(Object.values(record))));
  const cut = new Set<AnyNode>();
  for (const { children } of all(document, '*')) {
    const siblings = children.length > LONG_LIST ? children.filter(isElement) : [];
    if (siblings.length > LONG_LIST) for (const node of spareAmong(siblings, wanted)) cut.add(node);
  }
  return cut.size ? { ...snapshot, body: htmlOf(document, cut) } : snapshot;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{L}+|\d+/gu));
}

/** An element's tag and classes, and those of its parts, with which of them are empty. */
function makeOf(element: Element, levels = 2): string {
  const { name, attribs, children } = element;
  const parts = levels ? children.filter(isElement).map((child) => makeOf(child, levels - 1)) : [];
  return `${name} ${attribs.class?.replace(/\d+/g, '') ?? ''} ${attribs.colspan ?? ''} ${children.length > 0}(${parts})`;
}

function* spareAmong(siblings: Element[], wanted: Set<string>[]): Generator<AnyNode> {
  // A cell that spans rows would span others.
  if (siblings.some(({ children }) => children.some((cell) => isElement(cell) && Number(cell.attribs.rowspan) > 1)))
    return;
  const makes = siblings.map((sibling) => makeOf(sibling));
  const kept = [...new Set([...usualPlaces(makes), ...placesOf(siblings, wanted)])].sort((a, b) => a - b);
  for (const [index, place] of kept.entries()) {
    // A kept sibling may be the middle of its row, so its neighbours stay too.
    const [from, limit] = [Math.ceil((place + 3) / STRIDE) * STRIDE, (kept[index + 1] ?? 0) - 2];
    // The two that come to stand together are of makes that stood together before.
    let to = from + Math.floor((limit - from) / STRIDE) * STRIDE;
    while (to > from && (makes[to] !== makes[from] || makes[to - 1] !== makes[from - 1])) to -= STRIDE;
    if (to <= from) continue;
    for (let node: AnyNode | null = siblings[from] as Element; node && node !== siblings[to]; node = node.next)
      yield node;
  }
}

function usualPlaces(makes: string[]): number[] {
  const counts = new Map<string, number>();
  const step = Math.ceil(makes.length / KEPT.spread);
  return makes.flatMap((make, place) => {
    const seen = counts.get(make) ?? 0;
    const isNew = seen < KEPT.ofEachMake && (seen > 0 || counts.size < KEPT.makes);
    if (isNew) counts.set(make, seen + 1);
    return isNew || place < KEPT.first || place >= makes.length - KEPT.last || place % step === 0 ? place : [];
  });
}

/** For each record, the siblings that have most of its words. */
function placesOf(siblings: Element[], wanted: Set<string>[]): number[] {
  const scores = wanted.map((): number[] => []);
  for (const sibling of siblings) {
    const words = wordsIn(textOf(sibling));
    for (const [index, own] of wanted.entries()) scores[index]?.push([...own].filter((word) => words.has(word)).length);
  }
  return scores.flatMap((score) =>
    [...score.keys()].sort((a, b) => (score[b] as number) - (score[a] as number)).slice(0, KEPT.forEachExample),
  );
}

import { all, type Element } from '../../page/dom.js';
import { lineOf, textOf } from '../../page/text.js';
import { anchorsOf, type LocatedRows, locateRows, place, type Sighting } from './locate-rows.js';

/** The rows, of one kind or of several. An example that is not of the first kind shows another, with all its values. */
export function locateKinds(sightings: Sighting[]): LocatedRows | undefined {
  const alike = locateRows(sightings);
  if (sightings.length < 3) return alike;
  const isWhole = (head: Element | undefined, sighting: Sighting): boolean =>
    sighting.every((places) => places.some((at) => lineOf(at).includes(head as Element)));
  // A row may share a value with an example, and not be it.
  const isMisplaced = (sighting: Sighting, index: number): boolean =>
    !isWhole(alike?.examples[index], sighting) && isWhole(locateRows([sighting])?.examples[0], sighting);
  const isOfOneKind = alike && (alike.before || alike.after || !sightings.slice(0, 2).some(isMisplaced));
  const rows = isOfOneKind ? alike : (locateRows(sightings.slice(0, 2)) ?? alike);
  if (!rows) return undefined;
  for (const [index, sighting] of sightings.entries()) {
    if (
      !sighting.length ||
      (rows.examples[index] && (rows.before || rows.after || isWhole(rows.examples[index], sighting)))
    )
      continue;
    const known = new Set(rows.heads.flatMap(lineOf));
    const isApart = (head: Element): boolean => !known.has(head) && !lineOf(head).some((at) => rows.heads.includes(at));
    const other = locateRows([sighting]);
    const own = other?.examples[0];
    const isKind = own && isApart(own) && other.before === rows.before && other.after === rows.after;
    const odd = isKind ? own : rows.before || rows.after ? undefined : oddRow(sighting, rows.heads, isApart);
    if (!odd || (rows.examples[index] && !isWhole(odd, sighting))) continue;
    const heads = new Set([...rows.heads, ...(isKind ? other.heads.filter(isApart) : [odd])]);
    rows.heads = all(lineOf(odd).at(-1) as Element, '*').filter((element) => heads.has(element));
  }
  return { ...rows, examples: place(rows.heads, sightings).map((placing) => placing?.head) };
}

/** An example that is like nothing else is still a row: the part outside the other rows that shows most of it. */
function oddRow(sighting: Sighting, heads: Element[], isApart: (head: Element) => boolean): Element | undefined {
  const lines = sighting.map((places) => new Set(places.flatMap(lineOf)));
  const shownIn = (at: Element): number => lines.filter((line) => line.has(at)).length;
  const longest = heads.reduce((most, head) => Math.max(most, textOf(head).length), 0);
  const parts = anchorsOf(sighting)
    .flatMap(lineOf)
    .filter((at) => isApart(at) && textOf(at).length <= longest * 2);
  const most = Math.max(...parts.map(shownIn));
  const fullest = parts.filter((at) => shownIn(at) === most && most * 2 > sighting.length);
  return fullest.find(({ name }) => name === heads[0]?.name) ?? fullest[0];
}

import type { Field } from '../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import type { Element } from '../page/dom.js';
import { lineOf } from '../page/text.js';
import { isPositional } from '../read/rules/ballots.js';
import { rowsAt } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { elementWays } from './element-ways.js';
import { trailOf } from './inventory.js';
import { jsonWays } from './json-ways.js';
import { nameOf } from './names.js';
import { type Spot, spotsOf } from './spots.js';
import { type Subject, subjectOf, wantedIn } from './wanted.js';

/** One example's objects. */
export interface Objects {
  scope: Scope;
  objects: JsonObject[];
}

const TRIED = 4;

export function objectsIn(given: Json): JsonObject[] {
  return [given].flat().filter(isObject);
}

/** The ways to what holds the first object's values, and the elements that do. */
export function proposedRows(
  examples: Objects[],
  fields: Field[],
  subject: Subject,
): { ways: Way[]; holders: Element[] } {
  const { scope, objects: [object] = [] } = examples.find(({ objects }) => objects.length) ?? {};
  if (!scope || !object) return { ways: [], holders: [] };
  const spots = fields.flatMap((field) => {
    const inner = subjectOf(field, fields, subject.settings);
    const items = inner.type.kind === 'object' ? [] : wantedIn(object[field.name] ?? null, inner, scope);
    return typeof items === 'string' || !items[0] ? [] : [spotsOf(items[0], inner, scope)];
  });
  const holders = holdersOf(spots);
  const inElements = holders.flatMap((holder) => elementWays(holder, scope, subject.field, true));
  return { ways: [...inElements, ...inJson(spots, scope)], holders };
}

/** The ways to the rows that hold an array's objects, one row for each object of every example. The best come first. */
export function rowWays(examples: Objects[], fields: Field[], subject: Subject): Way[] {
  const proposals = proposedRows(examples, fields, subject).ways;
  const fits = (way: Way): boolean =>
    examples.every((example) => rowsAt(way, example.scope).length === example.objects.length);
  const unique = new Map(proposals.map((way) => [JSON.stringify(way), way]));
  // One that speaks of the field comes first, and one that only counts or goes by a bare tag last.
  const rankOf = (way: Way): number => Number(isPositional(way) || /^\w+$/.test(way.css ?? '.')) - nameOf(way, subject);
  return [...unique.values()].filter(fits).sort((a, b) => rankOf(a) - rankOf(b));
}

/** The nearest elements that hold a value of each field. */
function holdersOf(spots: Spot[][]): Element[] {
  const lines = spots.map((each) => each.flatMap(({ piece }) => (piece.element ? [lineOf(piece.element)] : [])));
  const holdsAll = (element: Element): boolean => lines.every((each) => each.some((line) => line.includes(element)));
  const holders = (lines[0] ?? []).flatMap((line) => line.filter(holdsAll).slice(0, 2));
  return [...new Set(holders)].slice(0, TRIED * 2);
}

function inJson([spots = []]: Spot[][], scope: Scope): Way[] {
  return spots.slice(0, TRIED * 2).flatMap(({ leaf }) => {
    const items = leaf ? trailOf(leaf).filter(({ step, value }) => typeof step === 'number' && isObject(value)) : [];
    const holders = [...items, ...(leaf?.parent?.parent ? [leaf.parent] : [])];
    return holders.flatMap((holder) => jsonWays(holder, true, scope)).filter((way) => !way.as);
  });
}

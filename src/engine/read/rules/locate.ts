import { entryOf } from '../../../contracts/entry-of.js';
import type { ValueContext, ValueType } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import type { Way } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { memoize } from '../../page/dom.js';
import { type Parsed, parseValue, valueFromJson } from '../../page/values/index.js';
import { BLANK } from '../../page/values/parsed.js';
import { elementsAt } from './elements.js';
import { valueKey } from './keys.js';
import { isWithin } from './label-of.js';
import { stretchLike } from './like.js';
import { firstNumber, secondsIn } from './measures.js';
import { type Piece, piecesAt } from './pieces.js';
import { withRaisedFigures } from './raised.js';
import type { Scope } from './scope.js';
import { withoutConcealed } from './shown.js';

/** One value that a locator gave. */
export interface Hit {
  value: Json;
  key: string;
  piece: Piece;
}

/** All that one locator says about one scope. */
export interface Sighting {
  hits: Hit[];
  /** Values passed over because the page strikes them through. */
  struck: Hit[];
  /** It matched a blank or a placeholder, which says that there is no value. */
  blank: boolean;
  /** Something that it matched and that could not be read. */
  unread?: { text: string; reason: string };
}

/** What is being looked for, and where. */
export interface Search {
  /** Of one value: for an array, of an item. */
  type: ValueType;
  scope: Scope;
  settings: ValueContext;
  /** The value wanted is itself a struck-through one. */
  struck?: boolean;
  /** The examples had no hidden text in their elements, so any that there is now is no part of the value. */
  onlyShown?: boolean;
  /** The field's. */
  name?: string;
}

/** A field with such a name asks for the price before any reduction, struck through or not. */
export const USUAL_PRICE = /^(?:regular|normal|original|list|full|retail|base|standard)_?price|^(?:rrp|msrp)$/i;

const SECONDS = { seconds: 1, minutes: 60, hours: 3600 } as const;

const NO_MATCH: Parsed = { state: 'invalid', reason: '' };
/** These are read without knowing the page's language or base, so embedded JSON can give them without a tree. */
const NEEDS_NO_CONTEXT = new Set(['string', 'boolean', 'enum', 'json']);

/** Dates and prices are slow to parse, and many locators and rows reach the same texts. */
const parsedOn = memoize((_: Snapshot) => new Map<string, Parsed>());

export function locate(way: Way, search: Search, mostElements = Number.POSITIVE_INFINITY): Sighting {
  const isTooMany = way.css !== undefined && elementsAt(way, search.scope).length > mostElements;
  const matched = isTooMany ? [] : piecesAt(way, search.type, search.scope);
  const sighting: Sighting = { hits: [], struck: [], blank: false };
  if (way.as === 'present' || way.as === 'missing') {
    const value = matched.length > 0 === (way.as === 'present');
    const piece = matched[0] ?? { raw: '', machine: true, origin: 'nothing' };
    return { ...sighting, hits: [{ value, key: String(value), piece }] };
  }
  const wantsStruck = search.struck || (matched.some(({ struck }) => struck) && USUAL_PRICE.test(search.name ?? ''));
  const isPassed = (piece: Piece): boolean => piece.struck === true && !wantsStruck;
  const standing = matched.filter((piece) => !isPassed(piece));
  // An element with both prices gives two pieces, and only one of them is the struck one that is wanted.
  const wanted = wantsStruck ? standing.filter((piece) => piece.struck || piece.machine) : standing;
  const chosen = way.nth === undefined ? wanted : wanted.slice(way.nth, way.nth + 1 || undefined);
  for (const piece of [...chosen, ...matched.filter(isPassed)]) {
    const parsed = way.none !== undefined && piece.raw === way.none ? BLANK : parsePiece(piece, way, search);
    if (parsed.state === 'found') {
      const hit = { value: parsed.value, key: valueKey(parsed.value, search.type), piece };
      (isPassed(piece) ? sighting.struck : sighting.hits).push(hit);
    } else if (parsed.state === 'blank') sighting.blank = true;
    else if (parsed.reason) sighting.unread ??= { reason: parsed.reason, text: String(piece.raw) };
    if (way.above !== undefined && sighting.hits.length) break;
  }
  return way.sum ? { ...sighting, hits: addedUp(sighting) } : sighting;
}

/** Two parts make a total, unless one cannot be read. More are some other times, or the same ones twice. */
function addedUp({ hits: matched, unread }: Sighting): Hit[] {
  const holds = ({ piece: outer }: Hit, { piece: inner }: Hit): boolean =>
    outer !== inner && !!outer.element && !!inner.element && isWithin(inner.element, outer.element);
  const hits = matched.filter((hit) => !matched.some((other) => holds(other, hit)));
  if (hits.length > 2 || (hits.length < 2 && unread)) return [];
  const value = hits.reduce((sum, hit) => sum + Number(hit.value), 0);
  return hits.slice(0, 1).map(({ piece }) => ({ value, key: String(value), piece }));
}

/** Cuts a piece as the locator says, and reads it as the type. */
export function parsePiece(piece: Piece, way: Way, { type, scope, settings, onlyShown }: Search): Parsed {
  const { machine, holder, element } = piece;
  const isShown = element && !machine && !way.attr && typeof piece.raw === 'string';
  const seen = isShown && onlyShown ? withoutConcealed(String(piece.raw), element) : piece.raw;
  const raw = isShown ? withRaisedFigures(String(seen), element, type) : seen;
  const isText =
    typeof raw === 'string' || (typeof raw === 'number' && (way.as || way.after || way.before || way.like));
  const text = isText ? cut(String(raw), way) : undefined;
  if (isText && text === undefined) return NO_MATCH;
  const isPlain =
    NEEDS_NO_CONTEXT.has(type.kind) || (machine && /^(int|number)$/.test(type.kind) && /^\d+$/.test(`${text ?? raw}`));
  const usual = isPlain ? settings : contextOf(scope.snapshot, settings);
  const context = way.locale && !isPlain ? { ...usual, locale: way.locale } : usual;
  const currency = holder?.priceCurrency ?? holder?.currency ?? holder?.currencyCode;
  const own = typeof currency === 'string' && /^[A-Z]{3}$/.test(currency) ? { ...context, currency } : context;
  if (!text) return valueFromJson(text ?? raw, type, own);
  const measured = measure(text, way);
  if (measured === undefined)
    return way.as === 'number' ? NO_MATCH : { state: 'invalid', reason: `"${text.slice(0, 60)}" is not in ${way.as}.` };
  if (typeof measured === 'number')
    return valueFromJson(way.as === 'cents' && type.kind === 'money' ? measured.toFixed(2) : measured, type, own);
  const parse = (): Parsed =>
    machine && !way.locale ? valueFromJson(measured, type, own) : parseValue(measured, type, own);
  if (!/^(?:date|money)/.test(type.kind)) return parse();
  const key = `${type.kind} ${machine && !way.locale} ${own.locale} ${own.timezone} ${own.currency} ${measured}`;
  return entryOf(parsedOn(scope.snapshot), key, parse);
}

function measure(text: string, { as }: Way): string | number | undefined {
  if (as === 'number') return firstNumber(text);
  if (as === 'cents') return /^\D{0,4}\d+\D{0,4}$/.test(text) ? Number(firstNumber(text)) / 100 : undefined;
  if (as !== 'seconds' && as !== 'minutes' && as !== 'hours') return text;
  const seconds = secondsIn(text);
  return seconds ? seconds / SECONDS[as] : undefined;
}

/** Where a mark stands in a text for the `nth` time, counted from the end if negative. */
function placeIn(text: string, mark: string, nth = 0, start = 0): number {
  if (!nth) return text.indexOf(mark, start);
  const places: number[] = [];
  for (let at = text.indexOf(mark, start); at >= 0; at = text.indexOf(mark, at + mark.length)) places.push(at);
  return places.at(nth) ?? -1;
}

function cut(text: string, { after, afterNth, before, beforeNth, like, colon, split }: Way): string | undefined {
  let rest = text;
  if (after !== undefined) {
    const at = placeIn(rest, after, afterNth);
    // Only the first piece of a split text has what leads into it.
    if (at < 0 && split === undefined) return undefined;
    if (at >= 0) rest = rest.slice(at + after.length).trimStart();
  }
  if (before !== undefined) {
    const at = placeIn(rest, before, beforeNth, 1);
    // A mere separator is missing whenever nothing follows the value.
    if (at < 0 && /[\p{L}\p{N}]/u.test(before)) return undefined;
    if (at >= 0) rest = rest.slice(0, at);
  }
  if (colon && rest.trim()) return `: ${rest.trim()}`;
  return like === undefined ? rest.trim() : stretchLike(rest.trim(), like);
}

/** The classes of the element around a hit's own. */
export function boxOf({ piece }: Hit): string {
  const box = piece.element?.parent;
  return (box && 'attribs' in box && box.attribs.class) || '';
}

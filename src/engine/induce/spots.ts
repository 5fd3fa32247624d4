import { entryOf } from '../../contracts/entry-of.js';
import type { Field } from '../../contracts/field.js';
import type { Way } from '../../contracts/rule.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { type Element, first, matches, memoize } from '../page/dom.js';
import { elementsIn, lineOf, namesOf, parentOf } from '../page/text.js';
import { lastOf, placeOn } from '../read/rules/above.js';
import { isVocabulary } from '../read/rules/json-roots.js';
import { textKey } from '../read/rules/keys.js';
import { isWithin } from '../read/rules/label-of.js';
import { fromElement, type Piece, piecesAt, withoutMarkup } from '../read/rules/pieces.js';
import { isRow, type Scope } from '../read/rules/scope.js';
import { chooserOf } from '../read/rules/state.js';
import { cutsOf } from './cuts.js';
import { hooksOf } from './hooks.js';
import { holderOf, holderOfLeaf, type Leaf, leavesIn, shownIn } from './inventory.js';
import { likenessOf } from './names.js';
import { needleOf } from './needles.js';
import type { Subject, Wanted } from './wanted.js';

/** One place that holds a wanted value, and how the value is got out of it. */
export interface Spot {
  piece: Piece;
  /** How the place is read: an attribute, its own text, a part of the address. */
  way: Way;
  cuts: Way[];
  leaf?: Leaf;
  /** It stands above the row, and not in it. */
  isAbove?: boolean;
}
type Place = Omit<Spot, 'cuts'>;

/** A small number is in a hundred places, and only the likeliest are worth a look. */
const MOST = { occurrences: 80, places: 150, spots: 30, above: 6, children: 4 } as const;
const STATE: Way = { text: 'state' };
const NEVER_VALUES =
  /^(?:style|on\w+|d|points|srcset|sizes|viewbox|width|height|tabindex|[xy]\d?|colspan|rowspan|type|target|transform|fill.*|stroke.*)$/i;

const attributesIn = memoize((scope: Scope) =>
  shownIn(scope).elements.flatMap((element) =>
    Object.entries(element.attribs)
      .filter(([name, text]) => text && !NEVER_VALUES.test(name) && (text.length < 600 || name === 'content'))
      .map(([attr, text]) => ({ element, attr, text, key: textKey(text) })),
  ),
);

const scalarsIn = memoize((scope: Scope) =>
  leavesIn(scope).flatMap((leaf) => {
    if (typeof leaf.value === 'object') return [];
    const raw = String(leaf.value);
    const text = isVocabulary(leaf.from) || /<\/\w+>|<br|&#?\w+;/.test(raw) ? withoutMarkup(raw) : raw.trim();
    return { leaf, text, key: textKey(text), isMarkup: !isVocabulary(leaf.from) && text !== raw.trim() };
  }),
);

const knownSpots = memoize((_: Wanted) => new Map<boolean, Spot[]>());

/** Everywhere that its scope holds a value, the likeliest first. */
export function spotsOf(wanted: Wanted, subject: Subject, scope: Scope): Spot[] {
  return entryOf(knownSpots(wanted), subject.isArray, () => search(wanted, subject, scope));
}

function search(wanted: Wanted, subject: Subject, scope: Scope): Spot[] {
  const { type, isArray, field } = subject;
  if (type.kind === 'json') return wholeJson(wanted, subject, scope);
  const needle = type.kind === 'string' ? undefined : needleOf(wanted, type);
  const key = wanted.keys[0] as string;
  const isDate = type.kind.startsWith('date');
  const isNumeric = /^(?:int|number|money)$/.test(type.kind) && key.length < 4;
  const holds = (place: { text: string; key: string }): boolean =>
    needle
      ? place.text.length < 2000 &&
        place.text.search(needle) >= 0 &&
        !((isNumeric || isDate) && isToken(place.text)) &&
        (!isDate || /\d{4}/.test(place.text))
      : place.key.includes(key);
  const shows = ({ piece: { raw } }: Place): boolean =>
    needle ? String(raw).search(needle) >= 0 : textKey(String(raw)).includes(key);
  const shown = (within: Scope): Element[] => (needle ? holdersOfMatch(needle, within) : holdersOfText(key, within));
  const places: Place[] = [
    ...[...shownPlaces(shown(scope), scope, isArray), ...controlPlaces(scope)].filter(shows),
    ...attributesIn(scope)
      .filter(
        (place) =>
          holds(place) &&
          !chooserOf(place.element, scope.snapshot) &&
          (place.attr !== 'class' || /^(?:string|enum|int)$/.test(type.kind)),
      )
      .flatMap(({ element, attr }) => fromElement(element, { attr }, scope).map((piece) => ({ piece, way: { attr } }))),
    ...scalarsIn(scope).filter(holds).flatMap(leafPlaces),
    ...addressPlaces(subject, scope),
  ];
  const cutFrom = (some: Place[]): Spot[] => {
    const spots: Spot[] = [];
    for (const place of some.slice(0, MOST.places)) {
      const cuts = cutsOf(place.piece, wanted, { ...subject, scope }, isArray, needle);
      if (cuts.length && spots.push({ ...place, cuts }) >= MOST.spots) break;
    }
    return withoutDetours(spots, subject);
  };
  const spots = cutFrom(likeliestFirst(places, key, field));
  const row = lastOf(scope);
  const isOwn = ({ piece: { element }, way }: Spot): boolean =>
    !!element && !way.attr && !scope.nodes?.slice(0, -1).some((node) => isWithin(element, node));
  if (!row || isArray || type.kind === 'boolean' || !subject.looksAbove || spots.some(isOwn)) return spots;
  const page = pageOf(scope.snapshot);
  const above = nearestAbove(shown(page), row, scope).flatMap((holder) => shownPlaces([holder], page));
  const outside = above.filter((place) => shows(place) && !lineOf(row).includes(place.piece.element as Element));
  return [
    ...cutFrom(outside)
      .slice(0, MOST.above)
      .map((spot) => ({ ...spot, isAbove: true })),
    ...spots,
  ];
}

/** Whether a reading takes a part of its text, or all of it. */
function isCut({ after, before, split, like }: Way): boolean {
  return (after ?? before ?? split ?? like) !== undefined;
}

/**
 * A value is not cut out of the box around an element that gives it, since all else in the box would have to stay as it
 * is. The words that lead up to it on its line are no such detour. Nor is a link's text taken for its address, or the other way round.
 */
function withoutDetours(spots: Spot[], { isArray, type }: Subject): Spot[] {
  const shown = spots.filter(({ piece, way }) => piece.element && !way.attr);
  if (/^(?:url|link)$/.test(type.kind) && shown.length < spots.length)
    return spots.filter((spot) => !shown.includes(spot));
  const isShownWhole = type.kind === 'string' && shown.some(({ cuts }) => !cuts.every(isCut));
  return spots.flatMap((spot) => {
    const { element, raw } = spot.piece;
    if (isShownWhole && /^(?:href|src)$/.test(spot.way.attr ?? '')) return [];
    const isAround = ({ piece }: Spot): boolean => lineOf(piece.element as Element).indexOf(element as Element) > 0;
    const inner = shown.includes(spot) ? shown.filter(isAround) : [];
    if (!inner.length) return spot;
    if (/^(?:html|body|tr)$/.test(element?.name ?? '') || (!isArray && String(raw).includes('\n'))) return [];
    if (isArray || inner.every(({ cuts }) => cuts.every(isCut))) return spot;
    const cuts = spot.cuts.filter((cut) => !isCut(cut) || (/\p{L}/u.test(cut.after ?? '') && cut.before === undefined));
    return cuts.length ? { ...spot, cuts } : [];
  });
}

const pageOf = memoize((snapshot: Snapshot): Scope => ({ snapshot }));

function nearestAbove(holders: Element[], row: Element, { snapshot }: Scope): Element[] {
  const distanceTo = (holder: Element): number => placeOn(snapshot, row) - placeOn(snapshot, holder);
  return holders.filter((holder) => distanceTo(holder) > 0).sort((a, b) => distanceTo(a) - distanceTo(b));
}

const controlPlaces = memoize((scope: Scope): Place[] =>
  shownIn(scope)
    .elements.filter(
      ({ name, attribs }) =>
        /^(?:select|textarea|input)$/.test(name) && !/^(?:password|hidden)$/i.test(attribs.type ?? ''),
    )
    .flatMap((control) => fromElement(control, STATE, scope).map((piece) => ({ piece, way: STATE }))),
);

/** A page may repeat its subject's name hundreds of times, so the first place of each kind comes before a second of any. */
function likeliestFirst(places: Place[], key: string, field: Field): Place[] {
  const counts = new Map<string, number>();
  const weighed = places.map((place) => {
    const { piece, leaf, way } = place;
    const words = wordsAround(place);
    const repeats = counts.get(words) ?? 0;
    counts.set(words, repeats + 1);
    const isProminent =
      way.url !== undefined ||
      (isVocabulary(leaf?.from) && !leaf?.parent?.parent) ||
      (piece.element && lineOf(piece.element).some(({ name }) => name === 'h1' || name === 'head'));
    const isPlain = leaf ? isVocabulary(leaf.from) : !way.attr || way.attr === 'content';
    const raw = String(piece.raw);
    // An address is sought by its last word, which may be a `1` that hundreds of others end in too.
    const isAddress = URL.canParse(key) && raw.length > 3 && key.endsWith(raw.replace(/^[./]+/, ''));
    const wholeness = isAddress ? 4 : Math.min(1, key.length / raw.length);
    return {
      place,
      weight:
        likenessOf(words, field) + wholeness + (isProminent ? 1 : 0) + (isPlain ? 0.5 : 0) - Math.min(repeats, 4) / 2,
    };
  });
  return weighed.sort((a, b) => b.weight - a.weight).map(({ place }) => place);
}

function wordsAround({ piece: { element }, leaf, way }: Place): string {
  if (leaf) return `${leaf.parent?.step} ${leaf.step}`;
  const line = element ? lineOf(element).slice(0, 3) : [];
  return `${way.attr ?? ''} ${line.map((at) => `${namesOf(at)} ${at.attribs.itemprop ?? at.attribs.property ?? ''}`).join(' ')}`;
}

function holdersOfText(key: string, scope: Scope): Element[] {
  const shown = shownIn(scope);
  const holders: (Element | undefined)[] = [];
  for (
    let at = shown.text.indexOf(key);
    at >= 0 && key && holders.length < MOST.occurrences * 5;
    at = shown.text.indexOf(key, at + 1)
  ) {
    holders.push(holderOf(shown, at, at + key.length));
  }
  const excess = (element: Element): number => lengthOf(element, scope) - key.length;
  const found = [...new Set(holders)].filter((holder) => holder !== undefined);
  return found.sort((a, b) => Math.min(excess(a), 200) - Math.min(excess(b), 200)).slice(0, MOST.occurrences);
}

function holdersOfMatch(needle: RegExp, scope: Scope): Element[] {
  const nodes = shownIn(scope).nodes.filter(({ node }) => node.data.search(needle) >= 0);
  return [...new Set(nodes.map(({ node }) => parentOf(node)))].filter((holder) => holder !== undefined);
}

function lengthOf(element: Element, scope: Scope): number {
  const [start = 0, end = Number.POSITIVE_INFINITY] = shownIn(scope).spans.get(element) ?? [];
  return end - start;
}

/** A value may also be read from what is just around its element, and from that element's own text alone. */
function shownPlaces(all: Element[], scope: Scope, isArray = false): Place[] {
  const holders = all.filter((holder) => {
    const chooser = chooserOf(holder, scope.snapshot);
    // Where only one can be chosen, an array is all that is on offer.
    return !chooser || (isArray && matches(chooser, 'select:not([multiple]), [type=radio i]'));
  });
  const around = holders.flatMap((holder) =>
    lineOf(holder)
      .slice(1, 4)
      .filter((element) => element.name !== 'head' && lengthOf(element, scope) <= lengthOf(holder, scope) + 30),
  );
  const inner = new Set(holders);
  return [...new Set([...holders, ...around])].flatMap((element) => {
    if (element.children.length < 4 && first(element, 'select')) return [];
    const isMixed = inner.has(element) && element.children.length > 1;
    const placesOf = (way: Way): Place[] => fromElement(element, way, scope).map((piece) => ({ piece, way }));
    const whole = lengthOf(element, scope) < 20_000 ? placesOf({}) : [];
    const own = isMixed ? [...placesOf({ text: 'own' }), ...placesOf({ text: 'stretches' })] : [];
    const places = [...whole, ...own];
    const around = isMixed && lengthOf(element, scope) < 2000 ? aroundChildren(element).flatMap(placesOf) : [];
    return [
      ...places.filter(({ piece }, index) => places.findIndex((other) => other.piece.raw === piece.raw) === index),
      ...around.filter(({ piece }) => piece.raw !== whole[0]?.piece.raw),
    ];
  });
}

/** The text without each kind of child, before it and after it. */
function aroundChildren(element: Element): Way[] {
  const hooks = elementsIn(element).flatMap((child) => hooksOf(child)[0]?.css ?? []);
  // Between many line breaks, a value is one of the text's lines or stretches.
  const kinds = new Set(hooks.filter((css) => css !== 'br' || hooks.indexOf(css) === hooks.lastIndexOf(css)));
  return [...kinds].slice(0, MOST.children).flatMap((css) => [{ without: css }, { until: css }, { since: css }]);
}

function leafPlaces({ leaf, text, isMarkup }: { leaf: Leaf; text: string; isMarkup: boolean }): Place[] {
  const piece = {
    raw: typeof leaf.value === 'string' ? text : leaf.value,
    machine: true,
    origin: 'json',
    holder: holderOfLeaf(leaf),
  };
  if (!isMarkup) return [{ piece, way: {}, leaf }];
  return [
    { piece, way: { as: 'html' }, leaf },
    { piece: { ...piece, raw: leaf.value }, way: {}, leaf },
  ];
}

function addressPlaces({ type, isArray }: Subject, scope: Scope): Place[] {
  if (isRow(scope) || isArray || !URL.canParse(scope.snapshot.url)) return [];
  const names = [...new URL(scope.snapshot.url).searchParams.keys()];
  const parts = type.kind === 'url' ? ['whole'] : ['path', ...names.map((name) => `?${name}`)];
  return parts.flatMap((url) =>
    piecesAt({ url }, type, scope).flatMap((piece, index, { length }) =>
      url === 'path' ? [index, index - length].map((nth) => ({ piece, way: { url, nth } })) : { piece, way: { url } },
    ),
  );
}

/** A field of any JSON is found only as a whole value of the scope's JSON. */
function wholeJson(wanted: Wanted, subject: Subject, scope: Scope): Spot[] {
  const isAlike = ({ value }: Leaf): boolean =>
    typeof value === typeof wanted.value && Object.keys(value ?? 0).length === Object.keys(wanted.value ?? 0).length;
  return leavesIn(scope)
    .filter(isAlike)
    .flatMap((leaf) => {
      const piece = { raw: leaf.value, machine: true, origin: 'json' };
      const cuts = cutsOf(piece, wanted, { ...subject, scope }, false);
      return cuts.length ? { piece, way: {}, leaf, cuts } : [];
    });
}

/** A hash, a nonce or a file's name has most small numbers somewhere in it. */
function isToken(text: string): boolean {
  return (
    !/^P[\dT]|^\d+h\d*m?$|\dT\d/.test(text) &&
    /[a-z]\d+[a-z]|\d[a-z]+\d|^utf-|\.(?:js|css|jpe?g|png|webp|svg)\b/i.test(text)
  );
}

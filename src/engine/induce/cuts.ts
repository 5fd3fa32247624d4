import { filterEntries } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import { textKey, valueKey } from '../read/rules/keys.js';
import { MORE } from '../read/rules/like.js';
import { parsePiece, type Search } from '../read/rules/locate.js';
import { itemsIn, type Piece, partsOf } from '../read/rules/pieces.js';
import { patternOf } from './patterns.js';
import type { Wanted } from './wanted.js';

const SEPARATORS = [
  '\n',
  ' | ',
  ' · ',
  ' • ',
  ';',
  ',',
  '、',
  '，',
  ' / ',
  ' > ',
  ' - ',
  ' – ',
  ' and ',
  ' & ',
  '/',
  '|',
  ' ',
];
/** Between them these read a date or a number in each of the ways that it can be meant. */
const LOCALES = ['en-US', 'en-GB', 'de'];
/** Nobody finds a value by counting more marks than this. */
const MOST_COUNTED = 3;
const LONGEST_PATTERNED = 200;
const WORD = /[\p{L}\p{N}]/u;
const SPACED_SCRIPT = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u;

type Gives = (way: Way, raw?: string) => boolean;

/** The ways to get the wanted value out of a piece that holds it. `needle` finds values that are not strings. */
export function cutsOf(piece: Piece, wanted: Wanted, search: Search, isArray: boolean, needle?: RegExp): Way[] {
  const gives: Gives = (way, raw) => {
    const parsed = parsePiece(raw === undefined ? piece : { ...piece, raw }, way, search);
    return parsed.state === 'found' && wanted.keys.includes(valueKey(parsed.value, search.type));
  };
  const text = typeof piece.raw === 'string' ? piece.raw : '';
  const whole = wholeCuts(piece, search, gives);
  if (isArray && !whole.length && gives({}, itemsIn(text, { items: 'bullets' })[0])) return [{ items: 'bullets' }];
  if (whole.length && (!needle || /^(?:url|link|boolean)$/.test(search.type.kind))) return whole;
  const marked = needle ? typedCuts(text, needle, gives) : textCuts(text, wanted, gives);
  const pieces = whole.length && !isArray ? [] : splitCuts(text, isArray, gives, marked);
  return [...whole, ...marked, ...(isArray || needle ? [] : patternCuts(text, wanted, gives)), ...pieces];
}

function wholeCuts(piece: Piece, search: Search, gives: Gives): Way[] {
  const { kind } = search.type;
  const isCount = kind === 'int' || kind === 'number';
  const isWhole = gives({});
  // "45 mins" reads as 45 by itself, but the next page's "1 hr 10 mins" does not.
  const unit =
    isCount && String(piece.raw).length < 60
      ? (['minutes', 'seconds', 'hours'] as const).find((as) => gives({ as }))
      : undefined;
  if (unit) return [{ as: unit }];
  // "4 servings" likewise, and the next page's "4 to 6".
  if (
    isCount &&
    typeof piece.raw === 'string' &&
    /^\D{0,20}\d+\D{0,30}$/.test(piece.raw) &&
    piece.holder &&
    gives({ as: 'number' })
  ) {
    return [{ as: 'number' }];
  }
  if (isWhole) return [{}];
  if (kind === 'string') return [];
  const tries: Way[] = [
    ...(parsePiece(piece, {}, search).state === 'ambiguous' ||
    (kind.startsWith('date') && /\d[/.-]\d\d?[/.-]\d/.test(String(piece.raw)))
      ? LOCALES
      : []
    ).map((locale) => ({ locale })),
    ...(isCount && String(piece.raw).length < 60 ? [{ as: 'number' as const }] : []),
    ...(kind === 'money' || kind === 'number' ? [{ as: 'cents' as const }] : []),
  ];
  return tries.filter((way) => gives(way)).slice(0, 1);
}

/** Where in a text a stretch of its key lies. */
function rangeOf(text: string, key: string, from: number): [number, number] {
  let [seen, start, index] = [0, 0, 0];
  for (const character of text) {
    if (seen <= from) start = index;
    seen += textKey(character).length;
    index += character.length;
    if (seen >= from + key.length) break;
  }
  return [start, index];
}

function splitsWord(text: string, at: number): boolean {
  const pair = text.slice(Math.max(0, at - 1), at + 1);
  return pair.length === 2 && (/^\d\d$/.test(pair) || [...pair].every((character) => SPACED_SCRIPT.test(character)));
}

function textCuts(text: string, { keys: [key = ''] }: Wanted, gives: Gives): Way[] {
  const from = textKey(text).indexOf(key);
  if (from < 0) return [];
  const [start, end] = rangeOf(text, key, from);
  if (splitsWord(text, start) || splitsWord(text, end)) return [];
  return cutsAround(text, start, end).filter((way) => gives(way));
}

/** How many times a mark stands in a text. */
function timesIn(text: string, mark: string): number {
  return text.split(mark).length - 1;
}

/** The words or signs on either side of a stretch of text, each counted from the start and from the end. */
function cutsAround(text: string, start: number, end: number): Way[] {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const marks = (found: (string | undefined)[]): string[] =>
    [...new Set(found)].flatMap((mark) => (!mark ? [] : mark.includes('\n') && !mark.trim() ? '\n' : mark));
  const places = (mark: string, earlier: number, later: number): (number | undefined)[] => [
    ...(earlier <= MOST_COUNTED ? [earlier || undefined] : []),
    ...(later < MOST_COUNTED && (earlier || !WORD.test(mark)) ? [-1 - later] : []),
  ];
  const afters = marks([
    /^\p{L}[\p{L} -]{2,20}\d{1,2}\W*$/u.exec(head)?.[0].trim() ??
      /(?:\p{L}+ ){0,2}\p{L}+[^\p{L}\p{N}]*$/u.exec(head)?.[0].trim(),
    /[^\p{L}\p{N}]+$/u.exec(head)?.[0],
    /[^\p{L}\p{N}\s]\s*$/u.exec(head)?.[0],
  ]).flatMap((after) =>
    places(after, timesIn(head, after) - 1, timesIn(text.slice(start), after)).map((afterNth) => ({ after, afterNth })),
  );
  const befores = marks(
    /^ *\n/.test(tail)
      ? ['\n']
      : [/^[^\p{L}\p{N}\n]*\p{L}+/u, /^[^\p{L}\p{N}]{1,3}/u, /^\s*[^\p{L}\p{N}\s]/u].map(
          (mark) => mark.exec(tail)?.[0],
        ),
  ).flatMap((before) =>
    places(before, timesIn(text.slice(start + 1, end), before), timesIn(tail, before) - 1).map((beforeNth) => ({
      before,
      beforeNth,
    })),
  );
  const pairs = (head.trim() ? afters : [{}]).flatMap((after, one) =>
    (tail.trim() ? befores : [{}]).map((before, other) => ({ way: { ...after, ...before }, place: one + other })),
  );
  return pairs.sort((a, b) => a.place - b.place).map(({ way }) => filterEntries(way, (part) => part !== undefined));
}

/** The words around a date or a phone number may change from page to page, and the way that it is built does not. */
function patternCuts(text: string, wanted: Wanted, gives: Gives): Way[] {
  const pattern = text.length <= LONGEST_PATTERNED ? patternOf(wanted) : undefined;
  const way = { like: `${MORE}${pattern}${MORE}` };
  return pattern && gives(way) ? [way] : [];
}

/** A number or a date is parsed out of the words around it, so the cuts need only keep other numbers out. */
function typedCuts(text: string, needle: RegExp, gives: Gives): Way[] {
  for (const match of [...text.matchAll(needle)].slice(0, 3)) {
    const [head, tail] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    const isMark = (mark: string): boolean => !/^[A-Z]{3}$/.test(mark);
    const afters = (head.slice(-60).match(/\p{L}{2,}[:：=]?|[#(|·/]/gu) ?? []).filter(isMark).slice(-3).reverse();
    const befores = (tail.slice(0, 60).match(/\n|\p{L}{2,}|[|·()/]| [-–] |, /gu) ?? []).filter(isMark).slice(0, 4);
    const line = tail.includes('\n') ? ['\n'] : [];
    const marked = [...afters, ''].flatMap((after) =>
      [...line, ...(after ? [''] : []), ...befores]
        .map((before): Way => ({ ...(after && { after }), ...(before && { before }) }))
        .filter((way) => gives(way))
        .slice(0, 1),
    );
    if (marked.length) return marked.slice(0, 3);
  }
  return [];
}

function splitCuts(text: string, isArray: boolean, gives: Gives, marked: Way[]): Way[] {
  const lead = /^[^:：\n]{1,30}[:：]|^\p{L}+(?= )/u.exec(text)?.[0];
  for (const split of SEPARATORS.filter((separator) => text.includes(separator))) {
    const parts = partsOf(text, split).slice(0, 200);
    const index = parts.findIndex((part) => gives({}, part));
    if (isArray && index < 0 && itemsIn(text, { split, items: 'bullets' }).some((part) => gives({}, part))) {
      return [{ split, items: 'bullets' }];
    }
    if (isArray && parts.length > 1 && (index >= 0 || (lead && gives({ after: lead }, parts[0])))) {
      return [{ split }, ...(lead ? [{ split, after: lead }] : [])];
    }
    if (isArray || index < 0 || (split === ' ' && marked.length)) continue;
    const places = [...(index < 4 ? [index] : []), ...(parts.length - index < 4 ? [index - parts.length] : [])];
    return places.map((nth) => ({ split, nth }));
  }
  return [];
}

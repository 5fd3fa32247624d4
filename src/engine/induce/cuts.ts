import type { Way } from '../../contracts/rule.js';
import { textKey, valueKey } from '../read/rules/keys.js';
import { MORE } from '../read/rules/like.js';
import { parsePiece, type Search } from '../read/rules/locate.js';
import { itemsIn, type Piece, partsOf } from '../read/rules/pieces.js';
import { patternOf } from './patterns.js';
import type { Wanted } from './wanted.js';

/** How the value is got out of a piece, and what that leaves of a locator's weight. */
export interface Cut {
  way: Way;
  weight: number;
}

const WEIGHT = {
  whole: 1,
  measured: 0.9,
  cents: 0.6,
  patterned: 0.65,
  worded: 0.6,
  separated: 0.45,
  counted: 0.3,
  spaced: 0.15,
} as const;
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
const LONGEST_PATTERNED = 200;
const WORD = /[\p{L}\p{N}]/u;
const SPACED_SCRIPT = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u;

type Gives = (way: Way, raw?: string) => boolean;

/** The ways to get the wanted value out of a piece that holds it. `needle` finds values that are not strings. */
export function cutsOf(piece: Piece, wanted: Wanted, search: Search, isArray: boolean, needle?: RegExp): Cut[] {
  const gives: Gives = (way, raw) => {
    const parsed = parsePiece(raw === undefined ? piece : { ...piece, raw }, way, search);
    return parsed.state === 'found' && wanted.keys.includes(valueKey(parsed.value, search.type));
  };
  const text = typeof piece.raw === 'string' ? piece.raw : '';
  const whole = wholeCuts(piece, search, gives);
  if (isArray && !whole.length && gives({}, itemsIn(text, { items: 'bullets' })[0]))
    return [{ way: { items: 'bullets' }, weight: WEIGHT.whole }];
  if (whole.length && (!needle || /^(?:url|link|boolean)$/.test(search.type.kind))) return whole;
  const marked = needle ? typedCuts(text, needle, gives) : textCuts(text, wanted, gives);
  const pieces = whole.length && !isArray ? [] : splitCuts(text, isArray, gives, marked);
  return [...whole, ...marked, ...(isArray || needle ? [] : patternCuts(text, wanted, gives)), ...pieces];
}

function wholeCuts(piece: Piece, search: Search, gives: Gives): Cut[] {
  const { kind } = search.type;
  const isCount = kind === 'int' || kind === 'number';
  const isWhole = gives({});
  // "45 mins" reads as 45 by itself, but the next page's "1 hr 10 mins" does not.
  const unit =
    isCount && String(piece.raw).length < 60
      ? (['minutes', 'seconds', 'hours'] as const).find((as) => gives({ as }))
      : undefined;
  if (unit) return [{ way: { as: unit }, weight: WEIGHT.whole }];
  // "4 servings" likewise, and the next page's "4 to 6".
  if (
    isCount &&
    typeof piece.raw === 'string' &&
    /^\D{0,20}\d+\D{0,30}$/.test(piece.raw) &&
    piece.holder &&
    gives({ as: 'number' })
  ) {
    return [{ way: { as: 'number' }, weight: WEIGHT.whole }];
  }
  // A long text has one number in it only by luck.
  const isLucky =
    /^(?:int|number|money|date|datetime)$/.test(kind) &&
    (String(piece.raw).length > 60 || String(piece.raw).includes('\n\n'));
  if (isWhole) return [{ way: {}, weight: isLucky ? WEIGHT.spaced : WEIGHT.whole }];
  if (kind === 'string') return [];
  const tries: Cut[] = [
    ...(parsePiece(piece, {}, search).state === 'ambiguous' ||
    (kind.startsWith('date') && /\d[/.-]\d\d?[/.-]\d/.test(String(piece.raw)))
      ? LOCALES
      : []
    ).map((locale) => ({ way: { locale }, weight: WEIGHT.measured })),
    ...(isCount && String(piece.raw).length < 60 ? [{ way: { as: 'number' as const }, weight: WEIGHT.worded }] : []),
    ...(kind === 'money' || kind === 'number' ? [{ way: { as: 'cents' as const }, weight: WEIGHT.cents }] : []),
  ];
  return tries.filter(({ way }) => gives(way)).slice(0, 1);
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

function textCuts(text: string, { keys: [key = ''] }: Wanted, gives: Gives): Cut[] {
  const from = textKey(text).indexOf(key);
  if (from < 0) return [];
  const [start, end] = rangeOf(text, key, from);
  if (splitsWord(text, start) || splitsWord(text, end)) return [];
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const afters = head.trim()
    ? [
        /^\p{L}[\p{L} -]{2,20}\d{1,2}\W*$/u.exec(head)?.[0].trim() ??
          /(?:\p{L}+ ){0,2}\p{L}+[^\p{L}\p{N}]*$/u.exec(head)?.[0].trim(),
        /[^\p{L}\p{N}]+$/u.exec(head)?.[0],
      ]
    : [''];
  const befores = tail.trim()
    ? /^ *\n/.test(tail)
      ? ['\n']
      : [/^[^\p{L}\p{N}\n]*\p{L}+/u.exec(tail)?.[0], /^[^\p{L}\p{N}]{1,3}/u.exec(tail)?.[0]]
    : [''];
  const cuts = afters.flatMap((after) =>
    befores.flatMap((before) => (after === undefined || before === undefined ? [] : markedCut(after, before))),
  );
  // A value in the middle of a long text is there by chance as often as not.
  const share = text.length > key.length + 150 ? 0.4 : 1;
  // The word at the end of the line before is as likely another value as a label.
  const isStray = ({ after = '' }: Way): boolean => /\p{L}$/u.test(after) && /\n\s*$/.test(head);
  return cuts
    .filter(({ way }) => gives(way))
    .map(({ way, weight }) => ({ way, weight: weight * share * (isStray(way) ? 0.3 : 1) }));
}

/** The words around a date or a phone number may change from page to page, and the way that it is built does not. */
function patternCuts(text: string, wanted: Wanted, gives: Gives): Cut[] {
  const pattern = text.length <= LONGEST_PATTERNED ? patternOf(wanted) : undefined;
  const way = { like: `${MORE}${pattern}${MORE}` };
  return pattern && gives(way) ? [{ way, weight: WEIGHT.patterned }] : [];
}

function markedCut(after: string, before: string): Cut {
  const weightOf = (mark: string): number =>
    !mark
      ? 1
      : WORD.test(mark)
        ? WEIGHT.worded
        : mark.trim() || mark.includes('\n')
          ? WEIGHT.separated
          : WEIGHT.counted;
  const tidy = (mark: string): string => (mark.includes('\n') && !mark.trim() ? '\n' : mark);
  return {
    way: { ...(after && { after: tidy(after) }), ...(before && { before: tidy(before) }) },
    weight: Math.min(weightOf(after), weightOf(before)) * (after && before ? 0.8 : 1),
  };
}

/** A number or a date is parsed out of the words around it, so the cuts need only keep other numbers out. */
function typedCuts(text: string, needle: RegExp, gives: Gives): Cut[] {
  for (const match of [...text.matchAll(needle)].slice(0, 3)) {
    const [head, tail] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    const isMark = (mark: string): boolean => !/^[A-Z]{3}$/.test(mark);
    const afters = (head.slice(-60).match(/\p{L}{2,}[:：=]?|[#(|·/]/gu) ?? []).filter(isMark).slice(-3).reverse();
    const befores = (tail.slice(0, 60).match(/\n|\p{L}{2,}|[|·()/]| [-–] |, /gu) ?? []).filter(isMark).slice(0, 4);
    const line = tail.includes('\n') ? ['\n'] : [];
    for (const after of [...afters, '']) {
      const cut = [...line, ...(after ? [''] : []), ...befores]
        .map((before) => markedCut(after, before))
        .find(({ way }) => gives(way));
      // A month's name changes from page to page, and cutting at one leaves no date.
      if (cut) return [{ ...cut, weight: Math.max(cut.weight, WORD.test(after) ? WEIGHT.worded : 0) }];
    }
  }
  return [];
}

function splitCuts(text: string, isArray: boolean, gives: Gives, marked: Cut[]): Cut[] {
  const lead = /^[^:：\n]{1,30}[:：]|^\p{L}+(?= )/u.exec(text)?.[0];
  for (const split of SEPARATORS.filter((separator) => text.includes(separator))) {
    const parts = partsOf(text, split).slice(0, 200);
    const index = parts.findIndex((part) => gives({}, part));
    if (isArray && index < 0 && itemsIn(text, { split, items: 'bullets' }).some((part) => gives({}, part))) {
      return [{ way: { split, items: 'bullets' }, weight: WEIGHT.measured }];
    }
    if (isArray && parts.length > 1 && (index >= 0 || (lead && gives({ after: lead }, parts[0])))) {
      const ways: Way[] = [{ split }, ...(lead ? [{ split, after: lead }] : [])];
      return ways.map((way) => ({ way, weight: split === ' ' ? WEIGHT.spaced : WEIGHT.measured }));
    }
    if (isArray || index < 0 || (split === ' ' && marked.length)) continue;
    const places = [...(index < 4 ? [index] : []), ...(parts.length - index < 4 ? [index - parts.length] : [])];
    return places.map((nth) => ({
      way: { split, nth },
      weight: nth === 0 || nth === -1 ? WEIGHT.separated : WEIGHT.counted,
    }));
  }
  return [];
}

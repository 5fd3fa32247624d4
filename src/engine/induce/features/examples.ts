// What the judge is told of how a way did on the examples, and of where it found their values.

import type { Way } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';
import { headedCells, isCell } from '../../page/columns.js';
import type { Element } from '../../page/dom.js';
import { first, memoize } from '../../page/dom.js';
import { labelsIn } from '../../page/labels.js';
import { elementsIn, isFrame, isHidden, lineOf, namesOf } from '../../page/text.js';
import { isAside } from '../../read/rules/aside.js';
import { isShown } from '../../read/rules/ballots.js';
import { elementsAt } from '../../read/rules/elements.js';
import { isVocabulary, subjectsOf } from '../../read/rules/json-roots.js';
import type { Hit } from '../../read/rules/locate.js';
import type { Scope } from '../../read/rules/scope.js';
import { isJson, isRow, rootsOf } from '../../read/rules/scope.js';
import { mean } from '../../read/rules/shape.js';
import { shownText } from '../../read/rules/shown.js';
import type { Hook } from '../hooks.js';
import { hooksOf } from '../hooks.js';
import { likenessOf } from '../names.js';
import type { Trial } from '../trials.js';
import { isExact, sayOf } from '../trials.js';
import type { Lesson, Subject } from '../wanted.js';

const BESIDE = /carousel|recent|comment|(?:^|[\s_-])(?:prev|next|share|social)/i;

export function exampleFeatures(trial: Trial, lessons: Lesson[], subject: Subject): Features {
  const { fits, hits } = trial;
  const valued = [...lessons.keys()].filter((index) => lessons[index]?.items.length);
  const right = valued.filter((index) => (fits[index] as number) > 0);
  const keys = new Set(right.map((index) => sayOf(hits[index] ?? [])));
  const given = right.flatMap((index) => hits[index] ?? []);
  const at = right[0] ?? hits.findIndex((each) => each.length);
  const [hit, lesson] = [hits[at]?.[0], lessons[at]];
  return {
    inRow: lessons.some(({ scope }) => isRow(scope)),
    examples: Math.log1p(right.length),
    values: Math.log1p(keys.size),
    // A small number or a yes is in many places by chance.
    evidence: Math.log1p(Math.min(20, subject.type.kind === 'boolean' ? keys.size : [...keys].join('').length)),
    exact: right.length > 0 && isExact(trial),
    misfit: mean(right.map((index) => Math.sqrt(1 - (fits[index] as number)))),
    wrong: mean(fits.map((fit, index) => Number(fit < 0.3 && !!hits[index]?.length))),
    silent: mean(valued.map((index) => Number(!hits[index]?.length))),
    rightlySilent: lessons.some(({ items }, index) => !items.length && !hits[index]?.length),
    loneItem: subject.isArray && lessons.every(({ items }) => items.length < 2),
    cutAway: mean(
      given
        .slice(0, 8)
        .map(({ value, piece }) =>
          typeof value === 'object' ? 0 : Math.log1p(Math.max(0, String(piece.raw).length - String(value).length)),
        ),
    ),
    ...spellingFeatures(trial, lessons, subject),
    ...(hit && lesson && placeFeatures(trial.way, hit, lesson.scope, subject)),
  };
}

/** Of two places with one text, the one that writes it as the example does is likelier the one that was meant. */
function spellingFeatures({ hits }: Trial, lessons: Lesson[], { type }: Subject): Features {
  if (type.kind !== 'string') return {};
  const texts = lessons.flatMap(({ items }, index) =>
    items.slice(0, 8).flatMap(({ keys, written }) => {
      const hit = hits[index]?.find(({ key }) => key === keys[0]);
      return hit ? [[String(hit.value), written.trim()] as const] : [];
    }),
  );
  const differs = (spaces: string): boolean =>
    texts.some(([a, b]) => a.replace(/\s+/g, spaces) !== b.replace(/\s+/g, spaces));
  return {
    otherCase: differs(''),
    otherSpacing: differs(' '),
    otherLines: texts.some(([a, b]) => a.includes('\n') !== b.includes('\n')),
    runTogether: texts.some(([a, b]) => !/\s/.test(a) && /\p{L} \p{L}/u.test(b)),
  };
}

const markedLabelsIn = memoize((scope: Scope) => new Set(rootsOf(scope).flatMap((root) => labelsIn(root, true))));

const regionOf = memoize((element: Element): Features => {
  const line = lineOf(element).filter(({ name }) => !/^(?:html|body|main)$/.test(name));
  return {
    inFrame: line.some(isFrame),
    aside: isAside(element),
    beside: line.some((at) => at.name !== 'article' && namesOf(at).length < 120 && BESIDE.test(namesOf(at))),
    hidden: line.some(isHidden),
  };
});

/** What the markup calls an element, however it is reached: its own names, its icon's, and the words before it. */
const wordsAt = memoize((element: Element): string => {
  const siblings = element.parent ? elementsIn(element.parent) : [];
  const marks = [elementsIn(element)[0], siblings[siblings.indexOf(element) - 1]].filter(
    (mark) => mark && !shownText(mark),
  );
  const cell = lineOf(element).slice(0, 3).find(isCell);
  const header = cell && headedCells(cell.parent as Element).find((headed) => headed.cell === cell)?.header;
  const names = [...lineOf(element).slice(0, 2), ...(marks as Element[])].map(
    (at) =>
      `${namesOf(at)} ${['itemprop', 'title', 'alt', 'aria-label'].map((name) => at.attribs[name]?.slice(0, 30) ?? '').join(' ')}`,
  );
  return `${names.join(' ')} ${header ? shownText(header) : ''}`;
});

function placeFeatures(way: Way, { piece }: Hit, scope: Scope, { field, others }: Subject): Features {
  const { element } = piece;
  const [subject, ...accompanying] = isRow(scope) || isJson(scope) ? [] : subjectsOf(scope.snapshot);
  if (!element) return { ofAnotherThing: isVocabulary(way.from) && !['*', subject].includes(way.from?.split(':')[1]) };
  const css = way.css ?? way.above ?? '';
  const used = (at: Element): Hook[] => hooksOf(at).filter((hook) => hook.kind !== 'tag' && css.includes(hook.css));
  const [own] = used(element);
  const [outer] = lineOf(element).slice(1).flatMap(used);
  const words = wordsAt(element);
  const placeName = likenessOf(words, field);
  return {
    ...(!isRow(scope) && regionOf(element)),
    ...(own && { [`own ${own.kind}`]: true }),
    ...(outer && { [`outer ${outer.kind}`]: true }),
    bare: css !== '' && !own && !outer && !way.label && !way.heading,
    shown: isShown({ hits: [{ piece } as Hit] }),
    matches: Math.log(elementsAt(way, scope).length || 1),
    children: Math.log1p(way.attr ? 0 : elementsIn(element).length),
    box: !way.attr && !/^(?:a|li)$/.test(element.name) && first(element, 'a, li') !== undefined,
    cell: lineOf(element).slice(0, 3).some(isCell),
    markedLabel: way.label !== undefined && (markedLabelsIn(scope).has(way.label) || scope.nodes?.[0]?.name === 'tr'),
    placeName,
    otherPlaceName: placeName < 0.5 && others.some((other) => likenessOf(words, other) === 1),
    // On a page about a product or a recipe, the page's own heading is not always that thing's name.
    pageHeading:
      (piece.origin === 'head' || element.name === 'h1') && subject !== 'Article' && accompanying.includes('Article'),
  };
}

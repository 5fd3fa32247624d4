// A value that only its position tells from its neighbours: when it is missing, one of them moves into its place.

import type { VotedRule, Way } from '../../contracts/rule.js';
import { textOf } from '../page/text.js';
import { isPath, isPositional } from '../read/rules/ballots.js';
import { fellowsOf } from '../read/rules/scope.js';
import { hooksOf, isAtLeast } from './hooks.js';
import type { Trial } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

/** More elements than this are a list, whose length says nothing of any one. */
const FEW = 4;
/** Where a path gives a neighbour on an example that lacks the value, the same path with the number that must follow. */
export function countedFromBothEnds(trials: Trial[], lessons: Lesson[]): Way[] {
  return trials.flatMap(({ way, hits }) => {
    const strays = lessons.some(({ items }, index) => !items.length && hits[index]?.length);
    const element = hits.find((each, index) => each.length && lessons[index]?.items.length)?.[0]?.piece.element;
    if (!strays || !element || !isPath(way) || !way.css?.endsWith(')')) return [];
    const fellows = fellowsOf(element);
    const css = `${way.css}:nth-last-of-type(${fellows.length - fellows.indexOf(element)})`;
    return fellows.length <= FEW * 2 ? { ...way, css } : [];
  });
}

/** What tells the reader that a neighbour has taken the place of a value. */
export function guardsOf({ way, hits }: Trial, { field, isArray, type }: Subject): Pick<VotedRule, 'unlike' | 'among'> {
  const elements = hits.flat().flatMap(({ piece }) => piece.element ?? []);
  const isBare = elements.every(({ attribs }) => !attribs.class && !attribs.id);
  if (isArray || way.split !== undefined || !elements.length) return {};
  const lines = elements.map(fellowsOf);
  const names = lines.flat().flatMap((other) => (elements.includes(other) ? [] : hooksOf(other).slice(0, 1)));
  const own = elements.flatMap(hooksOf).map(({ css }) => css);
  const unlike = [
    ...new Set(names.filter((hook) => isAtLeast(hook, 'stem') && !own.includes(hook.css)).map(({ css }) => css)),
  ];
  if (unlike.length) return { unlike: unlike.slice(0, FEW) };
  if (!isBare || !isPositional(way)) return {};
  const among = lines[0]?.length ?? 0;
  const isSteady = lines.every((line, index) => line.length === among && line.at(-1) !== elements[index]);
  const isWhole = (way.after ?? way.before ?? way.like ?? way.label ?? way.attr) === undefined;
  return field.optional && type.kind === 'string' && isWhole && isSteady && among <= FEW ? { among } : {};
}

/** The words that a link has in every example, where it stands among other links. */
export function captionOf({ way, hits }: Trial): Pick<VotedRule, 'caption'> {
  const links = way.attr === 'href' ? hits.flat().flatMap(({ piece }) => piece.element ?? []) : [];
  const [caption, ...others] = links.map(textOf);
  return caption && isPositional(way) && others.length && others.every((other) => other === caption) ? { caption } : {};
}

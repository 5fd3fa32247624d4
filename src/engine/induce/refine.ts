import type { Way } from '../../contracts/rule.js';
import type { Element } from '../page/dom.js';
import { parentOf } from '../page/text.js';
import type { Hit } from '../read/rules/locate.js';
import { hooksOf, isAtLeast } from './hooks.js';
import { type Trial, wantedAmong } from './trials.js';
import type { Lesson } from './wanted.js';

const TRIED = 16;

/** Mends the array locators that nearly fit: leaves out the matches that are not wanted, or joins two that each give some. */
export function refinements(trials: Trial[], lessons: Lesson[]): Way[] {
  const sum = ({ fits }: Trial): number => fits.reduce((total, fit) => total + fit, 0);
  const near = trials
    .filter(({ way, fits }) => way.css && way.nth === undefined && fits.some((fit) => fit < 1))
    .sort((a, b) => sum(b) - sum(a));
  const parted = (trial: Trial, wanted: boolean): Hit[] =>
    trial.hits.flatMap((hits, index) =>
      hits.filter((hit) => wantedAmong([hit], lessons[index]?.items ?? []) > 0 === wanted),
    );
  const narrowed = near.slice(0, TRIED).flatMap((trial) => {
    const exclusion = exclusionOf(parted(trial, true), parted(trial, false));
    return exclusion ? { ...trial.way, css: `${trial.way.css}:not(${exclusion})` } : [];
  });
  const pure = near.slice(0, 150).filter((trial) => !parted(trial, false).length);
  const isLong = lessons.some(({ items }) => items.length > 3);
  const joined = pure.slice(0, isLong ? 3 : 0).flatMap((trial) => {
    const has = new Set(trial.hits.flat().map(({ key }) => key));
    const rest = ({ way }: Trial): string => JSON.stringify({ ...way, css: '' });
    const gain = (other: Trial): number => other.hits.flat().filter(({ key }) => !has.has(key)).length;
    const [other] = pure
      .filter((each) => rest(each) === rest(trial) && gain(each) > 0)
      .sort((a, b) => gain(b) - gain(a));
    return other ? { ...trial.way, css: `${trial.way.css}, ${other.way.css}` } : [];
  });
  return [...narrowed, ...joined];
}

/** What marks an element, or its parent, off from others. */
function marksOf(element: Element | undefined): string[] {
  if (!element) return [];
  const parent = parentOf(element);
  const own = hooksOf(element)
    .filter(({ kind }) => kind !== 'tag')
    .map(({ css }) => css);
  const above = [parent, parent && parentOf(parent)].flatMap((at) =>
    at
      ? hooksOf(at).filter(
          (hook) => isAtLeast(hook, 'link') || /^(?:figure|blockquote|aside|li|footer)$/.test(hook.css),
        )
      : [],
  );
  return [...own, ...(element.attribs.class ? ['[class]'] : []), ...above.map(({ css }) => `${css} *`)];
}

function exclusionOf(wanted: Hit[], unwanted: Hit[]): string | undefined {
  const taken = new Set(wanted.flatMap(({ piece }) => marksOf(piece.element)));
  const marks = unwanted.flatMap(({ piece }) => marksOf(piece.element).find((mark) => !taken.has(mark)) ?? []);
  return [...new Set(marks)].slice(0, 4).join(', ') || undefined;
}

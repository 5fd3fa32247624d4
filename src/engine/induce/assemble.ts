import { isDeepStrictEqual } from 'node:util';
import { Locator, type VotedRule, type Way } from '../../contracts/rule.js';
import { headedCells } from '../page/columns.js';
import type { Element } from '../page/dom.js';
import { labelKey, labelled, labelsIn } from '../page/labels.js';
import { elementsIn, lineOf, textOf } from '../page/text.js';
import { isAside } from '../read/rules/aside.js';
import { isPath, isPositional, isShown } from '../read/rules/ballots.js';
import { elementsAt } from '../read/rules/elements.js';
import { boxOf, type Hit } from '../read/rules/locate.js';
import { rootsOf, type Scope } from '../read/rules/scope.js';
import { formOf, shapeOf } from '../read/rules/shape.js';
import { shownText } from '../read/rules/shown.js';
import { isSiteName, withoutSiteName } from '../read/rules/site-name.js';
import { withoutSubheadings } from '../read/rules/subheadings.js';
import { standbysFor } from './standbys.js';
import { asListed, fitOf, hitsOf, isWanted, type Trial } from './trials.js';
import { guardsOf } from './unmarked.js';
import { isOfAmounts, type Lesson, type Subject } from './wanted.js';

const KEPT = { locators: 12, perOrigin: 4, neighbours: 12, leastShare: 0.06 } as const;
/** A witness with less than this share of the best locator's weight would call the vote too often. */
const WITNESS_SHARE = 0.15;

/** A lighter label is only the text that happened to come before the value. */
const SURE_LABEL = 0.3;

/** The rule that the trials bear out. They come with the heaviest first. */
export function assemble(trials: Trial[], lessons: Lesson[], subject: Subject): VotedRule {
  const kept = withWitnessSecond(diverse(trials.filter((trial) => !isOutdone(trial, trials))));
  const shown = lessons.filter(({ items }) => items.length).map(({ items }) => items.map(({ value }) => value));
  const beside = kept[0] && isPositional(kept[0].way) ? formsBeside(kept[0]) : [];
  const neighbours = neighboursOf(kept, lessons);
  const isRough = (hits: Hit[], index: number): boolean => {
    const lesson = lessons[index] as Lesson;
    return subject.isArray && hits.length > 0 && fitOf(asListed(hits, lesson), lesson.items, true) < 1;
  };
  const marked = (way: Way, hits: Hit[][]): Way =>
    !way.prose && hits.some(isRough) ? { ...way, rough: true, ...extraOf(hits, lessons) } : way;
  return {
    locators: [
      ...kept.map(({ way, weight, hits }) =>
        locatorOf(
          { ...marked(way, hits), ...(hits.some(([hit]) => isAside(hit?.piece.element)) && { aside: true }) },
          weight,
        ),
      ),
      ...standbysFor(kept, trials, lessons, subject).map(({ way, weight }) =>
        locatorOf(
          marked(
            way,
            lessons.map(({ scope }) => (subject.isArray ? hitsOf(way, subject, scope) : [])),
          ),
          weight,
          true,
        ),
      ),
    ],
    ...((subject.type.kind === 'string' || subject.isArray) && {
      shape: {
        ...shapeOf(
          shown.map((items) => (subject.type.kind === 'string' ? items : items.map(() => ''))),
          subject.isArray,
        ),
        ...(arePlainAmounts(lessons, kept) && { amounts: true }),
        ...(lessons.some(namesSite) && { namesSite: true }),
      },
    }),
    ...(subject.struck && { struck: true }),
    ...(lessons.some(({ items }) => !items.length) && { seenAbsent: true }),
    ...(neighbours && { neighbours }),
    ...(beside.length > 0 && { beside }),
    ...(kept[0] && !neighbours && guardsOf(kept[0], subject)),
  };
}

/** One example cannot show that they are steady, and a box that also holds wanted items tells nothing. */
function extraOf(hits: Hit[][], lessons: Lesson[]): Pick<Way, 'extra'> {
  const [extra, ...others] = lessons.map(({ items }, index) => {
    const given = hits[index] as Hit[];
    const boxes = given.filter((hit) => isWanted(hit, items)).map(boxOf);
    const besides = given.filter((hit) => !isWanted(hit, items)).map(boxOf);
    return boxes.length === items.length && besides.every((box) => box && !boxes.includes(box)) ? besides : [];
  });
  return extra?.length && others.length && others.every((other) => isDeepStrictEqual(other, extra)) ? { extra } : {};
}

function arePlainAmounts(lessons: Lesson[], [best]: Trial[]): boolean {
  const isPlain = (hits: Hit[]): boolean => withoutSubheadings(hits).length === hits.length;
  return lessons.every((lesson) => !lesson.items.length || isOfAmounts(lesson)) && best?.hits.every(isPlain) === true;
}

function namesSite({ items, scope: { snapshot } }: Lesson): boolean {
  return items.some(({ written }) => isSiteName(written, snapshot) || withoutSiteName(written, snapshot) !== written);
}

/** With its keys in the schema's order, so that the same locator always has the same text. */
export function locatorOf(way: Way, weight: number, standby?: true): Locator {
  return Locator.parse({ ...way, weight: Math.max(0.01, Math.round(weight * 100) / 100), ...(standby && { standby }) });
}

function originOf({ hits }: Trial): unknown {
  return hits.flat()[0]?.piece.origin;
}

/** What a locator depends on. Two that depend on the same thing break on the same day. */
function basisOf({ way }: Trial): string {
  if (way.json !== undefined) return `${way.from} ${way.json}`;
  if (way.label ?? way.heading) return `label ${way.label ?? way.heading}`;
  return `${way.css?.match(/[.#[][^\s.#[>:]+/)?.[0] ?? isPositional(way)} ${way.attr} ${way.url} ${way.prose} ${/\p{L}/u.test(way.before ?? '')} ${way.like}`;
}

function diverse(trials: Trial[]): Trial[] {
  const least = (trials[0]?.weight ?? 0) * KEPT.leastShare;
  const kept: Trial[] = [];
  for (const trial of trials) {
    if (kept.length >= KEPT.locators || trial.weight < least) break;
    const fellows = kept.filter((other) => originOf(other) === originOf(trial));
    if (fellows.length < KEPT.perOrigin && !fellows.some((other) => basisOf(other) === basisOf(trial)))
      kept.push(trial);
  }
  // However light, these two notice what the others cannot: a change in what is shown, and a change of name.
  const shown = kept.find(isSeen) ?? trials.find(isSeen);
  const isPathToShown = (trial: Trial): boolean =>
    isPath(trial.way) && shown !== undefined && originOf(trial) === originOf(shown);
  const path = kept.find(isPathToShown) ?? trials.find(isPathToShown);
  return [...new Set([...kept, ...[shown, path].filter((trial) => trial !== undefined)])];
}

function isSeen({ hits }: Trial): boolean {
  return isShown({ hits: hits.flat() });
}

/** The second locator is asked on every read, so it is the best one that does not fail with the first. */
function withWitnessSecond([best, ...rest]: Trial[]): Trial[] {
  if (!best) return [];
  const agreeing = rest.filter(({ fits }) => fits.every((fit, index) => fit === best.fits[index]));
  const independent = agreeing.filter(
    (trial) => originOf(trial) !== originOf(best) && trial.weight >= best.weight * WITNESS_SHARE,
  );
  // Metadata is checked against what the page shows, and not against more metadata.
  const shown = isSeen(best) ? [] : independent.filter(isSeen);
  const isAmount = best.hits.flat().some(({ key }) => /^[\d.]+$/.test(key));
  const witness =
    shown.find(isCheap) ??
    (isAmount ? shown[0] : undefined) ??
    [...independent, ...agreeing].find(isCheap) ??
    independent[0] ??
    agreeing[0];
  return witness ? [best, witness, ...rest.filter((trial) => trial !== witness)] : [best, ...rest];
}

/** A page's scripts, labels or main text take longer to search than all the rest of a read. */
function isCheap({ way: { from, prose, label, heading }, hits }: Trial): boolean {
  const isShort = hits.flat().every(({ piece, key }) => String(piece.raw).length < key.length * 2 + 100);
  return isShort && !(prose ?? label ?? heading) && (from === undefined || from.startsWith('json-ld:'));
}

/** When the value has a label of its own, the labels of the values around it. */
function neighboursOf(kept: Trial[], lessons: Lesson[]): string[] | undefined {
  const labelledTrial = kept.find(
    ({ way, weight }) =>
      way.label !== undefined &&
      way.nth === undefined &&
      weight >= Math.max(SURE_LABEL, (kept[0] as Trial).weight * 0.5),
  );
  const label = labelledTrial?.way.label;
  if (label === undefined) return undefined;
  const own = kept.map(({ way }) => way.label);
  const around = lessons.flatMap(({ scope }) =>
    elementsAt({ label }, scope)
      .slice(0, 1)
      .flatMap((value) => labelsAround(value, label, scope)),
  );
  return [...new Set(around)].filter((each) => !own.includes(each)).slice(0, KEPT.neighbours);
}

function labelsAround(value: Element, label: string, scope: Scope): string[] {
  const row = scope.nodes?.[0];
  if (row?.name === 'tr' && headedCells(row).length)
    return headedCells(row).map(({ header }) => labelKey(textOf(header)));
  for (const holder of lineOf(value).slice(1, 5)) {
    const labels = labelsIn(holder, true).filter(
      (each) => each !== label && /\p{L}/u.test(each) && labelled(holder, each).length,
    );
    if (labels.length || rootsOf(scope).includes(holder)) return labels;
  }
  return [];
}

/** A locator that strays on the examples, when a heavier one does not, would stray on other pages too. */
function isOutdone({ fits, hits }: Trial, [best]: Trial[]): boolean {
  return best?.fits.every((fit) => fit === 1) === true && fits.some((fit, index) => fit < 0.9 && hits[index]?.length);
}

/** The forms of the texts in the slots on either side of a value that is found by counting. Words alone have no form. */
function formsBeside({ hits }: Trial): string[] {
  const pieces = hits.flat().map(({ piece }) => piece);
  const own = new Set(pieces.map(({ raw }) => formOf(String(raw))));
  const texts = pieces.flatMap(({ element }) => {
    const slot = element && lineOf(element).find((at) => at.parent && shownText(at.parent) !== shownText(element));
    const slots = slot?.parent ? elementsIn(slot.parent) : [];
    const index = slots.indexOf(slot as Element);
    return [slots[index - 1], slots[index + 1]].flatMap((other) => (other ? shownText(other) : []));
  });
  return [...new Set(texts.filter((text) => text.length <= 60).map(formOf))].filter(
    (form) => form.includes('9') && form.length > 1 && !own.has(form),
  );
}

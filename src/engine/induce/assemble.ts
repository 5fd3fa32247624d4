import { isDeepStrictEqual } from 'node:util';
import type { Locator, VotedRule, Way } from '../../contracts/rule.js';
import { headedCells } from '../page/columns.js';
import type { Element } from '../page/dom.js';
import { labelKey, labelled, labelsIn } from '../page/labels.js';
import { elementsIn, lineOf, textOf } from '../page/text.js';
import { isAside } from '../read/rules/aside.js';
import { isPath, isPositional, isShown } from '../read/rules/ballots.js';
import { elementsAt } from '../read/rules/elements.js';
import { boxOf, type Hit } from '../read/rules/locate.js';
import { pricesBeside } from '../read/rules/prices-beside.js';
import { rootsOf, type Scope } from '../read/rules/scope.js';
import { formOf, shapeOf } from '../read/rules/shape.js';
import { shownText, withoutConcealed } from '../read/rules/shown.js';
import { isSiteName, withoutSiteName } from '../read/rules/site-name.js';
import { withoutSubheadings } from '../read/rules/subheadings.js';
import type { Rated } from './rate.js';
import { differAt, locatorOf } from './rate.js';
import { standbysFor } from './standbys.js';
import { asListed, fitOf, isExact, isWanted, type Trial } from './trials.js';
import { unitsOf } from './units.js';
import { captionOf, guardsOf } from './unmarked.js';
import { isOfAmounts, type Lesson, type Subject } from './wanted.js';

const KEPT = { locators: 12, perOrigin: 4, perBasis: 3, rivals: 3, neighbours: 12 } as const;
/** A locator with less than this share of the best one's precision is not worth keeping, or asking on every read. */
const SHARE = { kept: 0.3, asked: 0.6 } as const;

const SIGNS =
  'name placeName otherName shown usual h1 aside inFrame beside hidden above constant unheard otherForm cutWhereWhole'.split(
    ' ',
  );

/** The rule that the trials bear out. They come with the best first. */
export function assemble(trials: Rated[], lessons: Lesson[], subject: Subject): VotedRule {
  const standing = trials.filter((trial) => !isOutdone(trial, trials));
  const rivals = rivalsAmong(standing);
  const kept = withWitnessSecond([...new Set([...diverse(standing), ...rivals])], rivals);
  const shown = lessons.filter(({ items }) => items.length).map(({ items }) => items.map(({ value }) => value));
  const beside = kept[0] && isPositional(kept[0].way) ? formsBeside(kept[0]) : [];
  const neighbours = neighboursOf(kept, lessons);
  const counted = kept.find(({ way }) => isPositional(way));

  const isRough = (hits: Hit[], index: number): boolean => {
    const lesson = lessons[index] as Lesson;
    return hits.length > 0 && fitOf(subject.isArray ? asListed(hits, lesson) : hits, lesson.items, subject.isArray) < 1;
  };
  const marksOf = ({ way, hits }: Trial): Partial<Locator> =>
    !way.prose && hits.some(isRough) ? { rough: true, ...(subject.isArray && extraOf(hits, lessons)) } : {};
  return {
    locators: [
      ...kept.map((trial) =>
        locatorOf(trial, {
          ...marksOf(trial),
          ...(trial.hits.some(([hit]) => isAside(hit?.piece.element)) && { aside: true }),
          ...(rivals.includes(trial) && { rival: true, ...(isTied(trial, kept[0] as Rated) && { tied: true }) }),
        }),
      ),
      ...standbysFor(kept, trials, lessons, subject).map((trial) =>
        locatorOf(trial, { ...marksOf(trial), standby: true }),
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
    ...(!subject.isArray && unitsOf(kept.filter(isSeen), subject)),
    ...(kept.some(({ hits }) => hits.flat().some(hasConcealed)) && { hiddenToo: true }),
    ...(subject.struck && { struck: true }),
    ...(isAlone(kept.find(isSeen), lessons, subject) && { alone: true }),
    ...(lessons.some(({ items }) => !items.length) && { seenAbsent: true }),
    ...(neighbours && { neighbours }),
    ...(beside.length > 0 && { beside }),
    ...(kept[0] && !neighbours && guardsOf(kept[0], subject)),
    ...(counted && captionOf(counted)),
  };
}

function hasConcealed({ piece: { raw, element } }: Hit): boolean {
  return typeof raw === 'string' && element !== undefined && withoutConcealed(raw, element) !== raw;
}

/** The examples' values are prices, with no other beside them. */
function isAlone(trial: Trial | undefined, lessons: Lesson[], subject: Subject): boolean {
  const prices = lessons.flatMap(({ scope }, index) => trial?.hits[index]?.map((hit) => ({ hit, scope })) ?? []);
  const isLone = ({ hit, scope }: (typeof prices)[number]): boolean =>
    /^.{0,20}\p{Sc}.{0,20}$/u.test(String(hit.piece.raw)) && !pricesBeside(hit, {}, { ...subject, scope }).length;
  return !subject.isArray && prices.length > 0 && prices.every(isLone);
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

function originOf({ hits }: Trial): unknown {
  return hits.flat()[0]?.piece.origin;
}

/** What a locator depends on. Two that depend on the same thing break on the same day. */
function basisOf({ way }: Trial): string {
  if (way.json !== undefined) return `${way.from} ${way.json}`;
  if (way.label ?? way.heading) return `label ${way.label ?? way.heading}`;
  return `${way.css?.match(/[.#[][^\s.#[>:]+/)?.[0] ?? isPositional(way)} ${way.attr} ${way.url} ${way.prose} ${/\p{L}/u.test(`${way.after ?? ''}${way.before ?? ''}`)} ${way.like}`;
}

/** The best of each class of locators that the examples cannot tell from the best one, and that differs from it elsewhere. */
function rivalsAmong([best, ...rest]: Rated[]): Rated[] {
  const chosen = best ? [best] : [];
  for (const trial of rest) {
    const isClose = trial.precision >= SHARE.asked * (best?.precision ?? 1) && isExact(trial);
    // Where the examples' text has a mark once, the next row's may have it twice.
    const differs = (other: Rated): boolean =>
      differAt(trial, other) >= 0 || (originOf(trial) === originOf(other) && cutsAtOtherEnd(trial.way, other.way));
    if (isClose && chosen.length <= KEPT.rivals && chosen.every(differs)) chosen.push(trial);
  }
  return chosen.slice(1);
}

/** One cuts at a text's first such mark, and the other at its last. */
function cutsAtOtherEnd(one: Way, other: Way): boolean {
  const isOpposite = (ours = 0, theirs = 0): boolean => ours + theirs === -1 && ours * theirs === 0;
  return (
    one.after === other.after &&
    one.before === other.before &&
    (isOpposite(one.afterNth, other.afterNth) || isOpposite(one.beforeNth, other.beforeNth))
  );
}

/** They are in two places, and no sign that a person could go by is there for one and not for the other. */
function isTied(rival: Rated, best: Rated): boolean {
  const has = ({ features }: Rated, sign: string): boolean => Number(features[sign] ?? 0) > 0.5;
  // A row often links to its record twice, and which of its links comes last depends on what else it has.
  if (rival.way.attr === 'href' && isPositional(rival.way) && !isPositional(best.way)) return false;
  return originOf(rival) !== originOf(best) && SIGNS.every((sign) => has(rival, sign) === has(best, sign));
}

function diverse(all: Rated[]): Rated[] {
  const [best] = all as [Rated];
  const addsToBest = ({ recall, fits }: Rated): boolean =>
    recall >= SHARE.kept * best.recall || fits.some((fit, index) => fit > (best.fits[index] as number));
  const trials = all.filter((trial) => trial.precision >= SHARE.kept * best.precision && addsToBest(trial));
  const kept: Rated[] = [];
  for (const trial of trials) {
    if (kept.length >= KEPT.locators) break;
    const fellows = kept.filter((other) => originOf(other) === originOf(trial));
    const isCommon = kept.filter((other) => basisOf(other) === basisOf(trial)).length >= KEPT.perBasis;
    if (!isCommon && fellows.length < KEPT.perOrigin && !fellows.some((other) => basisOf(other) === basisOf(trial)))
      kept.push(trial);
  }
  // However poor, these notice what the others cannot: a change in what is shown, a change of name, and a text that
  // is more than one paragraph or has no link.
  const shown = kept.find(isSeen) ?? all.find(isSeen);
  const isPathToShown = (trial: Trial): boolean =>
    isPath(trial.way) && shown !== undefined && originOf(trial) === originOf(shown);
  const path = kept.find(isPathToShown) ?? all.find(isPathToShown);
  const inner = shown?.way.attr ? undefined : shown?.hits.flat()[0]?.piece.element;
  const isBox = (trial: Rated): boolean =>
    /^[ap]$/.test(inner?.name ?? '') &&
    trial.hits.flat()[0]?.piece.element === inner?.parent &&
    isExact(trial) &&
    !isPositional(trial.way);
  const box = kept.find(isBox) ?? trials.find(isBox);
  return [...new Set([...kept, ...[shown, path, box].filter((trial) => trial !== undefined)])];
}

function isSeen({ hits }: Trial): boolean {
  return isShown({ hits: hits.flat() });
}

/** The second locator is asked on every read, so it is the best one that does not fail with the first. */
function withWitnessSecond([best, ...rest]: Rated[], rivals: Rated[]): Rated[] {
  if (!best) return [];
  const agreeing = rest.filter(
    (trial) =>
      !rivals.includes(trial) &&
      differAt(trial, best) < 0 &&
      trial.fits.every((fit, index) => fit === best.fits[index]),
  );
  const independent = agreeing.filter(
    (trial) =>
      originOf(trial) !== originOf(best) &&
      trial.precision * trial.recall >= SHARE.asked * best.precision * best.recall,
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
function neighboursOf(kept: Rated[], lessons: Lesson[]): string[] | undefined {
  const valued = lessons.filter(({ items }) => items.length).length;
  // A text that is neither marked as a label nor like the field's name may only have come before the value. So may one that
  // only a single example has, such as its number in the list.
  const labelledTrial = kept.find(
    ({ way, features, precision, hits }) =>
      way.label !== undefined &&
      (hits.filter(({ length }) => length).length >= Math.min(2, valued) || Number(features.name) > 0.5) &&
      way.nth === undefined &&
      precision >= SHARE.asked * (kept[0] as Rated).precision &&
      (features.markedLabel || Number(features.name) > 0.5 || Number(features.values) > 1),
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

/** A locator that strays on the examples, when a better one does not, would stray on other pages too. */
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

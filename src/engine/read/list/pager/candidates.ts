// Every control that could turn a list's page, described for the judge.
import { entryOf } from '../../../../contracts/entry-of.js';
import type { Snapshot } from '../../../../contracts/snapshot.js';
import type { Features } from '../../../judge/judge.js';
import type { Element } from '../../../page/dom.js';
import { parentOf } from '../../../page/text.js';
import { addressOf } from '../controls.js';
import { pageNamedIn, turnOf } from '../page-numbers.js';
import { statedMore } from '../stated-more.js';
import { addressFeatures } from './address.js';
import { currentOf, type Numbers, numbersAround, type PageNumber } from './numbers.js';
import { placesAmong, spansOf } from './place.js';
import { type Found, followsDisabled, searchControls } from './search.js';
import { isIcon, type Wording } from './wording.js';

/** One way to go on. Controls with one address, such as "2" and "Next", are one candidate. */
export interface Candidate {
  by: Found['by'];
  url?: string;
  /** The one that says most plainly what it does comes first. */
  elements: Element[];
  features: Features;
}

/** Signs that count against a candidate when another has them and it has not. */
const RIVALLED = {
  followsCurrent: 'lacksNumber',
  saysNext: 'lacksWord',
  namedStepOne: 'lacksStep',
  relNext: 'lacksRel',
};

export function candidatesOn(snapshot: Snapshot, rows: Element[]): Candidate[] {
  const here = new URL(snapshot.url);
  const placeOf = placesAmong(snapshot, rows);
  let isMore: boolean | undefined;
  // Where a button's words are unknown, a count such as "20 of 90" is all that speaks for it.
  const statesMore = (): boolean => {
    isMore ??= !!statedMore({ snapshot, elements: rows, count: rows.length });
    return isMore;
  };
  const found = searchControls(snapshot, rows, statesMore);
  const groups = new Map<string | Element, Found[]>();
  for (const each of found)
    entryOf(groups, each.url ? `${each.by} ${each.url.replace(/#[^!/=]*$/, '')}` : each.element, () => []).push(each);
  const currents = new Map<Element, PageNumber | undefined>();
  const leadsHere = (control: Element): boolean =>
    turnOf(here.href, addressOf(snapshot, control) ?? 'x:').kind === 'same';
  const currentIn = ({ box, numbers }: Numbers): PageNumber | undefined =>
    entryOf(currents, box, () => currentOf(numbers, leadsHere));

  const candidates = [...groups.values()].map((group): Candidate => {
    const [{ by, url, turn }] = group as [Found];
    const places = group.map(({ element }) => placeOf(element));
    const onward = group.map(({ element, wording }, index) => ({
      ...wording.onward,
      ...places[index]?.near,
      ...numberFeatures(snapshot, element, currentIn),
      ...kindFeatures(element, wording),
    }));
    const astray = group.map(({ wording }, index) => ({ ...wording.astray, ...places[index]?.apart }));
    const plainness = ({ element, wording }: Found): number =>
      element.name === 'link' ? -1 : Object.values(wording.onward).filter(Boolean).length;
    return {
      by,
      url,
      elements: group.toSorted((a, b) => plainness(b) - plainness(a)).map(({ element }) => element),
      features: {
        ...merged(onward, Math.max),
        ...merged(astray, Math.min),
        ...(url && turn && addressFeatures(here, new URL(url), turn, rows.length)),
        byClick: by === 'click',
        statesMore: by === 'click' && statesMore(),
        byAttribute: by === 'attribute',
        onlyInHead: group.every(({ element }) => element.name === 'link'),
        noRows: !rows.length,
      },
    };
  });
  return withRivals(candidates, groups);
}

function kindFeatures(element: Element, wording: Wording): Features {
  return {
    isOption: element.name === 'option',
    isIcon: isIcon(wording),
    followsDisabled: isIcon(wording) && followsDisabled(element),
    watched: /revealed|intersect/.test(element.attribs['hx-trigger'] ?? ''),
    opensSomething: ['aria-expanded', 'aria-haspopup', 'data-toggle', 'data-bs-toggle', 'data-slide', 'target'].some(
      (name) => name in element.attribs,
    ),
    endsItsBox: !element.next?.next && !parentOf(element)?.next?.next,
  };
}

function numberFeatures(
  snapshot: Snapshot,
  element: Element,
  currentIn: (row: Numbers) => PageNumber | undefined,
): Features {
  const row = numbersAround(element);
  if (!row) return {};
  const { numbers } = row;
  const current = currentIn(row);
  const own = numbers.find((number) => number.own.includes(element));
  const run = numbers.filter(({ from }, index) => numbers[index - 1]?.to === from - 1).length;
  if (!run) return {};
  const spans = spansOf(snapshot);
  const startOf = (at?: Element): number => (at && spans.get(at)?.[0]) ?? Number.NaN;
  const linked = numbers.filter(({ control }) => control);
  const now = current?.to ?? pageNamedIn(new URL(snapshot.url)) ?? 1;
  return {
    amongNumbers: true,
    // The days of a month.
    longRun: run > 25,
    followsCurrent: !!current && own?.from === now + 1,
    followsUnmarked: !current && own?.from === now + 1,
    otherNumber: !!own && own.from !== now + 1,
    afterNumbers: !own && startOf(element) > startOf(linked.at(-1)?.control),
    beforeNumbers: !own && startOf(element) <= startOf(linked[0]?.control),
    currentIsLast: !!current && !numbers.some(({ from }) => from === now + 1),
  };
}

function merged(all: Features[], pick: (...values: number[]) => number): Features {
  const features: Record<string, number> = {};
  for (const each of all)
    for (const name in each) features[name] = pick(features[name] ?? Number(each[name]), Number(each[name]));
  return features;
}

/** Adds what only the other candidates can tell. */
function withRivals(candidates: Candidate[], groups: Map<unknown, Found[]>): Candidate[] {
  const steps = [...groups.values()].map(([{ turn, url = '' } = {} as Found]) => ({
    by: turn?.kind === 'number' ? turn.by : 0,
    kind: url.replace(/\d+/g, '0'),
  }));
  const kinds = new Map<string, number[]>();
  for (const { by, kind } of steps) entryOf(kinds, kind, () => []).push(by);
  const least = new Map(
    [...kinds].map(([kind, own]) => [kind, own.reduce((a, b) => (b > 0 && b < a ? b : a), Infinity)]),
  );
  const plausible = candidates.filter(({ features }) => !features.inWidget && !features.otherSite);
  const rivalled = Object.entries(RIVALLED).filter(([name]) => plausible.some(({ features }) => features[name]));
  for (const [index, { url, features }] of candidates.entries()) {
    const { by, kind } = steps[index] as (typeof steps)[number];
    const kin = url ? (kinds.get(kind)?.length ?? 1) - 1 : 0;
    features.leastStep = kin > 0 && by === least.get(kind);
    // A pager that counts rows goes on by more than 1, however many of them were found.
    if (features.leastStep && features.amongNumbers) features.stepFar = features.pageFurther = false;
    features.longerStep = by > (least.get(kind) ?? 0);
    features.namedKin = kin > 0 && !!features.unknownWords;
    for (const [name, lack] of rivalled) features[lack] = !features[name];
  }
  return candidates;
}

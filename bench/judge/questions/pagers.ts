// The question `nextPage`, from saved pagers, changed copies of them, pages with no pager, and made-up pages.
import { htmlSnapshot, type Snapshot } from '../../../src/contracts/snapshot.js';
import { all, documentOf, type Element } from '../../../src/engine/page/dom.js';
import { contentElements, elementsIn, elementsOf, textOf } from '../../../src/engine/page/text.js';
import { addressOf } from '../../../src/engine/read/list/controls.js';
import { type Candidate, candidatesOn } from '../../../src/engine/read/list/pager/candidates.js';
import type { Case, Corpora } from '../../eval/corpora.js';
import { Dice, madeUpFamily } from '../dice.js';
import { familyOf, isSealed } from '../families.js';
import { type Labelled, train } from '../fit.js';
import { CHANGES } from '../pagers/changes.js';
import { madeUpPage, ROW, TURNS } from '../pagers/made-up.js';

const MADE_UP = 3000;
/** What a page counts for. A site's pages share one weight. */
const WEIGHT = { saved: 2, changed: 0.25, other: 0.5, madeUp: 0.2 };
const OTHER_SETS = ['articles', 'products', 'recipes'];

const RISING = `relNext saysNext saysMore saysLoad namedNext namedMore arrow inPager afterRows closeAfter closeBefore closeInTree
  followsCurrent followsUnmarked afterNumbers followsDisabled watched sharedPath stepOne namedStepOne pageOneOn stepRows offsetOn
  statesMore cursor token leastStep`;
const FALLING = `saysBack namedBack saysLast namedLast saysThing inRow inFrame inWidget inAnotherList hidden otherNumber longRun
  beforeNumbers currentIsLast otherSite otherPath pageFurther pageBehind stepBack stepFar changesView dropsQuery opensSomething
  addsNothing longerStep namedKin lacksNumber lacksWord lacksStep lacksRel`;

export default function trainPagers(corpora: Corpora): void {
  const things = [...saved(corpora), ...others(corpora), ...madeUp()];
  train('nextPage', things, {
    rising: RISING,
    falling: FALLING,
    trees: 150,
    depth: 4,
    smoothing: 2,
    leafWeight: 0.5,
    ridge: 0.5,
  });
}

function labelled(candidates: Candidate[], family: string, weight: number): Labelled[] {
  return candidates.map(({ elements, features }) => ({
    family,
    features,
    weight,
    target: Number(elements.some(({ attribs }) => TURNS in attribs)),
  }));
}

/** The labels know of no button and no script, so one that says that it loads more may well do so. */
function isUnlabelled({ by, features }: Candidate): boolean {
  const mayTurn =
    features.saysLoad || (features.saysMore && features.relNext) || (by === 'click' && features.followsCurrent);
  return by === 'attribute' || (!!mayTurn && !features.inWidget);
}

function* saved(corpora: Corpora): Generator<Labelled> {
  const { cases, labels } = corpora.load<unknown, string[]>('pagers');
  const plain = (url = ''): string => corpora.normal(url.replace(/#.*/, ''));
  for (const [seed, item] of (cases as (Case & { url: string; pager: string[] })[]).entries()) {
    const family = familyOf(item);
    if (isSealed(family)) continue;
    const share = 1 / Math.sqrt(cases.filter((other) => familyOf(other) === family).length);
    const html = corpora.read(item).toString();
    for (const changes of [[], ...(item.pager.length ? CHANGES : CHANGES.slice(0, 1))]) {
      const snapshot = htmlSnapshot(item.url, html);
      const elements = elementsOf(snapshot);
      const leadingTo = (urls: string[]): Element[] => {
        const wanted = new Set(urls.map(plain));
        return elements.filter(
          (each) => /^(a|link|option)$/.test(each.name) && wanted.has(plain(addressOf(snapshot, each))),
        );
      };
      const [links, next] = [leadingTo([...item.pager, ...labels[item.id]]), leadingTo(labels[item.id])];
      for (const link of next) link.attribs[TURNS] = '';
      for (const change of changes) change({ elements, links, next, dice: new Dice(seed) });
      const isKnown = (each: Candidate): boolean => links.includes(each.elements[0]) || !isUnlabelled(each);
      const on = (rows: Element[], weight: number): Labelled[] =>
        labelled(candidatesOn(snapshot, rows).filter(isKnown), family, weight * share);
      yield* on(all(documentOf(snapshot), `[${ROW}]`), changes.length ? WEIGHT.changed : WEIGHT.saved);
      if (!changes.length) yield* on([], WEIGHT.changed);
    }
  }
}

/** A record's page has lists too, and a "next" that leads to another record. */
function* others(corpora: Corpora): Generator<Labelled> {
  const seen = new Set<string>();
  for (const item of OTHER_SETS.flatMap((set) => corpora.load(set).cases)) {
    const family = familyOf(item);
    if (isSealed(family) || seen.has(family) || !URL.canParse(item.url ?? '')) continue;
    seen.add(family);
    const snapshot = htmlSnapshot(item.url as string, corpora.read(item).toString());
    const candidates = candidatesOn(snapshot, longestList(snapshot));
    // Its comments may really have pages.
    const isPaged = candidates.some(
      ({ features }) =>
        features.pageOneOn ||
        features.namedStepOne ||
        (features.followsCurrent && features.inPager && !features.inWidget),
    );
    if (!isPaged)
      yield* labelled(
        candidates.filter((each) => !isUnlabelled(each)),
        family,
        WEIGHT.other,
      );
  }
}

function longestList(snapshot: Snapshot): Element[] {
  const lists = contentElements(documentOf(snapshot)).flatMap((box) => {
    const children = elementsIn(box);
    const middle = children[children.length >> 1];
    const rows = children.filter(({ name, attribs }) => name === middle.name && attribs.class === middle.attribs.class);
    return rows.length > 2 && middle.name !== 'p' ? { rows, length: rows.map(textOf).join('').length } : [];
  });
  return lists.sort((a, b) => b.length - a.length)[0]?.rows ?? [];
}

function* madeUp(): Generator<Labelled> {
  for (let seed = 0; seed < MADE_UP; seed++) {
    const { url, html } = madeUpPage(seed);
    const snapshot = htmlSnapshot(url, html);
    const rows = seed % 12 ? all(documentOf(snapshot), `[${ROW}]`) : [];
    yield* labelled(candidatesOn(snapshot, rows), madeUpFamily(seed), WEIGHT.madeUp);
  }
}

import type { Columns } from '../../../judge/forest.js';
import type { Box } from '../block.js';
import { bitsOf, HINTS } from './hints.js';
import { isMain } from './landmarks.js';
import { inherited, RINGS, type Survey } from './survey.js';
import { ratio, shifted, sumsByKey, Tally } from './tally.js';

const TAGS = [
  'main',
  'article',
  'nav',
  'aside',
  'header',
  'footer',
  'form',
  'figure',
  'blockquote',
  'li',
  'table',
  'a',
];
/** More than any share, for "inside no such box". */
const OUTSIDE = 2;
const ARTICLE_BODY = bitsOf('article', 'body');
const SHORTEST_BODY = 200;
const URL_WORDS = {
  discussion: /\b(?:forums?|threads?|topics?|questions|discuss\w*|community|t)\b/,
  shop: /\b(?:products?|collections?|shop|category|categories|p|c)\b/,
  manual: /\b(?:docs?|documentation|reference|api|manual|wiki|guides?|learn)\b/,
  story: /\b(?:blogs?|news|articles?|posts?|20\d\d)\b/,
};

/** What each block's place in the page says of it. */
export function structureFeatures(survey: Survey): Columns {
  return {
    ...enclosures(survey),
    ...surroundings(survey),
    ...repetition(survey),
    ...bearings(survey),
    ...articles(survey),
    ...wholePage(survey),
  };
}

/** For each hint and tag, the share of the page's prose in the nearest such box: a `sidebar` that holds it all is none. */
function enclosures(survey: Survey): Columns {
  const names = [...HINTS.map((hint) => `hint.${hint}`), ...TAGS.map((tag) => `tag.${tag}`), 'ariaHidden'];
  const shares = inherited<number[]>(survey, (box, outer = names.map(() => OUTSIDE)) => {
    const { name, attribs } = box.element;
    const bits = survey.hints.get(box) ?? 0;
    const tag = TAGS.indexOf(attribs.role === 'main' ? 'main' : name);
    const hidden = attribs['aria-hidden'] === 'true';
    if (!bits && tag < 0 && !hidden) return outer;
    const own = [...outer];
    const share = survey.prose.shareOf(box);
    for (let bit = 0; bit < HINTS.length; bit++) if (bits & (1 << bit)) own[bit] = share;
    if (tag >= 0) own[HINTS.length + tag] = share;
    if (hidden) own[names.length - 1] = share;
    return own;
  });
  return Object.fromEntries(names.map((name, index) => [name, shares.map((own) => own[index] as number)]));
}

/** The boxes around a block, its neighbours, and the blocks that the template treats as it does. */
function surroundings({ blocks, rings, kinds, lengths, proseLengths, text, links, prose }: Survey): Columns {
  const linkLengths = blocks.map(({ linkLength }) => linkLength);
  const kindCounts = sumsByKey(
    kinds,
    kinds.map(() => 1),
  );
  const kindLengths = sumsByKey(kinds, lengths);
  const linked = (start: number, end: number): number => ratio(links.between(start, end), text.between(start, end));
  const columns: Columns = {
    kindCount: kindCounts,
    kindProse: sumsByKey(kinds, proseLengths).map((sum) => ratio(sum, prose.total)),
    kindLinked: sumsByKey(kinds, linkLengths).map((sum, index) => ratio(sum, kindLengths[index] as number)),
    kindLength: kindLengths.map((sum, index) => sum / (kindCounts[index] as number)),
    kindSpread: spreadOf(kinds, rings),
    lengthBefore: shifted(lengths, -1),
    lengthAfter: shifted(lengths, 1),
    linkedBefore: blocks.map((_, index) => linked(index - 2, index)),
    linkedAfter: blocks.map((_, index) => linked(index + 1, index + 3)),
    proseJustBefore: blocks.map((_, index) => prose.between(index - 5, index)),
    proseJustAfter: blocks.map((_, index) => prose.between(index + 1, index + 6)),
  };
  for (let ring = 0; ring < RINGS; ring++) {
    const boxes = rings.map((around) => around[ring] as Box);
    columns[`ring${ring}.prose`] = boxes.map((box) => prose.shareOf(box));
    columns[`ring${ring}.linked`] = boxes.map((box) => ratio(links.within(box), text.within(box)));
    columns[`ring${ring}.blocks`] = boxes.map((box) => box.end - box.start);
    columns[`ring${ring}.length`] = boxes.map((box) => ratio(text.within(box), box.end - box.start));
  }
  columns.placeInRing = rings.map(([box], index) => (box ? ratio(index - box.start, box.end - box.start - 1) : 0));
  return columns;
}

/** In how many boxes a block's kind occurs: one for an article's paragraphs, many for cards and posts. */
function spreadOf(kinds: number[], rings: Box[][]): number[] {
  const homes = new Map<number, Set<Box | undefined>>();
  for (const [index, kind] of kinds.entries()) homes.set(kind, (homes.get(kind) ?? new Set()).add(rings[index]?.[0]));
  return kinds.map((kind) => homes.get(kind)?.size ?? 0);
}

/** The series that a block is part of. The largest is what a listing or a thread is about, unless prose outweighs it. */
function repetition({ places, lengths, proseLengths, declared, text }: Survey): Columns {
  const declaredLengths = lengths.map((length, index) => (declared[index] ? length : 0));
  const declaredTotal = new Tally(declaredLengths).total;
  const held = sumsByKey(
    places.map((place) => place?.series),
    declaredLengths.map((length, index) => (places[index] ? length : 0)),
  );
  const largest = held.reduce((best, sum) => Math.max(best, sum), 0);
  const looseProse = new Tally(proseLengths.map((length, index) => (places[index] ? 0 : length))).total;
  return {
    'series.items': places.map((place) => place?.series.length ?? 0),
    'series.share': held.map((sum) => ratio(sum, declaredTotal)),
    'series.rank': held.map((sum) => ratio(sum, largest)),
    'series.againstProse': held.map((sum) => ratio(sum, sum + looseProse)),
    'series.itemShare': places.map((place, index) =>
      place ? ratio(lengths[index] as number, text.within(place.item)) : -1,
    ),
    'page.series': lengths.map(() => ratio(largest, declaredTotal)),
    'page.looseProse': lengths.map(() => looseProse),
  };
}

/** Where a block lies from the headline, and from the box that holds most prose directly. */
function bearings(survey: Survey): Columns {
  const { blocks, rings, proseLengths, prose, text, headline } = survey;
  const homes = rings.map(([home]) => home);
  const held = sumsByKey(homes, proseLengths);
  const most = held.reduce((best, sum) => Math.max(best, sum), 0);
  const core = homes[held.indexOf(most)] as Box;
  const sharedWith = (start: number, end: number): Box[] =>
    inherited<Box>(survey, (box, outer) => (!outer || (box.start <= start && box.end >= end) ? box : outer));
  const withHeadline = sharedWith(headline, headline + 1);
  const withCore = sharedWith(core.start, core.end);
  const declared = survey.declared.map(Number);
  return {
    declared,
    heldProse: held.map((sum) => ratio(sum, most)),
    proseBefore: blocks.map((_, index) => ratio(prose.between(0, index), prose.total)),
    textAfter: blocks.map((_, index) => ratio(text.between(index + 1, blocks.length), text.total)),
    fromHeadline: blocks.map((_, index) => (headline < 0 ? -1000 : index - headline)),
    proseSinceHeadline: blocks.map((_, index) => prose.between(Math.max(headline, 0), index)),
    proseWithHeadline: withHeadline.map((box) => prose.shareOf(box)),
    textWithHeadline: withHeadline.map((box) => text.shareOf(box)),
    fromCore: blocks.map((_, index) => (index < core.start ? index - core.start : Math.max(0, index + 1 - core.end))),
    proseWithCore: withCore.map((box) => ratio(prose.within(core), prose.within(box))),
    textWithCore: withCore.map((box) => ratio(text.within(core), text.within(box))),
    'page.core': blocks.map(() => ratio(most, prose.total)),
    'page.declaredProse': new Array(blocks.length).fill(
      new Tally(proseLengths.map((length, index) => length * (declared[index] as number))).total,
    ),
  };
}

/** Whether a block is in the article that the headline opens, and in the part of it that is marked as its body. */
function articles(survey: Survey): Columns {
  const { headline, prose, hints, lengths } = survey;
  const nearest = (test: (box: Box) => boolean): (Box | undefined)[] =>
    inherited<Box | undefined>(survey, (box, outer) => (test(box) ? box : outer));
  const homes = nearest(({ element }) => element.name === 'article');
  const bodies = nearest(
    (box) => box.element.attribs.itemprop === 'articleBody' || ((hints.get(box) ?? 0) & ARTICLE_BODY) === ARTICLE_BODY,
  );
  const firstBody = bodies.find((box) => box && box.end > headline && prose.within(box) > SHORTEST_BODY);
  const placeIn = (box: Box | undefined): number[] =>
    lengths.map((_, index) => (box ? Number(index >= box.start) + Number(index >= box.end) : -1));
  return {
    placeInArticle: placeIn(homes[headline]),
    inOtherArticle: homes.map((home) => Number(home !== undefined && home !== homes[headline])),
    placeInBody: placeIn(firstBody),
    bodyProse: bodies.map((box) => (box ? prose.shareOf(box) : -1)),
    'page.bodyProse': lengths.map(() => (firstBody ? prose.shareOf(firstBody) : -1)),
  };
}

/** What sort of page this is. The same for every block. */
function wholePage(survey: Survey): Columns {
  const { blocks, about, prose, links, text, hints, lengths } = survey;
  const within = inherited<number>(survey, (box, outer = 0) => outer | (hints.get(box) ?? 0));
  const shareUnder = (bits: number): number =>
    ratio(new Tally(lengths.map((length, index) => ((within[index] as number) & bits ? length : 0))).total, text.total);
  const url = URL.parse(about.url);
  const facts: Record<string, number> = {
    prose: prose.total,
    linked: ratio(links.total, text.total),
    isArticle: Number(about.type === 'article'),
    isProduct: Number(about.type.includes('product')),
    hasMain: Number(survey.boxes.some(isMain)),
    discussion: shareUnder(bitsOf('discussion')),
    product: shareUnder(bitsOf('product')),
    code: blocks.filter(({ kind }) => kind === 'code').length,
    slugWords: url?.pathname.match(/[-_]/g)?.length ?? 0,
  };
  const address = `${url?.hostname.split('.')[0]} ${url?.pathname}`.toLowerCase();
  for (const [name, pattern] of Object.entries(URL_WORDS)) facts[`url.${name}`] = Number(pattern.test(address));
  return Object.fromEntries(
    Object.entries(facts).map(([name, fact]) => [`page.${name}`, new Array(blocks.length).fill(fact)]),
  );
}

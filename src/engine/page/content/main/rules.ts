import type { Column } from '../../../judge/forest.js';
import { isElement } from '../../dom.js';
import type { Block, Box } from '../block.js';
import { bitsOf } from './hints.js';
import { isMain } from './landmarks.js';
import type { Series } from './series.js';
import { inherited, type Survey } from './survey.js';
import { ratio, Tally } from './tally.js';
import { PHRASES } from './wording.js';

/** A page with fewer blocks has too little around its content for the model to go by, and little to lose. */
const FEW_BLOCKS = 32;
const SHORT_TEXT = 800;
const ACTION = /^(?:(?:reply|quote|report|permalink|like|share|edit|delete|flag)[\s|·•]*)+$/i;
const NEAR_HEADLINE = 30;
const NOT_LISTS = bitsOf('byline', 'labels', 'caption', 'contents', 'form', 'comments', 'reviews', 'carousel');
const POINTER = /^(?:related|read (?:more|also|next)|also read|don't miss|recommended)[\w ]{0,12}:/i;
const THREAD_ADDRESS = /\/(?:forums?|community|boards?|threads?|topics?|discuss\w*|questions|comments|t)[/.]/i;
const ASIDES = bitsOf('caption', 'byline', 'labels', 'contents', 'form', 'concealed', 'comments', 'card');

function isMostlyLink({ linkLength, controlLength, text }: Block): boolean {
  return (linkLength + controlLength) * 2 > text.length;
}

function keptText(kept: boolean[], { lengths }: Survey): Tally {
  return new Tally(lengths.map((length, index) => (kept[index] ? length : 0)));
}

export function trustSmallPages(kept: boolean[], survey: Survey, chances: Column): void {
  const { blocks, declared } = survey;
  if (blocks.length >= FEW_BLOCKS) return;
  const marked = inherited<boolean>(survey, (box, outer) => outer || isMain(box) || box.element.name === 'article');
  const hasMarks = marked.includes(true);
  const isBare = declared.every(Boolean) && !hasMarks && survey.prose.total < 400;
  for (const [index, block] of blocks.entries()) {
    const isSuspect = hasMarks || isMostlyLink(block) || PHRASES.legal.test(block.text.toLowerCase());
    const isDoubted = isSuspect && !isBare && !marked[index] && (chances[index] as number) < 0.3;
    const isTrimming =
      (chances[index] as number) < 0.2 && survey.about.type === 'article' && isSetAside(block, undefined, survey);
    kept[index] = (declared[index] as boolean) && !isDoubted && !isTrimming;
  }
  if (!kept.includes(true)) kept.fill(true);
}

/** A short page within large menus. Where the markup sets those apart, what follows the headline is all content. */
export function trustShortContent(kept: boolean[], survey: Survey): void {
  const { blocks, declared, headline, lengths, about } = survey;
  const own = lengths.filter((_, index) => declared[index]);
  if (about.type === 'article' || !declared[headline] || own.length >= FEW_BLOCKS) return;
  if (own.reduce((sum, length) => sum + length, 0) > SHORT_TEXT) return;
  const home = survey.rings[headline]?.[0] as Box;
  for (let index = headline; index < home.end; index++) {
    kept[index] ||= (declared[index] as boolean) && !PHRASES.legal.test((blocks[index] as Block).text.toLowerCase());
  }
}

/** In a reference, signatures, one-line notes and lists of links are the content, though nowhere else they would be. */
export function trustManuals(kept: boolean[], survey: Survey): void {
  const { blocks, boxes, declared } = survey;
  const main = boxes.find(isMain);
  if (!main) return;
  const inMain = blocks.slice(main.start, main.end);
  const technical = inMain.filter(
    (block) => block.kind === 'code' || ('spans' in block && block.spans.some(({ style }) => style.code)),
  );
  if (technical.length < Math.max(3, 0.15 * inMain.length)) return;
  for (let index = main.start; index < main.end; index++) kept[index] ||= declared[index] as boolean;
}

/** An item is no use without its name and price, nor a listing with some of its items missing. */
export function keepSeriesWhole(kept: boolean[], survey: Survey): void {
  const { blocks, places, kinds, declared } = survey;
  const text = keptText(kept, survey);
  const wanted = new Map<Series, Set<number> | undefined>();
  for (const [index, place] of places.entries()) {
    if (!place || !declared[index]) continue;
    if (!wanted.has(place.series)) wanted.set(place.series, kindsWantedIn(place.series));
    const block = blocks[index] as Block;
    const kindsWanted = wanted.get(place.series);
    const isKey = block.kind === 'heading' || isPrice(block);
    if (kindsWanted && (isKey || kindsWanted.has(kinds[index] as number))) kept[index] = true;
  }

  function kindsWantedIn(series: Series): Set<number> | undefined {
    if (series.filter((item) => text.within(item)).length * 2 < series.length) return undefined;
    const votes = new Map<number, number>();
    for (const { start, end } of series) {
      for (let index = start; index < end; index++) {
        const kind = kinds[index] as number;
        votes.set(kind, (votes.get(kind) ?? 0) + (kept[index] ? 1 : -1));
      }
    }
    return new Set([...votes].filter(([, vote]) => vote > 0).map(([kind]) => kind));
  }
}

export function keepListsWhole(kept: boolean[], survey: Survey): void {
  const text = keptText(kept, survey);
  for (const box of survey.boxes) {
    const isList = /^(?:ul|ol|dl|blockquote)$/.test(box.element.name);
    if (!isList || ratio(text.within(box), survey.text.within(box)) < 0.5) continue;
    for (let index = box.start; index < box.end; index++) {
      kept[index] ||= (survey.declared[index] as boolean) && !isSetAside(survey.blocks[index] as Block, box, survey);
    }
  }
}

/** What lies between two kept blocks of one box is part of the same text, unless it is a link to elsewhere. */
export function fillGaps(kept: boolean[], survey: Survey): void {
  const { blocks, rings, declared } = survey;
  const text = keptText(kept, survey);
  for (const [index, block] of blocks.entries()) {
    if (kept[index] || !declared[index] || (isMostlyLink(block) && block.kind !== 'table')) continue;
    const isPlain = block.kind === 'table' || block.nest !== undefined || block.box.element.name === 'p';
    const home = rings[index]?.slice(0, 2).find((box) => text.within(box));
    if (!home || !isPlain || ratio(text.within(home), survey.text.within(home)) < 0.6) continue;
    const isBetween = text.between(home.start, index) > 0 && text.between(index, home.end) > 0;
    const isStock = PHRASES.credit.test(block.text.toLowerCase()) || PHRASES.appeal.test(block.text.toLowerCase());
    kept[index] = (isBetween || block.kind === 'table') && !isStock && !isSetAside(block, home, survey);
  }
}

function isSetAside(block: Block, home: Box | undefined, { hints }: Survey): boolean {
  for (let box: Box | undefined = block.box; box && box !== home; box = box.parent) {
    if ((hints.get(box) ?? 0) & ASIDES) return true;
  }
  return false;
}

export function keepCode(kept: boolean[], survey: Survey): void {
  const inComments = commentsIn(survey);
  for (const [index, { kind }] of survey.blocks.entries()) {
    if (kind === 'code' && survey.declared[index] && !inComments[index]) kept[index] = true;
  }
}

/** The first price or two by the headline are the product's own. */
export function keepPrice(kept: boolean[], { blocks, headline, declared }: Survey): void {
  if (headline < 0) return;
  const near = Array.from({ length: NEAR_HEADLINE }, (_, step) => headline + step - 3);
  const prices = near.filter(
    (index) => declared[index] && isPrice(blocks[index] as Block) && !isMostlyLink(blocks[index] as Block),
  );
  for (const index of prices.slice(0, 3)) kept[index] = true;
}

function isPrice({ text, box }: Block): boolean {
  if (text.length > 60 || !/\d/.test(text)) return false;
  const names = `${box.element.attribs.class} ${box.parent?.element.attribs.class}`;
  return /\p{Sc}/u.test(text) || PHRASES.price.test(text.toLowerCase()) || /price/i.test(names);
}

/** Menus are made of links. Short plain items amid the content are ingredients, steps or specifications. */
export function keepPlainLists(kept: boolean[], survey: Survey): void {
  const { blocks, declared, headline, links, text } = survey;
  const [first, last] = [headline < 0 ? kept.indexOf(true) : headline, kept.lastIndexOf(true)];
  const controls = new Tally(blocks.map((block) => (/^\W*\d/.test(block.text) ? 0 : block.controlLength)));
  for (const box of survey.boxes) {
    if (
      !/^(?:ul|ol|dl)$/.test(box.element.name) ||
      box.start < first ||
      box.start > last + 2 ||
      box.end - box.start < 2
    )
      continue;
    const isPlain = (links.within(box) + controls.within(box)) * 2 < text.within(box);
    const isSimple = box.end - box.start <= 3 * box.element.children.filter(isElement).length;
    const around = (survey.hints.get(box) ?? 0) | (survey.hints.get(box.parent as Box) ?? 0);
    if (!isPlain || !isSimple || around & NOT_LISTS) continue;
    for (let index = box.start; index < box.end; index++) kept[index] ||= declared[index] as boolean;
  }
}

/** A heading stays with the text under it. */
export function keepHeadings(kept: boolean[], { blocks, declared, headline }: Survey): void {
  for (let index = blocks.length - 2; index > headline; index--) {
    const [block, next] = [blocks[index] as Block, blocks[index + 1] as Block];
    if (block.kind !== 'heading' || !declared[index] || !kept[index + 1]) continue;
    if (next.kind !== 'heading' || next.level > block.level) kept[index] = true;
  }
}

/** A story's headline may stand apart from its body, as it does in `title`. Any other page opens with its own. */
export function keepHeadline(kept: boolean[], { headline, about, blocks }: Survey, chances: Column): void {
  if (headline < 0) return;
  const isStory = about.type === 'article' && !blocks.some(({ kind }) => kind === 'code');
  kept[headline] ||= !isStory || (chances[headline] as number) > 0.5;
}

/** "Related: …" in the middle of a story is set as one of its paragraphs, and so looks like one. */
export function dropPointers(kept: boolean[], { blocks }: Survey): void {
  for (const [index, block] of blocks.entries())
    if (isMostlyLink(block) && POINTER.test(block.text)) kept[index] = false;
}

/** The links under each post of a thread repeat as its parts do. */
export function dropActions(kept: boolean[], { blocks }: Survey): void {
  const actions = blocks.flatMap((block, index) => {
    const isAction =
      block.kind === 'paragraph' && block.text.length < 60 && isMostlyLink(block) && ACTION.test(block.text);
    return isAction ? { index, text: block.text } : [];
  });
  const repeats = new Set(actions.map(({ text }) => text)).size < actions.length;
  for (const { index } of repeats ? actions : []) kept[index] = false;
}

/** Long comments under a short post look like a thread. */
export function dropComments(kept: boolean[], survey: Survey): void {
  if (survey.about.type !== 'article' || THREAD_ADDRESS.test(survey.about.url)) return;
  const inComments = commentsIn(survey);
  const remains = kept.map((isKept, index) => isKept && ((survey.declared[index] as boolean) || !inComments[index]));
  if (remains.includes(true)) for (const [index, isKept] of remains.entries()) kept[index] = isKept;
}

function commentsIn(survey: Survey): boolean[] {
  const comments = bitsOf('comments');
  return inherited<boolean>(survey, (box, outer) => outer || Boolean((survey.hints.get(box) ?? 0) & comments));
}

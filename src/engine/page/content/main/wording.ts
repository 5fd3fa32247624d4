import type { Columns } from '../../../judge/forest.js';
import type { Block, Span } from '../block.js';
import { overlap, type Survey, wordsOf } from './survey.js';
import { ratio, sumsByKey } from './tally.js';

/** Stock phrases. They are English, so they only ever add to what the page's structure says in any language. */
export const PHRASES = {
  legal:
    /©|\b(?:copyright|rights reserved|privacy policy|terms (?:of|and|&)|cookies|affiliate|commission|trademarks?)\b/,
  appeal:
    /\b(?:subscribe|sign (?:up|in)|log ?in|newsletter|inbox|follow (?:us|him|her|me)|click here|e-?mail|register|share (?:this|on)|javascript|browser)\b/,
  onward:
    /^(?:read|see|view|learn|show|load|shop|watch|explore|related|more|also|next|previous|back|go to|add to|buy|get)\b/,
  credit: /\b(?:getty|reuters|photo|image|credit|source|reporting by|contributed|advertisement|sponsored)\b/,
  stamp:
    /^(?:by|posted|published|updated|last|written|joined|edited)\b|\b(?:ago|min read|said:|wrote:|says:)|\b\d\d?:\d\d\b/,
  price: /[$€£¥₹]\s?\d|\d\s?(?:[€£]|kr\b|zł|usd\b|eur\b)/,
};
const HEADINGS = {
  elsewhere:
    /\b(?:related|also|more (?:from|in|on|stories|like)|recommended|similar|popular|trending|latest|recent|read next|you (?:may|might)|most read|explore)\b/,
  reactions: /\b(?:comments?|repl(?:y|ies)|responses?|reviews?|(?:customers|clients) say|testimonials)\b/,
  afterword:
    /\b(?:about the author|author|share|newsletter|subscribe|sign up|follow|contact|get in touch|ready to|tags|categories|contents)\b/,
  substance: /\b(?:faqs?|questions|description|details|features|specifications?|conclusion|overview|how|what|why)\b/,
};
/** Enough of a block to tell its manner. */
const SAMPLE = 240;

/** What each block's own words and markup say of it. */
export function wordingFeatures(survey: Survey): Columns {
  const { blocks, lengths, about, headings } = survey;
  const samples = blocks.map(({ text }) => text.slice(0, SAMPLE));
  const lower = samples.map((sample) => sample.toLowerCase());
  const density = (pattern: RegExp): number[] =>
    samples.map((text) => ratio(text.match(pattern)?.length ?? 0, text.length));
  const spanShare = (test: (span: Span) => unknown): number[] => blocks.map((block) => shareOfSpans(block, test));
  const likeness = (text: string): number[] => {
    const words = new Set(wordsOf(text));
    return samples.map((sample) => overlap(sample, words));
  };
  const texts = blocks.map(({ text }) => text);
  const seen = new Set<string>();
  const columns: Columns = {
    length: lengths,
    linked: blocks.map(({ linkLength, text }) => ratio(linkLength, text.length)),
    inControl: blocks.map(({ controlLength, text }) => ratio(controlLength, text.length)),
    linkedWithinPage: spanShare(({ style }) => style.href?.startsWith('#')),
    strong: spanShare(({ style }) => style.strong),
    emphasised: spanShare(({ style }) => style.emphasis),
    headingLevel: blocks.map((block) => (block.kind === 'heading' ? block.level : 7)),
    codeOrTable: blocks.map(({ kind }) => (kind === 'code' ? 2 : Number(kind === 'table'))),
    isParagraph: blocks.map(({ box }) => Number(box.element.name === 'p')),
    hasClass: blocks.map(({ box }) => Number(Boolean(box.element.attribs.class))),
    ending: texts.map(endingOf),
    punctuation: density(/[,.;?!，。、]/g),
    digits: density(/\d/g),
    capitals: density(/\p{Lu}/gu),
    likeTitle: likeness(`${about.title} ${blocks[survey.headline]?.text ?? ''}`),
    likeDescription: likeness(about.description),
    copies: sumsByKey(
      texts,
      texts.map(() => 1),
    ),
    isRepeat: texts.map((text) => Number(seen.size === seen.add(text).size)),
    underHeadingLevel: headings.map((index) => {
      const heading = blocks[index];
      return heading?.kind === 'heading' ? heading.level : 0;
    }),
    sinceHeading: headings.map((heading, index) => index - heading),
  };
  for (const [name, pattern] of Object.entries(PHRASES))
    columns[`says.${name}`] = lower.map((text) => Number(pattern.test(text)));
  for (const [name, pattern] of Object.entries(HEADINGS)) {
    const matching = blocks.map(({ kind }, index) => kind === 'heading' && pattern.test(lower[index] as string));
    columns[`under.${name}`] = underAny(blocks, matching);
  }
  return columns;
}

function shareOfSpans(block: Block, test: (span: Span) => unknown): number {
  if (!('spans' in block)) return 0;
  let length = 0;
  for (const span of block.spans) if (span.image === undefined && test(span)) length += span.text.length;
  return ratio(length, block.text.length);
}

/** 3 for a sentence, 2 for a lead-in, 1 for a teaser that trails off, 0 for a label. */
function endingOf(text: string): number {
  const end = text.slice(-14);
  if (/(?:…|\.\.\.)\]?(?: ?read more)?$/i.test(end)) return 1;
  if (/[.!?。！？]["'”’)]?$/.test(end)) return 3;
  return end.endsWith(':') ? 2 : 0;
}

/** Whether each block lies in the section of a matching heading, however deep. */
function underAny(blocks: Block[], matching: boolean[]): number[] {
  let openLevel = 0;
  return blocks.map((block, index) => {
    if (block.kind === 'heading') {
      if (block.level <= openLevel) openLevel = 0;
      if (!openLevel && matching[index] && block.level > 1) openLevel = block.level;
    }
    return Number(openLevel > 0);
  });
}

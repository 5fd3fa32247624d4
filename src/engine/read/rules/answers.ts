import { entryOf } from '../../../contracts/entry-of.js';
import type { Money } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import type { Reading } from '../../../contracts/reading.js';
import { describeLocator, type Locator } from '../../../contracts/rule.js';
import type { Ballot, Poll } from './ballots.js';
import type { Answer } from './count.js';
import { isVocabulary } from './json-roots.js';
import { overlapOf } from './keys.js';
import type { Hit } from './locate.js';

export type Found = Extract<Reading, { state: 'found' }>;

const LONGEST_EVIDENCE = 200;
const described = new WeakMap<Locator, string>();

/** The reading that an answer gives. Its lesser ballots may know more of a price. */
export function found({ ballots: agreeing }: Answer, { isArray, type }: Poll): Found {
  const [{ locator, hits, beside }] = agreeing;
  const [hit] = hits as [Hit];
  let value: Json = isArray ? hits.map((item) => item.value) : hit.value;
  if (type.kind === 'money' && !isArray) value = fullest(agreeing.map((ballot) => ballot.hits[0]?.value as Money));
  const place = beside ? `beside ${beside.piece.struck ? 'the struck-through ' : ''}` : '';
  return {
    state: 'found',
    value,
    locator: `${place}${entryOf(described, locator, () => describeLocator(locator))}`,
    evidence: evidenceOf(hit),
  };
}

/** The page shows a price's symbol, and its metadata names the currency. */
function fullest(prices: Money[]): Money {
  const shown = prices.find(({ symbol }) => symbol) ?? (prices[0] as Money);
  return { ...shown, currency: shown.currency ?? prices.find(({ currency }) => currency)?.currency ?? null };
}

export function refused(field: string, cause: string): Reading {
  const hint = 'If the site has changed, or this page is a variant, add it to the examples and learn again.';
  return { state: 'failed', failure: { code: 'DRIFT', field, message: `${field} could not be read: ${cause}.`, hint } };
}

function evidenceOf({ piece: { raw } }: Hit): string {
  return (typeof raw === 'string' ? raw : JSON.stringify(raw)).slice(0, LONGEST_EVIDENCE);
}

/** A ballot as a clause of a message. */
export function said({ locator, hits, beside }: Ballot): string {
  const [hit] = hits as [Hit];
  const text = typeof hit.value === 'string' ? hit.value : evidenceOf(hit);
  const more = hits.length > 1 ? ` and ${hits.length - 1} more` : '';
  return `${beside ? 'the price beside ' : ''}${describeLocator(locator)} gives ${JSON.stringify(text.slice(0, 80))}${more}`;
}

/** Whether two texts are wordings of one answer, as a title is with and without the site's name. */
export function isRewording(a: Ballot, b: Ballot, { type }: Poll): boolean {
  if (type.kind !== 'string') return false;
  const [ours, theirs] = [keyOf(a), keyOf(b)];
  if (/\p{L}{3}/u.test(ours) && /\p{L}{3}/u.test(theirs) && (ours.includes(theirs) || theirs.includes(ours)))
    return true;
  const [ourWords, theirWords] = [vocabularyOf(a), vocabularyOf(b)];
  const isPhrase = Math.min(ourWords.size, theirWords.size) > 2 && ourWords.size + theirWords.size > 6;
  return isPhrase && (overlapOf(ourWords, theirWords) >= 0.6 || (headsPage(a) && headsPage(b)));
}

export function keyOf({ hits }: Ballot): string {
  return hits.map(({ key }) => key).join('');
}

function vocabularyOf({ hits }: Ballot): Set<string> {
  const text = hits.map(({ value }) => value).join(' ');
  return new Set(text.toLowerCase().match(/\p{L}+/gu));
}

/** A page may head itself in one way for readers and in another for search engines. */
function headsPage({ locator, hits }: Ballot): boolean {
  const piece = hits[0]?.piece;
  return hits.length === 1 && (isVocabulary(locator.from) || piece?.origin === 'head' || piece?.element?.name === 'h1');
}

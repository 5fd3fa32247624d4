// Prices and codes that a page keeps for its scripts.
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../../page/dom.js';
import { embeddedJson } from '../../page/embedded/index.js';
import { headlineOf, likeness, titlesOf } from '../../page/metadata/headline.js';
import { elementsOf, rawTextOf, textOf } from '../../page/text.js';

/** What a key, an attribute or an input holds, going by its name. */
export type Kind = 'sku' | 'id' | 'price';

export interface Scripted {
  kind: Kind;
  value: string;
  /** It is in a record that has the product's name. */
  isOwn: boolean;
}

const NAME_KEY = /^(?:product_?|item_?|display_?)?(?:name|title)$/i;
const KINDS: [Kind, RegExp][] = [
  [
    'sku',
    /^(?:product|item|main|master)?sku(?:id|code|number)?$|^(?:art(?:icle|ikel)?|item|product|style|goods)(?:number|nummer|nr|no|code|ref(?:erence)?)$/,
  ],
  [
    'id',
    /^(?:ecomm)?(?:prod(?:uct)?|item|article|goods|offer|listing|content)ids?$|^(?:pid|idproduct|product|addtocart)$/,
  ],
  [
    'price',
    /^(?:product|item|current|final|sales?|selling|special|offer|unitsale)?price(?:amount|value)?$|^ecommtotalvalue$/,
  ],
];
const PAIR =
  /([a-z][\w-]{1,24})\\?["']?\s{0,3}[:=]\s{0,3}\[?\\?(?:["']([\w./-]{1,40})\\?["']|(\d[\d.]{0,20})(?![\w(]))/gi;
const LONGEST_SCRIPT = 500_000;

export function kindOf(name: string): Kind | undefined {
  const bare = name.toLowerCase().replace(/^data-|[-_]/g, '');
  return KINDS.find(([, pattern]) => pattern.test(bare))?.[0];
}

export const scriptedValues = memoize((snapshot: Snapshot): Scripted[] => {
  const scripts = elementsOf(snapshot).filter(
    ({ name, attribs }) => name === 'script' && !attribs.type?.includes('ld+json'),
  );
  const loose = scripts.flatMap((script) =>
    [...rawTextOf(script).slice(0, LONGEST_SCRIPT).matchAll(PAIR)].flatMap(([, key = '', text, number]): Scripted[] => {
      const kind = kindOf(key);
      return kind ? [{ kind, value: text ?? number ?? '', isOwn: false }] : [];
    }),
  );
  return [...ownRecords(snapshot).flatMap(valuesIn), ...loose];
});

function ownRecords(snapshot: Snapshot): JsonObject[] {
  const headline = headlineOf(snapshot);
  const name = headline ? textOf(headline) : (titlesOf(snapshot)[0] ?? '');
  const records: JsonObject[] = [];
  const waiting: Json[] = embeddedJson(snapshot).map(({ value }) => value);
  for (let value = waiting.pop(); value !== undefined; value = waiting.pop()) {
    if (typeof value !== 'object' || value === null) continue;
    for (const inner of Object.values(value)) if (typeof inner === 'object') waiting.push(inner);
    if (!isObject(value)) continue;
    const title = value[Object.keys(value).find((key) => NAME_KEY.test(key)) ?? ''];
    if (typeof title === 'string' && likeness(title, name) > 0.8) records.push(value);
  }
  return records;
}

function valuesIn(record: JsonObject): Scripted[] {
  return Object.entries(record).flatMap(([key, given]) => {
    const kind = key === 'id' ? 'id' : kindOf(key);
    const value = isObject(given) ? (given.value ?? given.amount) : given;
    return kind && (typeof value === 'string' || typeof value === 'number')
      ? { kind, value: String(value), isOwn: true }
      : [];
  });
}

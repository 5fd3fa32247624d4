// What the examples cannot show, but other pages will: each function here readies a way that fits for more.

import { SHORT_ITEM } from '../read/rules/ballots.js';
import type { Hit } from '../read/rules/locate.js';
import { itemsIn } from '../read/rules/pieces.js';
import { meaningOf } from './names.js';
import type { Trial } from './trials.js';
import type { Subject } from './wanted.js';

export function isItem({ name }: { name: string }): boolean {
  return name === 'a' || name === 'li';
}

/** A text that holds one short item here will have commas in it where there are several. Links come one to an item. */
export function readyForMore(trial: Trial, { field }: Subject): Trial {
  const { way } = trial;
  if (way.json !== undefined || way.url !== undefined || (way.attr ?? 'content') !== 'content') return trial;
  if (meaningOf(field)?.names.includes('title')) return trial;
  const isWhole = [way.split, way.items, way.nth, way.before].every((part) => part === undefined);
  const mayList = ({ value, piece: { element } }: Hit): boolean =>
    /^[^,\d]{1,30}$/.test(String(value)) && ((way.label !== undefined && !way.css) || !(element && isItem(element)));
  return isWhole && trial.hits.flat().every(mayList) ? { ...trial, way: { ...way, split: ',' } } : trial;
}

/** People type bullets and numbers into some of a site's lists and not others. The examples show whether they are wanted. */
export function withoutBullets(trial: Trial, { isArray, type }: Subject): Trial {
  const { way } = trial;
  const hits = trial.hits.flat();
  if (!isArray || type.kind !== 'string' || way.items || way.json === undefined) return trial;
  const isPlain = ({ value }: Hit): boolean => itemsIn(String(value), { items: 'bullets' })[0] === value;
  return hits.every(isPlain) && hits.some(({ key }) => key.length > SHORT_ITEM)
    ? { ...trial, way: { ...way, items: 'bullets' } }
    : trial;
}

/** An example of 13/01/2024 says how to read 03/04/2024 in the same place. */
export function withDateOrder(trial: Trial, { type }: Subject): Trial {
  if (!type.kind.startsWith('date') || trial.way.locale) return trial;
  const locales = trial.hits.flat().flatMap(({ piece, value }) =>
    [...String(piece.raw).matchAll(/(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)/g)].flatMap(
      ([, first, , second, year = '']) => {
        if (!String(value).slice(0, 4).endsWith(year)) return [];
        return Number(first) > 12 ? 'en-GB' : Number(second) > 12 ? 'en-US' : [];
      },
    ),
  );
  return new Set(locales).size === 1 ? { ...trial, way: { ...trial.way, locale: locales[0] } } : trial;
}

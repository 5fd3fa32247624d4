import type { Field } from '../../contracts/field.js';
import type { Selector } from '../../contracts/selector.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { documentOf } from '../page/dom.js';
import { partStruck } from '../page/struck.js';
import type { Match } from './matches.js';

const AMOUNTS = ['money', 'number', 'int'];
const PRICE = /price|cost|amount|fee/i;
/** In a field's name or its selector, these ask for what the page strikes through. */
const FORMER =
  /(^|[^a-z])(del|s|was|old|list|rrp|msrp|uvp|prev(ious)?|prior|former|before|orig(inal)?|full|retail|compare|crossed|struck|strike\w*|through)([^a-z]|$)/;

/** Whether a selector has found only a former price, struck through, where the present one is wanted. */
export function isFormerAmount(
  match: Match,
  field: Field,
  { css = '', label = '' }: Selector,
  snapshot: Snapshot,
): boolean {
  if (!('element' in match) || !match.element || !(AMOUNTS.includes(field.type.kind) || PRICE.test(field.name)))
    return false;
  const name = field.name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  // Only the last step of a selector speaks of the value: `.product-list .price` asks for no list price.
  const own = css
    .toLowerCase()
    .split(/[\s>]+/)
    .filter((step, index, steps) => index === steps.length - 1 || /^(del|s|strike)\b/.test(step));
  if (FORMER.test([name, label.toLowerCase(), ...own].join(' ')) || /regular|normal|base|standard/.test(name))
    return false;
  const parts = partStruck(match.element, documentOf(snapshot));
  return parts !== undefined && !/\d/.test(parts.standing) && /\d/.test(parts.struck);
}

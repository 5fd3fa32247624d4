import type { Money, ValueType } from '../../../contracts/field.js';
import { type Json, stableJson } from '../../../contracts/json.js';

const NOT_ASCII = /[^\n -~]/;
const UNSEEN = /[\s\u00ad\u200b-\u200f\u2060\ufeff]+/g;

/** Equal for texts that differ only in case, spacing, or the style of their quotes and dashes. */
export function textKey(text: string): string {
  const lower = text.toLowerCase();
  if (!NOT_ASCII.test(lower)) return lower.replace(UNSEEN, '');
  return lower
    .replace(/[‘’‚′´]/g, "'")
    .replace(/[“”„″]/g, '"')
    .normalize('NFKC')
    .replace(/[‐-―−]/g, '-')
    .replaceAll('⁄', '/')
    .replace(UNSEEN, '');
}

/** A text's key without its punctuation, for long texts that two sources tidy differently. */
export function lettersOf(key: string): string {
  return key.replace(/[^\p{L}\p{N}]+/gu, '') || key;
}

/** Equal for two values of a type that say the same: 64.5 and "$64.50" do. */
export function valueKey(value: Json, type: ValueType): string {
  if (type.kind === 'money') return String(Number((value as Money).amount));
  if (typeof value !== 'string') return stableJson(value);
  return type.kind === 'string' ? textKey(value) : value;
}

/** From 0, nothing shared, to 1: the F1 of two sets. */
export function overlapOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const key of a) if (b.has(key)) shared++;
  return shared && (2 * shared) / (a.size + b.size);
}

import type { ValueType } from '../../contracts/field.js';
import type { Wanted } from './wanted.js';

const DURATION = String.raw`^P[\dT]|\b\d+\s*(?:h|m[in]|std|uur|ч|мин|時|小|分|시|분)|^\d+:\d\d:\d\d$`;

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function numberNeedle(key: string): string {
  const [whole = '', fraction = ''] = key.replace('-', '').split('.');
  const grouped = whole.replace(/\B(?=(?:\d{3})+$)/g, String.raw`[.,'’\s]?`);
  const cents = `${whole}${fraction.padEnd(2, '0')}`.replace(/^0+/, '');
  return String.raw`(?<!\d)(?:0?${grouped}(?:${fraction.padEnd(2, '0')})?|${cents})(?!\d)`;
}

/** The day of the month, or a neighbour of it in another zone, or the whole date as one number. */
function dayNeedle(key: string): string {
  const days = [-1, 0, 1].map((offset) => new Date(Date.parse(key) + offset * 86_400_000).getUTCDate());
  return String.raw`(?<!\d)0?(?:${days.join('|')})(?!\d)|^1\d{9}(?:\d{3})?$|${key.slice(0, 10).replaceAll('-', '')}`;
}

function addressNeedle(key: string): string {
  const tail = key.split(/[/?&=#]/).findLast(Boolean) ?? key;
  const spellings = [tail, encodeURIComponent(tail), tail.replace(/(?:%[\da-f]{2})+/gi, '\u0000')];
  return spellings.map((spelling) => literal(spelling).replaceAll('\u0000', '.+')).join('|');
}

function needlesOf(key: string, type: ValueType): string[] {
  switch (type.kind) {
    case 'int':
    case 'number':
    case 'money':
      return [numberNeedle(key)];
    case 'date':
    case 'datetime':
      return [dayNeedle(key)];
    case 'url':
    case 'link':
      return [addressNeedle(key)];
    case 'enum':
      return [key.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).join(String.raw`[\s_-]*`)];
    default:
      return [String.raw`^\s*\S.{0,24}\s*$|schema\.org/`];
  }
}

/** Matches where a text may hold a value that is not a string. It only spares the parser most of a page. */
export function needleOf({ keys, written }: Wanted, type: ValueType): RegExp {
  const asWritten = /^[\d.]*$/.test(written) ? [] : [literal(written)];
  const duration = type.kind === 'int' || type.kind === 'number' ? [DURATION] : [];
  return new RegExp([...keys.flatMap((key) => needlesOf(key, type)), ...asWritten, ...duration].join('|'), 'giu');
}

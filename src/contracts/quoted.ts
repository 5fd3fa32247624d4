import { isObject, type Json } from './json.js';

const LONGEST = 100;

/** A value as a message shows it: on one line, with no escapes and no control characters, and cut short if it is long. */
export function quoted(value: Json | undefined): string {
  const text = [...spelled(value)];
  return text.length > LONGEST ? `${text.slice(0, LONGEST - 2).join('')}…${text.at(-1)}` : text.join('');
}

function spelled(value: Json | undefined): string {
  if (value === undefined || value === null) return 'none';
  if (typeof value === 'string') return `"${value.replace(/[\s\p{Cc}]+/gu, ' ')}"`;
  if (Array.isArray(value)) return `[${value.map(spelled).join(', ')}]`;
  if (!isObject(value)) return String(value);
  if ('amount' in value && 'currency' in value) return `${value.amount} ${value.currency ?? value.symbol ?? ''}`.trim();
  const members = Object.entries(value).map(([name, member]) => `${name} ${spelled(member)}`);
  return `(${members.join(', ')})`;
}

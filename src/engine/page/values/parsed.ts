import type { Json } from '../../../contracts/json.js';

export type Unparsed = { state: 'invalid' | 'ambiguous'; reason: string };
export type Outcome<Value> = { state: 'found'; value: Value } | Unparsed;

/** What a text or a JSON value is worth under a type. A reason is a sentence that quotes the text. */
export type Parsed = Outcome<Json> | { state: 'blank' };

export const BLANK: Parsed = { state: 'blank' };

export function found<Value>(value: Value): Outcome<Value> {
  return { state: 'found', value };
}

export function invalid(text: string, why: string): Unparsed {
  return { state: 'invalid', reason: `${quoted(text)} ${why}.` };
}

export function ambiguous(text: string, why: string): Unparsed {
  return { state: 'ambiguous', reason: `${quoted(text)} ${why}.` };
}

function quoted(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 79)}…` : text}"`;
}

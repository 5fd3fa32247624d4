import { SitegraphError } from '../../../contracts/failure.js';
import type { Money, ValueContext, ValueType } from '../../../contracts/field.js';
import { parsedStructure } from '../../../contracts/json.js';
import { isoMoment, momentAt } from './calendar.js';
import { readMoment } from './date.js';
import { valueFromJson } from './from-json.js';
import { isBlank, scalarFromText } from './from-text.js';
import { readMoney } from './money.js';
import { BLANK, found, invalid, type Parsed } from './parsed.js';

export { valueFromJson } from './from-json.js';
export type { Parsed } from './parsed.js';

/** What a page's text means under a type. One text gives a list of one item, unless it is a JSON list. */
export function parseValue(text: string, type: ValueType, context: ValueContext): Parsed {
  if (type.kind !== 'json' && type.kind !== 'array' && type.kind !== 'object')
    return scalarFromText(text, type, context);
  if (isBlank(text.trim(), { kind: 'string' })) return BLANK;
  const json = parsedStructure(text);
  if (type.kind === 'array' && !Array.isArray(json)) {
    const item = parseValue(text, type.of, context);
    return item.state === 'found' ? found([item.value]) : item;
  }
  if (json !== undefined) return valueFromJson(json, type, context);
  return type.kind === 'json' ? found(text.trim()) : invalid(text, 'is not an object');
}

export interface MoneyOptions {
  /** A BCP 47 tag. It settles whether `1.249` is a thousand and more, or one and a bit. */
  locale?: string;
  /** An ISO 4217 code, for a price whose symbol is missing or shared. */
  currency?: string;
  /** Text from beside the price that may hold its symbol. */
  currencyHint?: string | null;
}

/** The price in a text. Null when there is none, or when it could be read in two ways. */
export function parseMoney(text: string | null | undefined, options: MoneyOptions = {}): Money | null {
  const money = readMoney(String(text ?? ''), { ...options, currencyHint: options.currencyHint ?? undefined });
  return money.state === 'found' ? money.value : null;
}

export interface DateOptions {
  /** A BCP 47 tag. It settles whether `03/05/2024` is in March or May. */
  locale?: string;
  /** An IANA zone, for a time written without one. */
  timezone?: string;
  /** What "yesterday" is counted from. A text with no zone is a time in `timezone`. */
  now?: Date | number | string;
}

/**
 * The date in a text, in ISO 8601: `2024-05-03`; with a time, `2024-05-03T10:30:00`; and where the text or `timezone`
 * gives a zone, the instant in UTC. Null when there is none, or when it could be read in two ways.
 */
export function parseDate(text: string | null | undefined, options: DateOptions = {}): string | null {
  const moment = readMoment(String(text ?? ''), { ...options, now: nowOf(options) });
  return moment.state === 'found' ? isoMoment(moment.value, options.timezone) : null;
}

function nowOf({ now = Date.now(), timezone }: DateOptions): number {
  try {
    momentAt(0, timezone);
  } catch {
    throw new SitegraphError('BAD_INPUT', `"${timezone}" is not a time zone.`, {
      hint: 'Give one such as Europe/Paris.',
    });
  }
  const parsed = typeof now === 'string' ? parseValue(now, { kind: 'datetime' }, { timezone }) : found(Number(now));
  const instant = parsed.state === 'found' ? new Date(parsed.value as string | number).getTime() : Number.NaN;
  if (!Number.isNaN(instant)) return instant;
  throw new SitegraphError('BAD_INPUT', `"${now}" cannot be the option now.`, { hint: 'Give a Date or an ISO date.' });
}

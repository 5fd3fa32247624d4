import type { ValueContext, ValueType } from '../../../contracts/field.js';
import { readLink, readUrl } from './address.js';
import { isoDate, isoInstant, type Moment } from './calendar.js';
import { readBoolean, readEnum } from './choice.js';
import { readMoment } from './date.js';
import { readMoney } from './money.js';
import { readNumber } from './number.js';
import { ambiguous, BLANK, found, invalid, type Parsed } from './parsed.js';
import { isStandIn } from './placeholders.js';

export type ScalarType = Exclude<ValueType, { kind: 'array' | 'object' }>;

const PLACEHOLDER = /^(?:[-‐‑‒–—―−\s\u200b\ufeff]*|n\/a)$/i;
/** In a string these could be the value itself: a film called "Unknown". */
const NO_VALUE =
  /^(?:n\.a\.|na|none|null|undefined|unknown|tb[adc]|not (?:set|specified|applicable)|k\. ?a\.|\?+|…|\.{3})$/i;

export function isBlank(text: string, { kind }: ValueType): boolean {
  return PLACEHOLDER.test(text) || (kind !== 'string' && kind !== 'link' && NO_VALUE.test(text));
}

export function scalarFromText(written: string, type: ScalarType, context: ValueContext): Parsed {
  const text = written.trim();
  if (isStandIn(text)) return invalid(text, 'stands in for a value that a script fills in');
  if (type.kind === 'enum') {
    const choice = readEnum(text, type.values);
    return choice.state !== 'found' && isBlank(text, type) ? BLANK : choice;
  }
  if (isBlank(text, type)) return BLANK;
  switch (type.kind) {
    case 'string':
    case 'json':
      return found(text);
    case 'int':
    case 'number':
      return readNumber(text, type.kind, context);
    case 'money':
      return readMoney(text, context);
    case 'boolean':
      return readBoolean(text);
    case 'url':
      return readUrl(text, context);
    case 'link':
      return readLink(text, type, context);
    case 'date':
    case 'datetime': {
      const moment = readMoment(text, context);
      return moment.state === 'found' ? momentAs(moment.value, type.kind, context) : moment;
    }
  }
}

export function momentAs(moment: Moment, kind: 'date' | 'datetime', { timezone }: ValueContext): Parsed {
  if (kind === 'date') return found(isoDate(moment, timezone));
  if (moment.unclearZone)
    return ambiguous(moment.unclearZone.toUpperCase(), "names several zones: set the source's timezone");
  return found(isoInstant(moment, timezone));
}

import type { Money, ObjectType, ValueContext, ValueType } from '../../../contracts/field.js';
import { itemType, unfolded } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { momentAt } from './calendar.js';
import { isCurrencyCode } from './currencies.js';
import { epochMoment } from './date.js';
import { isBlank, momentAs, type ScalarType, scalarFromText } from './from-text.js';
import { moneyOf, readMoney } from './money.js';
import { checkedNumber } from './number.js';
import { BLANK, found, invalid, type Outcome, type Parsed, type Unparsed } from './parsed.js';

const MACHINE_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const NAMES: Partial<Record<ValueType['kind'], string>> = {
  int: 'a whole number',
  money: 'a price',
  url: 'an address',
  array: 'a list',
  object: 'an object',
  enum: 'one of the listed values',
};

/** A value from an adapter, from JSON in a page or from an example. Machine formats are never read by locale. */
export function valueFromJson(value: unknown, type: ValueType, context: ValueContext): Parsed {
  if (value === null || value === undefined) return BLANK;
  if (type.kind === 'json') return asJson(value);
  if (type.kind === 'array') return Array.isArray(value) ? listOf(value, type.of, context) : wrongShape(value, type);
  if (type.kind === 'object') return isObject(value) ? objectOf(value, type, context) : wrongShape(value, type);
  if (typeof value === 'string') return fromString(value, type, context);
  if (typeof value === 'number' || typeof value === 'bigint') return fromNumber(value, type, context);
  if (typeof value === 'boolean') return type.kind === 'boolean' ? found(value) : wrongShape(value, type);
  if (value instanceof URL) return fromString(value.href, type, context);
  if (value instanceof Date) {
    const isWanted = (type.kind === 'date' || type.kind === 'datetime') && /^\d{4}-/.test(value.toJSON() ?? '');
    return isWanted
      ? momentAs(momentAt(value.getTime(), context.timezone), type.kind as 'date', context)
      : wrongShape(value, type);
  }
  if (isObject(value) && type.kind === 'money') return moneyFromObject(value, context);
  if (isObject(value) && type.kind === 'link' && Object.hasOwn(value, type.key ?? 'url')) {
    const key = value[type.key ?? 'url'];
    return isObject(key) ? wrongShape(value, type) : valueFromJson(key, type, context);
  }
  return wrongShape(value, type);
}

function fromString(text: string, type: ScalarType, context: ValueContext): Parsed {
  if (type.kind === 'string') return isBlank(text.trim(), type) ? BLANK : found(text);
  if (!MACHINE_NUMBER.test(text.trim())) return scalarFromText(text, type, context);
  if (type.kind === 'money') return found(moneyOf(text.trim(), undefined, context));
  if (type.kind === 'int' || type.kind === 'number') return checkedNumber(Number(text), type.kind, text);
  return scalarFromText(text, type, context);
}

function fromNumber(value: number | bigint, type: ScalarType, context: ValueContext): Parsed {
  if (!Number.isFinite(Number(value))) return wrongShape(value, type);
  switch (type.kind) {
    case 'int':
    case 'number':
      return checkedNumber(Number(value), type.kind, String(value));
    case 'money':
      return found(moneyOf(decimalText(value), undefined, context));
    case 'date':
    case 'datetime': {
      if (/^(?:19|20)\d{6}$/.test(String(value))) return scalarFromText(String(value), type, context);
      // A year or a count is not a moment in January 1970, and 0 is how many APIs say "never".
      const moment = Math.abs(Number(value)) >= 1e8 ? epochMoment(Number(value), context) : undefined;
      if (moment) return momentAs(moment, type.kind, context);
      return Number(value) === 0 ? BLANK : wrongShape(value, type);
    }
    case 'url':
      return wrongShape(value, type);
    default:
      if (type.kind === 'link' && !type.key) return wrongShape(value, type);
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        return invalid(String(value), 'has lost digits as a JSON number');
      }
      return scalarFromText(String(value), type, context);
  }
}

/** Never in exponent form, and without the noise of binary arithmetic: 0.1 + 0.2 is 0.3. */
function decimalText(value: number | bigint): string {
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value).toString();
  const text = String(Number(value.toPrecision(15)));
  return text.includes('e') ? value.toFixed(20).replace(/\.?0+$/, '') : text;
}

function moneyFromObject(value: JsonObject, context: ValueContext): Parsed {
  const amount = 'amount' in value ? value.amount : 'value' in value ? value.value : value.price;
  const named = value.currency ?? value.currencyCode ?? value.currency_code ?? value.priceCurrency;
  if (amount === undefined || (amount !== null && typeof amount === 'object'))
    return wrongShape(value, { kind: 'money' });
  if (named !== undefined && named !== null && typeof named !== 'string') return wrongShape(value, { kind: 'money' });
  const code = named && isCurrencyCode(named.toUpperCase()) ? named.toUpperCase() : undefined;
  const parsed = valueFromJson(amount, { kind: 'money' }, { ...context, currency: code ?? context.currency });
  if (parsed.state !== 'found') return parsed;
  const money = parsed.value as Money;
  const symbol = typeof value.symbol === 'string' ? value.symbol : code ? undefined : named;
  const signed: Outcome<Money> | undefined = symbol ? readMoney(`1 ${symbol}`, context) : undefined;
  const implied =
    signed?.state === 'found' && signed.value.symbol ? signed.value.currency : symbol ? null : money.currency;
  return found({ amount: money.amount, currency: code ?? implied, symbol: symbol || money.symbol });
}

/** Blank items are left out. One bad item fails the list, since a shorter list would pass for a whole one. */
function listOf(items: unknown[], type: ValueType, context: ValueContext): Parsed {
  const values: Json[] = [];
  for (const [index, item] of items.entries()) {
    const parsed = valueFromJson(item, type, context);
    if (parsed.state === 'found') values.push(parsed.value);
    else if (parsed.state !== 'blank') return { ...parsed, reason: `Item ${index + 1}: ${parsed.reason}` };
  }
  return found(values);
}

function objectOf(value: JsonObject, object: ObjectType, context: ValueContext): Parsed {
  const entries: [string, Json][] = [];
  for (const { name, type, optional } of unfolded(object)) {
    const item = Object.hasOwn(value, name) ? value[name] : undefined;
    // A tree's leaf may leave its empty list out.
    const isBranch = type.kind === 'array' && !optional && itemType(type) === object;
    const parsed = valueFromJson(item ?? (isBranch ? [] : null), type, context);
    if (parsed.state === 'found') entries.push([name, parsed.value]);
    else if (parsed.state !== 'blank') return { ...parsed, reason: `${name}: ${parsed.reason}` };
    else if (optional) entries.push([name, null]);
    else if (type.kind === 'string' && typeof item === 'string') entries.push([name, item]);
    else return { state: 'invalid', reason: `${name} is required, and has no value.` };
  }
  return found(Object.fromEntries(entries));
}

function asJson(value: unknown): Parsed {
  try {
    return found(JSON.parse(JSON.stringify(value)));
  } catch {
    return { state: 'invalid', reason: 'The value cannot be written as JSON.' };
  }
}

function wrongShape(value: unknown, { kind }: ValueType): Unparsed {
  const json = typeof value === 'object' ? asJson(value) : undefined;
  const text = json ? (json.state === 'found' ? JSON.stringify(json.value) : 'An object') : String(value);
  return invalid(text, `is not ${NAMES[kind] ?? `a ${kind}`}`);
}

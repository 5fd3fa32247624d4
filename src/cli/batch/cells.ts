// A page's text is read leniently, to find the value in it. A cell is sent to a site, so all of it must be the value.
import { entryOf } from '../../contracts/entry-of.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Field, ValueContext, ValueType } from '../../contracts/field.js';
import { type Json, type JsonObject, parsedStructure } from '../../contracts/json.js';
import { meaningsOf, nearLanguages, WORD } from '../../engine/page/values/date-words.js';
import { type Parsed, parseValue } from '../../engine/page/values/index.js';
import { dateOrderOf, decimalMarkOf } from '../../engine/page/values/locale.js';
import { found, invalid } from '../../engine/page/values/parsed.js';
import { folded, plain } from '../../engine/page/values/plain.js';
import { nameKey } from './file.js';

/** What Excel, LibreOffice and Google Sheets show for a formula that failed, in their commoner languages. */
const FORMULA_ERROR =
  /^(?:#[¡¿]?(?:DIV\/0|VALUE|VALEUR|VALOR|VALORE|WERT|WAARDE|REF|RIF|BEZUG|NAME|NAAM|NOM|NOME|NOMBRE|NUM|ZAHL|NULL|NULO|SPILL|CALC|ERROR)[!?]|#N\/[ADB]|#NV|Err:\d{3}|#{4,})$/;
const CURRENCY = /(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|RM|руб\.?|грн|円|元|원)/u.source;
const AMOUNT = new RegExp(
  `^(?<before>[-+]? ?(?:${CURRENCY} ?)?[-+]?)(?<digits>\\d+(?:[ '.,]\\d+)*|[.,]\\d+)(?<power>[eE][-+]?\\d+)?(?<after>(?: ?${CURRENCY})?-?)$`,
  'u',
);
/** Accountants put a negative amount in brackets, with its currency inside or outside. */
const BRACKETED = /^([^()\d-]*)\(([^()-]+)\)([^()\d-]*)$/;
const DAY_AND_MONTH = /^(\d\d?)([./-])(\d\d?)\2(\d\d(?:\d\d)?)(?!\d)/;
/** Beside the names of months and weekdays. */
const DATE_WORD =
  /^(?:t|z|[ap]\.?m?|m|h|st|nd|rd|th|er|of|the|de|del|at|um|uhr|г|utc|gmt|[ecmp][sd]?t|[cew]es?t|[bijk]st|ae[sd]t|msk|[年月日時时分秒년월일])$/;
const YEAR_MS = 366 * 86_400_000;

/** Locales that stand for a way of writing. */
const WRITTEN_AS = { dayFirst: 'en-GB', monthFirst: 'en-US', point: 'en', comma: 'de' } as const;

/** A file's cells. What one leaves open, the others in its column may settle. */
export class Sheet {
  readonly #locales = new Map<string, string[]>();

  constructor(private readonly rows: JsonObject[]) {}

  /** Throws BAD_INPUT unless the whole text is one value of the field's type. */
  read(text: string, { name, type }: Pick<Field, 'name' | 'type'>, settings: ValueContext = {}): Json {
    const parsed = FORMULA_ERROR.test(text.trim())
      ? invalid(text, "is a spreadsheet's error: correct the formula")
      : this.#parse(text, name, type, settings);
    if (parsed.state === 'found') return parsed.value;
    const cause = parsed.state === 'blank' ? `"${text}" is no value` : parsed.reason;
    // The cure for a page's text is none for a cell.
    throw new SitegraphError('BAD_INPUT', `${name}: ${cause.replace(/, or give a pattern$/, '')}.`);
  }

  #parse(text: string, name: string, type: ValueType, { locale }: ValueContext): Parsed {
    switch (type.kind) {
      case 'string':
      case 'url':
        return found(text);
      case 'int':
      case 'number':
      case 'money':
        return readAmount(text, type, this.#localeOf(name, decimalMarkIn, decimalMarkOf, locale));
      case 'date':
      case 'datetime':
        return readDate(text, type, this.#localeOf(name, dateOrderIn, dateOrderOf, locale));
      case 'enum':
        return readChoice(text, type.values);
      case 'array':
        return this.#parseList(text, name, type.of, { locale });
      default:
        return parseValue(text, type, { locale });
    }
  }

  /** A JSON list, or one item. */
  #parseList(text: string, name: string, type: ValueType, settings: ValueContext): Parsed {
    const list = parsedStructure(text);
    const items = Array.isArray(list) ? list : [text];
    return found(items.map((item) => this.readJson(item, { name, type }, settings)));
  }

  /** A value of JSON Lines, which may be a cell's text too, as a converted CSV file has. */
  readJson(value: Json, field: Pick<Field, 'name' | 'type'>, settings?: ValueContext): Json {
    const { name, type } = field;
    if (Array.isArray(value) && type.kind === 'array')
      return value.map((item) => this.readJson(item, { name, type: type.of }, settings));
    if (type.kind === 'json' || typeof value === 'object') return value;
    if (typeof value === 'string') return type.kind === 'string' ? value : this.read(value, field, settings);
    if (type.kind === 'string' && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER)
      throw new SitegraphError('BAD_INPUT', `${name}: the number is too long to be exact. Put it in quotes.`);
    const isOwnType = type.kind === 'int' || type.kind === 'number';
    return isOwnType ? value : this.read(String(value), field, { locale: WRITTEN_AS.point });
  }

  /** The way of writing that the column's cells show, or else the source's. Cells that disagree settle nothing. */
  #localeOf(
    name: string,
    shownBy: (cell: string) => string | undefined,
    wayOf: (locale: string) => unknown,
    own?: string,
  ): string | undefined {
    const column = nameKey(name);
    const [only, other] = entryOf(this.#locales, `${shownBy.name} ${column}`, () => {
      const entries = this.rows.flatMap((row) => Object.entries({ ...(row.input as JsonObject), ...row }));
      const cells = entries.filter(([key, cell]) => typeof cell === 'string' && nameKey(key) === column);
      return [...new Set(cells.flatMap(([, cell]) => shownBy(plain(cell as string)) ?? []))];
    });
    if (other) return undefined;
    return only && !(own && wayOf(own) === wayOf(only)) ? only : own;
  }
}

function dateOrderIn(cell: string): string | undefined {
  const [, first = 0, , second = 0] = DAY_AND_MONTH.exec(cell)?.map(Number) ?? [];
  if (first > 12 === second > 12 || Math.max(first, second) > 31) return undefined;
  return first > 12 ? WRITTEN_AS.dayFirst : WRITTEN_AS.monthFirst;
}

/** Only three digits after a mark could be a group of thousands. */
function decimalMarkIn(cell: string): string | undefined {
  const digits = AMOUNT.exec(unbracketed(cell))?.groups?.digits ?? '';
  const mark = /([.,])(?:\d\d?|\d{4,})$/.exec(digits)?.[1];
  return mark && (mark === '.' ? WRITTEN_AS.point : WRITTEN_AS.comma);
}

function unbracketed(cell: string): string {
  return cell.replace(BRACKETED, (_, before, inside, after) => `-${before.trim()}${inside.trim()}${after}`);
}

function readAmount(text: string, type: ValueType, locale?: string): Parsed {
  const { before = '', digits, power, after = '' } = AMOUNT.exec(unbracketed(plain(text)))?.groups ?? {};
  const signs = `${before}${after}`.replace(/[^-+]/g, '');
  const currency = `${before}${after}`.replace(/[-+ ]/g, '');
  // Three capitals may be a unit as well as a currency.
  const isUnit = type.kind !== 'money' && currency && !/\p{Sc}/u.test(currency);
  if (!digits || signs.length > 1 || isUnit || (power && currency))
    return invalid(text, `is not ${type.kind === 'money' ? 'an amount' : 'a number'} alone`);
  if (power && type.kind !== 'number')
    return invalid(text, 'may have been rounded by a spreadsheet: format its column to show every digit');
  const numeral = `${signs === '-' ? '-' : ''}${digits.replace(/^[.,]/, '0.')}`;
  if (power) return parseValue(`${Number(numeral.replace(',', '.') + power)}`, type, { locale: WRITTEN_AS.point });
  return parseValue(type.kind === 'money' ? `${numeral} ${currency}` : numeral, type, { locale });
}

function readDate(text: string, type: ValueType, locale?: string): Parsed {
  const isDateWord = (word: string): boolean =>
    DATE_WORD.test(word) ||
    [nearLanguages(locale), []].some(
      (languages) => meaningsOf(word, 'month', languages).length || meaningsOf(word, 'weekday', languages).length,
    );
  if (!(folded(text).match(WORD) ?? []).every(isDateWord))
    return invalid(text, 'is not a date alone: write it as 2024-05-31');
  // Dots put the day first, unless the column shows otherwise.
  const written = locale === WRITTEN_AS.monthFirst ? text.replace(DAY_AND_MONTH, '$1/$3/$4') : text;
  const [now, earlier] = [Date.now(), Date.now() - YEAR_MS].map((at) =>
    parseValue(written, type, { locale, now: at }),
  ) as [Parsed, Parsed];
  if (now.state === 'found' && (earlier.state !== 'found' || now.value !== earlier.value))
    return invalid(text, 'does not say its year: write it as 2024-05-31');
  return now;
}

function readChoice(text: string, values: string[]): Parsed {
  if (values.includes(text)) return found(text);
  const key = (name: string): string => folded(name).replace(/[\s_-]/g, '');
  const [only, other] = values.filter((value) => key(value) === key(text));
  return only !== undefined && other === undefined ? found(only) : invalid(text, `is none of ${values.join(', ')}`);
}

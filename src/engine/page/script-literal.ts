import { type Json, type JsonObject, parsedJson } from '../../contracts/json.js';
import { stringAt } from './script-strings.js';

/** A value read from source text, and where it ends. */
export interface Literal {
  value: Json;
  end: number;
}

export interface LiteralOptions {
  /** The text was meant to be JSON, so a quote that nothing could follow is part of its string. */
  mend?: boolean;
  /** What names stand for. Any other expression is left out. */
  names?: Map<string, Json>;
}

const DEEPEST = 200;
const GAP = /(?:\s+|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|<!--.*?(?:-->|$))*/sy;
const NUMBER = /[-+]?(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)/iy;
/** A template's way to write 12.50 in another locale, which would otherwise be read as 12. */
const COMMA_NUMBER = /\d[\d.]*(?:,\d[\d.]*)+(?=\s*[,}])/y;
const NAME = /![01]|void 0|[\p{L}_$@][\p{L}\d_$]*/uy;
/** Calls that only dress up their one string. */
const WRAPPER = /(JSON\.parse|decodeURIComponent|new Date)\(\s*/y;
const CONSTANTS = new Map<string, Json>([
  ['true', true],
  ['True', true],
  ['!0', true],
  ['false', false],
  ['False', false],
  ['!1', false],
  ['null', null],
  ['undefined', null],
  ['void 0', null],
]);

/** The object, array or constant that JavaScript or sloppy JSON writes at `start`. Nothing is ever evaluated. */
export function literalAt(text: string, start: number, options: LiteralOptions = {}): Literal | undefined {
  const reader = new LiteralReader(text, start, options);
  const value = reader.value(0);
  return value === undefined || reader.broken ? undefined : { value, end: reader.at };
}

/** Assigning to `__proto__` would change the object's prototype. */
export function setKey(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
}

class LiteralReader {
  broken = false;

  constructor(
    private readonly text: string,
    public at: number,
    private readonly options: LiteralOptions,
  ) {}

  value(depth: number): Json | undefined {
    const next = this.peek();
    if (depth > DEEPEST) return this.giveUp();
    if (next === '{') return this.object(depth);
    if (next === '[') return this.array(depth);
    if (next === '"' || next === "'" || next === '`') return this.string();
    const localised = this.options.mend && this.isAfterColon() ? this.take(COMMA_NUMBER) : undefined;
    if (localised) return localised;
    const number = this.take(NUMBER);
    // An unquoted code such as 0012345 or a 20-digit id would lose digits as a number.
    if (number) return /^0\d|^\d{16,}$/.test(number) || !Number.isFinite(Number(number)) ? number : Number(number);
    const wrapper = this.take(WRAPPER);
    if (wrapper) return this.unwrapped(wrapper, depth);
    const name = this.take(NAME) ?? '';
    return CONSTANTS.has(name) ? CONSTANTS.get(name) : this.options.names?.get(name);
  }

  private unwrapped(wrapper: string, depth: number): Json | undefined {
    const inner = this.member(depth);
    if (this.peek() !== ')') return this.giveUp();
    this.at++;
    if (typeof inner !== 'string' || wrapper.startsWith('new')) return inner;
    if (wrapper.startsWith('JSON')) return parsedJson(inner);
    try {
      return decodeURIComponent(inner);
    } catch {
      return undefined;
    }
  }

  private object(depth: number): JsonObject {
    const object: JsonObject = {};
    this.at++;
    while (this.continues('}')) {
      const key = /["']/.test(this.peek()) ? this.string() : (this.take(NAME) ?? this.take(NUMBER));
      if (key === undefined || this.peek() !== ':') {
        this.skipExpression();
        continue;
      }
      this.at++;
      const value = this.member(depth);
      if (value !== undefined) setKey(object, key, value);
    }
    return object;
  }

  private array(depth: number): Json[] {
    const items: Json[] = [];
    this.at++;
    while (this.continues(']')) items.push(this.member(depth) ?? null);
    return items;
  }

  /** A value counts only if it is the whole expression: `price: 5 * rate` is not 5. */
  private member(depth: number): Json | undefined {
    const value = this.value(depth + 1);
    const ends = this.options.mend ? /^[,}\]"{]?$/ : /^[,}\])]$/;
    if (ends.test(this.peek())) return value;
    this.skipExpression();
    return undefined;
  }

  private continues(close: string): boolean {
    while (this.peek() === ',') this.at++;
    const next = this.peek();
    if (next === close) this.at++;
    else if (/^[}\])]$/.test(next) || (!next && !this.options.mend)) this.giveUp();
    return next !== close && this.at < this.text.length;
  }

  private string(): string | undefined {
    const literal = stringAt(this.text, this.at, this.options.mend);
    if (!literal) return this.giveUp();
    const isTemplate = this.text[this.at] === '`' && literal.value.includes('${');
    this.at = literal.end;
    return isTemplate ? undefined : literal.value;
  }

  private skipExpression(): void {
    for (let open = 0, next = this.peek(); next; next = this.peek()) {
      if (open === 0 && ',}])'.includes(next)) return;
      if ('{[('.includes(next)) open++;
      if ('}])'.includes(next)) open--;
      if ('"\'`'.includes(next)) this.string();
      else this.at++;
    }
  }

  private isAfterColon(): boolean {
    return /:\s*$/.test(this.text.slice(Math.max(0, this.at - 8), this.at));
  }

  private giveUp(): undefined {
    this.broken = true;
    this.at = this.text.length;
    return undefined;
  }

  private peek(): string {
    const next = this.text.charAt(this.at);
    if (next > '/' && next < '\x7f' && next !== '<') return next;
    this.take(GAP);
    return this.text.charAt(this.at);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    this.at += match?.length ?? 0;
    return match;
  }
}

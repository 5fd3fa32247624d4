import { LRUCache } from 'lru-cache';
import { isObject, mapValues } from '../../contracts/json.js';
import type { Exchange } from '../../contracts/snapshot.js';
import { isTokenHeader, tokenParameters } from '../induce/api/credentials.js';
import { withoutTokens } from '../page/scrub.js';

/** Cookies and parameters hold settings and names too, which pages show as data. */
const NOISE = /^(?=.*\d)(?=.*[a-z])(?!\d{4}-\d\d-\d\d|https?:|\/)\S{16,}$/i;
const CREDENTIAL = /auth(?!or\b)|token|secret|[cx]srf|jwt|api[-_]?key|session/i;
/** As a login's reply hands one out. */
const ISSUED = /"((?:access|refresh|id|auth|session|[cx]srf)?_?token|jwt)"\s*:\s*"([^"\\\s]{8,4096})"/gi;
const MOST_VALUES = 2000;

/** The values of the tokens that this process has seen, so that they can be removed wherever a site echoes them. */
export class TokenValues {
  readonly #names = new LRUCache<string, string>({ max: MOST_VALUES });
  readonly #noticed = new WeakSet<Exchange>();

  /** A token that was refused, or that is not used yet, is as secret as any. */
  notice(traffic: readonly Exchange[]): void {
    for (const exchange of traffic) {
      if (this.#noticed.has(exchange)) continue;
      this.#noticed.add(exchange);
      for (const [name, value] of Object.entries(exchange.requestHeaders))
        if (isTokenHeader(name, value)) this.add({ [name]: value });
      this.add(tokenParameters(exchange, (text) => text));
      for (const [, name = '', value = ''] of exchange.responseBody?.matchAll(ISSUED) ?? [])
        if (/\d/.test(value)) this.add({ [name]: value });
    }
  }

  add({ cookie = '', ...tokens }: Record<string, string>): void {
    const cookies = [...cookie.matchAll(/([^=;\s]+)=([^;]*)/g)].map(
      ([, name = '', value = '']) => [name, value] as const,
    );
    for (const [name, value] of [...Object.entries(tokens), ...cookies])
      if (CREDENTIAL.test(name) || NOISE.test(value)) this.#names.set(value, name);
  }

  redact<Value>(value: Value): Value {
    if (Array.isArray(value)) return value.map((item) => this.redact(item)) as Value;
    if (isObject(value)) return mapValues(value, (item) => this.redact(item)) as Value;
    if (typeof value !== 'string') return value;
    let text: string = value;
    for (const [token, name] of this.#names.entries()) text = withoutTokens(text, { [name]: token });
    return text as Value;
  }
}

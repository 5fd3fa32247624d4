import { isObject, type Json } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';
import { partsOf } from './parts.js';

const TOKEN_NAME =
  /(^|_)(auth(orization|entication|enticity)?|token|[cx]srf\w*|api_?key|apikey|key|secret|session(id)?|sid|jwt|nonce|credentials?|cookie)(_|$)/;
/** These say where in a list a request is, or differ with each request. */
const NOT_A_TOKEN = /page|cursor|next|continu|after|sort|order|cache|trace|request_id|correlation|idempoten|^sec_/;
const NOISE = /^(?=.*\d)(?=.*[a-z])[\w.~+/=-]{20,}$/i;
const SHORTEST = 6;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_');
}

function isTokenName(name: string): boolean {
  return TOKEN_NAME.test(snakeCase(name)) && !NOT_A_TOKEN.test(snakeCase(name));
}

export function isTokenHeader(name: string, value: string): boolean {
  return (
    !name.startsWith(':') &&
    (isTokenName(name) || (name.startsWith('x-') && NOISE.test(value) && !NOT_A_TOKEN.test(snakeCase(name))))
  );
}

/** The tokens in a request's query and body, by name. `redact` knows a profile's secrets, whatever they are called. */
export function tokenParameters(exchange: Exchange, redact: (text: string) => string): Record<string, string> {
  const found: Record<string, string> = {};
  const visit = (name: string, value: Json): void => {
    if (isObject(value)) for (const [key, inner] of Object.entries(value)) visit(key, inner);
    else if (typeof value === 'string' && ((isTokenName(name) && value.length >= SHORTEST) || redact(value) !== value))
      found[name] = value;
  };
  const { query, json = null, form = [] } = partsOf(exchange);
  for (const [name, value] of [...query, ...form, ['', json] as const]) visit(name, value);
  return found;
}

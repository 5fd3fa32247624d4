import { unescape as percentDecode } from 'node:querystring';
import { type Identity, textsIn } from './identity.js';
import { createSecretIndex, isWord, SHORTEST_SECRET } from './secret-index.js';

export interface Redactor {
  /** Remembers the secrets of one profile for one origin, beside those it had before. */
  learn(owner: string, identity: Identity, origin: string): void;
  redact<Value>(value: Value, origin?: string): Value;
}

/** These say who someone is, and pages show them as data: redacting one would change right answers. */
const PUBLIC_NAME =
  /^(user(_?(name|id))?|login|e-?mail|account|client_?id|site|domain|workspace|team|org|lang(uage)?|locale)$/i;
const SECRET_NAME = /sess|token|auth|sid|jwt|key|secret|pass|[cx]srf|remember|credential|cookie/i;
/** Cookies and storage hold settings too. A value is taken for a secret by its name, or by looking like noise. */
const NOISE = /^(?=.*\d)(?=.*[a-z])(?!\d{4}-\d\d-\d\d|https?:|\/)\S{16,}$/i;

const LENGTH = { secret: SHORTEST_SECRET, session: 8, longest: 8192 } as const;
/** Rotated cookies pile up, and the oldest are long dead. */
const REMEMBERED_PER_OWNER = 400;

export function createRedactor(): Redactor {
  const byOwner = new Map<string, Set<string>>();
  const index = createSecretIndex();
  /** Each secret that is a word, after each host that it is one for. */
  const words = new Set<string>();

  /** Gives back the same object when nothing in it changed. */
  function redactValue(value: unknown, isSpared?: (word: string) => boolean): unknown {
    if (typeof value === 'string') return index.replace(value, isSpared);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    const entries = Object.entries(value);
    const redacted = entries.map(
      ([key, item]) => [key.length < 16 ? key : index.replace(key, isSpared), redactValue(item, isSpared)] as const,
    );
    if (redacted.every(([key, item], index) => key === entries[index]?.[0] && item === entries[index]?.[1]))
      return value;
    return Array.isArray(value) ? redacted.map(([, item]) => item) : Object.fromEntries(redacted);
  }

  return {
    learn(owner, identity, origin) {
      const known = byOwner.get(owner) ?? new Set<string>();
      byOwner.set(owner, known);
      const current = secretsOf(identity).flatMap(([name, secret]) =>
        spellingsOf(secret).map((text) => [text, name] as const),
      );
      for (const [text, name] of current) {
        if (!known.delete(text)) index.add(text, `{{secret:${name}}}`);
        known.add(text);
        if (isWord(text)) words.add(`${new URL(origin).host} ${text}`);
      }
      for (const text of known) {
        if (known.size <= current.length + REMEMBERED_PER_OWNER) break;
        known.delete(text);
        index.delete(text);
      }
    },
    redact<Value>(value: Value, origin?: string) {
      if (byOwner.size === 0) return value;
      const host = words.size && origin ? URL.parse(origin)?.host : undefined;
      return redactValue(value, host ? (word) => !words.has(`${host} ${word}`) : undefined) as Value;
    },
  };
}

type Named = [name: string, secret: string];

function secretsOf({ secrets, cookies, storage, findings }: Identity): Named[] {
  const { username, password, headers, cookie: _header, cookies: _list, ...others } = secrets;
  const named = Object.entries({ ...others, ...(password && { password }) }).filter(
    ([name]) => !PUBLIC_NAME.test(name),
  );
  const basic: Named[] = password
    ? [['password', Buffer.from(`${username ?? ''}:${password}`).toString('base64')]]
    : [];
  const held = [
    ...cookies.map(
      ({ name, value, httpOnly }): Named => [httpOnly && /\d/.test(value) ? `cookie.${name}` : name, value],
    ),
    ...[
      ...Object.values(storage),
      ...Object.values(findings?.tokenHeaders ?? {}),
      findings?.sessionStorage ?? {},
    ].flatMap((items) => Object.entries(items)),
    ...(headers ? [['headers', headers] as Named] : []),
  ].flatMap(leavesOf);
  return [
    ...held.filter(([name, value]) => value.length >= LENGTH.session && (SECRET_NAME.test(name) || NOISE.test(value))),
    ...named.flatMap((secret) => [secret, ...leavesOf(secret)]).filter(([, value]) => value.length >= LENGTH.secret),
    ...basic,
  ]
    .filter(([, value]) => value !== username && value.length <= LENGTH.longest)
    .map(([name, value]) => [name.replace(/[^\w.-]/g, '_'), value]);
}

/** A token may lie inside JSON, or behind a scheme such as Bearer. */
function leavesOf([name, value]: Named): Named[] {
  return textsIn(name, value).map(([key, text]) => [key, text.replace(/^(Bearer|Basic|Token) /i, '')]);
}

/** The secret as it is written in an address, a form, JSON and HTML. */
function spellingsOf(secret: string): string[] {
  if (/^[\w.-]+$/.test(secret)) return [secret];
  const form = new URLSearchParams({ s: secret }).toString().slice(2);
  const text = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const attribute = secret.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const escaped = text.replaceAll('"', '&quot;');
  const inAddress = encodeURIComponent(Buffer.from(secret).toString());
  const html = [text, attribute, escaped, escaped.replaceAll("'", '&#39;')];
  return [...new Set([secret, percentDecode(secret), form, inAddress, JSON.stringify(secret).slice(1, -1), ...html])];
}

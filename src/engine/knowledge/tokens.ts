import { z } from 'zod';
import { entryOf } from '../../contracts/entry-of.js';
import { isObject, parsedJson, stableJson } from '../../contracts/json.js';
import type { Site } from '../../contracts/knowledge.js';
import type { Profile } from '../../contracts/profile.js';
import type { Exchange, HeaderMap } from '../../contracts/snapshot.js';
import { isTokenHeader, tokenParameters } from '../induce/api/credentials.js';
import { type Sealed, type Shelf, sealed, siteKey } from './shelf.js';
import { TokenValues } from './token-values.js';

const Texts = z.record(z.string(), z.string());
const Sent = z.object({ headers: Texts, parameters: Texts });
/** The tokens that a site's scripts send to one origin. They go to no other. */
export type Sent = z.infer<typeof Sent>;

const Tokens = z.object({
  /** The profile's session that they belong to. After another login they are void. */
  session: z.string(),
  byOrigin: z.record(z.string(), Sent),
});
type Tokens = z.infer<typeof Tokens>;

/** A site, as an open profile or an anonymous visitor sees it. */
export interface Holder {
  origin: string;
  profile?: Profile;
}

/** A token that ends this soon may end on the way. */
const MARGIN_MS = 5000;

/** The tokens that a site's scripts were seen to send, in the vault. */
export class TokenStore {
  readonly values = new TokenValues();
  readonly #stored: Sealed<Tokens>;
  readonly #loaded = new Map<string, Promise<Tokens | undefined>>();

  constructor(private readonly shelf: Shelf) {
    this.#stored = sealed(shelf, 'tokens', Tokens);
  }

  /** By the origin that they are sent to. Undefined until this session's pages have been seen to make requests. */
  async held(holder: Holder): Promise<Record<string, Sent> | undefined> {
    const key = keyOf(holder);
    // What cannot be opened is seen again on the next visit.
    const tokens = await entryOf(this.#loaded, key, () => this.#stored.get(key).catch(() => undefined));
    for (const { headers, parameters } of Object.values(tokens?.byOrigin ?? {}))
      this.values.add({ ...parameters, ...headers });
    return tokens?.session === sessionOf(holder) ? tokens.byOrigin : undefined;
  }

  /** Puts the tokens of a page's successful requests in the vault. A profile keeps its own cookies. */
  async keep(holder: Holder, traffic: readonly Exchange[]): Promise<void> {
    const held = await this.held(holder);
    const byOrigin = { ...held };
    const renewed = new Set<string>();
    for (const exchange of traffic.filter(({ status, responseBody }) => status < 400 && responseBody !== undefined)) {
      const { origin } = new URL(exchange.url);
      const headers = Object.entries(exchange.requestHeaders).filter(
        ([name, value]) => isTokenHeader(name, value) && !(name === 'cookie' && holder.profile),
      );
      const earlier = byOrigin[origin];
      // A header that this page no longer sends, and that has run out, would only be refused.
      const kept = Object.entries(earlier?.headers ?? {}).filter(
        ([, value]) => renewed.has(origin) || !hasExpired(value, this.shelf.clock()),
      );
      renewed.add(origin);
      byOrigin[origin] = {
        headers: Object.fromEntries([...kept, ...headers]),
        parameters: { ...earlier?.parameters, ...tokenParameters(exchange, this.shelf.credentials.redact) },
      };
    }
    if (!renewed.size || stableJson(byOrigin) === stableJson(held)) return;
    const tokens = { session: sessionOf(holder), byOrigin };
    this.#loaded.set(keyOf(holder), Promise.resolve(tokens));
    await this.#stored.put(keyOf(holder), tokens);
  }

  async names({ origin, profile: id }: Site): Promise<string[]> {
    const profile = id === undefined ? undefined : await this.shelf.credentials.open(id, new URL(origin).origin);
    const seen = Object.values((await this.held({ origin, profile })) ?? {});
    const own = profile ? [{ headers: profile.headersFor(origin), parameters: {} }] : [];
    return Object.keys(sentValues([...seen, ...own])).sort();
  }
}

function keyOf({ origin, profile }: Holder): string {
  return siteKey({ origin, profile: profile?.id });
}

function sessionOf({ profile }: Holder): string {
  return profile ? `${profile.revision} ${profile.session}` : '';
}

/** A JSON Web Token says when it ends, and some sites answer an ended one as they would a stranger. */
export function hasExpired(header: string, now: number): boolean {
  const payload = /\beyJ[\w-]+\.([\w-]+)\./.exec(header)?.[1];
  const claims = payload && parsedJson(Buffer.from(payload, 'base64url').toString());
  return isObject(claims) && Number(claims.exp) * 1000 < now + MARGIN_MS;
}

/** Each token by its name. A Cookie header holds several. */
export function sentValues(sent: Sent | Sent[] = []): HeaderMap {
  return Object.fromEntries(
    [sent]
      .flat()
      .flatMap(({ headers: { cookie = '', ...headers }, parameters }) => [
        ...Object.entries({ ...parameters, ...headers }),
        ...[...cookie.matchAll(/([^=;\s]+)=([^;]*)/g)].map(([, name, value]) => [`cookie.${name}`, value]),
      ]),
  );
}

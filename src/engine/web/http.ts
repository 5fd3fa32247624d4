import { setMaxListeners } from 'node:events';
import { NeedsBrowser, SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import type { HeaderMap } from '../../contracts/snapshot.js';
import type { Access, Http, WebReply, WebRequest } from '../../contracts/web.js';
import { snapshotOf } from '../page/decode.js';
import { isUndecoded } from './body.js';
import { createConnections } from './connections.js';
import { createCookieJar } from './cookie-jar.js';
import { type Gate, type Passage, parseUrl } from './gate.js';
import { firstHop, headersOf } from './headers.js';
import { type Hop, nextHop } from './redirect.js';
import { createRobotsCache, disallowed, ROBOTS_LIMITS, type RobotsRules, UnreadRobots } from './robots.js';
import { type Answer, send } from './send.js';
import { failureOfReply } from './status.js';
import { untilAborted } from './waiting.js';

export interface HttpClient extends Http {
  /** Throws FORBIDDEN or ROBOTS unless this address may be visited. For visits that the browser makes. */
  permit(url: string, access: Access, signal: AbortSignal): Promise<void>;
  /** `permit`, and then waits for the host's next turn. */
  admit(url: string, access: Access, signal: AbortSignal): Promise<void>;
  /** The rules of this address's origin, whether or not they are obeyed. */
  robots(url: string, access: Access, signal: AbortSignal): Promise<RobotsRules>;
  close(): Promise<void>;
}

const ROBOTS_PATH = '/robots.txt';

/** Where a chain of redirects ended. `cutShort` says that it had not ended by itself. */
interface Arrival {
  url: URL;
  answer: Answer;
  cutShort: boolean;
}

export function createHttp(gate: Gate): HttpClient {
  const connections = createConnections(gate);
  const cachedRobots = createRobotsCache();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  function rulesOf({ url: { origin }, trusted }: Passage, access: Access, signal: AbortSignal): Promise<RobotsRules> {
    const cached = (download: () => Promise<string>): Promise<RobotsRules> =>
      cachedRobots(`${trusted} ${origin}`, origin, download);
    const rules = cached(() => downloadRobots(origin, access)).catch((error) => {
      if (!(error instanceof NeedsBrowser)) throw error;
      const url = origin + ROBOTS_PATH;
      throw new UnreadRobots(error, url, (status, text) =>
        cached(async () => {
          if (status >= 500)
            throw robotsUnreachable({ url, status, headers: {}, bytes: Buffer.from(text), fetchedAt: Date.now() });
          return status < 300 ? text : '';
        }),
      );
    });
    return untilAborted(rules, signal);
  }

  /** Many runs wait for this one fetch, so it belongs to none of them: it has no run's signal, and no profile. */
  async function downloadRobots(origin: string, { hosts, pacing, headers }: Access): Promise<string> {
    const access = { hosts, pacing, headers, robots: false };
    const request = {
      url: origin + ROBOTS_PATH,
      headers: { accept: 'text/plain, */*' },
      access,
      signal: closing.signal,
    };
    const arrival = await follow(request, ROBOTS_LIMITS, (hop) => mayReach(hop.url, access));
    const { status, bytes, whole } = arrival.answer;
    if (status >= 500) throw robotsUnreachable(replyOf(arrival));
    if (status >= 300) return '';
    const text = new TextDecoder().decode(bytes);
    if (isUndecoded(arrival.answer.headers['content-encoding'], text)) {
      throw new SitegraphError('NETWORK', `${request.url} cannot be decoded, so we cannot tell what the site allows.`);
    }
    return whole ? text : text.slice(0, text.lastIndexOf('\n') + 1);
  }

  function mayReach(url: URL, access: Access): boolean {
    try {
      return Boolean(gate.check(url, access));
    } catch {
      return false;
    }
  }

  /** Answers the delay that robots.txt asks for. */
  async function obeyRobots(passage: Passage, access: Access, signal: AbortSignal): Promise<number | undefined> {
    if (gate.ignoreRobots || !access.robots || passage.url.pathname === ROBOTS_PATH) return undefined;
    const rules = await rulesOf(passage, access, signal);
    if (!rules.allows(passage.url)) throw disallowed(passage.url);
    return rules.crawlDelay;
  }

  function awaitHost(
    url: URL,
    { pacing, isBackground }: Access,
    crawlDelay: number | undefined,
    signal: AbortSignal,
  ): Promise<() => void> {
    return gate.admitFetch(url, { ...pacing, crawlDelay, isBackground }, signal);
  }

  async function visit(hop: Hop, request: WebRequest, maxBytes: number, cookie: string | undefined): Promise<Answer> {
    const { access, signal, stream, timeoutMs = LIMITS.fetchMs } = request;
    const { profile } = access;
    const passage = gate.check(hop.url, access);
    const crawlDelay = callsApi(headersOf(hop, access)) ? undefined : await obeyRobots(passage, access, signal);

    async function exchange(): Promise<Answer> {
      const release = await awaitHost(hop.url, access, crawlDelay, signal);
      try {
        await request.beforeSend?.();
        // Only now, since a cookie may have been rotated while this request waited.
        const headers = headersOf(hop, access, cookie);
        const session = profile?.session;
        const answer = await send(connections, { ...hop, passage, headers, maxBytes, timeoutMs, stream, signal });
        // A late reply to an expired session must not undo the login that replaced it.
        if (profile?.session === session) await profile?.keepCookies(hop.url.href, answer.setCookie);
        await gate.heed(hop.url.href, answer.status, answer.headers);
        return answer;
      } finally {
        release();
      }
    }

    // The profile's turn comes before the host's connection, or its holder could wait on those who wait for it.
    return profile ? untilAborted(profile.inTurn(hop.url.href, exchange), signal) : exchange();
  }

  async function follow(
    request: WebRequest,
    limits: { bytes: number; redirects: number },
    wanted: (hop: Hop) => boolean = () => true,
  ): Promise<Arrival> {
    // Many sites set a cookie and redirect to see whether it comes back.
    const { profile, jar } = request.access;
    const cookies = jar ?? createCookieJar(profile);
    let hop = firstHop(request);
    for (let redirects = 0; ; redirects++) {
      const answer = await visit(hop, request, limits.bytes, await cookies.headerFor(hop.url));
      const next = request.redirect === 'manual' ? undefined : nextHop(hop, answer, request.access.hosts);
      if (next || jar) await cookies.keep(hop.url, answer.setCookie);
      if (!next || redirects === limits.redirects || !wanted(next))
        return { url: hop.url, answer, cutShort: next !== undefined };
      hop = next;
    }
  }

  async function fetch(request: WebRequest): Promise<WebReply> {
    const bytes = request.maxBytes ?? LIMITS.replyBytes;
    const following = follow(request, { bytes, redirects: LIMITS.redirects });
    const arrival = await (request.access.aside?.(following) ?? following);
    const page = arrival.url.origin + arrival.url.pathname;
    if (arrival.cutShort) {
      throw new SitegraphError('NETWORK', `${page} is still redirecting after ${LIMITS.redirects} redirects.`, {
        hint: 'The site redirects in a loop. Check the address, and whether it needs a profile.',
      });
    }
    if (!arrival.answer.whole) {
      throw new SitegraphError('TOO_LARGE', `${page} is larger than ${+(bytes / 2 ** 20).toFixed(2)} MB.`, {
        hint: 'Ask for a smaller page or file.',
      });
    }
    return replyOf(arrival);
  }

  return {
    isPaced: true,
    fetch,
    snapshot: async (request) => snapshotOf(await fetch(request)),
    holdBack: (url, ms) => gate.heed(url, 429, { 'retry-after': String(ms / 1000) }),
    robots: async (url, access, signal) => rulesOf(gate.check(parseUrl(url), access), access, signal),
    async permit(url, access, signal) {
      await obeyRobots(gate.check(parseUrl(url), access), access, signal);
    },
    async admit(url, access, signal) {
      const passage = gate.check(parseUrl(url), access);
      const crawlDelay = await obeyRobots(passage, access, signal);
      const release = await awaitHost(passage.url, access, crawlDelay, signal);
      release();
    },
    async close() {
      closing.abort(new SitegraphError('CANCELLED', 'The gateway is shutting down.'));
      await connections.close();
    },
  };
}

/** robots.txt speaks to crawlers of pages, not to the holder of a token who asks for data. */
function callsApi(headers: HeaderMap): boolean {
  return headers.authorization !== undefined && !/^Basic /i.test(headers.authorization);
}

function replyOf({ url, answer: { status, headers, bytes } }: Arrival): WebReply {
  return { url: url.href, status, headers, bytes, fetchedAt: Date.now() };
}

function robotsUnreachable(reply: WebReply): SitegraphError {
  const failure = failureOfReply(snapshotOf(reply));
  if (failure?.code === 'BLOCKED') return SitegraphError.from(failure);
  return new SitegraphError(
    'UPSTREAM',
    `${reply.url} answered ${reply.status}, so we cannot tell what the site allows.`,
    {
      hint: 'Try again when the site is back.',
      retryAfterMs: failure?.retryAfterMs,
    },
  );
}

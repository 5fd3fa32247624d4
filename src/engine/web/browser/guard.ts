import type { CDPSession } from 'playwright-core';
import type { HeaderMap } from '../../../contracts/snapshot.js';
import type { Access } from '../../../contracts/web.js';
import { isAmong } from '../hosts.js';

/** What the proxy cannot judge, since it does not see inside TLS. Both throw FORBIDDEN or ROBOTS. */
export interface Doorkeeper {
  /** Checks the scheme, the host and robots.txt, and waits for the host's pace. */
  admit(url: string, access: Access, signal: AbortSignal): Promise<unknown>;
  /** The same with no wait, for a redirect. */
  permit(url: string, access: Access, signal: AbortSignal): Promise<unknown>;
}

export interface Loan {
  access: Access;
  signal: AbortSignal;
}

interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  redirectedRequestId?: string;
  request: { url: string; headers: Record<string, string> };
}

const DATA = ['Document', 'XHR', 'Fetch'] as const;
const UNSEEN = ['Media', 'Other'] as const;

/** Holds each request of one page that needs a decision: the top document's, media, icons, and those that carry data. */
export class Guard {
  /** Why the last navigation was stopped. */
  refusal: unknown;
  /** Where the top document was last sent. */
  destination = '';
  readonly #cdp: CDPSession;
  readonly #doorkeeper: Doorkeeper;
  #loan: Loan | undefined;
  #admitted: string | undefined;
  #topFrame = '';

  constructor(cdp: CDPSession, doorkeeper: Doorkeeper) {
    this.#cdp = cdp;
    this.#doorkeeper = doorkeeper;
    // A request whose page has gone needs no answer.
    cdp.on('Fetch.requestPaused', (paused) => void this.#decide(paused).catch(() => {}));
  }

  /** With `everything`, scripts and styles are held too, for a site that wants its headers on those. */
  async start(everything: boolean): Promise<void> {
    const patterns = everything ? [{}] : [...DATA, ...UNSEEN].map((resourceType) => ({ resourceType }));
    const [{ frameTree }] = await Promise.all([
      this.#cdp.send('Page.getFrameTree'),
      this.#cdp.send('Fetch.enable', { patterns }),
    ]);
    this.#topFrame = frameTree.frame.id;
  }

  /** A page that is lent to nobody may fetch no data. */
  lend(loan: Loan | undefined): void {
    this.#loan = loan;
    this.refusal = undefined;
  }

  /** Checks an address before the browser sees it, and lets the next navigation to it pass. */
  async admit(url: string, { access, signal }: Loan): Promise<void> {
    this.refusal = undefined;
    this.destination = url;
    await this.#doorkeeper.admit(url, access, signal);
    this.#admitted = new URL(url).href.split('#')[0];
  }

  async #decide(paused: Paused): Promise<unknown> {
    const { requestId, request, resourceType } = paused;
    const loan = this.#loan;
    const navigates = resourceType === 'Document' && paused.frameId === this.#topFrame;
    if (!loan || isUnseen(paused) || (navigates && !(await this.#mayNavigate(paused, loan)))) {
      return this.#cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    }
    const added = {
      ...headersFor(request.url, loan.access),
      ...(this.#mustRevalidate(paused) && { 'cache-control': 'max-age=0' }),
    };
    if (!Object.keys(added).length) return this.#cdp.send('Fetch.continueRequest', { requestId });
    // The page's own token is newer than the profile's. Chromium does not carry these over a redirect.
    const own = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
    const authorization = own.filter(([name]) => name === 'authorization');
    const merged = new Map([...own, ...Object.entries(added), ...authorization]);
    return this.#cdp.send('Fetch.continueRequest', {
      requestId,
      headers: [...merged].map(([name, value]) => ({ name, value })),
    });
  }

  async #mayNavigate({ request: { url }, redirectedRequestId }: Paused, { access, signal }: Loan): Promise<boolean> {
    const admitted = url === this.#admitted;
    this.#admitted = undefined;
    this.destination = url;
    try {
      if (!admitted) await this.#doorkeeper[redirectedRequestId ? 'permit' : 'admit'](url, access, signal);
      return true;
    } catch (error) {
      this.refusal = error;
      return false;
    }
  }

  /**
   * The browser's cache is for scripts and styles; how old data may be is the gateway's to decide. On a request to
   * another origin the header would need that origin's leave.
   */
  #mustRevalidate({ resourceType, request, frameId }: Paused): boolean {
    if (resourceType === 'Document') return true;
    const isData = resourceType === 'XHR' || resourceType === 'Fetch';
    return (
      isData &&
      frameId === this.#topFrame &&
      URL.canParse(this.destination) &&
      request.url.startsWith(`${new URL(this.destination).origin}/`)
    );
  }
}

/** The full browser asks for each page's icon, with its cookies. That would use up a cookie that a site takes only once. */
function isUnseen({ resourceType, request }: Paused): boolean {
  return resourceType === 'Media' || (resourceType === 'Other' && /^image\//.test(request.headers.Accept ?? ''));
}

/** The source's headers and the profile's tokens that belong to `url`. Cookies are the context's business. */
export function headersFor(url: string, { hosts, headers, profile }: Access): HeaderMap {
  if (!headers && !profile) return {};
  const all = { ...(isAmong(new URL(url), hosts) && headers), ...profile?.headersFor(url) };
  const entries = Object.entries(all).map(([name, value]) => [name.toLowerCase(), value]);
  return Object.fromEntries(entries.filter(([name]) => name !== 'cookie'));
}

import type { Frame, Page, Request, Response, WebSocket } from 'playwright-core';
import { filterEntries } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';

const MB = 1024 * 1024;
const KEPT = { exchanges: 500, bodyBytes: 8 * MB, totalBytes: 32 * MB };
const DATA = new Set(['xhr', 'fetch']);
const AWAITED = new Set([...DATA, 'document', 'script', 'stylesheet']);
const TEXT = /json|text\/|xml|javascript|graphql|urlencoded|^$/;

/** Something that the page has asked for and not yet got. */
export interface Pending {
  url: string;
  since: number;
  /** A socket or an event stream, which may well stay silent for good. */
  open: boolean;
}

/** What a page asks of the network: the replies to its scripts, and what it is still waiting for. */
export class Traffic {
  exchanges: Exchange[] = [];
  /** Data requests that got no reply. */
  unanswered: string[] = [];
  /** When anything was last asked for or received. */
  lastActivity = 0;
  /** The reply that brought each frame's document. */
  readonly documents = new WeakMap<Frame, Response>();
  readonly #pending = new Map<Request | WebSocket, Pending>();
  #bytes = 0;
  #recording = true;

  constructor(page: Page) {
    page.on('request', (request) => this.#begin(request));
    page.on('response', (response) => {
      if (response.request().isNavigationRequest()) this.documents.set(response.frame(), response);
      const pending = this.#pending.get(response.request());
      if (pending && response.headers()['content-type']?.includes('event-stream')) pending.open = true;
    });
    page.on('requestfinished', (request) => void this.#finish(request));
    page.on('requestfailed', (request) => {
      const lost = DATA.has(request.resourceType()) && request.failure()?.errorText !== 'net::ERR_ABORTED';
      if (lost && this.#pending.has(request)) this.unanswered.push(request.url());
      this.#end(request);
    });
    page.on('websocket', (socket) => {
      this.#pending.set(socket, { url: socket.url(), since: Date.now(), open: true });
      socket.on('framereceived', () => this.#end(socket));
      socket.on('close', () => this.#end(socket));
    });
  }

  /** Why a frame's document broke off part of the way, if it did. A page aborts its own by leaving, or by window.stop(). */
  lossIn(frame: Frame): string | undefined {
    const cause = this.documents.get(frame)?.request().failure()?.errorText;
    return cause === 'net::ERR_ABORTED' ? undefined : cause;
  }

  pending(): Pending[] {
    return [...this.#pending.values()];
  }

  /** Forgets everything, and ignores the document that is there now: it was another run's. */
  pause(): void {
    this.exchanges = [];
    this.unanswered = [];
    this.#bytes = 0;
    this.#pending.clear();
    this.#recording = false;
  }

  /** A new document has replaced the old, whose requests will never be reported as ended. */
  documentReplaced(): void {
    this.#recording = true;
    this.#pending.clear();
    this.lastActivity = Date.now();
  }

  #begin(request: Request): void {
    const type = request.resourceType();
    if (!this.#recording || !(AWAITED.has(type) || type === 'eventsource')) return;
    this.lastActivity = Date.now();
    this.#pending.set(request, { url: request.url(), since: this.lastActivity, open: type === 'eventsource' });
  }

  async #finish(request: Request): Promise<void> {
    const { exchanges } = this;
    if (this.#pending.has(request) && DATA.has(request.resourceType()) && exchanges.length < KEPT.exchanges) {
      const response = await request.response().catch(() => null);
      if (response) exchanges.push(await this.#exchangeOf(request, response));
    }
    this.#end(request);
  }

  #end(request: Request | WebSocket): void {
    if (this.#pending.delete(request)) this.lastActivity = Date.now();
  }

  async #exchangeOf(request: Request, response: Response): Promise<Exchange> {
    const responseHeaders = response.headers();
    const room = Math.min(KEPT.bodyBytes, KEPT.totalBytes - this.#bytes);
    const wanted =
      TEXT.test(responseHeaders['content-type'] ?? '') && Number(responseHeaders['content-length'] ?? 0) < room;
    const text = wanted ? await response.text().catch(() => undefined) : undefined;
    const responseBody = text !== undefined && text.length < room ? text : undefined;
    this.#bytes += responseBody?.length ?? 0;
    const sent = await request.allHeaders().catch(() => request.headers());
    const requestBody = request.postData();
    return {
      method: request.method(),
      url: request.url(),
      requestHeaders: filterEntries(sent, (_, name) => !name.startsWith(':')),
      ...(requestBody !== null && { requestBody }),
      status: response.status(),
      responseHeaders,
      ...(responseBody !== undefined && { responseBody }),
    };
  }
}

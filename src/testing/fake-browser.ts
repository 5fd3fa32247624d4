import type { Snapshot } from '../contracts/snapshot.js';
import type { Web } from '../contracts/tab.js';
import type { WebReply, WebRequest } from '../contracts/web.js';
import { snapshotOf } from '../engine/page/decode.js';
import { type FakePage, type FakeRequest, FakeTab, type Served } from './fake-tab.js';

export type FakePages = Record<string, FakePage | ((request: FakeRequest) => FakePage)>;

export interface FakeBrowser extends Web {
  /** Every request so far, by plain HTTP or from a tab. */
  readonly requests: FakeRequest[];
}

const MOST_REDIRECTS = 10;

/** A web made of `pages`, with no network and no Chromium. Its tabs follow links and send forms, and run no scripts. */
export function fakeBrowser(pages: FakePages, clock: () => number = Date.now): FakeBrowser {
  const requests: FakeRequest[] = [];

  function serve(request: FakeRequest, redirects = 0): Served {
    requests.push(request);
    const { href, pathname, search } = new URL(request.url);
    const route = pages[href] ?? pages[pathname + search] ?? pages[pathname] ?? { status: 404, html: 'Not found' };
    const given = typeof route === 'function' ? route(request) : route;
    const page = typeof given === 'string' ? { html: given } : given;
    const location = page.headers?.location;
    if (location && redirects < MOST_REDIRECTS) {
      return serve({ ...request, method: 'GET', body: '', url: new URL(location, href).href }, redirects + 1);
    }
    const isJson = page.json !== undefined;
    const headers = { 'content-type': isJson ? 'application/json' : 'text/html; charset=utf-8', ...page.headers };
    const bytes = Buffer.from(isJson ? JSON.stringify(page.json) : (page.html ?? ''));
    return { page, reply: { url: href, status: page.status ?? 200, headers, bytes, fetchedAt: clock() } };
  }

  async function fetch({ url, method = 'GET', headers, body = '', access, signal }: WebRequest): Promise<WebReply> {
    signal.throwIfAborted();
    const all = { ...access.headers, ...access.profile?.headersFor(url), ...headers };
    return serve({ url, method, headers: all, body: Buffer.from(body).toString() }).reply;
  }

  return {
    requests,
    fetch,
    snapshot: async (request): Promise<Snapshot> => snapshotOf(await fetch(request)),
    withTab: ({ access }, use) => use(new FakeTab(serve, access.profile)),
  };
}

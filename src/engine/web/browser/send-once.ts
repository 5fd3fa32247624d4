import type { BrowserContext, Frame, Request, Response } from 'playwright-core';
import { digest } from '../../../contracts/json.js';
import type { BrowserProxy } from '../proxy.js';

const READS = new Set(['GET', 'HEAD', 'OPTIONS']);
const SENDERS = new Set(['document', 'xhr', 'fetch']);

/** Whether a request is one by which a form or a script changes a site. */
export function couldWrite(request: Request): boolean {
  return !READS.has(request.method()) && SENDERS.has(request.resourceType());
}

/**
 * While `isWriting`, a request that got no reply never leaves again. The proxy stops Chromium's own repeat, and this
 * stops one by a script or a reload. A followed link counts too, since some sites write on a GET.
 */
export async function sendOnce(context: BrowserContext, proxy: BrowserProxy, isWriting: () => boolean): Promise<void> {
  const unanswered = new Set<string>();
  const pending = new Map<Request, (answered: boolean) => void>();
  const identityOf = (request: Request): string => digest([request.method(), request.url(), request.postData()]);

  function announce(request: Request): void {
    const answered = new Promise<boolean>((resolve) => pending.set(request, resolve));
    proxy.expectWrite(request.url(), answered);
  }

  function end(request: Request, answered: boolean): void {
    pending.get(request)?.(answered);
    if (pending.delete(request) && !answered) unanswered.add(identityOf(request));
  }

  // A redirect is not routed, and a 307 carries the write on to another address.
  context.on('request', (request) => {
    if (request.redirectedFrom() && isWriting() && couldWrite(request)) announce(request);
  });
  context.on('requestfailed', (request) => end(request, false));
  context.on('response', (response) => {
    end(response.request(), true);
    // The requests of a document that is replaced are never reported as ended.
    const frame = replacedFrame(response);
    for (const request of pending.keys()) if (frame && frameOf(request) === frame) end(request, false);
  });
  await context.route(/^https?:/, (route, request) => {
    if (isWriting() && (couldWrite(request) || request.isNavigationRequest())) {
      if (unanswered.has(identityOf(request))) return route.abort('failed').catch(() => {});
      announce(request);
    }
    return route.fallback().catch(() => {});
  });
}

function replacedFrame(response: Response): Frame | undefined {
  const status = response.status();
  const showsPage = status !== 204 && (status < 300 || status >= 400);
  return response.request().isNavigationRequest() && showsPage ? frameOf(response.request()) : undefined;
}

/** A new window's first request has none yet. */
function frameOf(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}

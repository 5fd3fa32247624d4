import type { Page, Request, Route } from 'playwright-core';
import { digest, isObject, parsedJson } from '../../../contracts/json.js';
import type { AgentHost } from '../host.js';

/** What the page tried to send since the last look. */
export interface Sent {
  wrote: boolean;
  /** Sentences, for the model. */
  stopped: string[];
}

export interface WriteGuard {
  /** From now on, what the page sends is the agent's doing. Before, it is the page's own loading. */
  arm(): void;
  take(): Sent;
  remove(): Promise<void>;
}

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
/** Some sites write on a GET. */
const WRITING_ADDRESS =
  /[/=?&](delete|destroy|remove|unsubscribe|(log|sign)[-_]?(out|off)|add[-_]?to[-_]?(cart|basket|wishlist))(\.php)?(\/?$|[?&=]|\/\d)/i;
const DATA_TYPES = ['document', 'xhr', 'fetch'];
const SHORTEST_SECRET = 4;

/** Judges every request of a page, and of the windows that it opens, while an agent drives it. */
export async function guardWrites(page: Page, host: AgentHost, isSigningIn: () => boolean): Promise<WriteGuard> {
  const pages = new Set<Page>();
  const written = new Set<string>();
  let sent: Sent = { wrote: false, stopped: [] };
  let armed = false;

  function adopt(opened: Page): void {
    pages.add(opened);
    opened.on('popup', adopt);
  }

  /** Why the request may not go, if it may not. An empty reason is not worth the model's attention. */
  async function objection(request: Request): Promise<string | undefined> {
    const { origin, pathname } = new URL(request.url());
    const what = `${request.method()} ${origin}${pathname}`;
    const carried = carriesSecret(request, host);
    if (carried && origin !== host.profile?.origin) return `${what} would take a secret to another site.`;
    if (!armed || isRead(request) || (carried && isSigningIn())) return undefined;
    const matters =
      DATA_TYPES.includes(request.resourceType()) && (request.isNavigationRequest() || isOwn(request, pages));
    if (!host.startEffect) return matters ? `${what} could change the site, and this run may only read.` : '';
    if (!matters) return undefined;
    const identity = digest([request.method(), request.url(), request.postData()]);
    if (request.isNavigationRequest() && written.has(identity))
      return `${what} has been sent already. A write is never repeated.`;
    written.add(identity);
    await host.startEffect(what);
    sent.wrote = true;
    return undefined;
  }

  async function decide(route: Route, request: Request): Promise<void> {
    const reason = belongs(request, pages)
      ? await objection(request).catch(() => 'The write could not be recorded.')
      : undefined;
    if (reason) sent.stopped.push(reason);
    // `aborted` leaves the page as it is, where any other error would replace it with Chromium's own.
    await (reason === undefined ? route.fallback() : route.abort('aborted')).catch(() => {});
  }

  adopt(page);
  // On the context, since a new window's first request comes before anything can be set on its page.
  await page.context().route(/^https?:/, decide);
  return {
    arm(): void {
      armed = true;
    },
    take(): Sent {
      const taken = sent;
      sent = { wrote: false, stopped: [] };
      return taken;
    },
    remove: () =>
      page
        .context()
        .unroute(/^https?:/, decide)
        .catch(() => {}),
  };
}

function isRead(request: Request): boolean {
  if (!SAFE_METHODS.includes(request.method())) return isGraphqlQuery(request.postData());
  return !(DATA_TYPES.includes(request.resourceType()) && WRITING_ADDRESS.test(request.url()));
}

function isGraphqlQuery(body: string | null): boolean {
  const operations = [parsedJson(body ?? '') ?? []].flat();
  const texts = operations.map((operation) => (isObject(operation) ? String(operation.query) : ''));
  return (
    texts.length > 0 &&
    texts.every((text) => /^\s*(query\b[^{]*|fragment\b[^{]*)?\{/.test(text) && !/\bmutation\b/.test(text))
  );
}

/** A name is no secret to the site's own pages, which put it in addresses everywhere. */
function carriesSecret(request: Request, { profile }: AgentHost): boolean {
  const text = `${request.url()} ${request.postData() ?? ''}`;
  return Object.entries(profile?.secrets ?? {}).some(([name, value]) => {
    if (value.length < SHORTEST_SECRET) return false;
    if (/^(user(name)?|email|login)$/i.test(name) && new URL(request.url()).origin !== profile?.origin) return false;
    const forms = [
      value,
      encodeURIComponent(value),
      new URLSearchParams({ value }).toString().slice(6),
      JSON.stringify(value).slice(1, -1),
    ];
    return forms.some((form) => text.includes(form));
  });
}

/** Other runs share the context. A request with no page yet is taken for ours. */
function belongs(request: Request, pages: Set<Page>): boolean {
  try {
    return pages.has(request.frame().page());
  } catch {
    return true;
  }
}

/** To the site itself or to its API, as opposed to a third party's counter. */
function isOwn(request: Request, pages: Set<Page>): boolean {
  const siteOf = (url: string): string =>
    URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join('.') : '';
  return [...pages].some((page) => siteOf(page.url()) === siteOf(request.url()));
}

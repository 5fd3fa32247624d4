import type { Page } from 'playwright-core';
import { SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import type { Profile } from '../contracts/profile.js';
import { htmlSnapshot, type Snapshot } from '../contracts/snapshot.js';
import {
  describeTarget,
  fillPlaceholders,
  hasQuery,
  type PageState,
  type Step,
  type StepResult,
  type StepScope,
  type Target,
  withPlaceholders,
} from '../contracts/steps.js';
import type { Tab } from '../contracts/tab.js';
import { matchTemplate } from '../contracts/url-template.js';
import type { WebReply } from '../contracts/web.js';
import { all, first, matches } from '../engine/page/css/select.js';
import { snapshotOf } from '../engine/page/decode.js';
import { type Document, type Element, parseHtml } from '../engine/page/html/index.js';
import { rawTextOf, textOf } from '../engine/page/text.js';
import { controlsOf, fieldsOf, formOf, locate, nameOf, outlineOf, targetFor } from './fake-document.js';

type Router = (route: object, request: object) => Promise<void>;

/** A tab over parsed HTML. Stages that use `ctx.perform`, `ctx.read` and `ctx.shows` work in it, and so does an agent. */
export class FakeTab implements Tab {
  readonly traffic = [];
  readonly page: Page;
  readonly #serve: (request: FakeRequest) => Served;
  readonly #profile: Profile | undefined;
  readonly #history: string[] = [];
  #shown: Snapshot = htmlSnapshot('about:blank', '', 0);
  #document: Document = parseHtml('');
  #clicks: Record<string, string> = {};
  #router: Router | undefined;

  constructor(serve: (request: FakeRequest) => Served, profile: Profile | undefined) {
    this.#serve = serve;
    this.#profile = profile;
    this.page = this.#standIn();
  }

  goto(url: string): Promise<void> {
    return this.#send('GET', url, '');
  }

  snapshot = async (): Promise<Snapshot> => this.#shown;
  settle = this.snapshot;
  outline = async (): Promise<string> => outlineOf(this.#document);
  reveal = async (): Promise<boolean> => false;
  screenshot = async (): Promise<Uint8Array> => new Uint8Array();
  windows = (): string[] => [this.#shown.url];
  switchTo = (): Promise<void> => Promise.reject(unsupported('a second window'));

  async advance(next: Parameters<Tab['advance']>[0]): Promise<boolean> {
    const control = next.kind === 'click' ? first(this.#document, next.css) : undefined;
    const before = this.#shown.body;
    if (control) await this.#click(control);
    return this.#shown.body !== before;
  }

  async targetOf(ref: string, inputs: StepScope['inputs'] = {}): Promise<Target> {
    const { role, name = '' } = targetFor(this.#byRef(ref), this.#document);
    return { role, name: withPlaceholders(name, inputs) };
  }

  async shows(state: PageState, inputs: StepScope['inputs']): Promise<boolean> {
    const { url, visible = [], absent = [] } = state;
    const isShown = (target: Target): boolean => locate(this.#document, target, inputs).length > 0;
    const isHere = !url || matchTemplate(fillPlaceholders(url, { inputs }), this.#shown.url) !== undefined;
    return isHere && hasQuery(this.#shown.url, state, inputs) && visible.every(isShown) && !absent.some(isShown);
  }

  async perform(step: Step, { inputs, baseUrl = this.#shown.url, startEffect }: StepScope): Promise<StepResult> {
    const target = 'target' in step ? step.target : undefined;
    const found = target ? locate(this.#document, target, inputs) : [];
    const element = found[0] as Element;
    if (target && (step.do === 'wait' ? !element : found.length !== 1)) {
      throw new SitegraphError(
        'DRIFT',
        `${found.length} elements fit ${describeTarget(target)} on ${this.#shown.url}.`,
      );
    }
    if (step.effect) await startEffect?.();
    if (step.do === 'navigate') await this.goto(new URL(fillPlaceholders(step.url, { inputs }), baseUrl).href);
    else if (step.do === 'back') await this.goto(this.#history.splice(-2)[0] ?? this.#shown.url);
    else if (step.do === 'click') await this.#click(element);
    else if (step.do === 'press' && step.key === 'Enter' && element) await this.#submit(element);
    else if (step.do === 'fill' || step.do === 'select') {
      element.attribs.value = fillPlaceholders(step.value, { inputs, secret: (name) => this.#secret(name) });
    } else if (step.do === 'check') {
      delete element.attribs.checked;
      if (fillPlaceholders(String(step.checked), { inputs }) === 'true') element.attribs.checked = '';
    } else if (step.do === 'tab' || step.do === 'upload' || step.do === 'download')
      throw unsupported(`the step ${step.do}`);
    return {};
  }

  #byRef(ref: string): Element {
    const element = controlsOf(this.#document)[Number(ref.slice(1))];
    if (element) return element;
    throw new SitegraphError('DRIFT', `The page has no element with the ref ${ref} any more.`);
  }

  #secret(name: string): string {
    const secret = this.#profile?.origin === new URL(this.#shown.url).origin ? this.#profile.secrets[name] : undefined;
    if (secret !== undefined) return secret;
    throw new SitegraphError('FORBIDDEN', `The run has no secret "${name}" for ${this.#shown.url}.`);
  }

  async #click(element: Element): Promise<void> {
    const html = this.#clicks[nameOf(element, this.#document)];
    if (html !== undefined) this.#show({ ...this.#shown, body: html });
    else if (element.attribs.href !== undefined) await this.goto(new URL(element.attribs.href, this.#shown.url).href);
    else if (matches(element, 'button:not([type=button]), input[type=submit]')) await this.#submit(element);
  }

  async #submit(control: Element): Promise<void> {
    const form = formOf(control);
    if (!form) return;
    const url = new URL(form.attribs.action ?? '', this.#shown.url);
    const fields = fieldsOf(form).toString();
    if (form.attribs.method?.toLowerCase() === 'post') return this.#send('POST', url.href, fields);
    url.search = fields;
    return this.goto(url.href);
  }

  async #send(method: string, url: string, body: string): Promise<void> {
    let isAborted = false;
    const abort = async (): Promise<void> => {
      isAborted = true;
    };
    const asked = {
      method: () => method,
      url: () => url,
      postData: () => body || null,
      frame: () => ({ page: () => this.page }),
    };
    await this.#router?.(
      { abort, async fallback() {} },
      { ...asked, resourceType: () => 'document', isNavigationRequest: () => true },
    );
    if (isAborted) return;
    const { reply, page } = this.#serve({ method, url, body, headers: this.#profile?.headersFor(url) ?? {} });
    const snapshot = snapshotOf(reply);
    this.#history.push(reply.url);
    this.#clicks = page.clicks ?? {};
    this.#show({ ...snapshot, body: page.rendered ?? snapshot.body, rendered: true });
  }

  #show(snapshot: Snapshot): void {
    this.#shown = snapshot;
    this.#document = parseHtml(snapshot.body);
  }

  /** As much of Playwright's Page as the engine itself uses. */
  #standIn(): Page {
    const routeBy = async (router?: Router): Promise<void> => {
      this.#router = router;
    };
    const locator = (css: string): object => ({
      filter: () => locator(css),
      count: async () => all(this.#document, css.replace(/^css=/, '')).length,
      innerText: async () => textOf(this.#document),
    });
    const byText = (text: string): object => ({
      filter: () => byText(text),
      count: async () => locate(this.#document, { text }, {}).length,
    });
    const parts: Record<string | symbol, unknown> = {
      url: () => this.#shown.url,
      title: async () => all(this.#document, 'title').map(rawTextOf).join(''),
      content: async () => this.#shown.body,
      goto: (url: string) => this.goto(url),
      isClosed: () => false,
      frames: () => [],
      on: () => this.page,
      locator,
      getByText: byText,
      getByRef: (ref: string) => ({
        getByText: byText,
        getAttribute: async (name: string) => this.#byRef(ref).attribs[name] ?? null,
      }),
      context: () => ({ on() {}, route: (_: RegExp, router: Router) => routeBy(router), unroute: () => routeBy() }),
    };
    const get = (_: object, name: string | symbol): unknown => {
      if (name in parts || name === 'then' || typeof name === 'symbol') return parts[name];
      throw unsupported(`page.${name}`);
    };
    return new Proxy({}, { get }) as Page;
  }
}

function unsupported(what: string): SitegraphError {
  return new SitegraphError('NO_BROWSER', `The fake browser does not have ${what}.`, {
    hint: 'Use ctx.perform and ctx.read, or test this through createGateway and a real Chromium.',
  });
}

export interface FakeRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Served {
  reply: WebReply;
  page: Exclude<FakePage, string>;
}

/** A string is HTML. */
export type FakePage =
  | string
  | {
      html?: string;
      json?: Json;
      status?: number;
      headers?: Record<string, string>;
      /** What a tab shows in place of `html`, as if scripts had run. */
      rendered?: string;
      /** By a control's name: what the page becomes when it is clicked. */
      clicks?: Record<string, string>;
    };

/** By whole address, by path and query, or by path. Anything else is a 404. */

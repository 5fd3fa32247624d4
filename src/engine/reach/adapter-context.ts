import type { AdapterContext } from '../../contracts/adapter.js';
import type { CallAgent } from '../../contracts/agent.js';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import { mapValues, parsedJson } from '../../contracts/json.js';
import { type SelectorInput, toSelector } from '../../contracts/selector.js';
import { htmlSnapshot, type Snapshot } from '../../contracts/snapshot.js';
import type { AdapterRequest, Untyped, WebReply } from '../../contracts/web.js';
import { apiMessageOf } from '../page/api-message.js';
import { contextOf } from '../page/context.js';
import { snapshotOf } from '../page/decode.js';
import { readSelectors } from '../read/selectors.js';
import type { Job } from '../run/job.js';
import { Calls } from './calls.js';
import { checkReply } from './visit.js';

const NO_BODY = [101, 204, 205, 304];
const SAID_LENGTH = 300;

export interface AdapterHooks {
  /** The adapter's `ctx.agent`. */
  agent: CallAgent;
  /** Runs when a request's turn has come, just before it is sent. A throw stops it. */
  beforeRequest?(method: string, url: string): Promise<void>;
  onReply?(reply: WebReply, method: string): void;
}

/** What an adapter is given. Its requests are counted and logged, and can reach the source's hosts alone. */
export function createAdapterContext(job: Job, hooks: AdapterHooks, calls = new Calls()): AdapterContext {
  const { run, source, access } = job;
  const fetched = new WeakMap<Response, { reply: WebReply; askedUrl: string }>();

  async function send(path: string, request: AdapterRequest = {}, accept = '*/*'): Promise<WebReply> {
    const url = addressOf(path, source.origin, request.query);
    const method = (
      request.method ?? (request.json === undefined && request.body === undefined ? 'GET' : 'POST')
    ).toUpperCase();
    const { headers, body } = await encode(request, accept, source.headers);
    const beforeSend = async (): Promise<void> => hooks.beforeRequest?.(method, url);
    if (!run.deps.web.isPaced) await beforeSend();
    const started = performance.now();
    const confined = { ...access, confined: true };
    const reply = await run.send('fetch', {
      url,
      method,
      headers,
      body,
      access: confined,
      signal: run.signal,
      beforeSend,
    });
    run.logVisit(reply, 'API', started);
    hooks.onReply?.(reply, method);
    return reply;
  }

  async function succeed(path: string | Response, request?: AdapterRequest, accept?: string): Promise<Snapshot> {
    const exchange =
      typeof path === 'string'
        ? { reply: await send(path, request, accept), askedUrl: addressOf(path, source.origin, request?.query) }
        : fetched.get(path);
    if (!exchange) throw new SitegraphError('BAD_INPUT', 'ctx.json takes a path, or a reply of ctx.fetch.');
    const snapshot = snapshotOf(exchange.reply);
    try {
      await checkReply(job, snapshot, exchange.askedUrl);
    } catch (error) {
      const said = run.deps.credentials.redact(apiMessageOf(snapshot.body));
      if (!said) throw error;
      const failure = failureOf(error);
      throw SitegraphError.from({ ...failure, message: `${failure.message} It says: "${said.slice(0, SAID_LENGTH)}"` });
    }
    return snapshot;
  }

  return {
    json: calls.watch(async (path, request) => {
      const { body, url, status } = await succeed(path, request, 'application/json');
      const value: Untyped = status === 204 ? null : parsedJson(body);
      if (value !== undefined) return value;
      throw new SitegraphError('DRIFT', `${url} did not answer with JSON.`, { hint: "Check the adapter's address." });
    }),
    text: calls.watch(async (path, request) => (await succeed(path, request)).body),
    fetch: calls.watch(async (path, request) => {
      const reply = await send(path, request);
      const { bytes, status, headers, url } = reply;
      const response = new Response(NO_BODY.includes(status) ? null : (bytes as BodyInit), { status, headers });
      fetched.set(response, { reply, askedUrl: addressOf(path, source.origin, request?.query) });
      return Object.defineProperty(response, 'url', { value: url });
    }),
    read: (html, selectors) => readFragment(job, html, selectors) as never,
    cursor: job.load.cursor?.token,
    get secrets() {
      return access.profile?.secrets ?? {};
    },
    keepSecrets: calls.watch(async (secrets) => {
      if (!access.profile) throw new SitegraphError('LOGIN_REQUIRED', 'Secrets can be kept only under a profile.');
      await access.profile.keepSecrets(secrets);
    }),
    warn: (code, message) => run.warn({ code, message }),
    agent: calls.watch(hooks.agent) as CallAgent,
    origin: source.origin,
    signal: run.signal,
  };
}

function addressOf(path: string, origin: string, query: AdapterRequest['query'] = {}): string {
  const url = new URL(/^https?:\/\//i.test(path) ? path : `${origin}/${path.replace(/^\//, '')}`);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  return url.href;
}

async function encode(
  request: AdapterRequest,
  accept: string,
  given: Record<string, string>,
): Promise<{ headers: Record<string, string>; body?: Uint8Array }> {
  const headers = new Headers(request.headers);
  if (!headers.has('accept') && !new Headers(given).has('accept')) headers.set('accept', accept);
  if (request.json === undefined && request.body === undefined) return { headers: Object.fromEntries(headers) };
  // A Response knows each kind of body's bytes and content type.
  const content = request.json === undefined ? new Response(request.body as BodyInit) : Response.json(request.json);
  return {
    headers: Object.fromEntries([...content.headers, ...headers]),
    body: new Uint8Array(await content.arrayBuffer()),
  };
}

/** A value that cannot be read is left undefined, so that the page may still give it. */
function readFragment(
  { source, operation, url }: Job,
  html: string,
  written: Record<string, SelectorInput>,
): Record<string, unknown> {
  const tableless = /^\s*<t[rdh][\s>]/i.test(html);
  const snapshot = htmlSnapshot(url ?? `${source.origin}/`, tableless ? `<table>${html}</table>` : html);
  const selectors = mapValues(written, (selector) => toSelector(selector));
  const fields = Object.keys(written).map(
    (name): Field =>
      operation.shape.fields.find((field) => field.name === name) ?? { name, type: { kind: 'string' }, optional: true },
  );
  const readings = readSelectors(selectors, fields, { snapshot, context: contextOf(snapshot, source.values) });
  return Object.fromEntries(
    fields.flatMap(({ name, type }) => {
      const reading = readings[name];
      if (reading?.state === 'found') return [[name, reading.value]];
      return reading?.state === 'absent' ? [[name, type.kind === 'array' ? [] : null]] : [];
    }),
  );
}

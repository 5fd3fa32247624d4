import { SitegraphError } from '../../../contracts/failure.js';
import type { Model, ModelReply, ModelRequest } from '../../../contracts/model.js';
import { isWebAddress } from '../../../contracts/url-template.js';
import { REPLY_TOKENS } from '../consult.js';
import type { Connection, Send } from './connection.js';
import { withRetries } from './retry.js';

export interface ModelSettings {
  /** `anthropic:ID`, `openai:ID` or `compatible:ID`. */
  model: string;
  url?: string;
  apiKey?: string;
  /** What a request and its reply may hold together. */
  contextTokens?: number;
  replyTokens?: number;
  /** For one try of one call. */
  seconds?: number;
  /** When given, the model's server must be among these. */
  onlyHosts?: string[];
  /** In place of the global one, to go through a proxy. */
  fetch?: typeof fetch;
}

interface Provider {
  url?: string;
  /** A compatible server has none, so that a key meant for OpenAI never goes to another host. */
  keyVariable?: string;
  /** A hosted model's context is far larger than any request that is worth its price. */
  contextTokens?: number;
  load(): Promise<{ connect(connection: Connection): Send }>;
}

const KEY_VARIABLE = 'SITEGRAPH_MODEL_KEY';
const HOSTED_INPUT_TOKENS = 60_000;
const DEFAULT_SECONDS = 600;
/** The share of a context that requests leave free for the reply. */
const REPLY_SHARE = 0.25;
const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    url: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    load: () => import('./anthropic.js'),
  },
  openai: {
    url: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    load: () => import('./openai.js'),
  },
  compatible: { contextTokens: 16_000, load: () => import('./compatible.js') },
};

/** Checks the settings and nothing more: the SDK is loaded, and the key looked for, on the first call. */
export function createModel(settings: ModelSettings): Model {
  const [, kind = '', id = ''] = /^(\w+):(\S+)$/.exec(settings.model) ?? [];
  const provider = providerOf(kind, settings.model);
  const url = serverOf(settings, provider);
  const { contextTokens = provider.contextTokens, replyTokens = REPLY_TOKENS, seconds = DEFAULT_SECONDS } = settings;
  let sender: Promise<Send> | undefined;

  async function complete(request: ModelRequest): Promise<ModelReply> {
    requireAllowed(url, settings.onlyHosts);
    const connection = { id, url, apiKey: keyOf(settings, provider), fetch: settings.fetch };
    sender ??= provider.load().then(({ connect }) => connect(connection));
    const send = await sender;
    return withRetries((signal) => send({ ...request, signal }), {
      ...connection,
      name: settings.model,
      seconds,
      signal: request.signal,
    });
  }

  const inputTokens = contextTokens
    ? contextTokens - Math.min(replyTokens, Math.floor(contextTokens * REPLY_SHARE))
    : HOSTED_INPUT_TOKENS;
  return { name: settings.model, inputTokens, contextTokens, replyTokens, complete };
}

function providerOf(kind: string, model: string): Provider {
  if (Object.hasOwn(PROVIDERS, kind)) return PROVIDERS[kind] as Provider;
  throw new SitegraphError('BAD_INPUT', `"${model}" does not name a model.`, {
    hint: 'Give --model as anthropic:ID, openai:ID or compatible:ID, such as anthropic:claude-sonnet-5-6.',
  });
}

function serverOf({ model, url }: ModelSettings, provider: Provider): string {
  const server = url ?? provider.url;
  if (server && isWebAddress(server)) return server.replace(/\/+$/, '');
  const cause = server ? `"${server}" is not an http or https address.` : `${model} has no server.`;
  throw new SitegraphError('BAD_INPUT', cause, { hint: 'Give --model-url, such as http://127.0.0.1:11434/v1.' });
}

function keyOf({ model, apiKey }: ModelSettings, provider: Provider): string | undefined {
  const variable = provider.keyVariable;
  const key = apiKey || process.env[KEY_VARIABLE] || (variable && process.env[variable]) || undefined;
  if (key || !variable) return key;
  throw new SitegraphError('NO_MODEL', `${model} needs a key.`, { hint: `Set ${variable} or ${KEY_VARIABLE}.` });
}

function requireAllowed(url: string, onlyHosts: string[] | undefined): void {
  const { hostname } = new URL(url);
  const bare = (host: string): string => host.toLowerCase().replace(/^\[(.*)\](:\d+)?$|^([^:]*):\d+$/, '$1$3');
  if (!onlyHosts?.length || onlyHosts.some((host) => bare(host) === bare(hostname))) return;
  throw new SitegraphError('FORBIDDEN', `The model's server, ${hostname}, is not among --only-hosts.`, {
    hint: `Add ${hostname} to --only-hosts.`,
  });
}

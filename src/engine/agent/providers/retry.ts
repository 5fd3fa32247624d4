import { setTimeout as sleep } from 'node:timers/promises';
import { type FailureCode, messageOf, SitegraphError } from '../../../contracts/failure.js';
import type { ModelReply } from '../../../contracts/model.js';
import type { Connection } from './connection.js';

const TRIES = 3;
const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 60_000;

/** What both SDKs' errors have in common. No status means that the server was not reached. */
interface Fault {
  status?: number;
  text: string;
  headers?: Headers;
}

interface Kind {
  when(fault: Fault): boolean;
  code: FailureCode;
  cause: string;
  hint: string;
  retry?: boolean;
}

const OVERFLOW =
  /context[_ ](length|window|size)|prompt is too long|maximum context|too many (input )?tokens|request_too_large/i;
const QUOTA = /insufficient_quota|spend_limit_reached|credit balance|exceeded your current quota/i;

/** No code here is one that the ladder retries, or takes for a failure of the site. */
const KINDS: Kind[] = [
  {
    when: ({ status, text }) => status === 402 || QUOTA.test(text),
    code: 'BUDGET',
    cause: 'has exhausted its quota',
    hint: "Add credit, or raise the account's spending limit.",
  },
  {
    when: ({ status }) => status === 401 || status === 403,
    code: 'NO_MODEL',
    cause: 'did not accept the key',
    hint: 'Check the key, then run: sitegraph doctor --model MODEL',
  },
  {
    when: ({ status }) => status === 404,
    code: 'NO_MODEL',
    cause: 'was not found',
    hint: 'Check --model and --model-url.',
  },
  {
    when: ({ status }) => status === 429,
    code: 'AGENT_FAILED',
    cause: 'is rate limited',
    hint: 'Try again later.',
    retry: true,
  },
  {
    when: ({ status }) => status === undefined,
    code: 'AGENT_FAILED',
    cause: 'could not be reached',
    hint: 'Check --model-url, and that its server is running.',
    retry: true,
  },
  {
    when: ({ status = 0 }) => status >= 500 || status === 408 || status === 409,
    code: 'AGENT_FAILED',
    cause: 'is failing or overloaded',
    hint: 'Try again later.',
    retry: true,
  },
];
const OTHERWISE: Omit<Kind, 'when'> = {
  code: 'AGENT_FAILED',
  cause: 'rejected the request',
  hint: 'To see what this model supports, run: sitegraph doctor --model MODEL',
};

/** The only layer that repeats a call to a model. */
export async function withRetries(
  send: (signal: AbortSignal) => Promise<ModelReply>,
  { name, url, apiKey, seconds, signal }: Connection & { name: string; seconds: number; signal?: AbortSignal },
): Promise<ModelReply> {
  for (let tries = 1; ; tries++) {
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    try {
      return await send(signal ? AbortSignal.any([signal, timeout]) : timeout);
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) {
        throw new SitegraphError('AGENT_FAILED', `The model ${name} did not finish its reply in ${seconds} s.`, {
          hint: 'Raise --model-seconds.',
        });
      }
      const fault = faultOf(error);
      if (fault.status === 413 || (fault.status !== 429 && OVERFLOW.test(fault.text))) {
        return { stop: 'overflow', text: '', calls: [], usage: { input: 0, output: 0, cached: 0 } };
      }
      const kind = KINDS.find(({ when }) => when(fault)) ?? OTHERWISE;
      const waitMs = askedWaitMs(fault) ?? FIRST_WAIT_MS * 2 ** (tries - 1);
      if (!kind.retry || tries === TRIES || waitMs > LONGEST_WAIT_MS) {
        const said = (apiKey ? messageOf(error).replaceAll(apiKey, '[key]') : messageOf(error)).slice(0, 400);
        throw new SitegraphError(kind.code, `The model ${name} at ${new URL(url).host} ${kind.cause} (${said}).`, {
          hint: kind.hint.replace('MODEL', name),
        });
      }
      await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}

function faultOf(error: unknown): Fault {
  const { status, headers, code, type, errorCode } = Object(error) as Fault & Record<string, unknown>;
  return { status, headers, text: [messageOf(error), code, type, errorCode].join(' ') };
}

function askedWaitMs({ headers }: Fault): number | undefined {
  const asked = headers?.get('retry-after');
  if (!asked) return undefined;
  const ms = Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

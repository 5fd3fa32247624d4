import { z } from 'zod';
import { explain, failureOf } from '../../contracts/failure.js';
import type { Model } from '../../contracts/model.js';
import { askJson } from './ask-json.js';
import { consult, type ModelAccess, requireDone } from './consult.js';
import { callsIn } from './reply-text.js';
import { parseArguments, specOf } from './verb.js';

export interface ModelCheck {
  kind: string;
  ok: boolean;
  /** What it took, or what went wrong and what to do. */
  detail: string;
}

const SYSTEM = 'This is a test of the connection. Do as you are asked, briefly.';
/** A named model keeps to --model-seconds. This is for one of the user's own. */
const CALL_MS = 3_600_000;
const Sum = z.object({ sum: z.int() });

/** One call of each kind that Sitegraph makes. Each resolves with whether the reply was right. */
const CALLS: Record<string, (access: ModelAccess) => Promise<boolean>> = {
  async text(access) {
    const reply = await consult(access, 'check', { system: SYSTEM, prompt: 'Say "ready".' });
    requireDone(access, reply);
    return reply.text.trim() !== '';
  },
  async 'structured output'(access) {
    return (await askJson(access, 'check', { system: SYSTEM, prompt: 'What is 2 + 3?', answer: Sum })).sum === 5;
  },
  async tools(access) {
    const tools = [specOf({ name: 'report', description: 'Reports a sum.', input: Sum })];
    const reply = await consult(access, 'check', {
      system: SYSTEM,
      prompt: 'Call report with the sum of 2 and 3.',
      tools,
    });
    requireDone(access, reply);
    return callsIn(reply).some(({ name, input }) => name === 'report' && parseArguments(Sum, input).success);
  },
};

/** Makes real calls, which cost a few hundred tokens. It stops at a fault that every call would meet. */
export async function checkModel(model: Model): Promise<ModelCheck[]> {
  const checks: ModelCheck[] = [];
  for (const [kind, call] of Object.entries(CALLS)) {
    let tokens = 0;
    const started = performance.now();
    try {
      const ok = await call({
        model,
        signal: AbortSignal.timeout(CALL_MS),
        redact: (value) => value,
        tokensLeft: () => Number.POSITIVE_INFINITY,
        charge(_, { usage }) {
          tokens += usage.input + usage.output;
        },
      });
      const took = `${tokens} tokens in ${Math.round(performance.now() - started)} ms`;
      checks.push({
        kind,
        ok,
        detail: ok ? took : `The reply was not what was asked for (${took}). Try a stronger model.`,
      });
    } catch (error) {
      checks.push({ kind, ok: false, detail: explain(failureOf(error)) });
      if (checks.length === 1) break;
    }
  }
  return checks;
}

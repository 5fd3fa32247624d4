import type { Snapshot } from '../../contracts/snapshot.js';
import { type ModelAccess, noModel } from '../agent/consult.js';
import type { Run } from '../run/run.js';

/** What a run may spend when its policy does not say. */
const DEFAULT_TOKENS = 500_000;

/** The run's model, on the run's budget. Throws NO_MODEL, naming `needer`, when there is none. */
export function modelAccessOf(run: Run, needer = 'This run'): ModelAccess {
  const { model, credentials, knowledge } = run.deps;
  const { cost } = run.state;
  if (!model) throw noModel(needer);
  return {
    model,
    signal: run.signal,
    redact(value) {
      const { values } = knowledge.tokens;
      for (const { traffic } of run.tabs) values.notice(traffic);
      return values.redact(credentials.redact(value));
    },
    tokensLeft: () => (run.policy.maxTokens ?? DEFAULT_TOKENS) - cost.modelTokens,
    charge(purpose, { usage, stop }): void {
      cost.modelCalls += 1;
      cost.modelTokens += usage.input + usage.output;
      const tokens = { inputTokens: usage.input, outputTokens: usage.output, cachedTokens: usage.cached };
      run.emit({ type: 'ModelCalled', purpose, stop, ...tokens });
    },
  };
}

/** A PDF as its text, and any other page as it is. Throws UNREADABLE for what holds no text. */
export async function readable(snapshot: Snapshot): Promise<Snapshot> {
  if (snapshot.kind !== 'pdf' && snapshot.kind !== 'binary') return snapshot;
  const { pageViews } = await import('../views/page-views.js');
  return { ...snapshot, kind: 'text', body: await pageViews.markdown(snapshot) };
}

import type { AgentHost, AgentStep } from '../../src/engine/agent/host.js';

/** The ref of the control with this name, on the page that the model was just shown. */
export function refOf({ prompt }: { prompt: string }, name: string): string {
  const page = prompt.slice(prompt.indexOf('<page>'));
  const at = page.indexOf(` ${JSON.stringify(name)} `);
  const ref = at >= 0 && /\[ref=(\w+)\]/.exec(page.slice(at))?.[1];
  if (!ref) throw new Error(`The page has no control named "${name}":\n${prompt}`);
  return ref;
}

/** A scripted turn of several calls. Each is a tool, the name of its control if it has one, and its other arguments. */
export const turn =
  (...calls: [tool: string, control?: string, more?: object][]) =>
  (request) => ({
    calls: calls.map(([name, control, more]) => ({
      name,
      input: { ...(control && { ref: refOf(request, control) }), ...more },
    })),
  });

export const done = (evidence: string) => ({ tool: 'done', input: { evidence } });

/** An agent's surroundings with no run behind them. */
export function hostFor(model, more: Partial<AgentHost> = {}) {
  const reported: AgentStep[] = [];
  return {
    model,
    signal: AbortSignal.timeout(80_000),
    redact: (value) => value,
    tokensLeft: () => Infinity,
    charge() {},
    report: (step) => void reported.push(step),
    site: { origin: 'http://127.0.0.1' },
    async checkWalls() {},
    ...more,
    reported,
  };
}

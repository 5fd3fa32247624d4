import type { CallAgent } from '../../contracts/agent.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import { agentCaller } from '../agent/call-agent.js';
import type { AgentHost } from '../agent/host.js';
import { snapshotOf } from '../page/decode.js';
import { createAdapterContext } from '../reach/adapter-context.js';
import { takeScreenshot, withTab } from '../reach/evidence.js';
import { search } from '../reach/search/index.js';
import { fetchSnapshot } from '../reach/visit.js';
import { ask } from '../run/interaction.js';
import { type Job, nameOf, startWrite } from '../run/job.js';
import type { Run } from '../run/run.js';
import { failureOfReply } from '../web/status.js';
import { modelAccessOf, readable } from './model-access.js';

const SEARCH_HITS = 8;

/** The `ctx.agent` of a stage or an adapter. */
export function agentFor(job: Job, tab?: Tab): CallAgent {
  return async (agent, input) => {
    const host = agentHostOf(job, `The agent "${agent.name}"`);
    job.run.require('AGENT', `${nameOf(job)} calls an agent, which`);
    return agentCaller(host, tab)(agent, input);
  };
}

/** An agent's view of a job: the job's budget, rights and log. Only under an action may it write. */
export function agentHostOf(job: Job, needer = nameOf(job)): AgentHost {
  const { run, access, source, operation } = job;
  const startEffect = operation.kind === 'action' ? (description: string) => startWrite(job, description) : undefined;

  async function beforeRequest(method: string, url: string): Promise<void> {
    if (method === 'GET' || method === 'HEAD') return;
    if (startEffect) return startEffect(`${method} ${url}`);
    throw new SitegraphError('FORBIDDEN', `${method} ${url} could change the site, and ${nameOf(job)} may only read.`);
  }

  return {
    ...modelAccessOf(run, needer),
    steps: stepsOf(run),
    report: (step) => run.emit({ type: 'AgentStepped', ...step }),
    site: createAdapterContext(job, { beforeRequest, agent: agentFor(job) }),
    profile: access.profile,
    startEffect,
    async ask(prompt) {
      const answer = await ask(run, { kind: 'TEXT', prompt });
      if (answer !== undefined) return String(answer);
      throw new SitegraphError('AGENT_FAILED', `Nobody answered the agent's question: ${prompt}`, {
        hint: 'Follow the run, and reply with the mutation `answer`.',
      });
    },
    search: async (text) => (await search(run, { text, first: SEARCH_HITS })).output,
    async read(address) {
      const snapshot = await fetchSnapshot(job, { url: new URL(address, source.origin).href }, 'AGENT');
      const failure = failureOfReply(snapshot);
      // A wall on a page that the agent only looked at is no reason to end the run.
      if (failure) throw new SitegraphError('UNREADABLE', failure.message);
      return readable(snapshot);
    },
    decode: ({ url, bytes }) =>
      readable(snapshotOf({ url, bytes, status: 200, headers: {}, fetchedAt: run.deps.clock() })).catch(
        () => undefined,
      ),
    async checkWalls(tab) {
      const snapshot = await tab.settle();
      await takeScreenshot(run, tab);
      requireOpen(snapshot);
    },
    withTab: (use) => withTab(job, { isolated: true }, use),
  };
}

function stepsOf(run: Run): AgentHost['steps'] {
  const limit = run.policy.maxSteps;
  if (limit === undefined) return undefined;
  return { limit, take: () => run.agentSteps++ < limit };
}

/** An agent may find its way back from a missing page, but never past a wall or a rate limit. */
function requireOpen(snapshot: Snapshot): void {
  const failure = failureOfReply(snapshot);
  if (failure?.code === 'BLOCKED' || failure?.code === 'RATE_LIMITED') throw SitegraphError.from(failure);
}

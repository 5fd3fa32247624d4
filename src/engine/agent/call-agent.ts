import { z } from 'zod';
import {
  type AgentDefinition,
  BROWSER_VERBS,
  type CallAgent,
  type ToolDefinition,
  type ToolServices,
} from '../../contracts/agent.js';
import { describeIssues, parseInput, SitegraphError } from '../../contracts/failure.js';
import { isObject, type Json } from '../../contracts/json.js';
import type { Tab } from '../../contracts/tab.js';
import { pageViews } from '../views/page-views.js';
import { Drive } from './browse/drive.js';
import { browserVerbs } from './browse/verbs.js';
import type { AgentHost } from './host.js';
import { type Loop, runLoop } from './loop.js';
import { type Verb, verb } from './verb.js';

/** A tool may call an agent, whose tool may call another. */
const DEEPEST = 4;

const BROWSING = `You drive a web browser. <page> is an outline of the page as it is now: its text, and each control with a ref. A ref holds only for that outline.
To type one of the task's inputs, write {{input.NAME}}: it is filled in exactly. Secrets are typed the same way, as {{secret.NAME}}, and only into the sign-in form of their own site. You never see their values.
Do not try to get past a CAPTCHA or a bot check.`;

/** The `ctx.agent` of a stage, which gives its tab, or of an adapter, which has none. */
export function agentCaller(host: AgentHost, tab?: Tab, depth = 0): CallAgent {
  return async (agent, given) => {
    if (depth >= DEEPEST)
      throw new SitegraphError('AGENT_FAILED', `The agent "${agent.name}" is ${DEEPEST} agents deep.`);
    const input = parseInput(agent.input, given ?? {}, `The input of the agent "${agent.name}"`) as Json;
    const run = (drive?: Drive): Promise<z.output<typeof agent.output>> =>
      runLoop(loopOf(agent, JSON.stringify(input, null, 1), { host, drive, tab: drive?.tab ?? tab, depth }), host);
    if (!agent.tools.some(needsBrowser)) return run();
    const drive = (lent: Tab): ReturnType<typeof run> => Drive.over(lent, host, isObject(input) ? input : {}, run);
    if (tab) return drive(tab);
    return host.withTab(async (lent) => {
      await lent.goto(host.site.origin);
      await lent.settle();
      return drive(lent);
    });
  };
}

interface Setting {
  host: AgentHost;
  drive?: Drive;
  tab?: Tab;
  depth?: number;
}

/** An agent's definition as the loop runs it. */
export function loopOf<Output extends z.ZodType>(
  agent: AgentDefinition<z.ZodType, Output>,
  task: string,
  setting: Setting,
): Loop<z.output<Output>> {
  const { host, drive } = setting;
  const builtIn: Record<string, Verb> = { ...webVerbs(host), ...(drive && browserVerbs(drive)) };
  const tools = new Set([
    ...agent.tools.flatMap((tool) => (tool === 'browser' ? BROWSER_VERBS : [tool])),
    'ask' as const,
  ]);
  return {
    name: agent.name,
    system: drive ? `${agent.system}\n\n${BROWSING}` : agent.system,
    task: drive ? `${task}\n\n${leaveOf(host)}` : task,
    verbs: [...tools].flatMap((tool) => (typeof tool === 'string' ? (builtIn[tool] ?? []) : verbOf(tool, setting))),
    output: agent.output as z.ZodType<z.output<Output>>,
    maxSteps: agent.maxSteps,
    ...(drive && {
      observe: (room) => drive.observe(room),
      hasMoved: () => drive.hasMoved(),
      accept: async () => requireSteady(drive),
    }),
  };
}

export function requireSteady(drive: Drive): void {
  if (!drive.stumbled) return;
  throw new SitegraphError('DRIFT', 'Your last step failed, so the task is not done.', {
    hint: 'Recover from it, or call fail.',
  });
}

function needsBrowser(tool: AgentDefinition['tools'][number]): boolean {
  return typeof tool === 'string' && tool !== 'search' && tool !== 'fetch';
}

/** What the agent may do in this run. */
function leaveOf({ profile, startEffect }: AgentHost): string {
  const secrets = Object.keys(profile?.secrets ?? {}).map((name) => `{{secret.${name}}}`);
  return [
    secrets.length ? `Secrets for ${profile?.origin}: ${secrets.join(', ')}.` : 'You have no secrets to sign in with.',
    startEffect
      ? 'You may make the change that the task asks for, once, and no other.'
      : 'You may sign in, and otherwise only read: a request that could change the site is blocked.',
  ].join('\n');
}

function webVerbs(host: AgentHost): Record<'search' | 'fetch' | 'ask', Verb> {
  return {
    search: verb('search', 'Searches the web.', { text: z.string().min(1) }, async ({ text }) =>
      JSON.stringify(await host.search(text)),
    ),
    fetch: verb('fetch', 'Reads a page as Markdown, without the browser.', { url: z.string() }, async ({ url }) =>
      pageViews.markdown(await host.read(url)),
    ),
    ask: verb(
      'ask',
      'Asks the user for what only they can know, such as a one-time code. They may not be there.',
      { question: z.string().min(1) },
      ({ question }) => host.ask(question),
    ),
  };
}

function verbOf(tool: ToolDefinition, { host, tab, depth = 0 }: Setting): Verb {
  const { name, description, input, output } = tool;
  const { json, text, fetch, origin } = host.site;
  const services: ToolServices = {
    json,
    text,
    fetch,
    origin,
    signal: host.signal,
    page: tab?.page,
    ask: host.ask,
    agent: agentCaller(host, tab, depth + 1),
  };

  async function run(given: unknown): Promise<string> {
    const returned = await tool.execute(given, services);
    const parsed = output?.safeParse(returned);
    if (parsed?.error) {
      throw new SitegraphError(
        'AGENT_FAILED',
        `The tool "${name}" returned what its schema forbids. ${describeIssues(parsed.error)}.`,
      );
    }
    const result = parsed ? parsed.data : returned;
    return typeof result === 'string' ? result : (JSON.stringify(result) ?? 'Done.');
  }

  return { name, description, input, run };
}

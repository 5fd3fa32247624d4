import { readFileSync } from 'node:fs';
import type { RunEvent } from '../../contracts/events.js';
import { explain, messageOf, SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import { RUN_MODES, type RunInput } from '../../contracts/run.js';
import type { Runs } from '../../contracts/services.js';
import { isWebAddress } from '../../contracts/url-template.js';
import { type CommandSpec, interrupted, printJson, repeated, say, splitPair, UsageError } from '../command.js';
import { withQuestions } from '../questions.js';

interface Options {
  schema?: string;
  mode?: string;
  input?: string[];
  profile?: string;
  allowWrites?: boolean;
  learn: boolean;
  maxSteps?: string;
  maxTokens?: string;
  maxMs?: string;
  json?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'have an agent reach an objective, starting from a page',
  declare: (run) =>
    run
      .argument('<url>', 'the page to start from')
      .argument('<objective>', 'what to do or to find, in a sentence')
      .option('--schema <json|file>', 'the JSON Schema of the result')
      .option('--mode <mode>', 'content reads the page, interactive acts, hybrid acts and then reads')
      .option('--input <name=value>', 'a value that the objective refers to; the learned steps take others', repeated)
      .option('--profile <id>', 'the identity to act as')
      .option('--allow-writes', 'let the agent change something on the site')
      .option('--no-learn', 'keep nothing for the next run')
      .option('--max-steps <n>', "the agent's steps (default 8)")
      .option('--max-tokens <n>', "the model's tokens")
      .option('--max-ms <n>', 'the time for the whole run')
      .option('--json', 'print the whole run, with its recipe and cost'),
  async run({ args: [url = '', objective], options, open }) {
    if (!isWebAddress(url)) throw new UsageError(`"${url}" is not an http or https address.`);
    const { profile, allowWrites, learn } = options;
    const policy = {
      maxSteps: count(options.maxSteps, '--max-steps'),
      maxTokens: count(options.maxTokens, '--max-tokens'),
      maxMs: count(options.maxMs, '--max-ms'),
    };
    const input = options.input && Object.fromEntries(options.input.map((pair) => splitPair(pair, '--input')));
    const request = {
      url,
      objective,
      input,
      schema: schemaOf(options),
      mode: modeOf(options),
      profile,
      allowWrites,
      learn,
      policy,
    };
    const { runs } = (await open()).services;
    const id = await withQuestions(runs, () => narrated(runs, request));
    const run = await runs.get(id);
    if (!run) throw new SitegraphError('NOT_FOUND', `The run ${id} is no longer stored.`);
    if (options.json || run.output !== undefined) printJson(options.json ? run : run.output);
    for (const { message } of run.warnings) say(`Warning: ${message}`);
    if (run.failure) say(`${run.failure.code}: ${explain(run.failure)}`);
    say(
      `${run.status}, with ${run.cost.modelCalls} model calls and ${run.cost.modelTokens} tokens. To see more: sitegraph runs ${id}`,
    );
    return run.status === 'SUCCEEDED' ? 0 : 1;
  },
};

/** Says each step as it is taken, and resolves with the run's id at its end. */
async function narrated(runs: Runs, request: RunInput): Promise<string> {
  const { id } = await runs.start(request);
  void interrupted().then(() => runs.cancel(id));
  for await (const event of await runs.follow(id, 0)) {
    const line = lineOf(event);
    // A page's text must not reach the terminal as control characters.
    if (line) say(line.replace(/\p{Cc}/gu, ' '));
  }
  return id;
}

function lineOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'AgentStepped':
      return `${event.step}. ${event.tool} ${JSON.stringify(event.input)} → ${event.observation.split('\n', 1)[0]}`;
    case 'StageStarted':
      return `Stage: ${event.title}`;
    default:
      return undefined;
  }
}

function count(text: string | undefined, flag: string): number | undefined {
  if (text !== undefined && !/^\d+$/.test(text))
    throw new UsageError(`${flag} takes a whole number, and got "${text}".`);
  return text === undefined ? undefined : Number(text);
}

function modeOf({ mode }: Options): (typeof RUN_MODES)[number] | undefined {
  const known = RUN_MODES.find((each) => each === mode?.toUpperCase());
  if (mode !== undefined && !known)
    throw new UsageError(`--mode takes ${RUN_MODES.join(', ').toLowerCase()}, and got "${mode}".`);
  return known;
}

function schemaOf({ schema }: Options): Json | undefined {
  try {
    return schema === undefined ? undefined : JSON.parse(/^\s*\{/.test(schema) ? schema : readFileSync(schema, 'utf8'));
  } catch (error) {
    throw new UsageError(`--schema takes JSON, or a file of it: ${messageOf(error)}.`);
  }
}

import type { RunEvent } from '../contracts/events.js';
import { explain, failureOf } from '../contracts/failure.js';
import type { Runs } from '../contracts/services.js';
import { say } from './command.js';
import { createPrompter, type Prompter } from './prompt.js';

type Question = Extract<RunEvent, { type: 'InteractionRequired' }>;

export async function putQuestion(
  runs: Runs,
  { runId, interactionId, kind, prompt }: Question,
  prompter: Prompter,
): Promise<void> {
  const reply = await prompter.ask(kind === 'CONFIRMATION' ? `${prompt} [Y/n]` : prompt);
  await runs.answer(runId, interactionId, kind === 'CONFIRMATION' ? !/^[nf]/i.test(reply) : reply);
}

/** While `work` goes on, puts the questions of its runs to the person at the terminal, or says how to answer them. */
export async function withQuestions<Result>(runs: Runs, work: () => Promise<Result>): Promise<Result> {
  const events = runs.activity({});
  let prompter: Prompter | undefined;

  async function relay(): Promise<void> {
    for await (const event of events) {
      if (event.type !== 'InteractionRequired') continue;
      if (process.stdin.isTTY) {
        prompter ??= createPrompter();
        await putQuestion(runs, event, prompter);
      } else {
        say(
          `${event.prompt}\nSend: mutation { answer(runId: "${event.runId}", interactionId: "${event.interactionId}", value: "…") { id } }`,
        );
      }
    }
  }

  let working = true;
  relay().catch((error) => working && say(explain(failureOf(error))));
  try {
    return await work();
  } finally {
    working = false;
    prompter?.close();
    void events.return?.();
  }
}

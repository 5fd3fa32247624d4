import { z } from 'zod';
import { SitegraphError } from '../../contracts/failure.js';
import type { Stage } from '../../contracts/stage.js';
import type { Tab } from '../../contracts/tab.js';
import { defineAgent } from '../../sources/agent.js';
import { loopOf } from './call-agent.js';
import type { AgentHost } from './host.js';
import { runLoop } from './loop.js';
import { cut } from './verb.js';

const narrower = defineAgent({
  name: 'narrower',
  system: `A task on a website is done in stages, each meant for one state of a page. Several stages claim the page that is open. Say which of them should run now.
Give as "sign" a few words from one line of the page that would be there whenever that stage is the right one, and not when another is. Avoid words that belong to one record.`,
  output: { stage: z.int().min(1).describe("The stage's number"), sign: z.string().min(1) },
  maxSteps: 3,
});

/** Has an agent settle which of several matching stages is meant, and by what on the page to tell next time. */
export async function chooseStage<Candidate extends Stage>(
  objective: string,
  stages: Candidate[],
  tab: Tab,
  host: AgentHost,
): Promise<{ stage: Candidate; sign: string }> {
  const lines = stages.map(({ title, description, success }, index) =>
    [`${index + 1}. ${title}`, description, typeof success === 'string' && `It leads to: ${success}`]
      .filter(Boolean)
      .join(' — '),
  );
  const { stage, sign } = await runLoop(
    {
      ...loopOf(narrower, `Objective: ${objective}\n\nThe stages:\n${lines.join('\n')}`, { host }),
      observe: async (room) => `Address: ${tab.page.url()}\n\n${cut(await tab.outline(), room)}`,
      async accept({ stage, sign }): Promise<void> {
        if (stage > stages.length) throw new SitegraphError('DRIFT', `There is no stage ${stage}.`);
        if (!(await showsSign(tab, sign))) throw new SitegraphError('DRIFT', `The page does not show "${sign}".`);
      },
    },
    host,
  );
  return { stage: stages[stage - 1] as Candidate, sign };
}

export function showsSign(tab: Tab, sign: string): Promise<boolean> {
  return tab.shows({ visible: [{ text: sign, partial: true }] }, {});
}

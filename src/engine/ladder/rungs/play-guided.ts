import type { Tab } from '../../../contracts/tab.js';
import type { Guide } from '../../assist/guide.js';
import { withTab } from '../../reach/evidence.js';
import type { Plan } from '../../reach/plan.js';
import { type Played, playStages } from '../../reach/stages/index.js';
import { onPage } from '../on-page.js';
import { agentOf } from './rung.js';

/** Plays the stages under a guide, and hands over the page that they end on. */
export function playGuided<Result>(
  plan: Plan,
  guide: Guide,
  lacks: (played: Played) => string[] | Promise<string[]>,
  use: (played: Played, tab: Tab) => Promise<Result>,
): Promise<Result> {
  const { job } = plan;
  return withTab(job, { isolated: guide.mayConsult }, async (tab) => {
    const played = await playStages(job, tab, {
      ...guide.help,
      read: (page) => onPage('readings', plan, page),
      lacks,
      agent: agentOf(job, tab),
    });
    // The agent's own Snapshot is the one that its values were found on, and may be a file.
    const snapshot = guide.achievement?.snapshot ?? played.snapshot;
    const staged = played.acted || Boolean(guide.achievement?.marks.length);
    return use({ ...played, snapshot: staged ? { ...snapshot, staged } : snapshot }, tab);
  });
}

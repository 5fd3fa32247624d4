import { parseFormAddress } from '../../../contracts/form.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Ready, Tab } from '../../../contracts/tab.js';
import { withTab } from '../../reach/evidence.js';
import { showingInput } from '../../reach/form/in-tab.js';
import { Pages } from '../../reach/pages.js';
import { signedIn } from '../../reach/session.js';
import { playStages } from '../../reach/stages/index.js';
import { checkPage } from '../../reach/visit.js';
import { createJob, type Job } from '../../run/job.js';

/** An operation's pages as its stages leave them. An address that names no input is opened as it is. */
export class StagedPages extends Pages {
  constructor(private readonly job: Job) {
    super(job);
  }

  override async inTab<Result>(
    url: string,
    ready: Ready | undefined,
    use: (snapshot: Snapshot, tab: Tab) => Promise<Result>,
  ): Promise<Result> {
    const { input } = parseFormAddress(url);
    if (!input) return super.inTab(url, ready, use);
    const { run, source, operation, access } = this.job;
    run.require('BROWSER', url);
    return signedIn(createJob({ run, source, operation, access, load: { input, fields: [] } }), (job) =>
      withTab(job, { isolated: true }, async (tab) => {
        await playStages(job, tab, {
          lacks: ({ acted }) => (acted ? [] : ['a stage to begin with']),
          agent: async (agent, given) => (await import('../../assist/agent-host.js')).agentFor(job, tab)(agent, given),
        });
        const marked = showingInput(tab, input);
        const snapshot = await marked.settle(ready);
        await checkPage(job, snapshot);
        return use(snapshot, marked);
      }),
    );
  }
}

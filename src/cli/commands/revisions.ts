import { type CommandSpec, print, printJson, say, UsageError } from '../command.js';
import { describeRevision } from '../revisions.js';

interface Options {
  source?: string;
  approve?: string;
  rollBack?: string;
  json?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'list repairs, discoveries and proposals; approve one or roll it back',
  declare: (self) =>
    void self
      .option('--source <name>', "only this source's")
      .option('--approve <id>', 'put a proposal in force')
      .option('--roll-back <id>', 'take a revision out of force, or turn a proposal down')
      .option('--json', 'print JSON'),

  async run({ options: { source, approve, rollBack, json }, open }) {
    if (approve !== undefined && rollBack !== undefined)
      throw new UsageError('Give --approve or --roll-back, not both.');
    const knowledge = await (await open()).services.knowledge();
    const decided =
      (approve !== undefined && (await knowledge.approveRevision(approve))) ||
      (rollBack !== undefined && (await knowledge.rollBackRevision(rollBack)));
    const revisions = decided ? [decided] : await knowledge.revisions({ source });
    if (json) printJson(revisions);
    else if (revisions.length) print(revisions.map(describeRevision).join('\n\n'));
    else say('No revisions.');
    return 0;
  },
};

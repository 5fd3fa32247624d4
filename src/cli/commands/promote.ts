import { relative } from 'node:path';
import { describeDifference } from '../../contracts/revision.js';
import { sourceTyped } from '../../contracts/source.js';
import { type CommandSpec, print, say } from '../command.js';

export const command: CommandSpec = {
  summary: "save a source's run-time repairs, discoveries and answers to its folder",
  declare: (self) => void self.argument('<name>', 'the source'),

  async run({ args: [name = ''], open }) {
    const { deps } = await open();
    const source = sourceTyped(deps.catalog, name);
    const { promote } = await import('../../engine/learn/promote.js');
    const { revisions, files, hasPrivate } = await promote(deps, source);
    if (!revisions.length)
      say(`${source.name} has no revision to promote. See them all with: sitegraph revisions --source ${source.name}`);
    for (const { id, operation, cause, diff } of revisions) {
      say([`${id}: ${cause} of ${operation}`, ...diff.map(describeDifference)].join('\n  '));
    }
    for (const file of files) print(relative('.', file));
    if (hasPrivate) say('examples.json now has values from signed-in pages. Read it before you commit it.');
    if (revisions.some(({ stages }) => stages?.length))
      say('Restart a gateway that is running, so that it loads the new stages.');
    return 0;
  },
};

import { SitegraphError } from '../../contracts/failure.js';
import { sourceTyped } from '../../contracts/source.js';
import { type CommandSpec, print } from '../command.js';

export const command: CommandSpec<{ profile?: string; allowWrites?: boolean }> = {
  summary: "learn a source's examples, and write its recipes, fixtures, stages and playbook",
  declare: (learn) =>
    learn
      .argument('<name>', "the source's name or its folder, or a workflow's name")
      .option('--profile <id>', 'the identity to read as')
      .option('--allow-writes', 'do the samples of a workflow or an action that writes'),
  async run({ args: [name], options, open }) {
    const { learnSource } = await import('../learning.js');
    const { PACKAGE_SITES } = await import('../../sources/built-in.js');
    const { learnSamples, learnWorkflow, saveLearnedStages } = await import('../learn-stages.js');
    const gateway = await open();
    const workflow = gateway.services.catalog.workflows.get(name ?? '');
    if (workflow) return (await learnWorkflow(gateway, workflow, options)) ? 0 : 1;
    const source = sourceTyped(gateway.services.catalog, name);
    if (source.folder?.startsWith(PACKAGE_SITES) && PACKAGE_SITES.includes('node_modules')) {
      throw new SitegraphError('BAD_INPUT', `${source.name} is built in, and its folder is the package's.`, {
        hint: `Copy ${source.folder} into your sites, and learn the copy.`,
      });
    }
    const isLearned = await learnSource(gateway, source, options.profile, print);
    const areServed = await learnSamples(gateway, source, options);
    await saveLearnedStages(gateway, source);
    return isLearned && areServed ? 0 : 1;
  },
};

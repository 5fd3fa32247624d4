import { SitegraphError } from '../../contracts/failure.js';
import { type CommandSpec, print } from '../command.js';

export const command: CommandSpec<{ profile?: string }> = {
  summary: "learn a source's examples, and write its recipes, fixtures and playbook",
  declare: (learn) =>
    learn.argument('<name>', "the source's name, or its folder").option('--profile <id>', 'the identity to read as'),
  async run({ args: [name], options, open }) {
    const [{ sourceNamed }, { learnSource }, { PACKAGE_SITES }] = await Promise.all([
      import('../../engine/learning/lesson.js'),
      import('../learning.js'),
      import('../../sources/built-in.js'),
    ]);
    const gateway = await open();
    const source = sourceNamed(gateway.services.catalog, name);
    if (source.folder?.startsWith(PACKAGE_SITES) && PACKAGE_SITES.includes('node_modules')) {
      throw new SitegraphError('BAD_INPUT', `${source.name} is built in, and its folder is the package's.`, {
        hint: `Copy ${source.folder} into your sites, and learn the copy.`,
      });
    }
    return (await learnSource(gateway, source, options.profile, print)) ? 0 : 1;
  },
};

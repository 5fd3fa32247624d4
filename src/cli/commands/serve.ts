import { explain, failureOf } from '../../contracts/failure.js';
import { Settings } from '../../contracts/settings.js';
import { checkExposure } from '../../server/access.js';
import { type CommandSpec, interrupted, say, UsageError } from '../command.js';
import { DEMO_FLAG, withDemo } from '../demo.js';

export const command: CommandSpec<{ demo?: boolean }> = {
  summary: 'start the gateway',
  serving: true,
  declare: (serve) => serve.option(...DEMO_FLAG),
  async run({ options, settings, open }) {
    try {
      checkExposure(Settings.parse(settings));
    } catch (error) {
      throw new UsageError(explain(failureOf(error)));
    }
    const stop = interrupted();
    const demo = options.demo ? await withDemo(settings) : undefined;
    const gateway = await (await import('../log.js')).openLogged({ settings, open }, demo?.settings);
    const server = await (await import('../../server/serve.js')).serve(gateway);
    const names = [...gateway.services.catalog.sources.keys()];
    say(`Sitegraph is serving ${server.url}/graphql\nThe console is at ${server.url}/`);
    say(
      names.length
        ? `Sources: ${names.join(', ')}`
        : `No source in ${gateway.settings.sites} yet. Make one with: sitegraph add URL`,
    );
    if (demo) say(`The demo shop is at ${demo.origin}`);
    await stop;
    say('Finishing the runs in flight.');
    await server.close();
    return 0;
  },
};

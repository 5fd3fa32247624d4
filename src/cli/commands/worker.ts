import { type CommandSpec, interrupted, say, UsageError } from '../command.js';

export const command: CommandSpec = {
  summary: 'take runs from the shared queue, and serve nothing',
  async run({ settings, open }) {
    if (settings.redis === undefined)
      throw new UsageError(
        'A worker takes its runs from Redis. Give --redis, and the same --database as the gateways.',
      );
    if (Number(settings.workers) === 0) throw new UsageError('With --workers 0 a worker would do nothing.');
    const stop = interrupted();
    const gateway = await (await import('../log.js')).openLogged({ settings, open });
    say(`Sitegraph is working on up to ${gateway.settings.workers} runs at once.`);
    await stop;
    say('Finishing the runs in flight.');
    return 0;
  },
};

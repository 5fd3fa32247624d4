import { Console } from 'node:console';
import { once } from 'node:events';
import { explain, failureOf } from '../../contracts/failure.js';
import type { RunCommand } from '../../server/mcp/building.js';
import { type CommandSpec, capturing, interrupted, say, UsageError } from '../command.js';
import { MANIFEST } from '../manifest.js';

export const command: CommandSpec = {
  summary: 'serve MCP on standard input and output',
  async run({ settings, open }) {
    // Standard output is the protocol's, and a site file may well call console.log.
    globalThis.console = new Console(process.stderr);
    const stop = Promise.race([interrupted(), once(process.stdin, 'end')]);
    const gateway = await open();

    // A tool's command runs on this gateway, and so within its limits on hosts.
    const runCommand: RunCommand = async (name, args, options) => {
      const spec: CommandSpec = (await import(`./${name}.js`)).command;
      const { text, result } = await capturing(() =>
        spec.run({ args, options, settings, open: async () => gateway }).catch((error) => {
          const failure = failureOf(error, error instanceof UsageError ? 'BAD_INPUT' : 'CRASH');
          say(`${failure.code}: ${explain(failure)}`);
          return 1;
        }),
      );
      return { text, failed: result !== 0 };
    };

    const server = await (await import('../../server/mcp/index.js')).serveMcp(gateway, MANIFEST.version, runCommand);
    await stop;
    await server.close();
    return 0;
  },
};

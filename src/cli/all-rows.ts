import { explain } from '../contracts/failure.js';
import type { Services } from '../contracts/services.js';
import { writeAllRows } from '../datasets/all-rows.js';
import type { TextFormat } from '../datasets/text.js';
import { createContext } from '../resolvers/context.js';
import type { Operation } from '../resolvers/selected.js';
import { StatusLine, writeOutput } from './output.js';

/** A site that is down fails every row, each with a message of its own. */
const MOST_MESSAGES = 20;

/** `query --all`. Gives the exit code. */
export async function printAllRows(operation: Operation, services: Services, format: TextFormat): Promise<number> {
  const [status, said] = [new StatusLine(), new Set<string>()];
  let [rows, failures] = [0, 0];
  const summary = (): string =>
    `${rows} row${rows === 1 ? '' : 's'}${failures ? `, ${failures} failure${failures === 1 ? '' : 's'}` : ''}`;
  function say(message: string): void {
    if (said.size < MOST_MESSAGES && !said.has(message)) {
      said.add(message);
      status.say(message);
    }
  }
  await writeAllRows(operation, createContext(services), format, {
    async write(text, count) {
      await writeOutput(text);
      rows += count;
      status.show(summary());
    },
    fail(failure) {
      failures += 1;
      say(`${failure.code}: ${explain(failure)}`);
    },
    warn: ({ code, message }) => say(`Warning ${code}: ${message}`),
  });
  status.say(summary());
  return Number(failures > 0);
}

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { UsageError } from './command.js';

export interface Prompter {
  /** One line from the terminal or from standard input. Throws when the input has ended. */
  ask(question: string, options?: { secret?: boolean }): Promise<string>;
  close(): void;
}

/** Asks on standard error, and does not echo a secret. */
export function createPrompter(): Prompter {
  let muted = false;
  const output = new Writable({
    write(chunk, _, done) {
      if (!muted) process.stderr.write(chunk);
      done();
    },
  });
  const reader = createInterface({
    input: process.stdin,
    output,
    terminal: Boolean(process.stdin.isTTY),
    historySize: 0,
  });
  reader.on('SIGINT', () => {
    reader.close();
    process.kill(process.pid, 'SIGINT');
  });
  const lines = reader[Symbol.asyncIterator]();
  return {
    async ask(question, { secret = false } = {}) {
      process.stderr.write(`${question} `);
      muted = secret;
      const line = await lines.next();
      muted = false;
      if (secret || !process.stdin.isTTY) process.stderr.write('\n');
      if (line.done) throw new UsageError(`Standard input ended with no answer to "${question}"`);
      return line.value;
    },
    close: () => reader.close(),
  };
}

import { AsyncLocalStorage } from 'node:async_hooks';
import type { Command } from 'commander';
import type { Gateway, GatewayOptions } from '../gateway.js';
import { startOutput } from './output.js';

/** A command was called wrongly. It exits with 2. */
export class UsageError extends Error {}

export interface Invocation<Options> {
  args: string[];
  /** The command's own flags. */
  options: Options;
  /** The settings that were given, as flags or in the environment. */
  settings: GatewayOptions;
  /** Opens the gateway and reports its broken site files. It is shut down when the command ends. */
  open(overrides?: GatewayOptions): Promise<Gateway>;
}

/** Each file in `commands/` exports one as `command`, and its name is the file's. */
export interface CommandSpec<Options = object> {
  summary: string;
  /** It listens, and so takes `--host`, `--port` and `--api-key` too. */
  serving?: boolean;
  /** Adds its arguments and its own flags. */
  declare?(command: Command): void;
  /** Resolves to the exit code. Results go to standard output, and all else to standard error. */
  run(invocation: Invocation<Options>): Promise<number>;
}

const captured = new AsyncLocalStorage<string[]>();

/** Runs `work`, and gives what it printed and said in place of writing it out. */
export async function capturing<Result>(work: () => Promise<Result>): Promise<{ text: string; result: Result }> {
  const lines: string[] = [];
  const result = await captured.run(lines, work);
  return { text: lines.join(''), result };
}

function write(out: (text: string) => unknown, text: string): void {
  const lines = captured.getStore();
  if (lines) lines.push(text);
  else out(text);
}

/** Throws once standard output has failed. */
export function print(text: string): void {
  write(startOutput, text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function say(message: string): void {
  write((text) => process.stderr.write(text), `${message}\n`);
}

/** Gathers a flag that may be given many times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** `name=value`, as `--var` and `--example` take it. */
export function splitPair(pair: string, flag: string): [string, string] {
  const [name, value] = pair.split(/=(.*)/s);
  if (!name || value === undefined) throw new UsageError(`${flag} takes name=value, and got "${pair}".`);
  return [name, value];
}

/** Rows as aligned columns. */
export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Resolves at the first SIGINT or SIGTERM. A second one ends the process as it would have. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

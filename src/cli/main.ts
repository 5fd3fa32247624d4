#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { explain, SitegraphError } from '../contracts/failure.js';
import type { Gateway, GatewayOptions } from '../gateway.js';
import { type CommandSpec, say, UsageError } from './command.js';
import { MANIFEST } from './manifest.js';
import { addSettings, readSettings } from './settings.js';

const COMMANDS = new URL('commands/', import.meta.url);

async function main(argv: string[]): Promise<number> {
  const { version, description } = MANIFEST;
  const program = new Command('sitegraph').description(description).version(version).exitOverride();
  const names = readdirSync(COMMANDS).flatMap((file) => /^(\w+)\.js$/.exec(file)?.[1] ?? []);
  let exitCode = 0;
  // Only help needs every command's code.
  for (const name of names.includes(argv[0] ?? '') ? argv.slice(0, 1) : names) {
    const spec: CommandSpec = (await import(new URL(`${name}.js`, COMMANDS).href)).command;
    const command = program.command(name).description(spec.summary);
    spec.declare?.(command);
    addSettings(command, spec.serving);
    command.action(async () => {
      exitCode = await invoke(spec, command);
    });
  }
  await program.parseAsync(argv, { from: 'user' });
  return exitCode;
}

async function invoke(spec: CommandSpec, command: Command): Promise<number> {
  const settings = readSettings(command.opts(), process.env);
  const gateways: Gateway[] = [];
  async function open(overrides?: GatewayOptions): Promise<Gateway> {
    const gateway = await (await import('../gateway.js')).createGateway({
      recover: false,
      ...settings,
      ...overrides,
    });
    gateways.push(gateway);
    // After a few long-lived trees, V8 would make all later ones in its old space, where they cost a quarter more CPU.
    setFlagsFromString('--no-allocation-site-pretenuring');
    // On a machine with much memory, V8 would let garbage grow to three times what is in use before it collects any.
    setFlagsFromString('--heap-growing-percent=100');
    for (const { file, message } of gateway.services.catalog.problems) say(`${file}: ${message}`);
    return gateway;
  }
  try {
    return await spec.run({ args: command.args, options: command.opts(), settings, open });
  } finally {
    for (const gateway of gateways) await gateway.shutdown();
  }
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof UsageError) say(`error: ${error.message}`);
  else if (error instanceof SitegraphError) say(`${error.code}: ${explain(error.failure)}`);
  else console.error(error);
  return error instanceof UsageError ? 2 : 1;
}

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
process.exitCode = await main(process.argv.slice(2)).catch(exitCodeOf);

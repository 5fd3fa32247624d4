#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { explain, type Failure, messageOf, SitegraphError } from '../contracts/failure.js';
import type { Gateway, GatewayOptions } from '../gateway.js';
import { type CommandSpec, say, UsageError } from './command.js';
import { MANIFEST } from './manifest.js';
import { failOutput, outputWritten } from './output.js';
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
  await outputWritten();
  return exitCode;
}

async function invoke(spec: CommandSpec, command: Command): Promise<number> {
  const settings = readSettings(command.opts(), process.env);
  const gateways: Gateway[] = [];
  function report(fault: Failure): void {
    const deps = gateways.at(-1)?.deps;
    if (deps) deps.report(SitegraphError.from(deps.credentials.redact(fault)));
    else say(explain(fault));
  }
  // Node would end the process, and with it every other site's runs.
  process.on('unhandledRejection', (reason) => {
    const message = `A promise failed, and nothing awaited it: ${messageOf(reason)}`;
    report({
      code: 'CRASH',
      message,
      hint: `Look for a missing await ${placeIn(settings.sites, reason) ?? 'in a site file'}.`,
    });
  });
  process.on('uncaughtException', (error) => {
    const place = placeIn(settings.sites, error);
    // After a throw in our own code, nothing says what state the gateway is in.
    if (!place) process.exit(exitCodeOf(error));
    report({ code: 'CRASH', message: `A site file's callback threw: ${messageOf(error)}`, hint: `Catch it ${place}.` });
  });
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

/** The line of a site file that an error came through. */
function placeIn(sites: string | undefined, error: unknown): string | undefined {
  const lines = (error instanceof Error && error.stack?.split('\n')) || [];
  return lines.find((line) => /^\s+at /.test(line) && line.includes(resolve(sites ?? 'sites') + sep))?.trim();
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof UsageError) say(`error: ${error.message}`);
  else if (error instanceof SitegraphError) say(`${error.code}: ${explain(error.failure)}`);
  else console.error(error);
  return error instanceof UsageError ? 2 : 1;
}

process.stdout.on('error', failOutput);
// A log that cannot be written is no reason to stop serving.
process.stderr.on('error', () => {});
process.exitCode = await main(process.argv.slice(2)).catch(exitCodeOf);

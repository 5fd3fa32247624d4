import { type Command, Option } from 'commander';
import { type SettingNotes, Settings } from '../contracts/settings.js';
import type { GatewayOptions } from '../gateway.js';
import { UsageError } from './command.js';

/** A flag with these arguments may be given many times. */
const LISTS = ['HOSTS', 'NAMES', 'ORIGINS', 'NAME=URL'];

const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const variableOf = (name: string): string => `SITEGRAPH_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

export function addSettings(command: Command, serving = false): void {
  for (const [name, schema] of Object.entries(Settings.shape)) {
    const notes = schema.meta() as unknown as SettingNotes;
    const fallback = schema.safeParse(undefined).data;
    const about = ['string', 'number'].includes(typeof fallback)
      ? `${notes.description} (${fallback})`
      : notes.description;
    const option = new Option(`${flagOf(name)}${notes.value ? ` <${notes.value}>` : ''}`, about).helpGroup(
      'Settings (also SITEGRAPH_* in the environment):',
    );
    // Commander would read --no-proxy-for as the negation of another flag.
    option.negate = false;
    if (LISTS.includes(notes.value ?? ''))
      option.argParser((value, earlier?: string) => (earlier ? `${earlier},${value}` : value));
    if (serving || !notes.serving) command.addOption(option);
  }
}

/** The settings that were given. A flag wins over its variable, and an empty variable is not set. */
export function readSettings(flags: Record<string, unknown>, environment: NodeJS.ProcessEnv): GatewayOptions {
  const given = Object.keys(Settings.shape).map((name) => [
    name,
    flags[name] ?? (environment[variableOf(name)] || undefined),
  ]);
  const settings = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  const [issue] = Settings.safeParse(settings).error?.issues ?? [];
  if (!issue) return settings;
  const name = String(issue.path[0]);
  throw new UsageError(
    `${flags[name] === undefined ? variableOf(name) : flagOf(name)} is not valid. ${issue.message}.`,
  );
}

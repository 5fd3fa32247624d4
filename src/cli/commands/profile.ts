import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import type { ProfileSummary } from '../../contracts/profile.js';
import type { Services } from '../../contracts/services.js';
import { type CommandSpec, print, printJson, repeated, say, table, UsageError } from '../command.js';
import { createPrompter } from '../prompt.js';
import { siteOf } from '../site.js';

interface Options {
  secret?: string[];
  unset?: string[];
  import?: string;
  json?: boolean;
}

type Action = (services: Services, args: { id: string; site?: string }, options: Options) => Promise<void>;

const ACTIONS: Record<string, Action> = {
  async list({ profiles }, _, { json }) {
    const all = await profiles.list();
    if (all.length > 0 || json) show(all, json);
    else say('There are no profiles. Make one with: sitegraph login SITE');
  },
  async save({ profiles, catalog }, { id, site }, options) {
    if (!site) throw new UsageError("Name the profile's site: sitegraph profile save ID SOURCE|URL");
    if (!options.secret && !options.import) throw new UsageError('Give --secret NAME[=VALUE] or --import FILE.');
    const { origin } = siteOf(site, catalog);
    const storageState = options.import === undefined ? undefined : await readImport(options.import);
    const secrets = options.secret && (await readSecrets(options.secret));
    show([await profiles.save({ id, origin, secrets, storageState })], options.json);
  },
  async set({ profiles, catalog }, { id, site }, { secret = [], unset = [], json }) {
    if (!site) throw new UsageError("Name the profile's site: sitegraph profile set ID SOURCE|URL");
    if (!secret.length && !unset.length) throw new UsageError('Give --secret NAME[=VALUE] or --unset NAME.');
    const { origin } = siteOf(site, catalog);
    const known = await profiles.open(id, origin);
    const stray = unset.find((name) => !Object.hasOwn(known.secrets, name));
    if (stray)
      throw new UsageError(`"${id}" has no secret "${stray}". It has: ${Object.keys(known.secrets).join(', ')}.`);
    const secrets = { ...Object.fromEntries(unset.map((name) => [name, null])), ...(await readSecrets(secret)) };
    show([await profiles.save({ id, origin: known.origin, secrets, merge: true })], json);
  },
  async logout({ profiles, catalog }, { id, site }) {
    if (!(await profiles.logout(id, site && siteOf(site, catalog).origin))) throw noSuchProfile(id, site);
    say(`The profile "${id}" is signed out.`);
  },
  async remove({ profiles, catalog }, { id, site }) {
    const origin = site && siteOf(site, catalog).origin;
    if (!(await profiles.remove(id, origin))) throw noSuchProfile(id, site);
    say(origin ? `The profile "${id}" no longer holds anything for ${origin}.` : `The profile "${id}" is removed.`);
  },
};

export const command: CommandSpec<Options> = {
  summary: 'list, save, change, sign out or remove profiles',
  declare: (profile) =>
    profile
      .argument('[action]', `${Object.keys(ACTIONS).join(', ')}; list unless given`)
      .argument('[id]', "the profile's id")
      .argument('[site]', "a source's name, or an address")
      .option(
        '--secret <name[=value]>',
        'save, set: a secret; with no value it is asked for. Give it again for more',
        repeated,
      )
      .option('--unset <name>', 'set: a secret to drop. Give it again for more', repeated)
      .option('--import <file>', "save: Playwright's storage state or a cookies.txt; - is standard input")
      .option('--json', 'print JSON'),
  async run({ args: [name = 'list', id = '', site], options, open }) {
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    if (!action) throw new UsageError(`"${name}" is not one of: ${Object.keys(ACTIONS).join(', ')}.`);
    if (name !== 'list' && !id) throw new UsageError(`Name the profile: sitegraph profile ${name} ID`);
    if (options.secret && name !== 'save' && name !== 'set')
      throw new UsageError('--secret goes with: sitegraph profile save, or set');
    if (options.import && name !== 'save') throw new UsageError('--import goes with: sitegraph profile save');
    if (options.unset && name !== 'set') throw new UsageError('--unset goes with: sitegraph profile set');
    await action((await open()).services, { id, site }, options);
    return 0;
  },
};

function show(profiles: ProfileSummary[], json = false): void {
  const rows = profiles.map(({ id, origins, secretNames }) => [id, origins.join(' '), secretNames.join(' ')]);
  if (json) printJson(profiles);
  else print(table([['ID', 'ORIGINS', 'SECRETS'], ...rows]));
}

/** A value on the command line stays in the shell's history, so it may be left out and typed. */
async function readSecrets(pairs: string[]): Promise<Record<string, string>> {
  const prompter = pairs.some((pair) => !pair.includes('=')) ? createPrompter() : undefined;
  const secrets: [string, string][] = [];
  try {
    for (const pair of pairs) {
      const [name, value] = pair.split(/=(.*)/s);
      if (!name) throw new UsageError('--secret takes NAME or NAME=VALUE.');
      secrets.push([name, value ?? (await prompter?.ask(`${name}:`, { secret: true })) ?? '']);
    }
    return Object.fromEntries(secrets);
  } finally {
    prompter?.close();
  }
}

async function readImport(file: string): Promise<string> {
  try {
    return await (file === '-' ? text(process.stdin) : readFile(file, 'utf8'));
  } catch (error) {
    throw new UsageError(`${file} could not be read: ${messageOf(error)}.`);
  }
}

function noSuchProfile(id: string, site?: string): SitegraphError {
  return new SitegraphError('NOT_FOUND', `There is no profile "${id}"${site ? ` for ${site}` : ''}.`, {
    hint: 'See: sitegraph profile list',
  });
}

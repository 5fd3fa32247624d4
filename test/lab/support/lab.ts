import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../../support/gateway.js';
import { freePort } from '../../support/servers.js';

const HOME = process.env.SITELAB_HOME ?? join(homedir(), '.cache/sitelab');

/** Runs the lab's own command. `SITEGRAPH_LAB` is the lab's folder. */
export const sitelab = (...args: string[]) => sitelabIn(process.env.SITELAB_HOME, ...args);

/** The same for the sites kept in `home`, which a test that changes their data has to itself. */
export async function sitelabIn(home: string | undefined, ...args: string[]) {
  const folder = process.env.SITEGRAPH_LAB;
  if (!folder) throw new Error('These tests need the site lab. Run: npm run test:lab -- LAB_FOLDER');
  const options = { maxBuffer: 2 ** 26, env: { ...process.env, SITELAB_HOME: home } };
  const { stdout } = await promisify(execFile)(join(folder, 'sitelab'), args, options);
  return stdout.trim();
}

/** Starts a site if need be, and gives what its pages should yield. Its origin is `base`. */
export async function truthOf(site: string) {
  await sitelab('up', site);
  return JSON.parse(await sitelab('truth', site));
}

export const isInstalled = (site: string) => existsSync(join(HOME, site, 'installed'));

/** Starts a site that this test has to itself, with the lab's own install and a copy of its data. */
export async function startCopy(site: string) {
  await sitelab('install', site);
  const home = tempFolder({ [`${site}/installed`]: '' });
  const data = join(home, site, 'data');
  symlinkSync(join(HOME, site, 'app'), join(home, site, 'app'));
  if (existsSync(join(HOME, site, 'data/seeded')))
    cpSync(join(HOME, site, 'data'), data, { recursive: true, verbatimSymlinks: true });
  const base = await sitelabIn(home, 'up', site, String(await freePort()));
  onTestFinished(async () => void (await sitelabIn(home, 'down', site)));
  return { base, data, truth: async () => JSON.parse(await sitelabIn(home, 'truth', site)) };
}

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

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

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Runs the lab's own command. `SITEGRAPH_LAB` is the lab's folder. */
export async function sitelab(...args: string[]) {
  const folder = process.env.SITEGRAPH_LAB;
  if (!folder) throw new Error('These tests need the site lab. Run: npm run test:lab -- LAB_FOLDER');
  const { stdout } = await promisify(execFile)(join(folder, 'sitelab'), args, { maxBuffer: 2 ** 26 });
  return stdout.trim();
}

/** Starts a site if need be, and gives what its pages should yield. Its origin is `base`. */
export async function truthOf(site: string) {
  await sitelab('up', site);
  return JSON.parse(await sitelab('truth', site));
}

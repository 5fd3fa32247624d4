// Runs test/lab against the site lab: real applications on loopback, with known data.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const [folder = process.env.SITEGRAPH_LAB, ...rest] = process.argv.slice(2);
const lab = folder && resolve(process.env.INIT_CWD ?? '.', folder).replace(/(\/sitelab)\/sitelab$/, '$1');
if (!lab || !existsSync(join(lab, 'sitelab'))) {
  console.error(
    'Usage: npm run test:lab -- LAB_FOLDER [FILTER…|--start-only]\nThe folder is the one that holds the sitelab script.',
  );
  process.exit(2);
}
// One at a time and ahead of the tests, since a site's first start installs packages.
for (const site of ['gitea', 'wordpress', 'verdaccio', 'pydocs', 'searx']) {
  const { status, stderr } = spawnSync(join(lab, 'sitelab'), ['up', site], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (status === 0) continue;
  console.error(`${stderr}\nThe lab's ${site} did not start.`);
  process.exit(1);
}
if (rest.includes('--start-only')) process.exit(0);
await import('./setup.mjs');
const env = { ...process.env, SITEGRAPH_LAB: lab };
process.exitCode =
  spawnSync('npx', ['vitest', 'run', '--project', 'lab', ...rest], { stdio: 'inherit', env }).status ?? 1;

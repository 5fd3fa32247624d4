// Runs test/lab against the site lab: real applications on loopback, with known data.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const [folder = process.env.SITEGRAPH_LAB, ...rest] = process.argv.slice(2);
const lab = folder && resolve(process.env.INIT_CWD ?? '.', folder).replace(/(\/sitelab)\/sitelab$/, '$1');
if (!lab || !existsSync(join(lab, 'sitelab'))) {
  console.error(
    'Usage: npm run test:lab -- LAB_FOLDER [FILTER…]\nThe folder is the one that holds the sitelab script.',
  );
  process.exit(2);
}
await import('./setup.mjs');
const env = { ...process.env, SITEGRAPH_LAB: lab };
process.exitCode =
  spawnSync('npx', ['vitest', 'run', '--project', 'lab', ...rest], { stdio: 'inherit', env }).status ?? 1;

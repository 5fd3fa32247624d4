// Installs a clone's packages and builds it, where either is out of date. npm runs this before it packs the clone.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SOURCES = ['src', 'ui', 'scripts'];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Runs a command with its output on standard error, and says whether it worked. */
export function run(command) {
  console.error(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;
}

function packagesAreCurrent() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  return installed !== undefined && installed.mtimeMs >= statSync('package-lock.json').mtimeMs;
}

/** The console's page is the last thing that a build writes. A folder's time tells of a deleted file. */
function buildIsCurrent() {
  const built = statSync('dist/ui/index.html', { throwIfNoEntry: false });
  const inside = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];
  const inputs = ['package.json', 'tsconfig.json', 'node_modules/.package-lock.json', ...SOURCES.flatMap(inside)];
  return built !== undefined && inputs.every((path) => statSync(path).mtimeMs <= built.mtimeMs);
}

// npm also runs this at the end of its own install, before it has written all that the check looks at.
const isInstalling = process.env.INIT_CWD === process.cwd() && ['ci', 'install'].includes(process.env.npm_command);
const isInstalled = isInstalling || packagesAreCurrent() || run('npm ci --include=dev --ignore-scripts --no-audit');
if (!isInstalled || !((!isInstalling && buildIsCurrent()) || run('node scripts/build.mjs'))) process.exit(1);

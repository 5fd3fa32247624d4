// Makes a fresh clone ready: packages, the build, and a Chromium where one can be had.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findServers } from './servers.mjs';

const SOURCES = ['src', 'ui', 'scripts'];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Runs a command with its output on standard error, and says whether it worked. */
function run(command) {
  console.error(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;
}

/** Installs Debian packages, where we are root on a system that has them. */
function aptInstall(packages) {
  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) return false;
  const apt = 'DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300';
  return run(`${apt} update; ${apt} install -y --no-install-recommends ${packages} > /dev/null`);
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

// Installing builds too, through the prepare script.
const isBuilt = packagesAreCurrent() ? buildIsCurrent() || run('npm run build --silent') : run('npm ci');
if (!isBuilt) process.exit(1);

const { findBrowser } = await import('../dist/engine/web/browser/find.js');
try {
  findBrowser(process.env.SITEGRAPH_BROWSER);
} catch {
  const installed =
    aptInstall('chromium-headless-shell fonts-liberation') ||
    run('npx playwright-core install chromium-headless-shell');
  if (!installed) console.error('No Chromium could be installed. Sitegraph works without one, up to the tier HTML.');
}

// The tests of several machines start a Redis and a PostgreSQL of their own.
if (process.argv.includes('--servers')) {
  const { redis, postgres } = findServers();
  const missing = [!redis && 'redis-server', !postgres && 'postgresql'].filter(Boolean).join(' ');
  if (missing && !aptInstall(missing))
    console.error(`Could not install ${missing}, so the tests that need it are skipped.`);
}

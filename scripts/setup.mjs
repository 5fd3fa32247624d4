// Makes a fresh clone ready: packages, the build, and a Chromium where one can be had.
import { existsSync } from 'node:fs';
import { run } from './prepare.mjs';
import { findServers } from './servers.mjs';

/** Installs Debian packages, where we are root on a system that has them. */
function aptInstall(packages) {
  if (process.getuid?.() !== 0 || !existsSync('/usr/bin/apt-get')) return false;
  const apt = 'DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300';
  return run(`${apt} update; ${apt} install -y --no-install-recommends ${packages} > /dev/null`);
}

const DEBIAN_BROWSERS = ['chromium-headless-shell', 'chromium'];
if (process.argv.includes('--both-browsers') && !DEBIAN_BROWSERS.every((name) => existsSync(`/usr/bin/${name}`)))
  aptInstall(`${DEBIAN_BROWSERS.join(' ')} fonts-liberation`);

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

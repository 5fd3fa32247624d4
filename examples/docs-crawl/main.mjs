import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { createGateway } from 'sitegraph';
import { openDocs, pages, site } from './servers/docs.mjs';

const guide = `${await openDocs()}/guide/`;
const pathOf = ({ url }) => url.replace(guide, '');
const byPath = (lines, describe) => Object.fromEntries(lines.map((line) => [pathOf(line), describe(line)]));
const outcome = ({ status, change, reason }) => change ?? `${status} ${reason.code}`;
const everyPage = (value) => Object.fromEntries([...pages.keys()].map((path) => [path, value]));
const NO_PAGES = { 'drafts/next': 'skipped ROBOTS', 'logo.png': 'skipped NOT_A_PAGE', wsl: 'failed NOT_FOUND' };

async function crawl({ killAfter } = {}) {
  site.answers = [];
  const args = ['sitegraph', 'crawl', guide, '--only-hosts', '127.0.0.1'];
  const child = spawn('npx', args, { stdio: ['ignore', 'pipe', 'inherit'], detached: true });
  const lines = [];
  for await (const line of createInterface(child.stdout)) {
    if (lines.push(JSON.parse(line)) === killAfter) process.kill(-child.pid, 'SIGKILL');
  }
  return lines;
}

rmSync('.sitegraph', { recursive: true, force: true });
site.delayMs = 200;
const beforeKill = await crawl({ killAfter: 10 });
site.delayMs = 0;
const afterKill = await crawl();
const first = [...beforeKill, ...afterKill];
assert.ok(beforeKill.length < pages.size, 'The kill came in the middle.');
assert.deepEqual(byPath(first, outcome), { ...everyPage('added'), ...NO_PAGES });
assert.ok(first.length <= new Set(first.map(pathOf)).size + 1, 'Only the last line before a kill may come twice.');
assert.ok(!site.answers.some(({ path }) => /drafts|blog/.test(path)));
console.log(`killed after ${beforeKill.length} addresses, and resumed with ${afterKill.length}`);

const before = first.find((line) => pathOf(line) === 'retries');
assert.doesNotMatch(before.markdown, /cookies|Blog|Built on/);
assert.deepEqual(
  before.sections.map(({ path, anchor }) => `${path.join(' > ')} #${anchor}`),
  ['About retries #top', 'About retries > Settings #settings', 'About retries > Settings > On Windows #on-windows'],
);

pages.set('retries', 'A job is now tried five times.').set('plugins', 'There are none yet.').set('workers', 503);
pages.delete('metrics');
const second = await crawl();
const news = { retries: 'changed', plugins: 'added', metrics: 'removed', workers: 'failed UPSTREAM' };
assert.deepEqual(byPath(second, outcome), { ...everyPage('unchanged'), ...NO_PAGES, ...news });
const sentWhole = site.answers.filter(({ path, status }) => status === 200 && pages.has(path.replace('/guide/', '')));
assert.deepEqual(sentWhole.map(({ path }) => path).sort(), ['/guide/plugins', '/guide/retries']);
const after = second.find((line) => pathOf(line) === 'retries');
const toEmbed = after.sections.filter(({ hash }) => !before.sections.some((section) => section.hash === hash));
assert.deepEqual(
  toEmbed.map(({ anchor }) => anchor),
  ['settings'],
);
console.log('the second crawl found', news);

// The subscription is the same crawl. A page that is back as it was has not changed, and nor has one with a new footer.
pages.set('workers', 'The defaults suit workers.');
site.footer = 'Built on Tuesday';
const gateway = await createGateway({ onlyHosts: ['127.0.0.1'] });
const events = await gateway.subscribe('subscription ($url: URL!) { crawl(url: $url) { url change } }', { url: guide });
const third = [];
for await (const { data, errors } of events) {
  assert.equal(errors, undefined);
  if (data.crawl.change) third.push(data.crawl);
}
await gateway.shutdown();
assert.deepEqual(byPath(third, outcome), everyPage('UNCHANGED'));
console.log(`the subscription found all ${third.length} pages unchanged`);

// npm run bench -- CORPORA_PATH LAB_PATH [ROW…]
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { openCorpora } from '../eval/corpora.js';
import type { Row } from './row.js';
import { datasets } from './rows/datasets.js';
import { markdown } from './rows/markdown.js';
import { browser, discovered } from './rows/rendered.js';
import { repeated } from './rows/repeated.js';
import { scaling } from './rows/scaling.js';
import { start } from './rows/start.js';
import { articles, articles16, docs, learned } from './rows/static.js';
import { table } from './rows/table.js';
import { PEERS, Stage } from './stage.js';

const ROWS: Record<string, Row> = {
  docs,
  articles,
  articles16,
  learned,
  table,
  browser,
  discovered,
  markdown,
  repeated,
  start,
  scaling,
  datasets,
};

function faultIn(corpora: string, lab: string, names: string[]): string | undefined {
  const unknown = names.filter((name) => !Object.hasOwn(ROWS, name));
  if (!existsSync('/proc/self/stat')) return 'The benchmark reads CPU time from /proc, so it needs Linux.';
  if (!existsSync(join(corpora, 'score.mjs'))) return 'First give the folder that holds score.mjs.';
  if (!existsSync(join(lab, 'sitelab'))) return 'Then give the folder that holds the sitelab script.';
  return unknown.length ? `No such row: ${unknown.join(', ')}.` : undefined;
}

function installPeers(): void {
  if (existsSync(join(PEERS, 'node_modules', '.package-lock.json'))) return;
  console.error('Installing the peers in bench/peers.');
  // With no install scripts, none of them downloads a browser.
  execFileSync('npm', ['ci', '--prefix', PEERS, '--ignore-scripts', '--no-audit', '--no-fund'], { stdio: [0, 2, 2] });
}

async function main([corporaPath = '', labPath = '', ...names]: string[]): Promise<number> {
  const [folder, lab] = [corporaPath, labPath].map((path) => resolve(process.env.INIT_CWD ?? '.', path)) as [
    string,
    string,
  ];
  const fault = faultIn(folder, lab, names);
  if (fault) {
    console.error(`${fault}\nUsage: npm run bench -- CORPORA_PATH LAB_PATH [${Object.keys(ROWS).join('|')}]…`);
    return 2;
  }
  installPeers();
  const corpora = await openCorpora(folder);
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  console.log(`Node ${process.versions.node}, ${machine}, load ${loadavg()[0]?.toFixed(1)}`);
  let failed = false;
  for (const name of names.length ? names : Object.keys(ROWS)) {
    console.log(name);
    const stage = new Stage();
    try {
      await ROWS[name]?.({ stage, corpora, lab });
    } catch (error) {
      console.error(error);
      failed = true;
    } finally {
      await stage.close();
    }
  }
  return Number(failed);
}

process.exitCode = await main(process.argv.slice(2));

// npm run eval -- CORPORA_PATH [SET…] [--misses] [--sealed] [--quick]

import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as built from '../../dist/engine/judge/judge.js';
import { judgeInThisThread } from '../../dist/engine/page/threads/weight.js';
import * as source from '../../src/engine/judge/judge.js';
import { forestsWithout, isInSample, isSealed } from '../judge/families.js';
import { type Corpora, openCorpora } from './corpora.js';
import { FLOORS } from './floors.js';
import type { EvalSet, Run } from './set.js';

const { values: flags, positionals } = parseArgs({
  options: { misses: { type: 'boolean' }, sealed: { type: 'boolean' }, quick: { type: 'boolean' } },
  allowPositionals: true,
});

type Gateway = Awaited<ReturnType<typeof import('sitegraph').createGateway>>;

async function findSets(): Promise<EvalSet[]> {
  const folder = new URL('./sets/', import.meta.url);
  const sets: EvalSet[] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.ts'))) {
    const { default: exported = [] } = await import(new URL(file, folder).href);
    sets.push(...[exported].flat().filter((set) => set.predict));
  }
  return sets;
}

async function openGateway(folder: string): Promise<Gateway> {
  const { createGateway } = await import('sitegraph');
  judgeInThisThread();
  return await createGateway({ sites: folder, data: join(folder, '.sitegraph'), onlyHosts: ['127.0.0.1'] });
}

function enter(family: string): boolean {
  // The gateway is the built one, and some sets call the learner in src/.
  for (const { useForests } of [built, source]) useForests(forestsWithout(family));
  return isSealed(family) === (flags.sealed === true) && (!flags.quick || isInSample(family));
}

async function report(set: EvalSet, corpora: Corpora, query: Run['query']): Promise<void> {
  const notes: string[] = [];
  const note = (line: string): number => notes.push(line);
  const run: Run = { corpora, query, enter, note, miss: (line) => flags.misses && !flags.sealed && note(line) };
  for (const { useForests } of [built, source]) useForests({});
  const before = process.cpuUsage();
  const predictions = await set.predict(run);
  const { user, system } = process.cpuUsage(before);
  const scores = set.score?.(predictions, run) ?? corpora.score(set.name, predictions);
  const line = { set: set.name, ...scores, cpuSeconds: (user + system) / 1e6 };
  console.log(JSON.stringify(line, (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value)));
  for (const note of notes) console.log(`  ${note}`);
  const [right, wrong] = (flags.quick && !flags.sealed && FLOORS[set.name]) || [0, 1];
  if (Number(scores.right) < right || Number(scores.wrong) > wrong) {
    console.error(`  It has fallen: the sample must have at least ${right} right, and at most ${wrong} wrong.`);
    process.exitCode = 1;
  }
}

async function main([path, ...names]: string[]): Promise<number> {
  const sets = await findSets();
  const unknown = names.filter((name) => !sets.some((set) => set.name === name));
  if (!path || !existsSync(join(path, 'score.mjs')) || unknown.length) {
    console.error(unknown.length ? `No such set: ${unknown.join(', ')}.` : 'Give the folder that holds score.mjs.');
    console.error(`Usage: npm run eval -- CORPORA_PATH [${sets.map((set) => set.name).join('|')}]…`);
    return 2;
  }
  const corpora = await openCorpora(resolve(path));
  const folder = mkdtempSync(join(tmpdir(), 'sitegraph-eval-'));
  let gateway: Promise<Gateway> | undefined;
  const query = async <Data>(document: string, variables?: Record<string, unknown>): Promise<Data> => {
    gateway ??= openGateway(folder);
    const { data, errors } = await (await gateway).query(document, variables);
    if (!data) throw new Error(`The query failed: ${errors?.[0]?.message}`);
    return data as Data;
  };
  try {
    for (const set of sets) if (!names.length || names.includes(set.name)) await report(set, corpora, query);
    return 0;
  } finally {
    await (await gateway)?.shutdown();
    rmSync(folder, { recursive: true, force: true });
  }
}

const status = await main(positionals);
process.exitCode ||= status;

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { percent } from '../contracts/confidence.js';
import { explain, named } from '../contracts/failure.js';
import { isObject, type Json } from '../contracts/json.js';
import type { FieldReport, OperationReport } from '../contracts/learning.js';
import type { ScrapeRequest } from '../contracts/run.js';
import type { Source } from '../contracts/source.js';
import { patchPlaybook } from '../engine/induce/playbook.js';
import { playbookPatch } from '../engine/learn/examples/report.js';
import { isFixtureOf } from '../engine/learn/fixture.js';
import { promote } from '../engine/learn/promote.js';
import type { Gateway } from '../gateway.js';
import { detailOf } from '../resolvers/outcome.js';
import { say, table } from './command.js';
import { describeDoubts } from './doubts.js';

const LEARNING_MS = 600_000;
const SURENESS = [
  ['sure', 0.95],
  ['fairly sure', 0.8],
] as const;
const WIDTH = { locator: 44, sample: 28, reason: 600 } as const;

/** Runs a task and gives its full answer, saying on standard error what it does meanwhile. */
export async function withProgress<Detail>({ services }: Gateway, request: ScrapeRequest): Promise<Detail> {
  const tag = randomUUID();
  const events = services.runs.activity({ tag });
  const shown = (async () => {
    for await (const event of events) {
      if (event.type === 'Progress') say(event.message);
      if (event.type === 'Fetched')
        say(`  ${event.httpStatus} ${event.url}${event.tier === 'BROWSER' ? ' (rendered)' : ''}`);
      if (event.type === 'RetryScheduled') say(`${event.message} Trying again.`);
      if (event.type === 'RunFinished') break;
    }
  })();
  try {
    const outcome = await services.runs.submit({ ...request, policy: { tag, maxMs: LEARNING_MS } });
    await shown;
    return detailOf(outcome);
  } finally {
    await events.return?.();
  }
}

/** Learns a source, or `only` some of its operations, saves what came of it in its folder, and shows each field. False if anything was not learned. */
export async function learnSource(
  gateway: Gateway,
  source: Source,
  profile: string | undefined,
  show: (text: string) => void,
  only?: string[],
): Promise<boolean> {
  const reports = await withProgress<OperationReport[]>(gateway, {
    task: 'learn',
    source: source.name,
    profile,
    attachment: only,
  });
  if (!reports.length) say(`${source.name} has no examples or selectors, so there is nothing to learn.`);
  for (const report of reports) save(source, report);
  // A discovered API and learned stages belong with the recipes. A repair or an answer waits for a person to promote it.
  if (source.folder) await promote(gateway.deps, source, ({ cause }) => cause !== 'repair' && cause !== 'answer');
  for (const report of reports)
    show(
      `\n${source.name}.${report.name}: ${report.summary}\n${report.api ? `  ${cut(report.api, WIDTH.reason)}\n` : ''}${tableOf(report)}`.trimEnd(),
    );

  const questions = reports.flatMap((report) => report.questions);
  if (questions.length)
    show(`\nOpen doubts:\n\n${describeDoubts(questions)}\n\nTo answer them, run: sitegraph doubts ${source.name}`);
  else if (reports.some(({ fields }) => fields.some(({ confidence }) => confidence !== undefined)))
    show('\nNo open doubts.');

  const file = `${relative('.', source.folder ?? '.')}/source.ts`;
  for (const { name, doubts, failures } of reports) {
    for (const doubt of doubts) say(`warning: ${explain(named(`${source.name}.${name}`, doubt))}`);
    // A page that is a login fails every field for the one reason.
    for (const failure of failures) {
      const alike = failures.filter(({ message }) => message === failure.message);
      if (alike[0] === failure)
        say(explain(named(`${source.name}.${name}`, alike[1] ? { ...failure, field: undefined } : failure)));
    }
  }
  const failures = reports.flatMap((report) => report.failures);
  if (failures.some(({ code }) => code === 'NOT_LEARNED'))
    say(`Edit ${file}, then run: sitegraph learn ${source.name}`);
  return !failures.length;
}

function tableOf({ fields }: OperationReport): string {
  const rows = fields.map((field) => [
    field.name,
    cut(field.locator ?? 'not learned', WIDTH.locator),
    confidenceOf(field),
    field.verified ? String(field.verified) : 'unverified',
    field.samples.map((sample) => cut(sampleText(sample), WIDTH.sample)).join(' | '),
  ]);
  return rows.length ? table([['field', 'locator', 'confidence', 'pages verified', 'sample values'], ...rows]) : '';
}

function confidenceOf({ confidence, read, unsure }: FieldReport): string {
  if (unsure) return `in doubt on ${unsure} of ${read}`;
  if (confidence === undefined) return '-';
  const [word] = SURENESS.find(([, least]) => confidence >= least) ?? ['unsure'];
  return `${word} (${percent(confidence)})`;
}

function sampleText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(sampleText).join(', ')}]`;
  if (isObject(value))
    return 'amount' in value ? `${value.amount} ${value.currency ?? value.symbol ?? ''}`.trim() : JSON.stringify(value);
  return String(value).replace(/^https?:\/\/[^/]+(?=\/.)/, '');
}

/** A page's text must not reach the terminal as control characters. */
function cut(text: string, width: number): string {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, ' ')];
  return letters.length > width ? `${letters.slice(0, width - 1).join('')}…` : letters.join('');
}

function save(source: Source, report: OperationReport): void {
  const { folder, operations } = source;
  const operation = operations[report.name];
  if (!folder || !operation || !Object.keys(report.files).length) return;
  for (const [path, text] of Object.entries(report.files)) write(join(folder, path), text);
  const fixtures = join(folder, 'fixtures');
  for (const file of existsSync(fixtures) ? readdirSync(fixtures) : []) {
    if (isFixtureOf(report.name, file) && !(`fixtures/${file}` in report.files)) rmSync(join(fixtures, file));
  }
  const playbook = join(folder, 'playbook.md');
  write(playbook, patchPlaybook(textAt(playbook), playbookPatch(source, operation, report)));
}

function textAt(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Whole or not at all; and not at all when only the time of the visit would change. */
function write(path: string, text: string): void {
  const timeless = (version: string | undefined): string | undefined => version?.replace(/^ {2}"fetchedAt": .*$/m, '');
  if (timeless(textAt(path)) === timeless(text)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.tmp`, text);
  renameSync(`${path}.tmp`, path);
}

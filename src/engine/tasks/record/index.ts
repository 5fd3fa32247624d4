import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseInput, SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import { type Catalog, type Operation, operationOf, type Source, workflowNamed } from '../../../contracts/source.js';
import type { StageData } from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { fillTemplate, templateNames } from '../../../contracts/url-template.js';
import { allowsFolder } from '../../../contracts/workflow.js';
import { folderNameOf } from '../../../sources/load-stages.js';
import { printStage } from '../../../sources/stage.js';
import { readSupplied } from '../../read/supplied.js';
import { sourceAt } from '../host-source.js';
import { type Move, watchDemonstration } from './demonstration.js';
import { type Lesson, stagesOf } from './stages.js';

export interface RecordRequest {
  /** `source.operation`, or a workflow's name. */
  name: string;
  /** For a workflow: the site. By default, its first sample's. */
  url?: string;
  /** As text. A workflow's sample for the site fills in the rest. */
  inputs: Record<string, string>;
  /** The `--sites` folder. */
  sites: string;
  /** Replace the stages of an earlier recording. */
  force?: boolean;
}

/** What is to be shown, checked before any browser opens. */
export interface Subject {
  source: Source;
  operation: Operation;
  inputs: JsonObject;
  url: string;
  folder: string;
}

export function subjectOf(catalog: Catalog, request: RecordRequest): Subject {
  const subject = request.name.includes('.') ? operationSubject(catalog, request) : workflowSubject(catalog, request);
  const [earlier] = recordedFiles(subject);
  if (earlier && !request.force)
    throw new SitegraphError('BAD_INPUT', `${earlier} is there already.`, { hint: 'Pass --force to replace it.' });
  return subject;
}

function operationSubject({ sources }: Catalog, { name, inputs: written, url }: RecordRequest): Subject {
  const [sourceName = '', operationName = ''] = name.split('.');
  const source = sources.get(sourceName);
  const operation = source && operationOf(source, operationName);
  if (!source?.folder || !operation) {
    const known = [...sources.values()].flatMap((each) =>
      Object.keys({ ...each.mutations, ...each.queries }).map((key) => `${each.name}.${key}`),
    );
    throw new SitegraphError('BAD_INPUT', `No site folder has an operation ${name}.`, {
      hint: `There are: ${known.join(', ') || 'none'}.`,
    });
  }
  if (url) throw new SitegraphError('BAD_INPUT', `${name} starts at its own url, so --url cannot be given.`);
  const inputs = inputsOf(operation, written);
  const page = operation.url
    ? fillTemplate(operation.url, inputs)
    : new URL(operation.byKey ? String(inputs.url) : '/', source.origin).href;
  return { source, operation, inputs, url: page, folder: source.folder };
}

function workflowSubject(catalog: Catalog, { name, inputs, url: given, sites }: RecordRequest): Subject {
  const workflow = workflowNamed(catalog, name);
  const url = given ?? workflow.samples[0]?.url;
  if (!url || !URL.canParse(url))
    throw new SitegraphError('BAD_INPUT', `${name} needs a site to be shown on.`, {
      hint: 'Pass --url with a whole address.',
    });
  const sample = workflow.samples.find((each) => new URL(each.url).host === new URL(url).host);
  const source = sourceAt(catalog, url);
  const folder = source.folder ?? join(sites, folderNameOf(url));
  if (!allowsFolder(workflow, 'write', basename(folder))) {
    throw new SitegraphError('FORBIDDEN', `${workflow.file} does not let learning write to ${basename(folder)}.`, {
      hint: 'Add it to `folders.write`.',
    });
  }
  const { operation } = workflow;
  // The person at the keyboard has named this host, so it may be private.
  return {
    source: { ...source, hosts: [...source.hosts, new URL(url).host] },
    operation,
    inputs: inputsOf(operation, inputs, sample?.input),
    url,
    folder,
  };
}

function inputsOf(
  { name, input: fields, inputSchema }: Operation,
  written: Record<string, string>,
  sample: JsonObject = {},
): JsonObject {
  const parsed = Object.entries(readSupplied(written, fields, {}, 'input')).flatMap(([key, reading]) =>
    reading.state === 'found' ? [[key, reading.value]] : [],
  );
  return parseInput(inputSchema, { ...sample, ...written, ...Object.fromEntries(parsed) }, `The input of ${name}`);
}

export interface Audience {
  secrets?: Readonly<Record<string, string>>;
  onMove?(move: Move): void;
  /** Resolves when the person has finished. */
  finished(): Promise<void>;
  /** An output's value as the last page shows it. */
  outputOf(name: string, optional: boolean): Promise<string | undefined>;
}

/** Opens the subject's page, watches what is done there, and gives the stages that would do it again. */
export async function record(tab: Tab, subject: Subject, audience: Audience): Promise<StageData[]> {
  const { operation, inputs, url } = subject;
  const stop = await watchDemonstration(tab, { inputs, secrets: audience.secrets ?? {}, onMove: audience.onMove });
  await tab.goto(url);
  await audience.finished();
  await tab.settle();
  const demonstration = await stop();

  const outputs: Lesson['outputs'] = {};
  const readsItself = operation.kind === 'list' || operation.examples.length > 0;
  for (const { name, optional } of readsItself ? [] : operation.shape.fields) {
    const value =
      operation.read[name] || name === operation.shape.key ? undefined : await audience.outputOf(name, optional);
    if (value) outputs[name] = value;
  }
  const addressInputs = operation.byKey ? Object.keys(inputs) : templateNames(operation.url ?? '');
  return stagesOf(demonstration, tab, {
    operation: operation.name,
    writes: operation.kind === 'action',
    inputs,
    addressInputs,
    outputs,
  });
}

/** Writes one file for each stage, in place of an earlier recording's. Returns their paths. */
export function saveStages(subject: Subject, stages: StageData[]): string[] {
  const texts = stages.map(printStage);
  mkdirSync(subject.folder, { recursive: true });
  for (const file of recordedFiles(subject)) rmSync(file);
  return texts.map((text, index) => {
    const file = join(subject.folder, `${subject.operation.name}-${index + 1}.stage.ts`);
    writeFileSync(file, text);
    return file;
  });
}

function recordedFiles({ folder, operation }: Subject): string[] {
  const recorded = new RegExp(`^${operation.name}-\\d+\\.stage\\.ts$`);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => recorded.test(name))
    .map((name) => join(folder, name));
}

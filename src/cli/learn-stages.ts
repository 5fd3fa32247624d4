import { basename, join, relative } from 'node:path';
import { explain, SitegraphError } from '../contracts/failure.js';
import type { Outcome } from '../contracts/run.js';
import type { Source, Workflow } from '../contracts/source.js';
import { allowsFolder } from '../contracts/workflow.js';
import { promote } from '../engine/learn/promote.js';
import { sourceAt } from '../engine/tasks/host-source.js';
import type { Gateway } from '../gateway.js';
import { folderNameOf } from '../sources/load-stages.js';
import { allSamples, sourceSamples } from '../sources/site-samples.js';
import { print, say } from './command.js';

/** Prints the stages that agents have learned for a source as `*.stage.ts`, with their rules and playbook lines. */
export async function saveLearnedStages({ deps }: Gateway, source: Source): Promise<void> {
  if (!source.folder) return;
  const { files } = await promote(deps, source, ({ cause }) => cause === 'agent');
  for (const file of files) print(`Wrote ${relative('.', file)}`);
}

/** Runs a workflow's samples, with the agent where no stage serves them, and saves its stages to each site's folder. */
export async function learnWorkflow(
  gateway: Gateway,
  workflow: Workflow,
  { profile, allowWrites }: { profile?: string; allowWrites?: boolean },
): Promise<boolean> {
  const { catalog, runs } = gateway.services;
  const { operation, file } = workflow;
  const samples = await allSamples(workflow, gateway.settings.sites);
  if (!samples.length) {
    throw new SitegraphError('BAD_INPUT', `${operation.name} has no samples to learn from.`, {
      hint: `Add them to ${file.replace(/\..*/, '')}/inputs.yaml.`,
    });
  }
  if (operation.kind === 'action' && !allowWrites) {
    const cause = `${operation.name} writes, so learning it does each of its samples for real.`;
    throw new SitegraphError('FORBIDDEN', cause, { hint: 'Add --allow-writes.' });
  }
  const sites = new Map<string, Source>();
  let isWhole = true;
  for (const sample of samples) {
    const site = sourceAt(catalog, sample.url);
    const folder = site.folder ?? join(gateway.settings.sites, folderNameOf(sample.url));
    if (!allowsFolder(workflow, 'write', basename(folder))) {
      say(`${sample.url} is skipped: ${operation.name} may not write to ${basename(folder)}.`);
      continue;
    }
    const outcome = await runs.submit({ ...sample, operation: operation.name, profile, allowWrites });
    isWhole = report(`${sample.url} ${JSON.stringify(sample.input)}`, outcome) && isWhole;
    sites.set(folder, { ...site, folder, operations: { [operation.name]: operation } });
  }
  for (const site of sites.values()) await saveLearnedStages(gateway, site);
  return isWhole;
}

/** Runs the samples in a source's `inputs.yaml`, with the agent where no stage serves them. */
export async function learnSamples(
  { services: { catalog, runs } }: Gateway,
  source: Source,
  { profile, allowWrites }: { profile?: string; allowWrites?: boolean },
): Promise<boolean> {
  let isWhole = true;
  for (const sample of await sourceSamples(source, [...catalog.workflows.keys()])) {
    const call = `${sample.operation} ${JSON.stringify(sample.input)}`;
    if (source.operations[sample.operation]?.kind === 'action' && !allowWrites) {
      say(`${call} is skipped, since it writes. To do it for real, add --allow-writes.`);
      continue;
    }
    isWhole = report(call, await runs.submit({ ...sample, source: source.name, profile, allowWrites })) && isWhole;
  }
  return isWhole;
}

/** Says how a sample went, and gives whether it worked and could be learned. */
function report(call: string, { status, tier, cost, failure, warnings }: Outcome): boolean {
  say(`${call}: ${failure ? explain(failure) : `${status} by ${tier}, ${cost.modelCalls} model calls`}`);
  for (const { message } of warnings) say(`warning: ${message}`);
  return !failure && !warnings.some(({ code }) => code === 'NOT_LEARNED');
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../contracts/failure.js';
import type { JsonObject } from '../contracts/json.js';
import type { Source, Workflow } from '../contracts/source.js';
import { checked, fault } from './config.js';
import { samplesOf } from './workflow.js';

const FILE = 'inputs.yaml';
const Samples = z.record(z.string(), z.array(z.unknown()).nullable(), {
  error: "Expected each workflow's or operation's name, with a list of its samples",
});

/** A workflow's own samples, and then those in each site folder's `inputs.yaml`. */
export async function allSamples(workflow: Workflow, sites: string): Promise<Workflow['samples']> {
  const { operation } = workflow;
  const samples = [...workflow.samples];
  for (const name of existsSync(sites) ? readdirSync(sites).sort() : []) {
    const file = join(sites, name, FILE);
    samples.push(...samplesOf((await samplesIn(file))[operation.name] ?? [], operation, `${file}: ${operation.name}`));
  }
  return samples;
}

/** The calls of a source's own operations that its folder's `inputs.yaml` lists. Other names in it must be workflows. */
export async function sourceSamples(
  { folder, operations }: Source,
  workflows: string[],
): Promise<{ operation: string; input: JsonObject }[]> {
  if (!folder) return [];
  const file = join(folder, FILE);
  return Object.entries(await samplesIn(file)).flatMap(([name, samples]) => {
    const operation = Object.hasOwn(operations, name) ? operations[name] : undefined;
    if (!operation && workflows.includes(name)) return [];
    if (!operation)
      throw fault(
        file,
        `"${name}" is no operation or workflow.`,
        `The names are ${[...Object.keys(operations), ...workflows].join(', ')}.`,
      );
    return (samples ?? []).map((sample, index) => ({
      operation: name,
      input: checked(operation.inputSchema, sample, `${file}: ${name}[${index}]`),
    }));
  });
}

async function samplesIn(file: string): Promise<z.infer<typeof Samples>> {
  if (!existsSync(file)) return {};
  let written: unknown;
  try {
    written = (await import('yaml')).parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw fault(file, `it is not YAML (${messageOf(error).split('\n')[0]})`);
  }
  return checked(Samples, written ?? {}, file);
}

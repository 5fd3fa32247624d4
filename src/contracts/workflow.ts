import type { z } from 'zod';
import type { AgentDefinition } from './agent.js';
import type { JsonObject } from './json.js';
import type { Operation, Source } from './source.js';
import type { StageContext } from './stage.js';

/** One operation that many site folders serve, checked and ready to run. */
export interface Workflow {
  /** Its `name` is the root field's. It has no `url`: each call brings its own. */
  operation: Operation;
  /** As messages name it. */
  file: string;
  /** The whole output's schema, with the rules that span fields. */
  output: z.ZodType;
  setup?(ctx: StageContext): unknown;
  samples: { url: string; input: JsonObject }[];
  agents: Readonly<Record<string, AgentDefinition>>;
  /** Names of site folders, in which `*` stands for any text. */
  folders: { read: readonly string[]; write: readonly string[] };
}

/** Stands for a workflow in the schema, so that its types are made, and its clashes found, as a source's are. */
export interface WorkflowSource extends Source {
  workflow: Operation;
}

/** A source that has nothing but a name and an address. */
export function bareSource(name: string, origin: string): Source {
  const nothing = { headers: {}, pacing: {}, values: {}, shapes: {}, operations: {}, queries: {}, mutations: {} };
  return { ...nothing, name, origin, hosts: [], robots: true };
}

export function workflowSource({ operation }: Workflow): WorkflowSource {
  return {
    ...bareSource(operation.name, ''),
    shapes: { [operation.shape.name]: operation.shape },
    workflow: operation,
  };
}

/** Whether learning may read this site folder's stages and playbook, or write to it. */
export function allowsFolder({ folders }: Workflow, use: 'read' | 'write', folderName: string): boolean {
  const patterns = use === 'read' ? [...folders.read, ...folders.write] : folders.write;
  return patterns.some((pattern) =>
    new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`).test(folderName),
  );
}

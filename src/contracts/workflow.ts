import type { Operation, Source, Workflow } from './source.js';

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

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import type { AgentDefinition } from '../contracts/agent.js';
import { explain, failureOf, messageOf } from '../contracts/failure.js';
import { digest, isObject, type JsonObject } from '../contracts/json.js';
import type { Catalog, LoadProblem, Operation, Workflow } from '../contracts/source.js';
import type { StageContext } from '../contracts/stage.js';
import { checked, fault, Name } from './config.js';
import { checkInput } from './operation.js';
import { checkedFields, plainShape } from './shape.js';

type Fields = Record<string, z.ZodType>;
type Schema<Shape extends Fields> = Shape | z.ZodObject<Shape, z.core.$ZodObjectConfig>;

export interface WorkflowDefinition<Input extends Fields = Fields, Output extends Fields = Fields> {
  /** The root field. By default, the file's name in camel case. */
  name?: string;
  description?: string;
  /** What to achieve on a site: a text, or the path of a Markdown file beside the workflow's. */
  objective: string | { file: string };
  input?: Schema<Input>;
  output: Schema<Output>;
  /** It changes something on the site, so it is a mutation: never cached, merged or tried twice. */
  writes?: boolean;
  /** It needs a profile that is signed in. */
  auth?: boolean;
  /** Runs on the blank page, before the first stage. */
  setup?(ctx: StageContext<z.output<z.ZodObject<Input>>, z.input<z.ZodObject<Output>>>): unknown;
  /** Sample calls, or the path of a YAML file of them. By default `NAME/inputs.yaml` or `NAME.inputs.yaml`. */
  inputs?: string | readonly ({ url: string } & Record<string, unknown>)[];
  /** For its stages to call, as `ctx.agents.NAME(input)`. */
  agents?: readonly AgentDefinition[] | Record<string, AgentDefinition>;
  /** The site folders that learning may read or write, with `*` for any text. By default, all. */
  folders?: { read?: readonly string[]; write?: readonly string[] };
}

/** One operation that many site folders serve: the default export of `workflows/NAME.ts`. */
export function defineWorkflow<Input extends Fields, Output extends Fields>(
  workflow: WorkflowDefinition<Input, Output>,
): WorkflowDefinition<Input, Output> {
  return workflow;
}

const WORKFLOW_FILE = /^([^._][^.]*)(\.workflow)?\.m?[tj]s$/;

const objectSchema = z
  .custom<Schema<Fields>>(isObject, 'Give a z.object({ … }) or its fields')
  .transform((value) => (value instanceof z.ZodObject ? value : z.strictObject(value)));
const agent = z.custom<AgentDefinition>((value) => isObject(value) && 'system' in value, 'Make it with defineAgent()');
const folderNames = z
  .array(
    z
      .string()
      .transform((path) => basename(path))
      .pipe(z.string().regex(/^[\w.*-]+$/, "Give a site folder's name")),
  )
  .default(['*']);

const WorkflowOptions = z.strictObject({
  name: Name.optional(),
  description: z.string().optional(),
  objective: z.union(
    [z.string().min(1), z.strictObject({ file: z.string() })],
    'Give a text or the path of a Markdown file',
  ),
  input: objectSchema.prefault({}),
  output: objectSchema,
  writes: z.boolean().default(false),
  auth: z.boolean().default(false),
  setup: z.custom<Workflow['setup']>((value) => typeof value === 'function', 'Expected a function').optional(),
  inputs: z.union([z.string(), z.array(z.unknown())]).optional(),
  agents: z.union([z.array(agent), z.record(z.string(), agent)]).default({}),
  folders: z.strictObject({ read: folderNames, write: folderNames }).prefault({}),
});

/** Loads the `workflows` folder beside `sites`. A broken file becomes a problem, and the others still load. */
export async function loadWorkflows(
  sites: string,
  importFile: Catalog['importFile'],
  problems: LoadProblem[],
): Promise<Map<string, Workflow>> {
  const folder = resolve(sites, '..', 'workflows');
  const workflows = new Map<string, Workflow>();
  for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
    if (!WORKFLOW_FILE.test(name)) continue;
    const file = `workflows/${name}`;
    try {
      const { default: definition } = await importFile(join(folder, name));
      if (definition === undefined)
        throw fault(file, 'it has no default export.', 'End it with: export default defineWorkflow({ … })');
      const workflow = await compile(definition, join(folder, name), file);
      const twin = workflows.get(workflow.operation.name);
      if (twin) throw fault(workflow.operation.name, `this name is taken by ${twin.file}.`, 'Rename one of the two.');
      workflows.set(workflow.operation.name, workflow);
    } catch (error) {
      problems.push({ file, message: explain(failureOf(error)) });
    }
  }
  return workflows;
}

async function compile(definition: unknown, path: string, file: string): Promise<Workflow> {
  const stem = WORKFLOW_FILE.exec(basename(path))?.[1] ?? '';
  const options = checked(WorkflowOptions, definition, stem);
  const name = checked(Name, options.name ?? stem.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()), stem);
  const kind = options.writes ? 'action' : 'one';
  const input = checkedFields(options.input.shape, `${name}.input`);
  checkInput(input, kind, name);
  if ('url' in options.input.shape)
    throw fault(
      `${name}.input.url`,
      'every workflow has this argument already.',
      'Remove it; stages find it in ctx.site.url.',
    );
  const shape = plainShape('Result', options.output.shape, `${name}.output`, options.output.description);
  if (!shape.fields.length && !options.writes)
    throw fault(`${name}.output`, 'it has no fields.', 'Add one, such as title: z.string().');
  if (JSON.stringify(shape.fields).includes('"kind":"link"'))
    throw fault(`${name}.output`, 'a link() needs a source.', 'Use z.url() for an address.');

  const objective = objectiveOf(options.objective, dirname(path), name);
  const operation: Operation = {
    name,
    kind,
    description: options.description ?? objective,
    shape,
    input,
    inputSchema: options.input as z.ZodType<JsonObject>,
    byKey: false,
    auth: options.auth,
    ttlMs: 0,
    read: {},
    render: true,
    examples: [],
    objective,
    contract: digest([name, kind, input, shape.fields, objective]),
  };
  const { output, setup, agents, folders } = options;
  return {
    operation,
    file,
    output,
    setup,
    folders,
    agents: Array.isArray(agents) ? Object.fromEntries(agents.map((each) => [each.name, each])) : agents,
    samples: samplesOf(await writtenSamples(options.inputs, join(dirname(path), stem), name), operation),
  };
}

function objectiveOf(objective: string | { file: string }, folder: string, name: string): string {
  if (typeof objective === 'string' && !/^\S+\.md$/.test(objective)) return objective;
  return readText(
    resolve(folder, typeof objective === 'string' ? objective : objective.file),
    `${name}.objective`,
  ).trim();
}

async function writtenSamples(
  inputs: string | unknown[] | undefined,
  stemPath: string,
  name: string,
): Promise<unknown[]> {
  if (Array.isArray(inputs)) return inputs;
  const places =
    inputs === undefined
      ? [join(stemPath, 'inputs.yaml'), `${stemPath}.inputs.yaml`]
      : [resolve(stemPath, '..', inputs), resolve(stemPath, inputs)];
  const path = places.find((place) => existsSync(place)) ?? (inputs && places[0]);
  if (!path) return [];
  const text = readText(path, `${name}.inputs`);
  try {
    return [(await import('yaml')).parse(text) ?? []].flat();
  } catch (error) {
    throw fault(`${name}.inputs`, `${basename(path)} is not YAML (${messageOf(error).split('\n')[0]})`);
  }
}

export function samplesOf(
  written: unknown[],
  { name, inputSchema }: Operation,
  list = `${name}.inputs`,
): Workflow['samples'] {
  return written.map((sample, index) => {
    const where = `${list}[${index}]`;
    const { url, ...rest } = checked(z.looseObject({ url: z.url({ protocol: /^https?$/ }) }), sample, where);
    return {
      url,
      input: checked(
        inputSchema,
        Object.keys(rest).join() === 'input' && isObject(rest.input) ? rest.input : rest,
        where,
      ),
    };
  });
}

function readText(path: string, where: string): string {
  if (!existsSync(path))
    throw fault(where, `there is no file ${path}.`, "The path is relative to the workflow's file.");
  return readFileSync(path, 'utf8');
}

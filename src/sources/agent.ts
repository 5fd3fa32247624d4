import { z } from 'zod';
import { type AgentDefinition, BUILT_IN_TOOLS, type ToolDefinition } from '../contracts/agent.js';
import { parseInput } from '../contracts/failure.js';

/** A schema, or the fields of an object, as `input` is written everywhere else. */
type SchemaInput = z.ZodType | z.ZodRawShape;
type SchemaOf<Given> = Given extends z.ZodType ? Given : Given extends z.ZodRawShape ? z.ZodObject<Given> : never;
type None = Record<never, never>;

const RESERVED: readonly string[] = [...BUILT_IN_TOOLS, 'done', 'fail', 'ask', 'extract'];

const isSchema = (value: unknown): value is z.ZodType => value instanceof z.ZodType;
const Name = z.string().regex(/^[A-Za-z_][\w-]{0,63}$/, 'A name has up to 64 letters, digits, _ and -');
const Schema = z
  .custom<SchemaInput>(
    (value) => isSchema(value) || (typeof value === 'object' && value && Object.values(value).every(isSchema)),
    'Expected a zod schema, or an object of them',
  )
  .transform((value) => (isSchema(value) ? value : z.object(value)));

const Tool = z.strictObject({
  name: Name.refine((name) => !RESERVED.includes(name), 'A built-in tool has this name'),
  description: z.string().min(1),
  input: Schema.prefault({}),
  output: Schema.optional(),
  execute: z.custom((value) => typeof value === 'function', 'Expected a function'),
});

const Agent = z.strictObject({
  name: Name.default('agent'),
  description: z.string().optional(),
  system: z.string().min(1),
  input: Schema.prefault({}),
  output: Schema,
  tools: z
    .array(
      z.union(
        [z.enum([...BUILT_IN_TOOLS, 'ask', 'fail']), Tool],
        `Give a tool, or one of ${BUILT_IN_TOOLS.join(', ')}`,
      ),
    )
    .refine((tools) => new Set(tools.map(nameOf)).size === tools.length, 'Two tools have the same name')
    .transform((tools) => tools.filter((tool) => tool !== 'ask' && tool !== 'fail'))
    .default([]),
  maxSteps: z.int().min(1).optional(),
});

function nameOf(tool: string | { name: string }): string {
  return typeof tool === 'string' ? tool : tool.name;
}

/** Something that an agent can do. Its input is validated before `execute`, and its output after. */
export function defineTool<Input extends SchemaInput = None, Output extends SchemaInput = z.ZodType>(
  tool: Omit<ToolDefinition<SchemaOf<Input>, SchemaOf<Output>>, 'input' | 'output'> & {
    input?: Input;
    output?: Output;
  },
): ToolDefinition<SchemaOf<Input>, SchemaOf<Output>> {
  return parseInput(Tool, tool, `The tool "${tool?.name ?? ''}"`) as never;
}

/** A model with a job and tools. A stage or an adapter calls it as `await ctx.agent(agent, input)`. */
export function defineAgent<Output extends SchemaInput, Input extends SchemaInput = None>(
  agent: Partial<Pick<AgentDefinition, 'name' | 'description' | 'tools' | 'maxSteps'>> & {
    system: string;
    input?: Input;
    output: Output;
  },
): AgentDefinition<SchemaOf<Input>, SchemaOf<Output>> {
  return parseInput(Agent, agent, `The agent "${agent?.name ?? ''}"`) as never;
}

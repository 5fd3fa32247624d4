import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { explain, failureOf } from '../../contracts/failure.js';
import type { Gateway } from '../../gateway.js';

/** What a tool answers: text for the model, and whether it tells of a failure. */
export interface Answer {
  text: string;
  failed?: boolean;
}

export interface Tool<Input extends z.ZodRawShape> {
  description: string;
  input: Input;
  /** It changes nothing, here or on a site. */
  readOnly?: boolean;
  run(input: z.output<z.ZodObject<Input>>, signal: AbortSignal): Promise<Answer>;
}

export const profile = z.string().optional().describe('The saved profile to act as.');

/** Registers tools on a server, each over the one gateway. */
export class Toolbox {
  constructor(
    private readonly server: McpServer,
    readonly gateway: Gateway,
  ) {}

  add<Input extends z.ZodRawShape>(name: string, { description, input, readOnly = false, run }: Tool<Input>): void {
    async function call(given: unknown, { signal }: { signal: AbortSignal }): Promise<CallToolResult> {
      const { text, failed } = await run(given as z.output<z.ZodObject<Input>>, signal).catch((error): Answer => {
        const failure = failureOf(error);
        return { text: `${failure.code}: ${explain(failure)}`, failed: true };
      });
      return { content: [{ type: 'text', text }], isError: failed };
    }
    this.server.registerTool(
      name,
      { description, inputSchema: z.strictObject(input), annotations: { readOnlyHint: readOnly } },
      call,
    );
  }

  /** Answers with a document's one root field, or with its errors. */
  async field(
    document: string,
    variables: Record<string, unknown>,
    show: (value: never) => string = JSON.stringify,
  ): Promise<Answer> {
    const { data, errors = [], extensions } = await this.gateway.query<Record<string, unknown>>(document, variables);
    const [value = null] = Object.values(data ?? {});
    const notes = [
      ...errors.map((error) => `${error.extensions.code}: ${error.message}`),
      ...extensions.warnings.map(({ code, message }) => `Warning ${code}: ${message}`),
    ];
    const text = value === null ? (errors.length ? [] : ['null: there is no such thing.']) : [show(value as never)];
    return { text: [...text, ...notes].join('\n\n'), failed: errors.length > 0 };
  }
}

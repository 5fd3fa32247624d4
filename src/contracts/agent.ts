import type { Page } from 'playwright-core';
import type { z } from 'zod';
import type { SiteCalls } from './web.js';

export const BROWSER_VERBS = [
  'navigate',
  'click',
  'fill',
  'select',
  'check',
  'press',
  'hover',
  'scroll',
  'wait',
  'back',
  'tabs',
  'upload',
  'download',
] as const;
export type BrowserVerb = (typeof BROWSER_VERBS)[number];

/** `browser` stands for all of the browser's verbs. Every agent has `done`, `fail` and `ask` besides. */
export const BUILT_IN_TOOLS = ['browser', ...BROWSER_VERBS, 'search', 'fetch', 'evaluate'] as const;
export type BuiltInTool = (typeof BUILT_IN_TOOLS)[number];

/** Runs an agent inside the current run, on its budget. Resolves with a validated output, or throws. */
export type CallAgent = <Input extends z.ZodType, Output extends z.ZodType>(
  agent: AgentDefinition<Input, Output>,
  input: z.input<Input>,
) => Promise<z.output<Output>>;

/** What a tool is given. `json`, `text` and `fetch` call the site, as an adapter's do. */
export interface ToolServices extends SiteCalls {
  /** There when the agent was called from a stage, or has one of the browser's verbs. */
  readonly page: Page | undefined;
  /** Puts a question to a person and waits for the answer. */
  ask(question: string): Promise<string>;
  agent: CallAgent;
}

export interface ToolDefinition<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  name: string;
  /** Tells the model when to call it. */
  description: string;
  input: Input;
  output?: Output;
  /** What it returns is shown to the model, and so is the message of what it throws. */
  execute(input: z.output<Input>, services: ToolServices): z.input<Output> | Promise<z.input<Output>>;
}

export interface AgentDefinition<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  name: string;
  description?: string;
  system: string;
  input: Input;
  output: Output;
  tools: readonly (ToolDefinition | BuiltInTool)[];
  /** In place of the default. A policy's `maxSteps` overrides both. */
  maxSteps?: number;
}

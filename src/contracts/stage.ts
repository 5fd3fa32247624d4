import type { Page } from 'playwright-core';
import type { CallAgent } from './agent.js';
import type { Question } from './events.js';
import { type JsonObject, stableJson } from './json.js';
import type { SelectorInput } from './selector.js';
import type { Exchange, Snapshot } from './snapshot.js';
import type { PageState, StageData, Step } from './steps.js';

type Values = Record<string, unknown>;

/** What `match` may use. It must change nothing, since it is asked of every stage on every page. */
export interface MatchContext<Inputs = JsonObject, Outputs = Values> {
  readonly page: Page;
  readonly inputs: Readonly<Inputs>;
  readonly outputs: Readonly<Partial<Outputs>>;
  /** `url` is where the operation starts. */
  readonly site: { readonly name: string; readonly origin: string; readonly host: string; readonly url: string };
  /** The name of the operation or workflow that is running. */
  readonly operation: string;
  /** What the page's scripts have fetched so far, with the replies. */
  readonly networkResources: readonly Exchange[];
  /** The titles of the stages that have run, in order. */
  readonly history: readonly string[];
  readonly signal: AbortSignal;
  /** Whether the page is in this state now. It does not wait. */
  shows(state: PageState): Promise<boolean>;
  snapshot(): Promise<Snapshot>;
}

export interface StageContext<Inputs = JsonObject, Outputs = Values> extends MatchContext<Inputs, Outputs> {
  /** The operation's result so far. Text is parsed by each field's type at the end. */
  outputs: Partial<Outputs>;
  /** Opens an address, which may be relative to the site. */
  goto(url: string): Promise<void>;
  /** Waits until the page has stopped loading and changing. */
  settle(): Promise<void>;
  perform(...steps: Step[]): Promise<void>;
  /** Waits for the page to be in this state. Throws DRIFT if it goes quiet in another. */
  expect(state: PageState): Promise<void>;
  /** Sets output fields from the page, by selectors as in a source's `read`. */
  read(selectors: Record<string, SelectorInput>): Promise<void>;
  /** Records that the write begins. Only a stage with `writes: false` ever needs to call it. */
  startEffect(): Promise<void>;
  /** Puts a question to a person, and waits for the answer. That to a CODE is kept secret. */
  ask(question: string, kind?: Question['kind']): Promise<string>;
  /** Runs an agent on this page. */
  agent: CallAgent;
  /** The workflow's agents, by name. */
  readonly agents: Readonly<Record<string, (input: unknown) => Promise<unknown>>>;
  /** The operation is complete when this stage returns. */
  done(): void;
}

/** One recognisable state of the browser, and the steps out of it. */
export interface Stage<Inputs = JsonObject, Outputs = Values> {
  title: string;
  description?: string;
  /**
   * What the page is like when the stage has worked. A function is waited for, and fails the stage if it stays false.
   * A sentence is for people and the agent. `true` says that the operation is complete after this stage.
   */
  success?: string | boolean | ((ctx: MatchContext<Inputs, Outputs>) => boolean | Promise<boolean>);
  /** The operations or workflows that it serves. By default, all. */
  for?: string | readonly string[];
  /** `false` promises that it changes nothing on the site, so that a write which fails here can be sent again. */
  writes?: boolean;
  /** It is the way to these fields alone. The others are read from the page as it was before. */
  leadsTo?: readonly string[];
  /** Of stages that match together, the lowest variant runs, and one with none goes first. If it fails, only higher ones go on. */
  variant?: number;
  match(ctx: MatchContext<Inputs, Outputs>): boolean | Promise<boolean>;
  run(ctx: StageContext<Inputs, Outputs>): unknown;
}

/** Two stages for one state would match together. */
export function isSameState(one: StageData, other: StageData): boolean {
  const stateOf = ({ match: { url, visible }, variant }: StageData): string => stableJson([url, visible?.[0], variant]);
  return stateOf(one) === stateOf(other);
}

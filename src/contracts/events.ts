import { z } from 'zod';
import { Failure, FailureCode } from './failure.js';
import type { Json } from './json.js';
import { type Cost, RunStatus } from './run.js';
import { Tier } from './tier.js';

const Revised = z.object({
  revisionId: z.string(),
  source: z.string(),
  operation: z.string(),
  diff: z.array(z.string()),
  evidence: z.array(z.string()),
});

/** Every line that a run's log can hold. Each becomes a GraphQL type, so a released field keeps its name and type. */
export const EVENTS = {
  RunStarted: z
    .object({ task: z.string(), source: z.string().optional(), operation: z.string().optional() })
    .describe('An attempt began.'),
  Fetched: z
    .object({ url: z.string(), httpStatus: z.int(), tier: Tier, ms: z.int() })
    .describe('A request was answered, or a page was rendered.'),
  TierFailed: z
    .object({ tier: Tier, code: FailureCode, message: z.string() })
    .describe('One way of reading did not give all that was asked.'),
  RetryScheduled: z
    .object({ code: FailureCode, message: z.string(), waitMs: z.int() })
    .describe('An attempt met an outage, and another will follow.'),
  SignedIn: z.object({ profile: z.string(), origin: z.string(), tier: Tier }).describe('The profile was signed in.'),
  InteractionRequired: z
    .object({
      interactionId: z.string(),
      kind: z.enum(['CODE', 'CONFIRMATION', 'TEXT']),
      prompt: z.string(),
      timeoutMs: z.int(),
    })
    .describe('The run waits for a person. Give the `answer` mutation this id.'),
  InteractionEnded: z
    .object({ interactionId: z.string(), answered: z.boolean() })
    .describe('The wait for a person is over.'),
  ModelCalled: z
    .object({
      purpose: z.string(),
      inputTokens: z.int(),
      outputTokens: z.int(),
      cachedTokens: z.int(),
      stop: z.string(),
    })
    .describe('A model answered one request.'),
  AgentStepped: z
    .object({
      agent: z.string(),
      step: z.int(),
      tool: z.string(),
      input: z.unknown(),
      ok: z.boolean(),
      observation: z.string().describe('Stored whole, and cut at 2,000 characters in a subscription.'),
    })
    .describe('An agent used a tool.'),
  RecipeRepaired: Revised.describe('The site had changed, and a repair is now in force.'),
  RecipeRevised: Revised.extend({ cause: z.string() }).describe('A cheaper way was learned, and is now in force.'),
  RevisionProposed: Revised.describe('A change is in doubt, and waits for a person to approve it.'),
  Progress: z.object({ message: z.string() }).describe('What a long run is doing now.'),
  StageStarted: z.object({ title: z.string(), file: z.string() }).describe('A stage matched the page, and runs now.'),
  ScreenshotTaken: z
    .object({ number: z.int(), url: z.string() })
    .describe('A picture of the page was kept. `Run.screenshot` gives it.'),
  EffectStarted: z
    .object({ description: z.string() })
    .describe('The next step could change something on the site. From here on nothing is tried twice.'),
  RunFinished: z.object({ status: RunStatus, failure: Failure.optional() }).describe('The last event. It comes once.'),
} as const;

export type EventType = keyof typeof EVENTS;
export type EventBody = { [Type in EventType]: { type: Type } & z.infer<(typeof EVENTS)[Type]> }[EventType];

export type RunEvent = EventBody & {
  runId: string;
  /** Starts at 1, with no gaps. */
  seq: number;
  attempt: number;
  /** Epoch milliseconds. */
  at: number;
};

/** What the bus carries once events are stored. */
export interface Announcement {
  runId: string;
  source?: string;
  profile?: string;
  tag?: string;
  events: RunEvent[];
  /** With the last event. */
  ended?: { operation?: string; tier?: Tier; cost: Cost; ms: number };
}
export const EVENTS_CHANNEL = 'events';
/** Carries a `runId` and a failure when that run's end could not be stored, so that no event will tell of it. */
export const UNSTORED_CHANNEL = 'unstored';

export const INTERACTION_KINDS = ['CODE', 'CONFIRMATION', 'TEXT'] as const;

/** Something that only a person can give. */
export interface Question {
  /** A CODE is a secret and is never shown again. A CONFIRMATION is answered with true or false. */
  kind: (typeof INTERACTION_KINDS)[number];
  prompt: string;
  timeoutMs?: number;
}

/** Makes the run wait for a person. Answers text, or a boolean for a CONFIRMATION; undefined when nobody answers in time. */
export type Ask = (question: Question) => Promise<Json | undefined>;

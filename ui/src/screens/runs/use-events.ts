import { useEffect, useState } from 'react';
import { pause, RECONNECT_MS } from '../../api/activity.js';
import { subscribe } from '../../api/client.js';
import { graphql } from '../../generated/gql.js';
import type { RunEventsSubscription } from '../../generated/graphql.js';

const RunEvents = graphql(`
  subscription RunEvents($runId: ID!, $after: Int!) {
    runEvents(runId: $runId, after: $after) {
      __typename seq attempt at data
      ... on Fetched { url httpStatus tier ms }
      ... on TierFailed { tier code message }
      ... on RetryScheduled { message waitMs }
      ... on SignedIn { profile origin }
      ... on InteractionRequired { interactionId kind prompt timeoutMs }
      ... on InteractionEnded { interactionId answered }
      ... on ModelCalled { purpose inputTokens outputTokens }
      ... on AgentStepped { step tool input ok observation }
      ... on RecipeRepaired { diff }
      ... on RecipeRevised { diff }
      ... on RevisionProposed { diff }
      ... on Progress { message }
      ... on StageStarted { title file }
      ... on EffectStarted { description }
      ... on ScreenshotTaken { number url }
      ... on RunFinished { status }
    }
  }
`);

export type RunEvent = RunEventsSubscription['runEvents'];
export type EventOf<Type extends RunEvent['__typename']> = Extract<RunEvent, { __typename: Type }>;

/** A run's events from the first on, as they come. After a lost connection it goes on from the last that it has. */
export function useEvents(runId: string): RunEvent[] {
  const [events, setEvents] = useState<RunEvent[]>([]);
  useEffect(() => {
    const stop = new AbortController();
    let seen: RunEvent[] = [];
    async function follow(): Promise<void> {
      for await (const batch of subscribe(RunEvents, { runId, after: seen.at(-1)?.seq ?? 0 }, stop.signal)) {
        seen = [...seen, ...batch.map(({ runEvents }) => runEvents)];
        setEvents(seen);
      }
    }
    void (async () => {
      while (!stop.signal.aborted && seen.at(-1)?.__typename !== 'RunFinished') {
        await follow().catch(() => {});
        await pause(RECONNECT_MS);
      }
    })();
    return () => stop.abort();
  }, [runId]);
  return events;
}

/** The questions that the run still waits on. A question dies with the attempt that asked it. */
export function openQuestions(events: RunEvent[]): EventOf<'InteractionRequired'>[] {
  const last = events.at(-1);
  if (last?.__typename === 'RunFinished') return [];
  const ended = events.flatMap((event) => (event.__typename === 'InteractionEnded' ? event.interactionId : []));
  return events
    .filter((event) => event.__typename === 'InteractionRequired')
    .filter(({ interactionId, attempt }) => attempt === last?.attempt && !ended.includes(interactionId));
}

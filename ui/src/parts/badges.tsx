import type { ReactNode } from 'react';
import { ago, ahead, moment, sentence } from '../format.js';
import type { RevisionStatus, RunStatus, SourceHealth, Tier } from '../generated/graphql.js';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'busy';
type State = RunStatus | SourceHealth | RevisionStatus;

export const TONES: Record<State, Tone> = {
  QUEUED: 'plain',
  RUNNING: 'busy',
  WAITING: 'warn',
  SUCCEEDED: 'good',
  PARTIAL: 'warn',
  FAILED: 'bad',
  CANCELLED: 'plain',
  UNKNOWN: 'plain',
  HEALTHY: 'good',
  DEGRADED: 'warn',
  FAILING: 'bad',
  PROPOSED: 'warn',
  ACTIVE: 'good',
  PROMOTED: 'good',
  ROLLED_BACK: 'plain',
  RETIRED: 'plain',
};

const TIERS: Record<Tier, string> = {
  API: "From the site's own API",
  HTML: 'From the page, over plain HTTP',
  BROWSER: 'From the page, rendered in a browser',
  MODEL: 'Read by a model',
  AGENT: 'Reached by an agent',
};

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ state }: { state: State }): ReactNode {
  return <Badge tone={TONES[state]}>{state === 'UNKNOWN' ? 'Not known' : sentence(state)}</Badge>;
}

export function TierBadge({ tier }: { tier?: Tier | null }): ReactNode {
  if (!tier) return <Nothing />;
  return (
    <span className="tag" title={TIERS[tier]}>
      {tier}
    </span>
  );
}

export function Nothing(): ReactNode {
  return <span className="faint">–</span>;
}

export function Upcoming({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={moment(at)}>
      {ahead(at)}
    </time>
  );
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={moment(at)}>
      {ago(at)}
    </time>
  );
}

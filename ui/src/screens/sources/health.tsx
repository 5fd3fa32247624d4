import type { ReactNode } from 'react';
import type { Trouble } from '../../api/client.js';
import { useLive, useMutation, usePolling } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { StatsFragment } from '../../generated/graphql.js';
import { StateBadge, Time } from '../../parts/badges.js';
import { LinkButton } from '../../parts/controls.js';
import { Notice } from '../../parts/states.js';
import { href } from '../../route.js';

const CheckHealth = graphql(`
  mutation CheckHealth($source: ID!, $profile: ID) { checkHealth(source: $source, profile: $profile) { id } }
`);
const HealthCheck = graphql(`
  query HealthCheck($id: ID!, $isStarted: Boolean!) {
    run(id: $id) @include(if: $isStarted) { finishedAt failure { ...Failure } }
  }
`);

/** A check that ends so has not asked the site, and leaves the health as it was. */
const UNCHECKED = ['BAD_INPUT', 'BUDGET', 'CANCELLED'];

interface Check {
  start(profile?: string): void;
  isBusy: boolean;
  /** Why it could not be made. */
  trouble?: Trouble;
}

export function useCheck(source: string): Check {
  const starting = useMutation(CheckHealth);
  const id = starting.result?.checkHealth.id;
  const { data, error } = useLive(HealthCheck, { id: id ?? '', isStarted: id !== undefined });
  const isRunning = id !== undefined && !error && data?.run !== null && !data?.run?.finishedAt;
  usePolling(isRunning);
  const failure = data?.run?.failure;
  return {
    start: (profile) => void starting.run({ source, profile }),
    isBusy: starting.isBusy || isRunning,
    trouble: starting.error ?? (failure && UNCHECKED.includes(failure.code) ? failure : undefined),
  };
}

export function HealthBadge({ stats: { health, knownAt } }: { stats: StatsFragment }): ReactNode {
  return (
    <span className="health">
      <StateBadge state={health} />
      {knownAt && (
        <small>
          {health === 'UNKNOWN' ? 'last known' : 'as of'} <Time at={knownAt} />
        </small>
      )}
    </span>
  );
}

export function HealthNotice({ stats, check }: { stats: StatsFragment; check: Check }): ReactNode {
  return (
    <>
      <Notice trouble={check.trouble} tone="warn" />
      <Notice trouble={stats.failure} tone={stats.health === 'FAILING' ? 'bad' : 'warn'}>
        {stats.failedRunId && <LinkButton href={href(['runs', stats.failedRunId])}>See the run</LinkButton>}
      </Notice>
    </>
  );
}

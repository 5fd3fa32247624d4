import type { ReactNode } from 'react';
import { costText, counted } from '../../format.js';
import type { RunStatus, StatsFragment } from '../../generated/graphql.js';
import { Nothing, TierBadge, Time, TONES } from '../../parts/badges.js';

const BARS = 30;

export function statFacts({ tier, cacheHitRate, cost, lastRunAt }: StatsFragment): Record<string, ReactNode> {
  return {
    Tier: <TierBadge tier={tier} />,
    'Cache hits': typeof cacheHitRate === 'number' ? `${Math.round(cacheHitRate * 100)}%` : <Nothing />,
    'Cost in 24 h': costText(cost),
    'Last run': lastRunAt ? <Time at={lastRunAt} /> : <Nothing />,
  };
}

/** One bar for each of the latest runs, the newest at the right. */
export function RunBars({ statuses }: { statuses: RunStatus[] }): ReactNode {
  const latest = statuses.slice(0, BARS);
  const good = latest.filter((status) => status === 'SUCCEEDED').length;
  const bars = Array.from({ length: BARS }, (_, index) => ({
    age: BARS - 1 - index,
    status: latest[BARS - 1 - index],
  }));
  const label = `${good} of the last ${counted(latest.length, 'run')} succeeded`;
  return (
    <div className="bars" role="img" aria-label={label} title={label}>
      {bars.map(({ age, status }) => (
        <i key={age} className={status && TONES[status]} />
      ))}
    </div>
  );
}

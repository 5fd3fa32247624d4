import type { ReactNode } from 'react';
import { Upcoming } from '../../parts/badges.js';
import type { Dataset } from './dataset.js';

export function Schedule({
  dataset: { schedule, nextSyncAt },
}: {
  dataset: Pick<Dataset, 'schedule' | 'nextSyncAt'>;
}): ReactNode {
  if (!schedule) return <span className="faint">On request only</span>;
  return (
    <span className="health">
      <span className="tag">{schedule}</span>
      {nextSyncAt && (
        <small>
          next <Upcoming at={nextSyncAt} />
        </small>
      )}
    </span>
  );
}

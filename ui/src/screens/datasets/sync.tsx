import type { ReactNode } from 'react';
import { useMutation } from '../../api/hooks.js';
import { costText, counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { StateBadge, Time } from '../../parts/badges.js';
import { Button, LinkButton } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Notice, Notices } from '../../parts/states.js';
import { href } from '../../route.js';
import type { Dataset } from './dataset.js';

const CancelSync = graphql(`mutation CancelSync($id: ID!) { cancelRun(id: $id) { status } }`);

const OUTCOMES = ['added', 'changed', 'removed', 'failed'] as const;
type Counts = Record<'read' | (typeof OUTCOMES)[number], number>;

function countsText(counts: Counts): string {
  const outcomes = OUTCOMES.flatMap((name) => (counts[name] ? `${counts[name].toLocaleString('en')} ${name}` : []));
  return `${counted(counts.read, 'row')} read: ${outcomes.join(', ') || 'no change'}`;
}

export function LastSync({
  run,
}: {
  run?: Pick<NonNullable<Dataset['lastSync']>, 'status' | 'createdAt' | 'finishedAt'> | null;
}): ReactNode {
  if (!run) return <span className="faint">None</span>;
  return (
    <span className="health">
      <StateBadge state={run.status} />
      <small>
        <Time at={run.finishedAt ?? run.createdAt} />
      </small>
    </span>
  );
}

/** What the latest sync did, in a line. */
export function SyncSummary({ run }: { run: NonNullable<Dataset['lastSync']> }): ReactNode {
  return (
    <footer>
      <p className="muted grow">
        {run.output ? countsText(run.output as Counts) : 'The last sync did not finish'}. {costText(run.cost)}.
      </p>
      <LinkButton kind="quiet" href={href(['runs', run.id])}>
        See the run
      </LinkButton>
    </footer>
  );
}

/** A sync under way, or what went wrong with the last. */
export function SyncState({ dataset: { lastSync: run, progress, count } }: { dataset: Dataset }): ReactNode {
  const cancel = useMutation(CancelSync);
  if (!run) return null;
  if (run.finishedAt) {
    const message = `The sync stopped after ${counted(progress?.read ?? 0, 'row')}. The next one goes on from there.`;
    return (
      <>
        <Notice trouble={run.failure} tone={run.status === 'FAILED' ? 'bad' : 'warn'} />
        <Notices troubles={[...run.warnings, ...(progress ? [{ message }] : [])]} tone="warn" />
      </>
    );
  }
  // No list says how long it is, so the rows that were there before are the measure.
  const expected = progress ? count - progress.added + progress.removed : 0;
  const isMeasured = progress && !progress.rereading && progress.read < expected;
  return (
    <Card
      title={
        { QUEUED: 'The sync waits for its turn', WAITING: 'The sync waits for you' }[run.status as string] ?? 'Syncing'
      }
      actions={
        <>
          <LinkButton kind={run.status === 'WAITING' ? 'primary' : 'quiet'} href={href(['runs', run.id])}>
            {run.status === 'WAITING' ? 'Answer it' : 'See the run'}
          </LinkButton>
          <Button icon="close" isBusy={cancel.isBusy} onClick={() => cancel.run({ id: run.id })}>
            Stop
          </Button>
        </>
      }
    >
      <div className="padded stack">
        <progress aria-label="Rows read" {...(isMeasured && { value: progress.read, max: expected })} />
        <p className="muted" role="status">
          {progress?.read ? `${countsText(progress)} so far.` : 'No row has been read yet.'}
          {isMeasured && ` It had ${counted(expected, 'row')} before.`}
          {progress?.rereading && ' Some rows were not seen, so it is looking again.'} {costText(run.cost)}.
        </p>
        <Notice trouble={cancel.error} />
      </div>
    </Card>
  );
}

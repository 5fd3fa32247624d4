import type { ReactNode } from 'react';
import { useLive, useMutation } from '../../api/hooks.js';
import { withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { ReviewsQuery, RevisionCause } from '../../generated/graphql.js';
import { Badge, StateBadge, Time } from '../../parts/badges.js';
import { Button, LinkButton, once } from '../../parts/controls.js';
import { ConfirmButton, RemoveButton } from '../../parts/dialog.js';
import { Card, Screen } from '../../parts/layout.js';
import { Empty, Loaded, Notice } from '../../parts/states.js';
import { href } from '../../route.js';
import { Diff, type DiffLine } from './diff.js';
import { Doubts } from './doubts.js';

const Reviews = graphql(`
  query Reviews {
    revisions { id source operation cause status at runId evidence diff { part before after } }
    adapters { origin profile name description code hash approved }
  }
`);
const ApproveRevision = graphql(`mutation ApproveRevision($id: ID!) { approveRevision(id: $id) { status } }`);
const RollBackRevision = graphql(`mutation RollBackRevision($id: ID!) { rollBackRevision(id: $id) { status } }`);
const ApproveAdapter = graphql(`
  mutation ApproveAdapter($origin: URL!, $profile: ID, $name: String!, $hash: String!) {
    approveAdapter(origin: $origin, profile: $profile, name: $name, hash: $hash) { approved }
  }
`);
const RemoveAdapter = graphql(`
  mutation RemoveAdapter($origin: URL!, $profile: ID, $name: String!) {
    removeAdapter(origin: $origin, profile: $profile, name: $name)
  }
`);

const CAUSES: Record<RevisionCause, string> = {
  REPAIR: 'Repaired after the site changed',
  DISCOVERY: "Found the site's API",
  AUDIT: 'Changed after a comparison with the browser',
  MODEL: "Learned from a model's answers",
  AGENT: "Learned from an agent's steps",
  RECORDING: 'Learned from a recording',
  ANSWER: 'Answer',
};

export function Review(): ReactNode {
  return (
    <Screen
      title="Review"
      about="What the gateway asks you, what waits for your approval, and what it has changed by itself."
    >
      <Doubts />
      <Loaded answer={useLive(Reviews, {})}>
        {(all) =>
          all.revisions.length + all.adapters.length ? (
            <>
              <Group title="Waiting for you" all={all} waits />
              <Group title="Decided" all={all} waits={false} />
            </>
          ) : (
            <Empty icon="check" title="Nothing to review">
              <p>When a site changes, its repair shows here as a diff. So does an adapter that a model writes.</p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function Group({ title, all, waits }: { title: string; all: ReviewsQuery; waits: boolean }): ReactNode {
  const revisions = all.revisions.filter(({ status }) => (status === 'PROPOSED') === waits);
  const adapters = all.adapters.filter(({ approved }) => approved !== waits);
  if (!revisions.length && !adapters.length) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2 className="group">{title}</h2>
      {revisions.map((revision) => (
        <RevisionCard key={revision.id} revision={revision} />
      ))}
      {adapters.map((adapter) => (
        <AdapterCard key={`${adapter.origin} ${adapter.profile} ${adapter.name}`} adapter={adapter} />
      ))}
    </section>
  );
}

function RevisionCard({ revision }: { revision: ReviewsQuery['revisions'][number] }): ReactNode {
  const { id, source, operation, cause, status, at, runId, diff, evidence } = revision;
  const approve = useMutation(ApproveRevision);
  const rollBack = useMutation(RollBackRevision);
  const lines = diff.flatMap(({ part, before, after }): DiffLine[] => [
    ...(before ? [{ sign: '-', part, text: before } as const] : []),
    ...(after ? [{ sign: '+', part, text: after } as const] : []),
  ]);
  return (
    <Card
      title={
        <>
          {source}.{operation}{' '}
          <small>
            {status === 'PROPOSED' && cause === 'REPAIR' ? 'A repair that is in doubt' : CAUSES[cause]},{' '}
            <Time at={at} />
          </small>
        </>
      }
      actions={<StateBadge state={status} />}
    >
      <Diff lines={lines} />
      <div className="padded stack">
        <ul className="evidence">
          {[...new Set(evidence)].map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
        <Notice trouble={approve.error ?? rollBack.error} />
      </div>
      <footer>
        <p className="muted grow">
          {status === 'ACTIVE' && (
            <>
              Save it to sites/ with <code>sitegraph promote {source}</code>
            </>
          )}
        </p>
        <LinkButton kind="quiet" href={href(['runs', runId])}>
          See the run
        </LinkButton>
        {(status === 'PROPOSED' || status === 'ACTIVE') && (
          <Button isBusy={rollBack.isBusy} onClick={once(() => rollBack.run({ id }))}>
            {status === 'ACTIVE' ? 'Roll back' : 'Turn down'}
          </Button>
        )}
        {status === 'PROPOSED' && (
          <Button kind="primary" isBusy={approve.isBusy} onClick={once(() => approve.run({ id }))}>
            Approve
          </Button>
        )}
        {status === 'ROLLED_BACK' && (
          <ConfirmButton label="Approve" title="Approve what was rolled back?" action={approve} input={{ id }}>
            {source}.{operation} will be read with this change again.
          </ConfirmButton>
        )}
      </footer>
    </Card>
  );
}

function AdapterCard({ adapter }: { adapter: ReviewsQuery['adapters'][number] }): ReactNode {
  const { origin, profile, name, description, code, hash, approved } = adapter;
  const approve = useMutation(ApproveAdapter);
  const remove = useMutation(RemoveAdapter);
  const lines = code
    .trimEnd()
    .split(/\r?\n/)
    .map((text): DiffLine => ({ sign: approved ? ' ' : '+', text }));
  return (
    <Card
      title={
        <>
          {name}{' '}
          <small>
            An adapter for {withoutScheme(origin)}
            {profile && `, as ${profile}`}
          </small>
        </>
      }
      actions={<Badge tone={approved ? 'good' : 'warn'}>{approved ? 'Approved' : 'Inert until approved'}</Badge>}
    >
      <Diff lines={lines} />
      <div className="padded stack">
        <p className="muted">{description}</p>
        <Notice trouble={approve.error} />
      </div>
      <footer>
        <p className="muted grow" title={hash}>
          SHA-256 <code>{hash.slice(0, 16)}</code>
        </p>
        <RemoveButton what={`the adapter ${name}`} action={remove} input={{ origin, profile, name }}>
          Its code is deleted, and calls to it will fail.
        </RemoveButton>
        {!approved && (
          <Button
            kind="primary"
            isBusy={approve.isBusy}
            onClick={once(() => approve.run({ origin, profile, name, hash }))}
          >
            Approve this code
          </Button>
        )}
      </footer>
    </Card>
  );
}

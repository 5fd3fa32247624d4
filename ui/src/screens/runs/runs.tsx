import type { ReactNode } from 'react';
import { useLive } from '../../api/hooks.js';
import { costText, duration, sentence, withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { RunRowFragment, RunStatus } from '../../generated/graphql.js';
import { Nothing, StateBadge, TierBadge, Time } from '../../parts/badges.js';
import { LinkButton } from '../../parts/controls.js';
import { ExportLinks } from '../../parts/export.js';
import { Card, Screen, Table } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { go, href, useRoute } from '../../route.js';

const RunPage = graphql(`
  query RunPage($status: RunStatus, $source: ID, $after: String) {
    runs(status: $status, source: $source, after: $after, first: 30) {
      nodes { ...RunRow }
      pageInfo { hasNextPage endCursor }
    }
    sources { name }
  }
`);

const STATUSES: RunStatus[] = ['QUEUED', 'RUNNING', 'WAITING', 'SUCCEEDED', 'PARTIAL', 'FAILED', 'CANCELLED'];

export function Runs(): ReactNode {
  const { parameters } = useRoute();
  const after = parameters.get('after');
  const filter = {
    status: STATUSES.find((each) => each === parameters.get('status')),
    source: parameters.get('source'),
  };
  const answer = useLive(RunPage, { ...filter, after });
  const sources = new Set([
    ...(answer.data?.sources.map(({ name }) => name) ?? []),
    ...(filter.source ? [filter.source] : []),
  ]);
  return (
    <Screen
      title="Runs"
      about="Every visit to a site, as it happens. An answer from the cache makes no run."
      actions={<ExportLinks path="api/runs" name="runs" parameters={filter} />}
    >
      <div className="row">
        <select
          aria-label="Status"
          value={filter.status ?? ''}
          onChange={({ target }) => go(['runs'], { ...filter, status: target.value })}
        >
          <option value="">Any status</option>
          {STATUSES.map((status) => (
            <option key={status} value={status}>
              {sentence(status)}
            </option>
          ))}
        </select>
        <select
          aria-label="Source"
          value={filter.source ?? ''}
          onChange={({ target }) => go(['runs'], { ...filter, source: target.value })}
        >
          <option value="">Any source</option>
          {[...sources].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <Loaded answer={answer}>
        {({ runs: { nodes, pageInfo } }) =>
          nodes.length ? (
            <Card>
              <RunTable runs={nodes} />
              {(after || pageInfo.hasNextPage) && (
                <footer>
                  {after && <LinkButton href={href(['runs'], filter)}>Newest</LinkButton>}
                  {pageInfo.hasNextPage && (
                    <LinkButton href={href(['runs'], { ...filter, after: pageInfo.endCursor })}>Older</LinkButton>
                  )}
                </footer>
              )}
            </Card>
          ) : (
            <Empty icon="runs" title={filter.status || filter.source ? 'No run matches' : 'No runs yet'}>
              <p>Query a source, or open a page in the playground. Its run shows here at once.</p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

export function titleOf({ source, operation, objective, task }: RunRowFragment): string {
  if (source && operation) return `${source}.${operation}`;
  return objective ?? operation ?? `${sentence(task)} ${source ?? ''}`.trim();
}

/** What a run was about: its page, or its input, or the first of its batch. */
export function subjectOf({ url, request }: RunRowFragment): string {
  const { input, loads = [{ input }] } = request as { input?: object; loads?: { input?: object; url?: string }[] };
  const [first] = loads;
  const values = Object.entries(first?.input ?? {}).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const subject = withoutScheme(first?.url ?? url ?? '') || values.join(', ');
  return loads.length > 1 ? `${subject} and ${loads.length - 1} more` : subject;
}

export function timeTaken({ createdAt, finishedAt }: RunRowFragment): ReactNode {
  return finishedAt ? duration(Date.parse(finishedAt) - Date.parse(createdAt)) : <Nothing />;
}

export function RunTable({ runs }: { runs: RunRowFragment[] }): ReactNode {
  return (
    <Table columns={['Run', 'Status', 'Tier', 'Cost', 'Took', 'Started']}>
      {runs.map((run) => (
        <tr key={run.id} className="linked">
          <td className="subject">
            <a href={href(['runs', run.id])}>{titleOf(run)}</a>{' '}
            <span className="muted">{run.failure?.message ?? subjectOf(run)}</span>
          </td>
          <td className="fit">
            <StateBadge state={run.status} />
          </td>
          <td className="fit">
            <TierBadge tier={run.tier} />
          </td>
          <td className="fit muted">{costText(run.cost)}</td>
          <td className="fit muted">{timeTaken(run)}</td>
          <td className="fit muted">
            <Time at={run.createdAt} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

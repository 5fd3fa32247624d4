import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useActivity } from '../../api/activity.js';
import { useQuery } from '../../api/hooks.js';
import { costText, counted, duration, sentence } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { RunRowFragment, RunStatus } from '../../generated/graphql.js';
import { Nothing, StateBadge, TierBadge, Time } from '../../parts/badges.js';
import { Button, Form, LinkButton, textIn } from '../../parts/controls.js';
import { ExportLinks } from '../../parts/export.js';
import { Card, Screen, Table } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { go, href, useRoute } from '../../route.js';

const RunPage = graphql(`
  query RunPage($status: RunStatus, $source: ID, $search: String, $ids: [ID!], $after: String) {
    runs(status: $status, source: $source, search: $search, ids: $ids, after: $after, first: 30) {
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
    search: parameters.get('search'),
    ids: parameters.get('ids'),
  };
  const isFiltered = Object.values(filter).some(Boolean);
  // A search may read every run, so it is repeated only on request, or while one that it found goes on.
  const { changes } = useActivity();
  const [searches, setSearches] = useState(0);
  const answer = useQuery(
    RunPage,
    { ...filter, ids: filter.ids?.split(','), after },
    filter.search ? searches : changes,
  );
  const goesOn = answer.data?.runs.nodes.some(({ finishedAt }) => !finishedAt);
  useEffect(() => {
    if (goesOn && changes) setSearches((count) => count + 1);
  }, [goesOn, changes]);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (box.current) box.current.value = filter.search ?? '';
  }, [filter.search]);
  function find(values: FormData): void {
    go(['runs'], { ...filter, search: textIn(values, 'search').trim() });
    setSearches(searches + 1);
  }
  const sources = new Set([
    ...(answer.data?.sources.map(({ name }) => name) ?? []),
    ...(filter.source ? [filter.source] : []),
  ]);
  return (
    <Screen
      title="Runs"
      about="Every visit to a site, as it happens. An answer from the cache makes no run."
      actions={<ExportLinks path="api/runs" name="runs" parameters={{ ...filter, first: 'all' }} />}
    >
      <Form className="row" role="search" onSend={find}>
        <input
          ref={box}
          className="search"
          type="search"
          name="search"
          aria-label="Search the runs"
          placeholder="An input, an address or an error"
        />
        <Button type="submit" icon="search">
          Search
        </Button>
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
        {filter.ids && <span className="muted">The {counted(filter.ids.split(',').length, 'run')} of one result</span>}
        {isFiltered && (
          <LinkButton kind="quiet" icon="close" href={href(['runs'])}>
            Show all
          </LinkButton>
        )}
      </Form>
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
            <Empty icon="runs" title={isFiltered ? 'No run matches' : 'No runs yet'}>
              <p>
                {isFiltered
                  ? 'A search looks at ids, inputs, addresses and errors, and not at outputs. Old runs are deleted.'
                  : 'Query a source, or open a page in the playground. Its run shows here at once.'}
              </p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

/** The parts of a stored request that say what was asked. */
export interface Asked {
  input?: Record<string, unknown>;
  loads?: { input?: Record<string, unknown>; url?: string; cursor?: { url?: string } }[];
  policy?: Record<string, unknown>;
}

export function titleOf({ source, operation, objective, task, request }: RunRowFragment): string {
  if (task === 'sync') return `Sync of ${(request as Asked).input?.dataset}`;
  if (task === 'health') return `Health check of ${source}`;
  if (source && operation) return `${source}.${operation}${task === 'operation' ? '' : ` (${task})`}`;
  return objective ?? operation ?? `${sentence(task)} ${source ?? ''}`.trim();
}

export function inputText(input: object = {}): string {
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(', ');
}

/** What a run was about: its page, or its input, or the first of its batch. */
export function subjectOf({ url, request, task }: RunRowFragment): string {
  const { input, loads = [{ input }] } = request as Asked;
  const [first] = loads;
  const subject = task === 'sync' ? '' : (first?.cursor?.url ?? first?.url ?? url ?? inputText(first?.input));
  return loads.length > 1 ? `${subject} and ${loads.length - 1} more` : subject;
}

export function timeTaken({ createdAt, finishedAt }: RunRowFragment): ReactNode {
  return finishedAt ? duration(Date.parse(finishedAt) - Date.parse(createdAt)) : <Nothing />;
}

export function RunTable({ runs }: { runs: RunRowFragment[] }): ReactNode {
  return (
    <Table isStacked columns={['Run', 'Status', 'Tier', 'Cost', 'Took', 'Started']}>
      {runs.map((run) => (
        <tr key={run.id} className="linked">
          <td className="subject">
            <a href={href(['runs', run.id])}>{titleOf(run)}</a> <span className="muted">{subjectOf(run)}</span>
            {run.failure && <p className="cause">{run.failure.message}</p>}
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

import type { ReactNode } from 'react';
import { useActivity } from '../../api/activity.js';
import { useMutation, useQuery } from '../../api/hooks.js';
import { costText, counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { RunDetailsQuery } from '../../generated/graphql.js';
import { StateBadge, TierBadge, Time } from '../../parts/badges.js';
import { JsonCode } from '../../parts/code.js';
import { Button } from '../../parts/controls.js';
import { DataCard, Value } from '../../parts/data.js';
import { ExportLinks } from '../../parts/export.js';
import { Card, Facts, Screen, Table } from '../../parts/layout.js';
import { ProvenanceTable } from '../../parts/provenance.js';
import { Empty, Loaded, Notice, Notices } from '../../parts/states.js';
import { href } from '../../route.js';
import { Question } from './question.js';
import { RunRows } from './rows.js';
import { type Asked, inputText, subjectOf, timeTaken, titleOf } from './runs.js';
import { FailureScreenshot } from './screenshot.js';
import { Timeline } from './timeline.js';
import { openQuestions, type RunEvent, useEvents } from './use-events.js';

const RunDetails = graphql(`
  query RunDetails($id: ID!) {
    run(id: $id) {
      ...RunRow profile output recipe
      warnings { code message }
      provenance { ...Provenance }
      rows { state input url values provenance { ...Provenance } failures { ...Failure } }
    }
  }
`);
const CancelRun = graphql(`mutation CancelRun($id: ID!) { cancelRun(id: $id) { status } }`);

type Run = NonNullable<RunDetailsQuery['run']>;

export function RunScreen({ id }: { id: string }): ReactNode {
  const events = useEvents(id);
  const { changes } = useActivity();
  // An ended run never changes, and its output can be large.
  const hasEnded = events.at(-1)?.__typename === 'RunFinished';
  const answer = useQuery(RunDetails, { id }, hasEnded ? -1 : events.length + changes);
  const cancel = useMutation(CancelRun);
  const run = answer.data?.run;
  return (
    <Screen
      title={run ? titleOf(run) : 'Run'}
      about={run && <span className="url">{subjectOf(run)}</span>}
      above={{ title: 'Runs', href: href(['runs']) }}
      actions={
        run?.finishedAt ? (
          <ExportLinks path={`api/runs/${encodeURIComponent(id)}`} name={`run-${id}`} />
        ) : (
          run && (
            <Button icon="close" isBusy={cancel.isBusy} onClick={() => cancel.run({ id })}>
              Cancel run
            </Button>
          )
        )
      }
    >
      <Notice trouble={cancel.error} />
      <Loaded answer={answer}>
        {() =>
          run ? (
            <RunView run={run} events={events} />
          ) : (
            <Empty icon="runs" title="No such run">
              <p>Old runs are deleted after a while.</p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function RunView({ run, events }: { run: Run; events: RunEvent[] }): ReactNode {
  const { id, status, output, recipe, failure, provenance } = run;
  const dataset = run.task === 'sync' && String((run.request as Asked).input?.dataset);
  const facts = {
    Status: <StateBadge state={status} />,
    Tier: <TierBadge tier={run.tier} />,
    Cost: costText(run.cost),
    Took: timeTaken(run),
    Started: <Time at={run.createdAt} />,
    ...(run.source && { Source: <a href={href(['sources', run.source])}>{run.source}</a> }),
    ...(dataset && { Dataset: <a href={href(['datasets', dataset])}>{dataset}</a> }),
    ...(run.profile && { Profile: run.profile }),
  };
  return (
    <>
      <Card>
        <div className="padded">
          <Facts facts={facts} />
        </div>
      </Card>
      {openQuestions(events).map((event) => (
        <Question key={event.interactionId} runId={id} event={event} />
      ))}
      <Notice trouble={failure} tone={status === 'FAILED' ? 'bad' : 'warn'} />
      <Notices troubles={run.warnings} tone="warn" />
      {run.rows && <RunRows rows={run.rows} output={output} />}
      <div className="run">
        <Card title="Timeline">
          <Timeline runId={id} events={events} />
        </Card>
        <div className="stack">
          <Inputs run={run} />
          {failure && <FailureScreenshot runId={id} />}
          {!run.rows && (output !== null || status === 'SUCCEEDED') && <DataCard title="Output" value={output} />}
          {!run.rows && provenance.length > 0 && (
            <Card title="Provenance">
              <ProvenanceTable provenance={provenance} />
            </Card>
          )}
          <Folded title="Request" value={run.request} />
          {recipe !== null && <Folded title="Recipe" value={recipe} />}
        </div>
      </div>
    </>
  );
}

/** What the run was asked. Of a batch, the records are listed together. */
function Inputs({ run: { url, objective, request } }: { run: Run }): ReactNode {
  const { input, loads = [], policy = {} } = request as Asked;
  const [only] = loads.length === 1 ? loads : [];
  const batch = loads.length > 1 && loads.map((load) => inputText(load.input) || load.url).join('\n');
  const inputs = [
    ...Object.entries({ Address: only?.cursor?.url ?? only?.url ?? url, Objective: objective }).filter(
      ([, value]) => value,
    ),
    ...Object.entries({ ...input, ...only?.input }),
    ...(batch ? [[counted(loads.length, 'record'), batch] as const] : []),
    ...Object.entries(policy).map(([name, value]) => [`policy.${name}`, value] as const),
  ];
  return (
    <Card title="Inputs">
      {inputs.length ? (
        <Table columns={['Name', 'Value']}>
          {inputs.map(([name, value]) => (
            <tr key={name}>
              <td className="fit">{name}</td>
              <td>
                <Value value={value} isWhole />
              </td>
            </tr>
          ))}
        </Table>
      ) : (
        <p className="padded muted">It takes none.</p>
      )}
    </Card>
  );
}

function Folded({ title, value }: { title: string; value: unknown }): ReactNode {
  return (
    <details className="card">
      <summary>{title}</summary>
      <JsonCode value={value} />
    </details>
  );
}

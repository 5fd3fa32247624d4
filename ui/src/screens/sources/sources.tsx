import type { ReactNode } from 'react';
import { useLive, useMutation } from '../../api/hooks.js';
import { counted, withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { SourcesQuery } from '../../generated/graphql.js';
import { Prose } from '../../parts/code.js';
import { Button, LinkButton } from '../../parts/controls.js';
import { Card, Facts, Screen } from '../../parts/layout.js';
import { Loaded, Notice, Notices } from '../../parts/states.js';
import { graphiqlHref, href } from '../../route.js';
import { FirstStep } from './first-step.js';
import { HealthBadge, HealthNotice, useCheck } from './health.js';
import { ReloadReport, ReloadSites } from './reload.js';
import { RunBars, statFacts } from './stats.js';

const AllSources = graphql(`
  query Sources {
    runs(first: 1) { nodes { id } }
    sources { name description origin sampleQuery operations { name } stats { ...Stats } }
  }
`);
// On its own, since a key that is limited to some sources may not ask for it.
const LoadProblems = graphql(`query LoadProblems { loadProblems { file message } }`);

export function Sources(): ReactNode {
  const answer = useLive(AllSources, {});
  const problems = useLive(LoadProblems, {}).data?.loadProblems;
  const reload = useMutation(ReloadSites);
  const add = (
    <LinkButton kind="primary" icon="plus" href={href(['playground'])}>
      New source
    </LinkButton>
  );
  return (
    <Screen
      title="Sources"
      about="The sites that this gateway serves as typed data."
      actions={
        <>
          <Button icon="reload" isBusy={reload.isBusy} onClick={() => reload.run({})}>
            Reload sites/
          </Button>
          {add}
        </>
      }
    >
      <Notice trouble={reload.error} />
      {reload.result && <ReloadReport report={reload.result.reloadSites} />}
      <Notices troubles={problems?.map(({ file, message }) => ({ message: `${file}: ${message}` }))} />
      <Loaded answer={answer}>
        {({ sources, runs }) => (
          <>
            {!(sources.length && runs.nodes.length) && <FirstStep sources={sources} />}
            <div className="sources">
              {sources.map((source) => (
                <SourceCard key={source.name} source={source} />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function SourceCard({ source }: { source: SourcesQuery['sources'][number] }): ReactNode {
  const { name, description, origin, operations, sampleQuery, stats } = source;
  const check = useCheck(name);
  return (
    <Card
      title={
        <>
          <a href={href(['sources', name])}>{name}</a> <small>{withoutScheme(origin)}</small>
        </>
      }
      actions={<HealthBadge stats={stats} />}
    >
      <div className="padded stack">
        {description && (
          <p className="muted">
            <Prose>{description}</Prose>
          </p>
        )}
        <Facts facts={statFacts(stats)} />
        <RunBars statuses={stats.statuses} />
        <HealthNotice stats={stats} check={check} />
      </div>
      <footer>
        <span className="muted grow">{counted(operations.length, 'operation')}</span>
        <LinkButton kind="quiet" href={href(['runs'], { source: name })}>
          Runs
        </LinkButton>
        <Button icon="reload" aria-label={`Check ${name} now`} isBusy={check.isBusy} onClick={() => check.start()}>
          Check now
        </Button>
        <GraphiqlLink query={sampleQuery ?? `{\n  ${name} {\n    __typename\n  }\n}\n`} />
      </footer>
    </Card>
  );
}

export function GraphiqlLink({ query }: { query: string }): ReactNode {
  return (
    <LinkButton icon="external" href={graphiqlHref(query)} target="_blank" rel="noreferrer">
      Open in GraphiQL
    </LinkButton>
  );
}

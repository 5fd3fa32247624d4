import type { ReactNode } from 'react';
import { useLive, useMutation } from '../../api/hooks.js';
import { counted, withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { SourcesQuery } from '../../generated/graphql.js';
import { StateBadge } from '../../parts/badges.js';
import { Prose } from '../../parts/code.js';
import { Button, LinkButton } from '../../parts/controls.js';
import { Card, Facts, Screen } from '../../parts/layout.js';
import { Empty, Loaded, Notice, Notices } from '../../parts/states.js';
import { graphiqlHref, href } from '../../route.js';
import { RunBars, statFacts } from './stats.js';

const AllSources = graphql(`
  query Sources {
    sources { name description origin sampleQuery operations { name } stats { ...Stats } }
  }
`);
// On its own, since a key that is limited to some sources may not ask for it.
const LoadProblems = graphql(`query LoadProblems { loadProblems { file message } }`);
const ReloadSources = graphql(`mutation ReloadSources { reloadSources { name } }`);

export function Sources(): ReactNode {
  const answer = useLive(AllSources, {});
  const problems = useLive(LoadProblems, {}).data?.loadProblems;
  const reload = useMutation(ReloadSources);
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
      <Notices troubles={problems?.map(({ file, message }) => ({ message: `${file}: ${message}` }))} />
      <Loaded answer={answer}>
        {({ sources }) =>
          sources.length ? (
            <div className="sources">
              {sources.map((source) => (
                <SourceCard key={source.name} source={source} />
              ))}
            </div>
          ) : (
            <Empty icon="sources" title="No sources yet">
              <p>
                Open a page in the playground and click the values that you want, or run <code>sitegraph add URL</code>.
              </p>
              {add}
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function SourceCard({ source }: { source: SourcesQuery['sources'][number] }): ReactNode {
  const { name, description, origin, operations, sampleQuery, stats } = source;
  return (
    <Card
      title={
        <>
          <a href={href(['sources', name])}>{name}</a> <small>{withoutScheme(origin)}</small>
        </>
      }
      actions={<StateBadge state={stats.health} />}
    >
      <div className="padded stack">
        {description && (
          <p className="muted">
            <Prose>{description}</Prose>
          </p>
        )}
        <Facts facts={statFacts(stats)} />
        <RunBars statuses={stats.statuses} />
        <Notice trouble={stats.failure} tone={stats.health === 'FAILING' ? 'bad' : 'warn'} />
      </div>
      <footer>
        <span className="muted grow">{counted(operations.length, 'operation')}</span>
        <LinkButton kind="quiet" href={href(['runs'], { source: name })}>
          Runs
        </LinkButton>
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

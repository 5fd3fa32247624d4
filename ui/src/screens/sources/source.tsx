import { type ReactNode, useState } from 'react';
import { execute } from '../../api/client.js';
import { useAction, useLive } from '../../api/hooks.js';
import { sentence } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { SourceDetailsQuery } from '../../generated/graphql.js';
import { Badge, Time } from '../../parts/badges.js';
import { Code, Prose } from '../../parts/code.js';
import { Button, LinkButton } from '../../parts/controls.js';
import { Card, Facts, Screen, Table } from '../../parts/layout.js';
import { ReplyView } from '../../parts/reply.js';
import { Empty, Loaded, Notice } from '../../parts/states.js';
import { href } from '../../route.js';
import { ImproveButtons, useImprove } from '../playground/improve.js';
import { RunTable } from '../runs/runs.js';
import { HealthBadge, HealthNotice, useCheck } from './health.js';
import { GraphiqlLink } from './sources.js';
import { statFacts } from './stats.js';

const SourceDetails = graphql(`
  query SourceDetails($name: ID!) {
    sources { name description origin sampleQuery teachableQueries operations { name kind description auth } stats { ...Stats } }
    profiles { id origins }
    runs(source: $name, first: 5) { nodes { ...RunRow } }
  }
`);
const SiteKnowledge = graphql(`
  query SiteKnowledge($origin: URL!) {
    knowledge(origin: $origin) {
      selectors { selector action successes failures fragile }
      endpoints { method url seen lastSeenAt }
    }
  }
`);

const MOST_SELECTORS = 20;

export function SourceScreen({ name }: { name: string }): ReactNode {
  const answer = useLive(SourceDetails, { name });
  const source = answer.data?.sources.find((each) => each.name === name);
  const improve = useImprove(answer.data?.profiles);
  return (
    <Screen
      title={name}
      about={source?.description && <Prose>{source.description}</Prose>}
      above={{ title: 'Sources', href: href(['sources']) }}
      actions={source && <ImproveButtons source={source} improve={improve} />}
    >
      <Notice trouble={improve.error} />
      <Loaded answer={answer}>
        {({ runs, profiles }) =>
          source ? (
            <>
              <Contract
                source={source}
                profiles={profiles.filter(({ origins }) => origins.includes(new URL(source.origin).origin))}
              />
              {runs.nodes.length > 0 && (
                <Card
                  title="Latest runs"
                  actions={<LinkButton href={href(['runs'], { source: name })}>All runs</LinkButton>}
                >
                  <RunTable runs={runs.nodes} />
                </Card>
              )}
              <Knowledge origin={source.origin} />
            </>
          ) : (
            <Empty icon="sources" title="No such source" />
          )
        }
      </Loaded>
    </Screen>
  );
}

interface ContractProps {
  source: SourceDetailsQuery['sources'][number];
  /** Those that hold something for its site. */
  profiles: { id: string }[];
}

function Contract({ source, profiles }: ContractProps): ReactNode {
  const { name, origin, operations, sampleQuery, stats } = source;
  const [asked, setAsked] = useState<string>();
  const sample = useAction((query: string) => {
    setAsked(query);
    return execute(query);
  });
  const check = useCheck(name);
  return (
    <>
      <Card>
        <div className="padded">
          <Facts facts={{ Health: <HealthBadge stats={stats} />, Origin: origin, ...statFacts(stats) }} />
        </div>
        <footer>
          <p className="muted grow">A check reads each query once, past the cache.</p>
          {profiles.map(({ id }) => (
            <Button key={id} isBusy={check.isBusy} onClick={() => check.start(id)}>
              Check as {id}
            </Button>
          ))}
          <Button icon="reload" isBusy={check.isBusy} onClick={() => check.start()}>
            Check now
          </Button>
        </footer>
      </Card>
      <HealthNotice stats={stats} check={check} />
      <div className="halves">
        <Card title="Operations">
          <Table columns={['Name', 'Kind']}>
            {operations.map(({ name, kind, description, auth }) => (
              <tr key={name}>
                <td>
                  <code>{name}</code>
                  {description && <p className="muted">{description}</p>}
                </td>
                <td className="fit">
                  {sentence(kind)} {auth && <span className="tag">needs a profile</span>}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
        {sampleQuery && (
          <Card
            title="A query"
            actions={
              <>
                <GraphiqlLink query={sampleQuery} />
                <Button kind="primary" icon="play" isBusy={sample.isBusy} onClick={() => sample.run(sampleQuery)}>
                  Run
                </Button>
              </>
            }
          >
            <Code>{sampleQuery}</Code>
          </Card>
        )}
      </div>
      <ReplyView
        action={sample}
        outdated={asked === sampleQuery ? undefined : 'The source has changed since this result. Run it again.'}
      />
    </>
  );
}

function Knowledge({ origin }: { origin: string }): ReactNode {
  const { selectors = [], endpoints = [] } = useLive(SiteKnowledge, { origin }).data?.knowledge ?? {};
  return (
    <>
      {selectors.length > 0 && (
        <Card
          title={
            <>
              Selectors <small>the fragile first</small>
            </>
          }
        >
          <Table columns={['Selector', 'Use', 'Worked', 'Failed']}>
            {selectors.slice(0, MOST_SELECTORS).map(({ selector, action, successes, failures, fragile }) => (
              <tr key={action + selector}>
                <td>
                  <code>{selector}</code> {fragile && <Badge tone="warn">Fragile</Badge>}
                </td>
                <td>{sentence(action)}</td>
                <td>{successes}</td>
                <td>{failures}</td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {endpoints.length > 0 && (
        <Card title="Requests that its pages make">
          <Table columns={['Request', 'Seen', 'Last seen']}>
            {endpoints.map(({ method, url, seen, lastSeenAt }) => (
              <tr key={method + url}>
                <td>
                  <span className="tag">{method}</span> <code>{url}</code>
                </td>
                <td>{seen}</td>
                <td className="fit">
                  <Time at={lastSeenAt} />
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}

import { type ReactNode, useEffect, useRef } from 'react';
import { execute, GatewayError, type Reply, request } from '../../api/client.js';
import { useAction, useQuery } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { DraftSourceQuery, DraftSourceQueryVariables } from '../../generated/graphql.js';
import { Code } from '../../parts/code.js';
import { Button, CopyButton, LinkButton } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { ReplyView } from '../../parts/reply.js';
import { Loaded, Notices } from '../../parts/states.js';
import { href } from '../../route.js';
import { type Trial, Trials } from './trials.js';

const DraftSource = graphql(`
  query DraftSource($url: URL!, $name: ID, $profile: ID, $shape: DraftShape, $examples: [FieldExample!], $optional: [String!]) {
    draftSource(url: $url, name: $name, profile: $profile, shape: $shape, examples: $examples, optional: $optional) {
      name folder source trial
      failures { ...Failure }
    }
  }
`);
const LoadDraft = graphql(`mutation LoadDraft { reloadSources { name sampleQuery } }`);
const DraftProblems = graphql(`query DraftProblems { loadProblems { file message } }`);

type Draft = NonNullable<DraftSourceQuery['draftSource']>;

interface DraftedProps {
  asked: DraftSourceQueryVariables;
  siblings: string[];
  nextPage?: string | null;
}

export function Drafted({ asked, siblings, nextPage }: DraftedProps): ReactNode {
  const answer = useQuery(DraftSource, asked);
  const top = useRef<HTMLDivElement>(null);
  const outcome = answer.data ?? answer.error;
  useEffect(() => {
    top.current?.scrollIntoView({ block: outcome ? 'start' : 'nearest' });
  }, [outcome]);
  return (
    <div className="stack drafted" ref={top}>
      <Loaded answer={answer} label="Learning from your examples">
        {({ draftSource: draft }) => {
          if (!draft) return null;
          const trial = draft.trial as Trial;
          const others = trial.schema.type === 'array' ? (nextPage ? [nextPage] : []) : siblings;
          return (
            <>
              <Notices troubles={draft.failures} />
              <Trials trial={trial} urls={[asked.url, ...others]} profile={asked.profile?.toString()} />
              <SourceFile draft={draft} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

/** Loads sites/ again, and asks the new source for its sample. */
async function loadAndQuery({ name, folder }: Draft): Promise<Reply> {
  const source = (await request(LoadDraft, {})).reloadSources.find((each) => each.name === name);
  if (source) return source.sampleQuery ? execute(source.sampleQuery) : {};
  const problem = (await request(DraftProblems, {})).loadProblems.find(({ file }) => file.includes(folder));
  throw new GatewayError(
    problem
      ? `${problem.file}: ${problem.message}`
      : `The gateway has no source "${name}" yet. Save the file as sites/${folder}/source.ts first.`,
  );
}

function SourceFile({ draft }: { draft: Draft }): ReactNode {
  const { name, folder, source } = draft;
  const load = useAction(loadAndQuery);
  return (
    <>
      <Card
        title="source.ts"
        actions={
          <>
            <CopyButton text={source} />
            <LinkButton
              icon="download"
              download="source.ts"
              href={`data:application/octet-stream,${encodeURIComponent(source.toWellFormed())}`}
            >
              Download
            </LinkButton>
          </>
        }
      >
        <Code>{source}</Code>
        <footer>
          <p className="muted grow">
            Save it as <code>sites/{folder}/source.ts</code>. It learns on first use;{' '}
            <code>sitegraph learn {name}</code> keeps that in files.
          </p>
          {load.result && <LinkButton href={href(['sources', name])}>Go to {name}</LinkButton>}
          <Button kind="primary" icon="play" isBusy={load.isBusy} onClick={() => load.run(draft)}>
            Load it and query
          </Button>
        </footer>
      </Card>
      <ReplyView action={load} />
    </>
  );
}

import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { request } from '../../api/client.js';
import { useAction, useQuery } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Button, Form, Labelled, LinkButton, textIn } from '../../parts/controls.js';
import { Rows } from '../../parts/data.js';
import { CancelButton, Dialog } from '../../parts/dialog.js';
import { Card } from '../../parts/layout.js';
import { Notice, Notices } from '../../parts/states.js';
import { go, graphiqlHref, href } from '../../route.js';
import { type AllRows, useAllRows } from './all-rows.js';
import { isAddress } from './elements.js';
import { Step } from './step.js';
import { type Kept, keep } from './store.js';

const DraftQuery = graphql(`
  query DraftQuery($source: ID!, $query: String!, $profile: ID) { draftQuery(source: $source, query: $query, profile: $profile) }
`);
const DraftDataset = graphql(`query DraftDataset($name: ID!) { dataset(name: $name) { name } }`);
const KeepDraftRows = graphql(`
  mutation KeepDraftRows($name: ID!, $document: String!, $key: [String!], $schedule: String) {
    saveDataset(name: $name, document: $document, key: $key, schedule: $schedule) { name }
  }
`);
const SyncDraftRows = graphql(`mutation SyncDraftRows($name: ID!) { syncDataset(name: $name) { id } }`);

/** Saving must not set off the crawl of a large site unasked, and a page cannot hold any number of rows. */
const MOST_ROWS = { unasked: 200, asked: 10_000 } as const;
const MOST_CHECKED = 3;
/** How a failure sends a person to the terminal, where here a button does. */
const ASKS = /To [\w ]+, run: sitegraph doubts \w+/;
const SCHEDULES = { '': 'Only when I ask', '1h': 'Every hour', '1d': 'Every day', '7d': 'Every week' };

interface FinishProps {
  kept: Kept;
  /** Each save runs the query. */
  saves: number;
  /** The draft has changes that the file lacks. */
  isBehind: boolean;
  onCheck(urls: string[]): void;
}

/** The saved source's query, with all its rows. */
export function Finish({ kept, saves, isBehind, onCheck }: FinishProps): ReactNode {
  const { name = '', file, profile } = kept.draft;
  const hash = file?.hash;
  const variables = { source: name, query: file?.query ?? '', profile, hash };
  const sample = useQuery(DraftQuery, variables);
  const query = kept.query ?? sample.data?.draftQuery ?? '';
  const key = `${hash} ${query}`;
  const { result, read, stop } = useAllRows();
  const [isKeeping, setKeeping] = useState(false);
  const card = useRef<HTMLDivElement>(null);
  const ran = useRef(0);
  const start = useEffectEvent(() => {
    read(query, key, MOST_ROWS.unasked);
    card.current?.scrollIntoView({ block: 'start' });
  });
  const isLoaded = sample.data !== undefined;
  useEffect(() => {
    if (!isLoaded || ran.current === saves) return;
    ran.current = saves;
    start();
  }, [isLoaded, saves]);

  const { failures: [failure] = [], warnings = [] } = result?.end ?? {};
  const said = `${failure?.message} ${failure?.hint ?? ''}`;
  const failedPages = (result?.rows ?? [])
    .flatMap((row) => (isAddress(row.url) && Object.values(row).includes(undefined) ? String(row.url) : []))
    .filter((url) => URL.parse(url)?.origin === new URL(kept.draft.origin).origin)
    .slice(0, MOST_CHECKED);
  const isStale = result !== undefined && result.key !== key;
  return (
    <div className="finish" ref={card}>
      <Card
        title={<Step number={4}>Query it</Step>}
        actions={
          <>
            {kept.query !== undefined && kept.query !== sample.data?.draftQuery && (
              <Button kind="quiet" onClick={() => keep(kept.id, { query: undefined })}>
                Select every field
              </Button>
            )}
            <LinkButton kind="quiet" icon="external" href={graphiqlHref(query)} target="_blank" rel="noreferrer">
              GraphiQL
            </LinkButton>
          </>
        }
      >
        <div className="troubles">
          <Notice trouble={sample.error} />
          {isBehind && (
            <Notice
              tone="warn"
              trouble={{ message: 'This asks the source as it was saved, without the changes above.' }}
            />
          )}
        </div>
        <textarea
          className="mono"
          aria-label="Query"
          spellCheck={false}
          rows={Math.min(Math.max(query.trimEnd().split('\n').length, 4), 16)}
          value={query}
          onChange={({ target }) => keep(kept.id, { query: target.value })}
          onKeyDown={({ key: pressed, ctrlKey, metaKey }) =>
            pressed === 'Enter' && (ctrlKey || metaKey) && read(query, key, MOST_ROWS.asked)
          }
        />
        <div className="row runner">
          {result?.isBusy ? (
            <Button onClick={stop}>Stop</Button>
          ) : (
            <Button icon="play" disabled={!query.trim()} onClick={() => read(query, key, MOST_ROWS.asked)}>
              Read all rows
            </Button>
          )}
          <p className="row grow muted" role="status">
            {result?.isBusy && <span className="spinner" />}
            {isStale ? 'These rows are from before the last change.' : result && summaryOf(result)}
          </p>
          <Button kind="primary" icon="saved" disabled={!query.trim()} onClick={() => setKeeping(true)}>
            Keep as a dataset
          </Button>
        </div>
        <div className="troubles">
          <Notice trouble={result?.error} />
          {failure && (
            <Notice trouble={{ code: failure.code, message: said.replace(ASKS, '') }}>
              {failedPages.length > 0 ? (
                <Button onClick={() => onCheck(failedPages)}>Correct it above</Button>
              ) : (
                ASKS.test(said) && <LinkButton href={href(['review'])}>Answer under Review</LinkButton>
              )}
            </Notice>
          )}
          <Notices troubles={[...new Map(warnings.map((each) => [each.code, each])).values()]} tone="warn" />
        </div>
        {Boolean(result?.rows.length) && (
          <div className={isStale ? 'result stale' : 'result'}>
            <Rows rows={result?.rows ?? []} />
          </div>
        )}
      </Card>
      {isKeeping && (
        <KeepRows
          name={name}
          document={query}
          columns={Object.keys(result?.rows[0] ?? {})}
          onClose={() => setKeeping(false)}
        />
      )}
    </div>
  );
}

function summaryOf({ rows, end, error, isBusy }: AllRows): string {
  const count = counted(rows.length, 'row');
  if (isBusy) return `${count} so far…`;
  if (!end) return error && !rows.length ? '' : `Stopped after ${count}. There may be more.`;
  return end.failed
    ? `${count}, with ${counted(end.failed, 'failure')}.`
    : rows.length > 1
      ? `All ${count}.`
      : `${count}.`;
}

interface KeepProps {
  name: string;
  document: string;
  columns: string[];
  onClose(): void;
}

function KeepRows({ name: offered, document, columns, onClose }: KeepProps): ReactNode {
  const save = useAction(async (values: FormData) => {
    const [name = '', key, schedule] = ['name', 'key', 'schedule'].map((part) => textIn(values, part).trim());
    if ((await request(DraftDataset, { name })).dataset)
      throw new Error(`There is a dataset "${name}" already. Give another name.`);
    await request(KeepDraftRows, { name, document, key: key ? [key] : undefined, schedule: schedule || undefined });
    await request(SyncDraftRows, { name });
    go(['datasets', name]);
  });
  return (
    <Dialog title="Keep as a dataset" onClose={onClose}>
      <Form className="stack" onSend={save.run}>
        <p className="muted">Its rows are stored with their history, and each sync tells you what has changed.</p>
        <Labelled label="Name">
          <input name="name" required spellCheck={false} defaultValue={offered} />
        </Labelled>
        <Labelled label="Sync">
          <select name="schedule">
            {Object.entries(SCHEDULES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </Labelled>
        <Labelled label="A row is known by" hint="A row whose key changes counts as removed and added.">
          <select name="key">
            {/* Rows with no page of their own have no key but the one that is chosen. */}
            {(!columns.length || columns.includes('url')) && <option value="">Its address or its own key</option>}
            {columns
              .filter((column) => column !== 'url')
              .map((column) => (
                <option key={column}>{column}</option>
              ))}
          </select>
        </Labelled>
        <Notice trouble={save.error} />
        <footer>
          <CancelButton />
          <Button type="submit" kind="primary" isBusy={save.isBusy}>
            Keep it
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { request } from '../../api/client.js';
import { useAction, useLive, useMutation, usePolling } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { DatasetDetailsQuery } from '../../generated/graphql.js';
import { Time } from '../../parts/badges.js';
import { Code, JsonCode } from '../../parts/code.js';
import { Button } from '../../parts/controls.js';
import { RemoveButton } from '../../parts/dialog.js';
import { Card, Facts, Screen } from '../../parts/layout.js';
import { Empty, Loaded, Notice } from '../../parts/states.js';
import { go, href, useRoute } from '../../route.js';
import { Changes } from './changes.js';
import { DatasetEditor, StartSync } from './editor.js';
import { History } from './history.js';
import { DatasetRows } from './rows.js';
import { Schedule } from './schedule.js';
import { LastSync, SyncState, SyncSummary } from './sync.js';
import { Webhook, WebhookBadge } from './webhook.js';

const DatasetDetails = graphql(`
  query DatasetDetails($name: ID!) {
    dataset(name: $name) {
      name document variables key schedule skipUnchanged columns count seq keptAfter syncedAt nextSyncAt
      progress { read added changed removed failed rereading }
      lastSync { id status createdAt finishedAt output cost { ...Cost } failure { ...Failure } warnings { code message } }
      webhook { origin signed delivered failure retryAt }
      deliveries { first last origin at ms tries accepted failure }
    }
  }
`);
const DeleteDataset = graphql(`mutation DeleteDataset($name: ID!) { removeDataset(name: $name) }`);

export type Dataset = NonNullable<DatasetDetailsQuery['dataset']>;

const TABS: Record<string, { title: string; show(dataset: Dataset, edit: () => void): ReactNode }> = {
  rows: { title: 'Rows', show: (dataset) => <DatasetRows dataset={dataset} /> },
  changes: { title: 'Changes', show: (dataset) => <Changes dataset={dataset} /> },
  history: { title: 'History', show: (dataset) => <History dataset={dataset} /> },
  webhook: { title: 'Webhook', show: (dataset, edit) => <Webhook dataset={dataset} onEdit={edit} /> },
  query: { title: 'Query', show: (dataset) => <Definition dataset={dataset} /> },
};

export function DatasetScreen({ name }: { name: string }): ReactNode {
  const answer = useLive(DatasetDetails, { name });
  const dataset = answer.data?.dataset;
  const wanted = useRoute().parameters.get('show');
  const tab = Object.keys(TABS).find((each) => each === wanted) ?? 'rows';
  const [isEditing, setEditing] = useState(false);
  const sync = useMutation(StartSync);
  const remove = useAction(async () => {
    await request(DeleteDataset, { name });
    go(['datasets']);
    return true;
  });
  const isSyncing = Boolean(dataset?.lastSync && !dataset.lastSync.finishedAt);
  usePolling(isSyncing || Boolean(dataset?.webhook && dataset.webhook.delivered < dataset.seq));
  return (
    <Screen
      title={name}
      above={{ title: 'Datasets', href: href(['datasets']) }}
      actions={
        dataset && (
          <>
            <RemoveButton what={`the dataset ${name}`} action={remove} input={undefined}>
              Its {counted(dataset.count, 'row')} and all of their history are deleted, and cannot be brought back.
            </RemoveButton>
            <Button onClick={() => setEditing(true)}>Edit</Button>
            <Button kind="primary" icon="reload" isBusy={sync.isBusy || isSyncing} onClick={() => sync.run({ name })}>
              Sync now
            </Button>
          </>
        )
      }
    >
      <Notice trouble={sync.error} />
      <Loaded answer={answer}>
        {() =>
          dataset ? (
            <>
              <Summary dataset={dataset} />
              <SyncState dataset={dataset} />
              <nav className="tabs" aria-label="Parts of the dataset">
                {Object.entries(TABS).map(([show, { title }]) => (
                  <a key={show} href={href(['datasets', name], { show })} aria-current={show === tab || undefined}>
                    {title}
                  </a>
                ))}
              </nav>
              {TABS[tab]?.show(dataset, () => setEditing(true))}
              {isEditing && <DatasetEditor old={dataset} onClose={() => setEditing(false)} />}
            </>
          ) : (
            <Empty icon="dataset" title={`There is no dataset "${name}"`}>
              <p>It may have been removed, or the address is mistyped.</p>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function Summary({ dataset }: { dataset: Dataset }): ReactNode {
  const { count, lastSync, syncedAt } = dataset;
  const facts = {
    Rows: count.toLocaleString('en'),
    'Last sync': <LastSync run={lastSync} />,
    'Last read whole': syncedAt ? <Time at={syncedAt} /> : <span className="faint">Never</span>,
    Schedule: <Schedule dataset={dataset} />,
    Webhook: <WebhookBadge dataset={dataset} />,
  };
  return (
    <Card>
      <div className="padded">
        <Facts facts={facts} />
      </div>
      {lastSync?.finishedAt && <SyncSummary run={lastSync} />}
    </Card>
  );
}

function Definition({ dataset: { name, document, variables, key, skipUnchanged } }: { dataset: Dataset }): ReactNode {
  const facts = {
    Key: key?.join(', ') ?? "The entity's own",
    'Detail pages': skipUnchanged ? 'Skipped for a row that its list shows as before' : 'Read in every sync',
    'Parquet, SQLite or PostgreSQL': <code>sitegraph dataset export {name} --to …</code>,
  };
  return (
    <Card title="Query">
      <Code>{document}</Code>
      {Boolean(variables) && <JsonCode value={variables} />}
      <div className="padded">
        <Facts facts={facts} />
      </div>
    </Card>
  );
}

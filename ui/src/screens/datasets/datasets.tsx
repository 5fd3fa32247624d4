import { type ReactNode, useState } from 'react';
import { useLive } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Button } from '../../parts/controls.js';
import { Card, Screen, Table } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { href } from '../../route.js';
import { DatasetEditor } from './editor.js';
import { Schedule } from './schedule.js';
import { LastSync } from './sync.js';
import { WebhookBadge } from './webhook.js';

const AllDatasets = graphql(`
  query AllDatasets {
    datasets {
      name count seq schedule nextSyncAt
      lastSync { status createdAt finishedAt }
      webhook { origin signed delivered failure retryAt }
    }
    sources { sampleQuery }
  }
`);

export function Datasets(): ReactNode {
  const answer = useLive(AllDatasets, {});
  const [isAdding, setAdding] = useState(false);
  // A dataset reads its list to the end, so a `first` would only mislead.
  const sample = answer.data?.sources
    .find(({ sampleQuery }) => sampleQuery)
    ?.sampleQuery?.replace(/\(first: \d+\)|, first: \d+(?=\))|\n +end$/gm, '');
  const add = (
    <Button kind="primary" icon="plus" disabled={!answer.data} onClick={() => setAdding(true)}>
      New dataset
    </Button>
  );
  return (
    <Screen title="Datasets" about="Queries whose rows are kept, with their history." actions={add}>
      <Loaded answer={answer}>
        {({ datasets }) =>
          datasets.length ? (
            <Card>
              <Table isStacked columns={['Dataset', 'Size', 'Last sync', 'Schedule', 'Webhook']}>
                {datasets.map((dataset) => (
                  <tr key={dataset.name} className="linked">
                    <td>
                      <a href={href(['datasets', dataset.name])}>{dataset.name}</a>
                    </td>
                    <td>{counted(dataset.count, 'row')}</td>
                    <td>
                      <LastSync run={dataset.lastSync} />
                    </td>
                    <td>
                      <Schedule dataset={dataset} />
                    </td>
                    <td>
                      <WebhookBadge dataset={dataset} />
                    </td>
                  </tr>
                ))}
              </Table>
            </Card>
          ) : (
            <Empty icon="dataset" title="No datasets yet">
              <p>Keep a query's rows, read them again on a schedule, and see what has changed.</p>
              {add}
            </Empty>
          )
        }
      </Loaded>
      {isAdding && <DatasetEditor start={{ document: sample }} onClose={() => setAdding(false)} />}
    </Screen>
  );
}

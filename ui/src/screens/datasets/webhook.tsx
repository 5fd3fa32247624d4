import type { ReactNode } from 'react';
import { useMutation } from '../../api/hooks.js';
import { counted, duration } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Badge, Nothing, Time, Upcoming } from '../../parts/badges.js';
import { Button } from '../../parts/controls.js';
import { Card, Facts, Table } from '../../parts/layout.js';
import { Empty, Notice } from '../../parts/states.js';
import { href } from '../../route.js';
import type { Dataset } from './dataset.js';

const RetryWebhook = graphql(`mutation RetryWebhook($name: ID!) { retryWebhook(name: $name) { name } }`);

export function WebhookBadge({ dataset: { webhook, seq } }: { dataset: Pick<Dataset, 'webhook' | 'seq'> }): ReactNode {
  if (!webhook) return <Nothing />;
  const behind = seq - webhook.delivered;
  if (webhook.failure) return <Badge tone="bad">Failing, {behind.toLocaleString('en')} behind</Badge>;
  return behind ? (
    <Badge tone="busy">Sending {behind.toLocaleString('en')}</Badge>
  ) : (
    <Badge tone="good">Up to date</Badge>
  );
}

export function Webhook({ dataset, onEdit }: { dataset: Dataset; onEdit(): void }): ReactNode {
  const { name, webhook, deliveries } = dataset;
  const retry = useMutation(RetryWebhook);
  return (
    <>
      {webhook ? (
        <Card
          title="Webhook"
          actions={
            webhook.failure && (
              <Button icon="reload" isBusy={retry.isBusy} onClick={() => retry.run({ name })}>
                Try now
              </Button>
            )
          }
        >
          <div className="padded stack">
            <Facts
              facts={{
                Receiver: webhook.origin,
                State: <WebhookBadge dataset={dataset} />,
                Messages: webhook.signed ? 'Signed' : 'Not signed',
                'Next try': webhook.retryAt ? <Upcoming at={webhook.retryAt} /> : <Nothing />,
              }}
            />
            <Notice trouble={retry.error ?? (webhook.failure ? { message: webhook.failure } : undefined)} />
          </div>
        </Card>
      ) : (
        <Empty icon="external" title="No webhook">
          <p>Give an address, and it is sent every change from then on, in order, until it has accepted each.</p>
          <Button onClick={onEdit}>Add a webhook</Button>
        </Empty>
      )}
      {(webhook || deliveries.length > 0) && (
        <Card
          title={
            <>
              Deliveries <small>the latest messages</small>
            </>
          }
        >
          <Table isStacked columns={['Last try', 'Changes', 'Result', 'Tries', 'Took', 'Failure']}>
            {deliveries.map(({ first, last, origin, at, ms, tries, accepted, failure }) => (
              <tr key={`${origin} ${first} ${at}`}>
                <td className="fit muted">
                  <Time at={at} />
                </td>
                <td className="fit">
                  <a href={href(['datasets', name], { show: 'changes', to: String(last) })}>
                    {counted(last - first + 1, 'change')}, to number {last}
                  </a>
                </td>
                <td className="fit">
                  <Badge tone={accepted ? 'good' : 'bad'}>{accepted ? 'Accepted' : 'Failed'}</Badge>
                </td>
                <td className="fit">{counted(tries, 'try', 'tries')}</td>
                <td className="fit muted">{duration(ms)}</td>
                <td className="muted whole-row">
                  {failure ? `${accepted ? 'Earlier: ' : ''}${failure}` : <Nothing />}
                </td>
              </tr>
            ))}
          </Table>
          {!deliveries.length && <p className="none">Nothing has been sent yet. The next change will be.</p>}
        </Card>
      )}
    </>
  );
}

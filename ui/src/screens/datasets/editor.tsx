import type { ReactNode } from 'react';
import { GatewayError, request } from '../../api/client.js';
import { useAction, useQuery } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Button, Check, Form, Labelled, textIn } from '../../parts/controls.js';
import { CancelButton, Dialog, type Loss, useSaving } from '../../parts/dialog.js';
import { QueryField } from '../../parts/query-field.js';
import { Notice } from '../../parts/states.js';
import { go } from '../../route.js';
import type { Dataset } from './dataset.js';

const DatasetNames = graphql(`query DatasetNames { datasets { name count } }`);
const StoreDataset = graphql(`
  mutation StoreDataset(
    $name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String
    $webhook: URL, $webhookSecret: String, $keepWebhook: Boolean, $skipUnchanged: Boolean
  ) {
    saveDataset(
      name: $name, document: $document, variables: $variables, key: $key, schedule: $schedule
      webhook: $webhook, webhookSecret: $webhookSecret, keepWebhook: $keepWebhook, skipUnchanged: $skipUnchanged
    ) { name }
  }
`);
export const StartSync = graphql(`mutation StartSync($name: ID!) { syncDataset(name: $name) { id } }`);

interface EditorProps {
  /** What a new dataset starts from. */
  start?: Partial<Pick<Dataset, 'name' | 'document' | 'variables'>>;
  old?: Dataset;
  onClose(): void;
}

function variablesIn(text?: string): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new GatewayError(`The variables are not JSON: ${(error as Error).message}`, 'BAD_INPUT');
  }
}

const filled = (values: FormData, name: string): string | undefined => textIn(values, name).trim() || undefined;
const keyIn = (values: FormData): string[] | undefined =>
  filled(values, 'key')
    ?.split(/[\s,]+/)
    .filter(Boolean);

/** A new dataset is synced at once, and opened. */
export function DatasetEditor({ start, old, onClose }: EditorProps): ReactNode {
  const given: Partial<Dataset> = old ?? start ?? {};
  const names = useQuery(DatasetNames, {});
  const { save, question } = useSaving();
  const store = useAction(async (values: FormData) => {
    const name = filled(values, 'name') ?? '';
    await request(StoreDataset, {
      name,
      document: textIn(values, 'document'),
      variables: variablesIn(filled(values, 'variables')),
      key: keyIn(values),
      schedule: filled(values, 'schedule'),
      webhook: filled(values, 'webhook'),
      webhookSecret: filled(values, 'secret'),
      keepWebhook: !values.has('unhook'),
      skipUnchanged: values.has('skip'),
    });
    if (!old) await request(StartSync, { name });
    onClose();
    if (!old) go(['datasets', name]);
  });

  function lossOf(values: FormData): Loss | undefined {
    const name = filled(values, 'name');
    const taken = old ? undefined : names.data?.datasets.find((each) => each.name === name);
    if (taken) {
      const text = `It exists already. Its query and schedule are replaced, and those of its ${counted(taken.count, 'row')} that the new query does not give are removed.`;
      return { title: `Replace the dataset ${name}?`, yes: 'Replace it', text };
    }
    const losses = [
      old && String(old.key ?? '') !== String(keyIn(values) ?? '')
        ? 'Under a new key, the next sync removes every row and adds it anew, so each history starts again.'
        : [],
      old?.webhook && (values.has('unhook') || filled(values, 'webhook'))
        ? `The webhook at ${old.webhook.origin} is ${filled(values, 'webhook') ? 'replaced' : 'removed'}. Its address and secret cannot be shown again.`
        : [],
    ].flat();
    return losses.length ? { title: `Change ${name}?`, yes: 'Change it', text: losses.join(' ') } : undefined;
  }

  return (
    <Dialog title={old ? `Edit ${old.name}` : 'New dataset'} onClose={onClose}>
      <Form className="stack" autoComplete="off" onSend={(values) => save(lossOf(values), () => store.run(values))}>
        <div className="inputs">
          <Labelled label="Name" hint="A letter, then letters, digits and _.">
            <input name="name" required defaultValue={given.name} readOnly={Boolean(old)} />
          </Labelled>
          <Labelled label="Schedule" hint="15m, 6h, 1d or cron, in UTC. Optional.">
            <input name="schedule" defaultValue={given.schedule ?? ''} />
          </Labelled>
        </div>
        <QueryField document={given.document ?? ''} trouble={store.error} rows={9} />
        <div className="inputs">
          <Labelled
            label="Webhook"
            hint={
              old?.webhook
                ? `The one at ${old.webhook.origin} stays unless you give another.`
                : 'It is sent each change. Optional.'
            }
          >
            <input name="webhook" type="url" placeholder="https://" />
          </Labelled>
          <Labelled label="Its secret" hint="whsec_…, to sign the messages.">
            <input name="secret" type="password" autoComplete="new-password" />
          </Labelled>
        </div>
        {old?.webhook && <Check name="unhook">Remove the webhook</Check>}
        <details open={Boolean(given.variables ?? given.key)}>
          <summary className="muted">Variables, key and detail pages</summary>
          <div className="stack folded">
            <Labelled label="Variables" hint="As JSON.">
              <textarea
                name="variables"
                className="mono"
                rows={2}
                defaultValue={JSON.stringify(given.variables ?? undefined)}
              />
            </Labelled>
            <Labelled label="Key" hint="The fields that tell rows apart, if not the entity's own key.">
              <input name="key" defaultValue={given.key?.join(', ')} />
            </Labelled>
            <Check name="skip" defaultChecked={given.skipUnchanged}>
              Load no detail page for a row that its list shows as before
            </Check>
          </div>
        </details>
        <Notice trouble={store.error ?? names.error} />
        <footer>
          <CancelButton />
          <Button type="submit" kind="primary" disabled={!names.data} isBusy={store.isBusy}>
            {old ? 'Save' : 'Save and sync'}
          </Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

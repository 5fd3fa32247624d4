import { type ReactNode, useState } from 'react';
import { GatewayError, type Reply } from '../api/client.js';
import { useAction, useLive, useMutation } from '../api/hooks.js';
import { graphql } from '../generated/gql.js';
import type { SavedQueriesQuery } from '../generated/graphql.js';
import { Code } from '../parts/code.js';
import { Button, CopyButton, Form, Labelled, textIn } from '../parts/controls.js';
import { Dialog, RemoveButton } from '../parts/dialog.js';
import { ExportLinks } from '../parts/export.js';
import { Card, Screen } from '../parts/layout.js';
import { ReplyView } from '../parts/reply.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { go, href, search } from '../route.js';

const SavedQueries = graphql(`
  query SavedQueries {
    savedQueries { name document variables { name type required } }
    sources { sampleQuery }
  }
`);
const SaveQuery = graphql(`
  mutation SaveQuery($name: ID!, $document: String!) { saveQuery(name: $name, document: $document) { name } }
`);
const RemoveQuery = graphql(`mutation RemoveQuery($name: ID!) { removeQuery(name: $name) }`);

type Saved = SavedQueriesQuery['savedQueries'][number];
type Edited = Pick<Saved, 'name' | 'document'>;

export function Queries({ name }: { name?: string }): ReactNode {
  const answer = useLive(SavedQueries, {});
  const [edited, setEdited] = useState<Edited>();
  const { savedQueries = [], sources = [] } = answer.data ?? {};
  const current = savedQueries.find((query) => query.name === name) ?? savedQueries[0];
  const sample = sources.find(({ sampleQuery }) => sampleQuery)?.sampleQuery ?? '';
  const add = (
    <Button kind="primary" icon="plus" onClick={() => setEdited({ name: '', document: sample })}>
      New query
    </Button>
  );
  return (
    <Screen
      title="Saved queries"
      about="Each is an address that gives JSON or CSV, for a script or a spreadsheet."
      actions={add}
    >
      <Loaded answer={answer}>
        {() =>
          current ? (
            <div className="listed">
              <nav className="card list" aria-label="Saved queries">
                {savedQueries.map((query) => (
                  <a
                    key={query.name}
                    href={href(['queries', query.name])}
                    aria-current={query === current || undefined}
                  >
                    {query.name}
                  </a>
                ))}
              </nav>
              <QueryView key={current.name + current.document} query={current} onEdit={() => setEdited(current)} />
            </div>
          ) : (
            <Empty icon="saved" title="No saved queries yet">
              <p>Save a query, and its variables become the parameters of an address.</p>
              {add}
            </Empty>
          )
        }
      </Loaded>
      {edited && (
        <Editor query={edited} taken={savedQueries.map((query) => query.name)} onClose={() => setEdited(undefined)} />
      )}
    </Screen>
  );
}

/** It runs by its address, so that what is shown is what a script would get. */
async function fetchReply(address: string): Promise<Reply> {
  return fetch(address)
    .then((response) => response.json())
    .catch(() => {
      throw new GatewayError('The gateway does not answer.');
    });
}

function QueryView({ query: { name, document, variables }, onEdit }: { query: Saved; onEdit(): void }): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const reply = useAction(fetchReply);
  const remove = useMutation(RemoveQuery);
  const path = `api/queries/${encodeURIComponent(name)}`;
  const address = new URL(path + search(values), location.origin + location.pathname).href;
  const isComplete = variables.every((variable) => !variable.required || values[variable.name]);
  return (
    <div className="stack">
      <Card
        title={name}
        actions={
          <>
            <RemoveButton what={`the query ${name}`} action={remove} input={{ name }}>
              Its address will stop working.
            </RemoveButton>
            <Button onClick={onEdit}>Edit</Button>
          </>
        }
      >
        <Code>{document}</Code>
        <Form className="padded stack" onSend={() => reply.run(address)}>
          {variables.length > 0 && (
            <div className="inputs">
              {variables.map((variable) => (
                <Labelled key={variable.name} label={variable.name}>
                  <input
                    required={variable.required}
                    placeholder={variable.type}
                    onChange={({ target }) => setValues({ ...values, [variable.name]: target.value })}
                  />
                </Labelled>
              ))}
            </div>
          )}
          <code className="muted">GET {address}</code>
          <div className="row">
            <Button type="submit" kind="primary" icon="play" isBusy={reply.isBusy}>
              Run
            </Button>
            {isComplete && <ExportLinks path={path} name={name} parameters={values} />}
            <span className="grow" />
            <CopyButton text={address} label="Copy address" />
          </div>
        </Form>
      </Card>
      <ReplyView action={reply} />
    </div>
  );
}

function Editor({ query, taken, onClose }: { query: Edited; taken: string[]; onClose(): void }): ReactNode {
  const save = useMutation(SaveQuery);
  const [name, setName] = useState(query.name);
  const replaces = name !== query.name && taken.includes(name);
  async function send(values: FormData): Promise<void> {
    if (!(await save.run({ name, document: textIn(values, 'document') }))) return;
    onClose();
    go(['queries', name]);
  }
  return (
    <Dialog title={query.name ? `Edit ${query.name}` : 'New query'} onClose={onClose}>
      <Form className="stack" onSend={send}>
        <Labelled label="Name" hint={replaces ? 'A query has this name already.' : undefined}>
          <input
            required
            value={name}
            readOnly={Boolean(query.name)}
            onChange={({ target }) => setName(target.value)}
          />
        </Labelled>
        <Labelled label="Query">
          <textarea
            name="document"
            className="mono"
            rows={14}
            required
            spellCheck={false}
            defaultValue={query.document}
          />
        </Labelled>
        <Notice trouble={save.error} />
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind="primary" isBusy={save.isBusy}>
            {replaces ? 'Replace it' : 'Save'}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

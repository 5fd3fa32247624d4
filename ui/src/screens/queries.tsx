import { type ReactNode, useState } from 'react';
import { addressOf, replyOf, request, send } from '../api/client.js';
import { useAction, useLive, useMutation } from '../api/hooks.js';
import { graphql } from '../generated/gql.js';
import type { SavedQueriesQuery } from '../generated/graphql.js';
import { Code } from '../parts/code.js';
import { Button, CopyButton, Form, Labelled, textIn } from '../parts/controls.js';
import { CancelButton, Dialog, RemoveButton, useSaving } from '../parts/dialog.js';
import { ExportLinks } from '../parts/export.js';
import { Card, Screen } from '../parts/layout.js';
import { QueryField } from '../parts/query-field.js';
import { ReplyView } from '../parts/reply.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { go, href, search } from '../route.js';
import { DatasetEditor } from './datasets/editor.js';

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
type Edited = Pick<Saved, 'name' | 'document'> & { isNew?: boolean };

export function Queries({ name }: { name?: string }): ReactNode {
  const answer = useLive(SavedQueries, {});
  const [edited, setEdited] = useState<Edited>();
  const { savedQueries = [], sources = [] } = answer.data ?? {};
  const current = savedQueries.find((query) => query.name === (name ?? query.name));
  const sample = sources.find(({ sampleQuery }) => sampleQuery)?.sampleQuery ?? '';
  const add = (
    <Button kind="primary" icon="plus" onClick={() => setEdited({ name: '', document: sample, isNew: true })}>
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
          savedQueries.length || name ? (
            <div className="listed">
              <nav className="card list" aria-label="Saved queries" hidden={!savedQueries.length}>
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
              {current ? (
                <QueryView key={current.name} query={current} onEdit={() => setEdited(current)} />
              ) : (
                <Empty icon="saved" title={`There is no saved query "${name}"`}>
                  <p>It may have been removed, or the address is mistyped.</p>
                  <Button icon="plus" onClick={() => setEdited({ name: name ?? '', document: sample, isNew: true })}>
                    Save one under this name
                  </Button>
                </Empty>
              )}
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

/** The variables that have been filled in, as JSON. */
function typed(variables: Saved['variables'], texts: Record<string, string | undefined>): object | undefined {
  const entries = variables.flatMap(({ name, type }) => {
    const text = texts[name];
    if (!text) return [];
    const isNumber = /Int|Float/.test(type) && Number.isFinite(Number(text));
    return [[name, isNumber ? Number(text) : /Boolean/.test(type) ? text === 'true' : text]];
  });
  return entries.length ? Object.fromEntries(entries) : undefined;
}

function QueryView({ query: { name, document, variables }, onEdit }: { query: Saved; onEdit(): void }): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const [asked, setAsked] = useState<{ address: string; document: string }>();
  const [isKeeping, setKeeping] = useState(false);
  // It runs by its address, so that what is shown is what a script would get.
  const reply = useAction(async (address: string) => {
    setAsked({ address, document });
    return replyOf(await send(address));
  });
  const remove = useAction(async () => {
    await request(RemoveQuery, { name });
    go(['queries']);
    return true;
  });
  const path = `api/queries/${encodeURIComponent(name)}`;
  const given = Object.fromEntries(variables.map((variable) => [variable.name, values[variable.name]]));
  const address = addressOf(path + search(given));
  const changed = asked?.document !== document ? 'query has' : asked.address !== address && 'variables have';
  const isComplete = variables.every((variable) => !variable.required || values[variable.name]);
  return (
    <div className="stack">
      <Card
        title={name}
        actions={
          <>
            <RemoveButton what={`the query ${name}`} action={remove} input={undefined}>
              Its address will stop working.
            </RemoveButton>
            <Button icon="dataset" onClick={() => setKeeping(true)}>
              Keep as a dataset
            </Button>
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
                    value={values[variable.name] ?? ''}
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
            {isComplete && <ExportLinks path={path} name={name} parameters={given} />}
            <span className="grow" />
            <CopyButton text={address} label="Copy address" />
          </div>
        </Form>
      </Card>
      <ReplyView
        action={reply}
        outdated={changed ? `The ${changed} changed since this result. Run it again.` : undefined}
      />
      {isKeeping && (
        <DatasetEditor
          start={{ name: name.replace(/\W/g, '_'), document, variables: typed(variables, given) }}
          onClose={() => setKeeping(false)}
        />
      )}
    </div>
  );
}

function Editor({ query, taken, onClose }: { query: Edited; taken: string[]; onClose(): void }): ReactNode {
  const store = useMutation(SaveQuery);
  const { save, question } = useSaving();
  function submit(values: FormData): void {
    const name = textIn(values, 'name').trim();
    const replacing = {
      title: `Replace the query ${name}?`,
      yes: 'Replace it',
      text: 'A query has this name already.',
    };
    save(query.isNew && taken.includes(name) ? replacing : undefined, async () => {
      if (!(await store.run({ name, document: textIn(values, 'document') }))) return;
      onClose();
      go(['queries', name]);
    });
  }
  return (
    <Dialog title={query.isNew ? 'New query' : `Edit ${query.name}`} onClose={onClose}>
      <Form className="stack" onSend={submit}>
        <Labelled label="Name">
          <input name="name" required defaultValue={query.name} readOnly={!query.isNew} />
        </Labelled>
        <QueryField document={query.document} trouble={store.error} />
        <Notice trouble={store.error} />
        <footer>
          <CancelButton />
          <Button type="submit" kind="primary" isBusy={store.isBusy}>
            Save
          </Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

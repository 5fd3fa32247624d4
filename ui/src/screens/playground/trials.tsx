import { type ReactNode, useState } from 'react';
import { type Answer, useQuery } from '../../api/hooks.js';
import { counted, isRecord, pathOf } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { PageExample, TryDraftQuery } from '../../generated/graphql.js';
import { Badge } from '../../parts/badges.js';
import { Button, Form, textIn } from '../../parts/controls.js';
import { Rows, Value } from '../../parts/data.js';
import { Card, Table } from '../../parts/layout.js';
import { Loaded, Notice, Notices } from '../../parts/states.js';

const TryDraft = graphql(`
  query TryDraft($url: URL!, $profile: ID, $schema: JSON!, $examples: [PageExample!]) {
    page(url: $url, profile: $profile) {
      extract(schema: $schema, examples: $examples) { data provenance { ...Provenance } failures { ...Failure } }
    }
  }
`);

/** What `SourceDraft.trial` holds. A list's schema is an array's. */
export interface Trial {
  schema: { type: 'object'; properties: object } | { type: 'array' };
  examples: PageExample[];
}

interface TrialProps {
  trial: Trial;
  url: string;
  profile?: string | null;
}

const NO_PAGE = { message: 'The site has no such page.' };

function useTrial({ trial: { schema, examples }, url, profile }: TrialProps): Answer<TryDraftQuery> {
  return useQuery(TryDraft, { url, profile, schema, examples });
}

/** The draft at work on the page that it was learned from, and on others. */
export function Trials({ urls: found, ...rest }: Omit<TrialProps, 'url'> & { urls: string[] }): ReactNode {
  const [added, setAdded] = useState<string[]>([]);
  const urls = [...new Set([...found, ...added])];
  const { schema } = rest.trial;
  const names = schema.type === 'object' ? Object.keys(schema.properties) : [];
  function add(values: FormData): void {
    const address = textIn(values, 'url').trim();
    setAdded([...added, URL.canParse(address, found[0]) ? new URL(address, found[0]).href : address]);
  }
  return (
    <Card
      title={schema.type === 'array' ? 'The rows that it reads' : 'On this page and others like it'}
      actions={
        <Form className="row" key={added.length} onSend={add}>
          <input name="url" aria-label="Another page" placeholder="Another page's address" required />
          <Button type="submit">Try it</Button>
        </Form>
      }
    >
      {schema.type === 'array' ? (
        urls.map((url) => <ListTrial key={url} url={url} {...rest} />)
      ) : (
        <Table columns={['Page', ...names]}>
          {urls.map((url) => (
            <RecordTrial key={url} url={url} names={names} {...rest} />
          ))}
        </Table>
      )}
      {urls.length === 1 && (
        <p className="padded muted">
          {schema.type === 'array'
            ? 'These are the rows that the page shows at first. Paging by a button or by scrolling is learned with the source.'
            : 'No page like this one was found. Give the address of one, to check the source on it.'}
        </p>
      )}
    </Card>
  );
}

function RecordTrial({ names, ...props }: TrialProps & { names: string[] }): ReactNode {
  const answer = useTrial(props);
  const { data, failures = [], provenance = [] } = answer.data?.page?.extract ?? {};
  const cell = (name: string): ReactNode => {
    const failure = failures.find(({ field }) => field === name);
    if (!failure) return <Value value={isRecord(data) ? data[name] : undefined} />;
    return (
      <details className="failure">
        <summary>
          <Badge tone="bad">Not read</Badge>
        </summary>
        {failure.message} If some pages have none, mark the field optional.
      </details>
    );
  };
  return (
    <tr>
      <td className="muted" title={props.url}>
        <span className="value">{pathOf(props.url)}</span>
      </td>
      {answer.data?.page ? (
        names.map((name) => (
          <td key={name} title={provenance.find(({ field }) => field === name)?.locator ?? undefined}>
            {cell(name)}
          </td>
        ))
      ) : (
        <td colSpan={names.length}>
          <Loaded answer={answer} label="Reading">
            {() => <Notice trouble={NO_PAGE} />}
          </Loaded>
        </td>
      )}
    </tr>
  );
}

function ListTrial(props: TrialProps): ReactNode {
  const answer = useTrial(props);
  const { data, failures } = answer.data?.page?.extract ?? {};
  const rows = Array.isArray(data) ? data.filter(isRecord) : undefined;
  return (
    <section className="trial">
      <h3>
        {pathOf(props.url)} {rows && <small>{counted(rows.length, 'row')}</small>}
      </h3>
      <Loaded answer={answer} label="Reading">
        {({ page }) => (rows ? <Rows rows={rows} /> : <Notices troubles={page ? failures : [NO_PAGE]} />)}
      </Loaded>
    </section>
  );
}

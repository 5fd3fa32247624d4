import { type ReactNode, useState } from 'react';
import type { Document } from '../../api/client.js';
import { useQuery } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { Button } from '../../parts/controls.js';
import { textOf, Value } from '../../parts/data.js';
import { ExportLinks } from '../../parts/export.js';
import { Icon } from '../../parts/icon.js';
import { Card, type Heading, Table } from '../../parts/layout.js';
import { Loading, Notice } from '../../parts/states.js';
import { go, href, useRoute } from '../../route.js';
import { GraphiqlLink } from '../sources/sources.js';
import { type Column, leavesOf, shownIn, sortLeafOf } from './columns.js';
import type { Dataset } from './dataset.js';
import { Filters } from './filters.js';
import { argumentsOf, PAGE_ROWS, parametersOf, queryOf, type View, viewIn } from './view.js';

interface Page {
  totalCount: number;
  seq: number;
  nodes: (Record<string, unknown> & { _key: unknown; _unread: string[] })[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

export function DatasetRows({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, seq } = dataset;
  const columns = shownIn(dataset.columns as Column[]);
  const view = viewIn(useRoute().parameters, columns);
  const show = (wanted: View): void => go(['datasets', name], parametersOf(wanted));

  const firstPage = queryOf(name, columns, view);
  const [turned, setTurned] = useState({ of: firstPage, cursors: [] as string[] });
  const cursors = turned.of === firstPage ? turned.cursors : [];
  const turn = (to: string[]): void => setTurned({ of: firstPage, cursors: to });
  const query = queryOf(name, columns, view, cursors.at(-1));
  const document = query as unknown as Document<{ stored: { rows: Page } }, object>;
  const { data, error, retry } = useQuery(document, {}, seq);
  const page = data?.stored.rows;

  const { where, orderBy, asOf } = argumentsOf(view);
  const start = cursors.length * PAGE_ROWS;
  return (
    <Card
      title={<>Rows {page && <small>{countText(page.totalCount, view)}</small>}</>}
      actions={
        <>
          <GraphiqlLink query={firstPage} />
          <ExportLinks
            path={`api/datasets/${name}`}
            name={name}
            formats={['csv', 'jsonl']}
            parameters={{ where: JSON.stringify(where), orderBy: JSON.stringify(orderBy), asOf }}
          />
        </>
      }
    >
      <Filters leaves={leavesOf(columns)} view={view} onChange={show} />
      <Table columns={['', ...columns.map((column) => headingOf(column, view, show))]}>
        {page?.nodes.map((row) => (
          <tr key={JSON.stringify(row._key)}>
            <td className="fit to-history">
              <a
                href={href(['datasets', name], { show: 'history', row: JSON.stringify(row._key) })}
                title="Its history"
                aria-label={`History of ${textOf(row._key)}`}
              >
                <Icon name="clock" />
              </a>
            </td>
            {columns.map(({ name: field }) => (
              <td key={field}>
                <Value value={row._unread.includes(field) ? undefined : row[field]} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {error && (
        <div className="padded">
          <Notice trouble={error}>
            <Button onClick={() => (cursors.length ? turn([]) : retry())}>Try again</Button>
          </Notice>
        </div>
      )}
      {!page && !error && <Loading />}
      {page?.totalCount === 0 && <p className="none">{emptyText(dataset, view)}</p>}
      {page && page.totalCount > PAGE_ROWS && (
        <footer>
          <p className="muted grow">
            {(start + 1).toLocaleString('en')}–{(start + page.nodes.length).toLocaleString('en')} of{' '}
            {page.totalCount.toLocaleString('en')}
            {cursors.length > 0 && !asOf && page.seq < seq && '. The rows have changed since the first page.'}
          </p>
          {cursors.length > 1 && <Button onClick={() => turn([])}>First</Button>}
          <Button disabled={!cursors.length} onClick={() => turn(cursors.slice(0, -1))}>
            Previous
          </Button>
          <Button disabled={!page.pageInfo.hasNextPage} onClick={() => turn([...cursors, page.pageInfo.endCursor])}>
            Next
          </Button>
        </footer>
      )}
    </Card>
  );
}

function countText(count: number, { filters, asOf }: View): string {
  return `${counted(count, filters.length ? 'matching row' : 'row')}${asOf ? ' at that time' : ''}`;
}

function emptyText({ lastSync }: Dataset, { filters, asOf }: View): string {
  if (filters.length) return 'No row matches.';
  if (asOf) return 'It had no rows at that time.';
  return lastSync ? 'It has no rows.' : 'It has no rows yet. Press "Sync now" to read them.';
}

/** A click sorts up, then down, then not at all. */
function headingOf(column: Column, view: View, show: (view: View) => void): string | Heading {
  const leaf = sortLeafOf(column);
  if (!leaf) return column.name;
  const own = view.sort?.leaf.name === leaf.name ? view.sort : undefined;
  const next = own?.isDescending ? undefined : { leaf, isDescending: Boolean(own) };
  return {
    sort: own && (own.isDescending ? 'descending' : 'ascending'),
    content: (
      <button
        type="button"
        className="sorter"
        title={`Sort by ${leaf.name}`}
        onClick={() => show({ ...view, sort: next })}
      >
        {column.name}
        <Icon name={own?.isDescending ? 'down' : 'up'} />
      </button>
    ),
  };
}

import { type ReactNode, useState } from 'react';
import type { ReplyError, Trouble } from '../api/client.js';
import { counted, isRecord } from '../format.js';
import { JsonCode } from './code.js';
import { Button, Choice } from './controls.js';
import { Card, Table } from './layout.js';

type Row = Record<string, unknown>;

const FIRST_ROWS = 10;
const LONGEST_UNBROKEN = 24;
const LONGEST_CELL = 300;

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(value.some(isRecord) ? '; ' : ', ');
  if (!isRecord(value)) return String(value);
  const { amount, currency, symbol } = value;
  if (typeof amount === 'string' && 'currency' in value) return `${amount} ${currency ?? symbol ?? ''}`.trim();
  const entries = Object.entries(value);
  const isFlat = entries.length > 0 && entries.every(([, part]) => typeof part !== 'object' || part === null);
  if (entries.length === 1) return textOf(entries[0]?.[1]);
  return isFlat ? entries.map(([name, part]) => `${name}: ${part}`).join(' · ') : JSON.stringify(value);
}

/** A site's value is only ever text here: never markup, and never a link. An address is never cut short. */
export function Value({ value, isWhole }: { value: unknown; isWhole?: boolean }): ReactNode {
  if (value === undefined) return <span className="faint">not read</span>;
  if (value === null) return <span className="faint">null</span>;
  if (Array.isArray(value) && !value.length) return <span className="faint">none</span>;
  const text = textOf(value);
  if (text.length <= LONGEST_UNBROKEN) return <bdi className="unbroken">{text}</bdi>;
  if (/^https?:\S+$/.test(text)) return <bdi className="url">{text}</bdi>;
  if (isWhole) return <bdi className="whole">{text}</bdi>;
  return <span className="value">{text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text}</span>;
}

/** In place of a value that failed, which must not look like one that the site does not have. */
export function Failed({ code = 'Failed', message }: Trouble): ReactNode {
  return (
    <code className="failed" title={message}>
      {code}
    </code>
  );
}

interface RowsProps {
  rows: (Row | null)[];
  /** The failure of one cell, if it has one. */
  failureAt?(index: number, column: string): Trouble | undefined;
}

export function Rows({ rows, failureAt }: RowsProps): ReactNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row ?? {})))];
  return (
    <>
      <Table columns={columns}>
        {rows.slice(0, limit).map((row, index) => (
          <tr key={index}>
            {columns.map((name) => {
              const failure = failureAt?.(index, name);
              return <td key={name}>{failure ? <Failed {...failure} /> : <Value value={row?.[name]} />}</td>;
            })}
          </tr>
        ))}
      </Table>
      {rows.length > limit && (
        <footer>
          <Button kind="quiet" onClick={() => setLimit(rows.length)}>
            Show all {counted(rows.length, 'row')}
          </Button>
        </footer>
      )}
    </>
  );
}

interface Found {
  rows: (Row | null)[];
  path: string[];
  /** The site has rows after these. */
  goesOn?: boolean;
}

/** The list in a value, if that is all the value holds. A connection's `end` and `pageInfo` are about its list. */
function rowsIn(value: unknown, path: string[] = []): Found | undefined {
  if (Array.isArray(value))
    return value.some(isRecord) && value.every((row) => row === null || isRecord(row))
      ? { rows: value, path }
      : undefined;
  if (!isRecord(value)) return undefined;
  const [only, other] = Object.keys(value);
  const key = value.nodes ? 'nodes' : other === undefined ? only : undefined;
  const found = key === undefined ? undefined : rowsIn(value[key], [...path, key]);
  const goesOn = value.end === 'LIMIT' || (isRecord(value.pageInfo) && value.pageInfo.hasNextPage === true);
  return found && { ...found, goesOn: found.goesOn || goesOn };
}

const VIEWS = [
  { value: 'table', label: 'Table' },
  { value: 'json', label: 'JSON' },
];

interface DataCardProps {
  title: ReactNode;
  value: unknown;
  actions?: ReactNode;
  /** Of the reply that `value` is the data of. */
  errors?: ReplyError[];
  /** The table, where the rows have more to show than their values. */
  table?: ReactNode;
}

export function DataCard({ title, value, actions, errors = [], table }: DataCardProps): ReactNode {
  const [view, setView] = useState('table');
  const found = rowsIn(value);
  function failureAt(index: number, column: string): Trouble | undefined {
    const cell = [...(found?.path ?? []), index, column];
    const error = errors.find(
      ({ path = [] }) => path.length >= cell.length - 1 && cell.every((step, at) => step === (path[at] ?? step)),
    );
    return error && { code: error.extensions?.code, message: error.message };
  }
  const rows = table ?? (found && <Rows rows={found.rows} failureAt={failureAt} />);
  return (
    <Card
      title={title}
      actions={
        <>
          {rows && <Choice label="View" value={view} options={VIEWS} onChange={setView} />}
          {actions}
        </>
      }
    >
      {rows && view === 'table' ? rows : <JsonCode value={value} />}
      {found?.goesOn && (
        <footer>
          <p className="muted grow">
            The list goes on after these rows. Raise <code>first</code>, or keep the query as a dataset to get them all.
          </p>
        </footer>
      )}
    </Card>
  );
}

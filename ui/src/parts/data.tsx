import { type ReactNode, useState } from 'react';
import { counted, isRecord } from '../format.js';
import { JsonCode } from './code.js';
import { Button, Choice } from './controls.js';
import { Card, Table } from './layout.js';

type Row = Record<string, unknown>;

const FIRST_ROWS = 10;
const LONGEST_UNBROKEN = 24;
const LONGEST_CELL = 300;

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  if (!isRecord(value)) return String(value);
  const { amount, currency, symbol } = value;
  if (typeof amount === 'string' && 'currency' in value) return `${amount} ${currency ?? symbol ?? ''}`.trim();
  const values = Object.values(value);
  return values.length === 1 ? textOf(values[0]) : JSON.stringify(value);
}

/** A site's value is only ever text here: never markup, and never a link. */
export function Value({ value }: { value: unknown }): ReactNode {
  if (value === undefined) return <span className="faint">not read</span>;
  if (value === null) return <span className="faint">null</span>;
  if (Array.isArray(value) && !value.length) return <span className="faint">none</span>;
  const text = textOf(value);
  if (text.length <= LONGEST_UNBROKEN) return <bdi className="unbroken">{text}</bdi>;
  return <span className="value">{text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text}</span>;
}

export function Rows({ rows }: { rows: Row[] }): ReactNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return (
    <>
      <Table columns={columns}>
        {rows.slice(0, limit).map((row, index) => (
          <tr key={index}>
            {columns.map((name) => (
              <td key={name}>
                <Value value={row[name]} />
              </td>
            ))}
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

/** The list in a value, if that is all the value holds. A connection's `end` and `pageInfo` are about its list. */
function rowsIn(value: unknown): Row[] | undefined {
  if (Array.isArray(value)) return value.length && value.every(isRecord) ? value : undefined;
  if (!isRecord(value)) return undefined;
  const [only, other] = Object.values(value);
  return rowsIn(value.nodes ?? (other === undefined ? only : undefined));
}

const VIEWS = [
  { value: 'table', label: 'Table' },
  { value: 'json', label: 'JSON' },
];

export function DataCard({
  title,
  value,
  actions,
}: {
  title: ReactNode;
  value: unknown;
  actions?: ReactNode;
}): ReactNode {
  const [view, setView] = useState('table');
  const rows = rowsIn(value);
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
      {rows && view === 'table' ? <Rows rows={rows} /> : <JsonCode value={value} />}
    </Card>
  );
}

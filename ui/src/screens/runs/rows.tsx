import { Fragment, type ReactNode, useState } from 'react';
import { counted } from '../../format.js';
import type { RunDetailsQuery } from '../../generated/graphql.js';
import { Badge, type Tone } from '../../parts/badges.js';
import { Button } from '../../parts/controls.js';
import { DataCard, Failed, Value } from '../../parts/data.js';
import { Table } from '../../parts/layout.js';
import { ProvenanceTable } from '../../parts/provenance.js';
import { Notices } from '../../parts/states.js';
import { inputText } from './runs.js';

type Row = NonNullable<NonNullable<RunDetailsQuery['run']>['rows']>[number];

const FIRST_ROWS = 20;
const STATES: Record<Row['state'], { label: string; tone: Tone; why?: string }> = {
  READ: { label: 'Read', tone: 'good' },
  PARTIAL: { label: 'Partial', tone: 'warn' },
  FAILED: { label: 'Failed', tone: 'bad' },
  MISSING: { label: 'Not found', tone: 'plain', why: 'The site has no such record.' },
  UNCHANGED: { label: 'Unchanged', tone: 'plain', why: 'The site says that what the cache has still holds.' },
};

const hasFailed = ({ state }: Row): boolean => state === 'FAILED' || state === 'PARTIAL';
const valuesOf = ({ values }: Row): Record<string, unknown> => (values ?? {}) as Record<string, unknown>;

/** Each record that a run asked for, with what became of it. A row opens on its provenance and its failures. */
export function RunRows({ rows, output }: { rows: Row[]; output: unknown }): ReactNode {
  const failed = rows.filter(hasFailed).length;
  const title = (
    <>
      Output{' '}
      <small>
        {counted(rows.length, 'row')}
        {failed > 0 && `, ${failed} with a failure`}
      </small>
    </>
  );
  return <DataCard title={title} value={output} table={rows.length ? <RowTable rows={rows} /> : undefined} />;
}

function RowTable({ rows }: { rows: Row[] }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const [open, setOpen] = useState(rows.length === 1 ? 0 : undefined);
  const fields = [
    ...new Set(
      rows.flatMap((row) => [
        ...Object.keys(valuesOf(row)),
        ...(row.values ? row.failures : []).flatMap(({ field }) => field ?? []),
      ]),
    ),
  ];
  const isShown = (row: Row, index: number): boolean => isWhole || index < FIRST_ROWS || hasFailed(row);
  return (
    <>
      <Table columns={['Row', 'Result', ...(fields.length ? fields : ['Why'])]}>
        {rows.map(
          (row, index) =>
            isShown(row, index) && (
              <Fragment key={index}>
                <tr>
                  <td className="fit">
                    <button
                      type="button"
                      className="opener"
                      aria-label={`Provenance of row ${index + 1}`}
                      aria-expanded={open === index}
                      onClick={() => setOpen(open === index ? undefined : index)}
                    >
                      {index + 1}
                    </button>
                  </td>
                  <td className="fit">
                    <Badge tone={STATES[row.state].tone}>{STATES[row.state].label}</Badge>
                  </td>
                  <Cells row={row} fields={fields} />
                </tr>
                {open === index && (
                  <tr className="opened">
                    <td colSpan={2 + (fields.length || 1)}>
                      <Origin row={row} />
                    </td>
                  </tr>
                )}
              </Fragment>
            ),
        )}
      </Table>
      {!rows.every(isShown) && (
        <footer>
          <Button kind="quiet" onClick={() => setWhole(true)}>
            Show all {counted(rows.length, 'row')}
          </Button>
        </footer>
      )}
    </>
  );
}

function Cells({ row, fields }: { row: Row; fields: string[] }): ReactNode {
  const { state, values, input, failures } = row;
  if (!values) {
    const [failure] = failures;
    return (
      <td colSpan={fields.length || 1} className="whole-row">
        <code>{inputText(input as object)}</code> {failure && <Failed {...failure} />}{' '}
        <span className="muted">{failure?.message ?? STATES[state].why}</span>
      </td>
    );
  }
  return fields.map((name) => {
    const failure = failures.find(({ field }) => field === name);
    return <td key={name}>{failure ? <Failed {...failure} /> : <Value value={valuesOf(row)[name]} />}</td>;
  });
}

function Origin({ row: { url, provenance, failures, state } }: { row: Row }): ReactNode {
  return (
    <div className="stack">
      <p className="url">
        <span className="muted">{provenance.length ? 'Read from' : 'Asked of'}</span> {url ?? "the source's API"}
      </p>
      <Notices troubles={failures} tone={state === 'FAILED' ? 'bad' : 'warn'} />
      {provenance.length > 0 && (
        <div className="card">
          <ProvenanceTable provenance={provenance} />
        </div>
      )}
    </div>
  );
}

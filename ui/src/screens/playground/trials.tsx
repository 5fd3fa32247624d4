import { type ReactNode, useState } from 'react';
import { counted, isRecord, pathOf } from '../../format.js';
import { Button } from '../../parts/controls.js';
import { Value } from '../../parts/data.js';
import { Icon } from '../../parts/icon.js';
import { Notice } from '../../parts/states.js';
import { typedAs } from './ask.js';
import { ADDRESS, type Draft, type Field, listed, type Row } from './draft.js';
import { colourOf } from './fields.js';
import { pageName } from './tabs.js';
import { type Cell, exampleOf, type Reading, type ReadRow, type Trial } from './trial.js';

const FIRST_ROWS = 5;
/** Of a later page, and of those that need a look. */
const FURTHER_ROWS = 3;
/** As `sitegraph learn` grades them. */
const SURE = 0.95;
const FAIRLY_SURE = 0.8;
const ADDRESS_FIELD: Field = { id: ADDRESS, name: ADDRESS, kind: 'url', many: false, optional: false };

interface TrialsProps {
  draft: Draft;
  trial: Trial;
  onCorrect(reading: Reading, row: ReadRow, field: Field): void;
  onOpen(url: string): void;
  onNoRow(reading: Reading, row: ReadRow): void;
  onRowAgain(url: string, row: Row): void;
}

/** What the draft reads, on its own pages and on others. */
export function Trials(props: TrialsProps): ReactNode {
  const { pages, paging } = props.trial;
  const [lists, records] = (['LIST', 'RECORD'] as const).map((shape) => pages.filter((page) => page.shape === shape));
  const firstOwn = lists?.flatMap(({ rows }) => rows).find(({ url }) => url)?.url;
  return (
    <>
      {lists?.map((reading, index) => (
        <ListTrial
          key={reading.url}
          reading={reading}
          note={index ? '' : paging ? `The next page is reached by ${paging}.` : 'No next page was found.'}
          {...props}
        />
      ))}
      {records?.length ? (
        <RecordTrial readings={records} {...props} />
      ) : (
        firstOwn && (
          <div className="row further">
            <p className="muted grow">Each row has a page of its own, which may show more.</p>
            <Button onClick={() => props.onOpen(firstOwn)}>Add fields from a row's page</Button>
          </div>
        )
      )}
    </>
  );
}

function columnsOf({ fields }: Draft, readings: Reading[]): Field[] {
  const read = new Set(readings.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells.map(({ field }) => field))));
  const hasAddress = read.has(ADDRESS) && !fields.some(({ id }) => id === ADDRESS);
  return [...fields.filter(({ id }) => read.has(id)), ...(hasAddress ? [ADDRESS_FIELD] : [])];
}

function Heads({ draft, columns }: { draft: Draft; columns: Field[] }): ReactNode {
  return columns.map((field) => (
    <th
      key={field.id}
      scope="col"
      className={field === ADDRESS_FIELD ? undefined : 'field'}
      style={colourOf(draft.fields.indexOf(field))}
    >
      {field.name}
    </th>
  ));
}

function needsLook({ cells }: ReadRow): boolean {
  return cells.some(({ isRead, message, confidence }) => !isRead || message || (confidence ?? 1) < FAIRLY_SURE);
}

function ListTrial({ reading, note, ...props }: TrialsProps & { reading: Reading; note: string }): ReactNode {
  const { draft, onOpen, onNoRow, onRowAgain } = props;
  const { url, rows, count, failure } = reading;
  const [showsAll, setShowsAll] = useState(false);
  const columns = columnsOf(draft, [reading]);
  const unsure = rows.filter(needsLook);
  const shown = rows.filter(
    (row, index) =>
      showsAll || index < (note ? FIRST_ROWS : FURTHER_ROWS) || unsure.slice(0, FURTHER_ROWS).includes(row),
  );
  const notRows = draft.pages.find((page) => page.url === url)?.notItems ?? [];
  return (
    <section className="trial" aria-label={`Rows of ${pageName(url)}`}>
      <h3>
        {pageName(url)}{' '}
        <small>
          {counted(count, 'row')}
          {unsure.length > 0 && `, ${unsure.length} to look at`}. {note}
        </small>
      </h3>
      <Notice trouble={failure} />
      {rows.length > 0 && (
        <div className="table">
          <table>
            <thead>
              <tr>
                <Heads draft={draft} columns={columns} />
                <th scope="col" className="actions">
                  {' '}
                  <span className="unseen">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.map((row) => (
                <tr key={rows.indexOf(row)}>
                  <Cells reading={reading} row={row} columns={columns} {...props} />
                  <td className="fit actions">
                    {row.url && (
                      <Button kind="quiet" onClick={() => onOpen(row.url as string)}>
                        Its page
                      </Button>
                    )}
                    <Button kind="quiet" onClick={() => onNoRow(reading, row)}>
                      Not a row
                    </Button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {(shown.length < rows.length || notRows.length > 0) && (
        <footer className="row">
          {shown.length < rows.length && (
            <Button kind="quiet" onClick={() => setShowsAll(true)}>
              Show {count > rows.length ? 'the first' : 'all'} {counted(rows.length, 'row')}
            </Button>
          )}
          {notRows.map((row) => (
            <Button key={row.id} kind="quiet" icon="close" title="Take it back" onClick={() => onRowAgain(url, row)}>
              Not a row:{' '}
              <Value value={Object.entries(row.values).flatMap(([id, value]) => (id === ADDRESS ? [] : [value]))} />
            </Button>
          ))}
        </footer>
      )}
    </section>
  );
}

function RecordTrial({ readings, ...props }: TrialsProps & { readings: Reading[] }): ReactNode {
  const inRows = columnsOf(
    props.draft,
    props.trial.pages.filter(({ shape }) => shape === 'LIST'),
  );
  // What only these pages show comes first.
  const columns = columnsOf(props.draft, readings).sort(
    (a, b) => Number(inRows.includes(a)) - Number(inRows.includes(b)),
  );
  return (
    <section className="trial" aria-label="Records">
      <h3>
        Records' own pages{' '}
        <small>
          {readings.length > 1
            ? counted(readings.length, 'page')
            : 'No page like this one was found. Open one, to check the source on it.'}
        </small>
      </h3>
      <div className="table">
        <table>
          <thead>
            <tr>
              <th scope="col">Page</th>
              <Heads draft={props.draft} columns={columns} />
            </tr>
          </thead>
          <tbody>
            {readings.map((reading) => (
              <tr key={reading.url}>
                <td className="cell">
                  <button
                    type="button"
                    className="muted"
                    title={`Open ${reading.url}`}
                    onClick={() => props.onOpen(reading.url)}
                  >
                    <Value value={pageName(reading.url)} />
                  </button>
                </td>
                {reading.rows[0] ? (
                  <Cells reading={reading} row={reading.rows[0]} columns={columns} {...props} />
                ) : (
                  <td colSpan={columns.length || 1}>
                    <Notice trouble={reading.failure} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Cells({
  draft,
  trial,
  reading,
  row,
  columns,
  onCorrect,
}: TrialsProps & { reading: Reading; row: ReadRow; columns: Field[] }): ReactNode {
  const example = exampleOf(
    draft.pages.find(({ url }) => url === reading.url),
    row,
    reading.rows,
  );
  const at = reading.rows.indexOf(row);
  return columns.map((field) => {
    const cell = row.cells.find((each) => each.field === field.id);
    const isAsked = trial.doubts.some(
      (doubt) => doubt.url === reading.url && doubt.row === at && doubt.field === field.id && doubt.choices.length,
    );
    const about = [field.fixed ?? 'Click to correct it.', cell?.message, cell?.locator && `Read by ${cell.locator}`];
    return (
      <td key={field.id} className="cell">
        <button
          type="button"
          disabled={Boolean(field.fixed)}
          title={about.filter(Boolean).join('\n')}
          onClick={() => onCorrect(reading, row, field)}
        >
          {cell?.isRead ? (
            <>
              <Value value={shownValue(cell.value, field)} />
              <Confidence cell={cell} isExample={field.id in (example?.values ?? {})} />
            </>
          ) : (
            <span className={`badge ${!cell ? 'plain' : isAsked ? 'warn' : 'bad'}`}>
              {isAsked ? 'In doubt' : 'Not read'}
            </span>
          )}
        </button>
      </td>
    );
  });
}

/** A group's values are kept by ids, which mean nothing to a person. */
function shownValue(value: unknown, { id, fields }: Field): unknown {
  if (id === ADDRESS && typeof value === 'string') return pathOf(value);
  if (!fields || !listed(value).length) return value;
  const textOf = (object: Record<string, unknown>): string =>
    fields.map((part) => listed(object[part.id]).map(typedAs).join(', ') || '–').join(' · ');
  return listed(value).filter(isRecord).map(textOf).join('; ');
}

function Confidence({ cell: { confidence, message }, isExample }: { cell: Cell; isExample: boolean }): ReactNode {
  if (typeof confidence !== 'number') return null;
  const tone = confidence < FAIRLY_SURE ? 'bad' : confidence < SURE || message ? 'warn' : 'plain';
  return (
    <small className={`confidence ${tone}`}>
      {message && <Icon name="alert" />}
      {isExample && (
        <span title="One of your examples">
          <Icon name="check" />
        </span>
      )}
      {/* Rounded down, so that nothing short of certainty reads as 100%. */}
      {Math.floor(confidence * 100 + 1e-9)}%
    </small>
  );
}

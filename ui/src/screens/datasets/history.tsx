import { type ReactNode, useState } from 'react';
import { useQuery } from '../../api/hooks.js';
import { counted, isRecord } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { ChangeFragment } from '../../generated/graphql.js';
import { Button } from '../../parts/controls.js';
import { textOf } from '../../parts/data.js';
import { Card } from '../../parts/layout.js';
import { Empty, Loaded, Notice } from '../../parts/states.js';
import { go, useRoute } from '../../route.js';
import { ChangeTable, DatasetChanges } from './changes.js';
import { type Column, isNumber, type Leaf, leavesOf, valueAt } from './columns.js';
import type { Dataset } from './dataset.js';
import { Plot, type Point } from './plot.js';

const RowHistory = graphql(`
  query RowHistory($name: ID!, $key: JSON!) { dataset(name: $name) { history(key: $key, first: 1000) { ...Change } } }
`);

const MOST_CHANGES = 1000;
const FIRST_CHANGES = 25;
/** The rows on offer are those of this many of the latest changes. */
const LATEST = 100;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** One row through time. Unless the address names one, it is the row that changed last. */
export function History({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, keptAfter } = dataset;
  const chosen = useRoute().parameters.get('row');
  // So that a sync does not swap the row that is being looked at.
  const [seq] = useState(dataset.seq);
  const after = Math.max(seq - LATEST, keptAfter);
  return (
    <Loaded answer={useQuery(DatasetChanges, { name, after, first: LATEST })}>
      {(data) => {
        const latest = data.dataset?.changes.toReversed() ?? [];
        const keys = [...latest.filter(({ kind }) => kind === 'CHANGED'), ...latest].map(({ key }) =>
          JSON.stringify(key),
        );
        const row = chosen ?? keys[0];
        return row === undefined ? (
          <Empty icon="runs" title="No history to show">
            <p>Once it has rows, press the clock beside one of them.</p>
          </Empty>
        ) : (
          <RowStory dataset={dataset} row={row} rows={[...new Set([row, ...keys])].sort()} />
        );
      }}
    </Loaded>
  );
}

function pointsOf(oldestFirst: ChangeFragment[], { path }: Leaf): Point[] {
  const points = oldestFirst.map(({ at, after }): Point => {
    const [value, owner] = [valueAt(after, path), valueAt(after, path.slice(0, -1))];
    const unit = path.at(-1) === 'amount' && isRecord(owner) ? (owner.currency ?? owner.symbol) : undefined;
    const isKnown = value !== null && Number.isFinite(Number(value));
    return {
      at: Date.parse(at),
      value: isKnown ? Number(value) : undefined,
      text: String(value),
      unit: unit ? String(unit) : undefined,
    };
  });
  return points.filter(
    ({ value, unit }, at) => !at || value !== points[at - 1]?.value || unit !== points[at - 1]?.unit,
  );
}

function RowStory({ dataset, row, rows }: { dataset: Dataset; row: string; rows: string[] }): ReactNode {
  const { name, lastSync, syncedAt } = dataset;
  const wanted = useRoute().parameters.get('number');
  const [isWhole, setWhole] = useState(false);
  // Asking reads through the dataset's history, so it is done after each sync, and not for each change.
  const answer = useQuery(RowHistory, { name, key: parsed(row) }, Date.parse(lastSync?.finishedAt ?? '') || 0);
  const changes = answer.data?.dataset?.history ?? [];
  const series = leavesOf(dataset.columns as Column[])
    .filter(isNumber)
    .map((leaf) => ({ number: leaf.name, points: pointsOf(changes.toReversed(), leaf) }));
  const shown =
    series.find(({ number }) => number === wanted) ?? series.find(({ points }) => points.length > 1) ?? series[0];
  const units = [...new Set(shown?.points.flatMap(({ unit }) => unit ?? []))];
  const choose = (choice: object): void => go(['datasets', name], { show: 'history', row, number: wanted, ...choice });
  return (
    <>
      <Card
        title={`History of ${textOf(parsed(row))}`}
        actions={
          <>
            <select aria-label="Row" value={row} onChange={({ target }) => choose({ row: target.value })}>
              {rows.map((key) => (
                <option key={key} value={key}>
                  {textOf(parsed(key))}
                </option>
              ))}
            </select>
            {shown && (
              <select
                aria-label="Number"
                value={shown.number}
                onChange={({ target }) => choose({ number: target.value })}
              >
                {series.map(({ number }) => (
                  <option key={number}>{number}</option>
                ))}
              </select>
            )}
          </>
        }
      >
        <Loaded answer={answer}>
          {() =>
            !changes.length ? (
              <p className="none">No row with this key is in the history that is kept.</p>
            ) : !shown ? (
              <p className="none">The dataset has no number to plot.</p>
            ) : shown.points.every(({ value }) => value === undefined) ? (
              <p className="none">This row has never had a {shown.number}.</p>
            ) : (
              <div className="padded stack">
                {units.length > 1 && (
                  <Notice
                    tone="warn"
                    trouble={{ message: `These amounts are in ${units.join(' and ')}, and are not converted.` }}
                  />
                )}
                <Plot name={shown.number} points={shown.points} until={Date.parse(syncedAt ?? '') || 0} />
              </div>
            )
          }
        </Loaded>
      </Card>
      {changes.length > 0 && (
        <Card
          title={
            changes.length < MOST_CHANGES
              ? `Its ${counted(changes.length, 'change')}`
              : `Its last ${counted(MOST_CHANGES, 'change')}`
          }
        >
          <ChangeTable dataset={dataset} changes={isWhole ? changes : changes.slice(0, FIRST_CHANGES)} isOneRow />
          {!isWhole && changes.length > FIRST_CHANGES && (
            <footer>
              <Button kind="quiet" onClick={() => setWhole(true)}>
                Show all
              </Button>
            </footer>
          )}
        </Card>
      )}
    </>
  );
}

import type { ReactNode } from 'react';
import { useQuery } from '../../api/hooks.js';
import { counted, isRecord, sentence } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { ChangeFragment } from '../../generated/graphql.js';
import { Badge, Nothing, Time, type Tone } from '../../parts/badges.js';
import { LinkButton } from '../../parts/controls.js';
import { textOf, Value } from '../../parts/data.js';
import { Card, Table } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { href, useRoute } from '../../route.js';
import type { Column } from './columns.js';
import type { Dataset } from './dataset.js';

graphql(`fragment Change on Change { seq kind key before after at unread }`);
export const DatasetChanges = graphql(`
  query DatasetChanges($name: ID!, $after: Int!, $first: Int!) {
    dataset(name: $name) { changes(after: $after, first: $first) { ...Change } }
  }
`);

const PAGE = 25;
/** Of a row that was added or removed. The rest are in its history. */
const FIRST_FIELDS = 4;
const KINDS: Record<ChangeFragment['kind'], Tone> = { ADDED: 'good', CHANGED: 'busy', REMOVED: 'bad' };

/** Newest first. Changes are numbered with no gaps, so a page is a range of numbers. */
export function Changes({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, seq, keptAfter } = dataset;
  const wanted = Math.trunc(Number(useRoute().parameters.get('to')));
  const to = wanted > keptAfter ? Math.min(wanted, seq) : seq;
  const after = Math.max(to - PAGE, keptAfter);
  const answer = useQuery(DatasetChanges, { name, after, first: to - after });
  const page = (last?: number): string => href(['datasets', name], { show: 'changes', to: last?.toString() });
  if (seq === keptAfter) {
    return (
      <Empty icon="review" title={seq ? 'No recent changes' : 'No changes yet'}>
        <p>
          {seq ? 'The older ones are no longer kept.' : 'Each sync notes the rows that were added, changed or removed.'}
        </p>
      </Empty>
    );
  }
  return (
    <Card
      title={
        <>
          Changes <small>the newest first</small>
        </>
      }
    >
      <Loaded answer={answer}>
        {(data) => <ChangeTable dataset={dataset} changes={data.dataset?.changes.toReversed() ?? []} />}
      </Loaded>
      <footer>
        <p className="muted grow">
          Numbers {after + 1} to {to} of {counted(seq, 'change')}.
          {keptAfter > 0 && after === keptAfter && ' Older ones are no longer kept.'}
        </p>
        {to < seq && <LinkButton href={page(to + PAGE < seq ? to + PAGE : undefined)}>Newer</LinkButton>}
        {after > keptAfter && <LinkButton href={page(after)}>Older</LinkButton>}
      </footer>
    </Card>
  );
}

interface Difference {
  field: string;
  before: unknown;
  after: unknown;
}

const isPlain = (value: unknown): value is Record<string, unknown> => isRecord(value) && !('amount' in value);

/** As a sync compares them: 64.50 is 64.5, and what only tells of the reading is no change. */
function differences(before: unknown, after: unknown, columns: Column[] = [], above = ''): Difference[] {
  const [old, now] = [before, after].map((row) => (isRecord(row) ? row : {})) as [
    Record<string, unknown>,
    Record<string, unknown>,
  ];
  const exact = (value: unknown): string =>
    JSON.stringify(value ?? null, (key, inner) =>
      key === 'amount' && typeof inner === 'string' ? inner.replace(/\.0*$|(\.\d*[1-9])0+$/, '$1') : inner,
    );
  return [...new Set([...Object.keys(now), ...Object.keys(old)])].flatMap((name) => {
    const column = columns.find((each) => each.name === name);
    if (column?.isIncidental || exact(old[name]) === exact(now[name])) return [];
    if (isPlain(old[name]) && isPlain(now[name]))
      return differences(old[name], now[name], column?.fields, `${above}${name}.`);
    return { field: above + name, before: old[name], after: now[name] };
  });
}

interface ChangeTableProps {
  dataset: Dataset;
  changes: ChangeFragment[];
  /** They are all of one row, and are shown whole. */
  isOneRow?: boolean;
}

export function ChangeTable({ dataset: { name, columns }, changes, isOneRow }: ChangeTableProps): ReactNode {
  return (
    <div className="changes">
      <Table isStacked columns={['When', 'Change', ...(isOneRow ? [] : ['Row']), 'Field', 'Before', 'After']}>
        {changes.flatMap(({ seq, kind, key, before, after, at, unread }) => {
          const all = differences(before, after, columns as Column[]);
          const shown = kind === 'CHANGED' || isOneRow ? all : all.slice(0, FIRST_FIELDS);
          const lines = shown.length ? shown : [undefined];
          return lines.map((line, index) => (
            <tr key={`${seq} ${index}`} className={index ? 'continued' : undefined}>
              {index === 0 && (
                <>
                  <td className="fit" rowSpan={lines.length}>
                    <a
                      href={href(['datasets', name], { asOf: at })}
                      aria-description="Shows the rows as they were then"
                    >
                      <Time at={at} />
                    </a>
                  </td>
                  <td className="fit" rowSpan={lines.length}>
                    <Badge tone={KINDS[kind]}>{sentence(kind)}</Badge>
                  </td>
                  {!isOneRow && (
                    <td className="key" rowSpan={lines.length}>
                      <a href={href(['datasets', name], { show: 'history', row: JSON.stringify(key) })}>
                        {textOf(key)}
                      </a>
                      {shown.length < all.length && (
                        <p className="muted">{counted(all.length - shown.length, 'more field')}</p>
                      )}
                    </td>
                  )}
                </>
              )}
              <td className="fit muted changed-field">{line?.field}</td>
              <td>
                {line && before ? (
                  <del>
                    <Value value={line.before} isWhole />
                  </del>
                ) : kind === 'CHANGED' && !before ? (
                  <span className="faint">no longer kept</span>
                ) : (
                  <Nothing />
                )}
              </td>
              <td>
                {line && after ? (
                  <ins>
                    <Value value={unread?.includes(line.field) ? undefined : line.after} isWhole />
                  </ins>
                ) : (
                  <Nothing />
                )}
              </td>
            </tr>
          ));
        })}
      </Table>
    </div>
  );
}

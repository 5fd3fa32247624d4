import type { ReactNode } from 'react';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { ReloadSitesMutation } from '../../generated/graphql.js';
import { Badge, type Tone } from '../../parts/badges.js';
import { Card, Table } from '../../parts/layout.js';

export const ReloadSites = graphql(`
  mutation ReloadSites {
    reloadSites { added changed unchanged removed workflows ignored { file message } problems { file } }
  }
`);

export function ReloadReport({ report }: { report: ReloadSitesMutation['reloadSites'] }): ReactNode {
  const { added, changed, unchanged, removed, workflows, ignored, problems } = report;
  const named: [string, Tone, string[]][] = [
    ['New', 'good', added],
    ['Changed', 'good', changed],
    ['Unchanged', 'plain', unchanged],
    ['Workflows', 'plain', workflows],
    ['No longer served', 'warn', removed],
    ['Has a problem', 'bad', [...new Set(problems.map(({ file }) => file))]],
  ];
  const lines = [
    ...named.flatMap(([label, tone, names]) => (names.length ? { label, tone, what: names.join(', '), why: '' } : [])),
    ...ignored.map(({ file, message }) => ({ label: 'Ignored', tone: 'warn' as const, what: file, why: message })),
  ];
  const loaded = counted(added.length + changed.length + unchanged.length, 'source');
  return (
    <div role="status">
      <Card title={`Reloaded: ${loaded} loaded, ${ignored.length || 'nothing'} ignored`}>
        {lines.length > 0 && (
          <Table isStacked columns={['Outcome', 'What']}>
            {lines.map(({ label, tone, what, why }) => (
              <tr key={label + what}>
                <td className="fit">
                  <Badge tone={tone}>{label}</Badge>
                </td>
                <td>
                  <code>{what}</code> <span className="muted">{why}</span>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Card>
    </div>
  );
}

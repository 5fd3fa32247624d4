import type { ReactNode } from 'react';
import { pathOf } from '../format.js';
import type { ProvenanceFragment } from '../generated/graphql.js';
import { Nothing, TierBadge } from './badges.js';
import { Table } from './layout.js';

export function ProvenanceTable({ provenance }: { provenance: ProvenanceFragment[] }): ReactNode {
  return (
    <Table columns={['Field', 'Tier', 'Found by', 'Evidence']}>
      {provenance.map(({ field, tier, url, locator, evidence, inferred }) => (
        <tr key={field}>
          <td className="fit">{field}</td>
          <td className="fit">
            <TierBadge tier={tier} /> {inferred && <span className="tag">inferred</span>}
          </td>
          <td>
            {locator && <code>{locator}</code>}{' '}
            <span className="muted" title={url}>
              on {pathOf(url)}
            </span>
          </td>
          <td className="muted">{evidence ? <span className="value">{evidence}</span> : <Nothing />}</td>
        </tr>
      ))}
    </Table>
  );
}

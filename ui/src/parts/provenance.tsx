import type { ReactNode } from 'react';
import type { ProvenanceFragment } from '../generated/graphql.js';
import { Nothing, TierBadge } from './badges.js';
import { Table } from './layout.js';

export function ProvenanceTable({ provenance }: { provenance: ProvenanceFragment[] }): ReactNode {
  const isOnePage = new Set(provenance.map(({ url }) => url)).size === 1;
  return (
    <Table isStacked columns={['Field', 'Tier', 'Found by', 'Evidence']}>
      {provenance.map(({ field, tier, url, locator, evidence, inferred, confidence }) => (
        <tr key={field}>
          <td className="fit">{field}</td>
          <td className="fit">
            <TierBadge tier={tier} /> {inferred && <span className="tag">inferred</span>}{' '}
            {typeof confidence === 'number' && <span className="tag">{Math.floor(confidence * 100)}% sure</span>}
          </td>
          <td title={url}>
            {locator ? <code>{locator}</code> : <Nothing />} {!isOnePage && <p className="muted url">{url}</p>}
          </td>
          <td className="muted">{evidence ? <span className="value">{evidence}</span> : <Nothing />}</td>
        </tr>
      ))}
    </Table>
  );
}

import { z } from 'zod';
import { Audit, type Site } from '../../contracts/knowledge.js';
import { collection } from '../../store/collection.js';
import { type FullDeps, shared } from '../run/deps.js';
import { siteKey } from './site.js';

const MOST_KEPT = 50;

const auditsOf = shared(({ store }) => collection(store.records, { name: 'audits', schema: z.array(Audit) }));

export async function keepAudit(deps: FullDeps, site: Site, audit: Audit): Promise<void> {
  await auditsOf(deps).update(siteKey(site), (old = []) =>
    [deps.credentials.redact(audit), ...old].slice(0, MOST_KEPT),
  );
}

/** Newest first. */
export async function knownAudits(deps: FullDeps, site: Site): Promise<Audit[]> {
  return (await auditsOf(deps).get(siteKey(site))) ?? [];
}

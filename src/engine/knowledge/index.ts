import type { Knowledge } from '../../contracts/knowledge.js';
import type { FullDeps } from '../run/deps.js';
import { allAdapters, approveAdapter, listAdapters, registerAdapter, removeAdapter } from './adapters.js';
import { knownAudits } from './audits.js';
import { knownEndpoints } from './endpoints.js';
import { selectorHealth } from './health.js';
import { approveRevision, listRevisions, rollBackRevision } from './review.js';
import { tokenNames } from './tokens.js';

export function createKnowledge(deps: FullDeps): Knowledge {
  return {
    endpoints: (site) => knownEndpoints(deps, site),
    tokenNames: (site) => tokenNames(deps, site),
    selectors: (site) => selectorHealth(deps, site),
    audits: (site) => knownAudits(deps, site),
    adapters: (site) => listAdapters(deps, site),
    allAdapters: () => allAdapters(deps),
    registerAdapter: async (adapter) => registerAdapter(deps, adapter),
    approveAdapter: (site, name, hash) => approveAdapter(deps, site, name, hash),
    removeAdapter: (site, name) => removeAdapter(deps, site, name),
    revisions: (filter) => listRevisions(deps, filter),
    approveRevision: (id) => approveRevision(deps, id),
    rollBackRevision: (id) => rollBackRevision(deps, id),
  };
}

import { LRUCache } from 'lru-cache';
import { Doubt } from '../../contracts/doubt.js';
import type { Knowledge } from '../../contracts/knowledge.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Catalog } from '../../contracts/source.js';
import { AdapterStore } from './adapters.js';
import { AnswerStore } from './answers.js';
import { Audits } from './audits.js';
import { DoubtStore } from './doubts.js';
import { Endpoints } from './endpoints.js';
import { ExampleStore } from './examples.js';
import { Health } from './health.js';
import { LayerStore } from './layers.js';
import { Review } from './review.js';
import type { Shelf } from './shelf.js';
import { TokenStore } from './tokens.js';
import { Upgrade } from './upgrade.js';

/** All that is kept about sites. Nothing in it fetches. */
export interface SiteKnowledge {
  upgrade: Upgrade;
  layers: LayerStore;
  examples: ExampleStore;
  doubts: DoubtStore;
  answers: AnswerStore;
  review: Review;
  tokens: TokenStore;
  endpoints: Endpoints;
  health: Health;
  audits: Audits;
  adapters: AdapterStore;
  /** The pages that learning has just loaded, so that the query which set it off does not load them again. */
  recentPages: LRUCache<string, { runId: string; snapshot: Snapshot }>;
}

export function createSiteKnowledge(shelf: Shelf, catalog: Catalog): SiteKnowledge {
  const upgrade = new Upgrade(shelf);
  const answers = new AnswerStore(shelf);
  const [layers, examples] = [new LayerStore(shelf, upgrade, answers), new ExampleStore(shelf, upgrade)];
  return {
    upgrade,
    layers,
    examples,
    doubts: new DoubtStore(shelf, catalog),
    answers,
    review: new Review(shelf, catalog, layers, examples),
    tokens: new TokenStore(shelf),
    endpoints: new Endpoints(shelf),
    health: new Health(shelf),
    audits: new Audits(shelf),
    adapters: new AdapterStore(shelf),
    recentPages: new LRUCache({ max: 30, ttl: 60_000, ttlAutopurge: true }),
  };
}

/** The part of it that the schema and the commands show. */
export function knowledgeService({
  review,
  doubts,
  tokens,
  endpoints,
  health,
  audits,
  adapters,
}: SiteKnowledge): Knowledge {
  return {
    endpoints: (site) => endpoints.list(site),
    tokenNames: (site) => tokens.names(site),
    selectors: (site) => health.list(site),
    audits: (site) => audits.list(site),
    adapters: (site) => adapters.list(site),
    allAdapters: () => adapters.all(),
    registerAdapter: (adapter) => adapters.register(adapter),
    approveAdapter: (site, name, hash) => adapters.approve(site, name, hash),
    removeAdapter: (site, name) => adapters.remove(site, name),
    revisions: (filter) => review.list(filter),
    approveRevision: (id) => review.approve(id),
    rollBackRevision: (id) => review.rollBack(id),
    doubts: async (source) => (await doubts.list(source)).map((doubt) => Doubt.parse(doubt)),
  };
}

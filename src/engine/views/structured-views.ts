import type { StructuredViews } from '../../contracts/structured.js';

/** Each reader is loaded when a query first selects it. */
export const structuredViews: StructuredViews = {
  metadata: async (snapshot) => (await import('../page/metadata/index.js')).metadataOf(snapshot),
  tables: async (snapshot) => (await import('../page/tables.js')).tablesOf(snapshot),
  product: async (snapshot) => (await import('./product/index.js')).productOf(snapshot),
  article: async (snapshot) => (await import('./article/index.js')).articleOf(snapshot),
};

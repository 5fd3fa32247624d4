import type { StructuredViews } from '../../contracts/structured.js';

/** Each reader is loaded when a query first selects it. */
export const structuredViews: StructuredViews = {
  metadata: async (snapshot) => (await import('./metadata/index.js')).metadataOf(snapshot),
  tables: async (snapshot) => (await import('./tables.js')).tablesOf(snapshot),
  product: async (snapshot) => (await import('./product/index.js')).productOf(snapshot),
  article: async (snapshot) => (await import('./article.js')).articleOf(snapshot),
};

import { familyOf } from '../../judge/families.js';
import { mean } from '../learning/shares.js';
import type { EvalSet } from '../set.js';

interface Reply {
  page: { product: { price: { amount: string } | null; sku: string | null; availability: string } | null } | null;
}

const QUERY = `query ($url: URL!, $html: String!) {
  page(url: $url, html: $html) { product { price { amount } sku availability } }
}`;

export default {
  name: 'products',
  async predict(run) {
    const { cases, labels } = run.corpora.load<unknown, Record<string, string[]>>('products');
    const predictions: Record<string, Record<string, string | null>> = {};
    for (const item of cases) {
      if (!run.enter(familyOf(item))) continue;
      const { page } = await run.query<Reply>(QUERY, { url: item.url, html: run.corpora.read(item).toString() });
      predictions[item.id] = {
        price: page?.product?.price?.amount ?? null,
        sku: page?.product?.sku ?? null,
        // The labels say InStock unless the page plainly says otherwise.
        availability: page?.product?.availability === 'OUT_OF_STOCK' ? 'OutOfStock' : 'InStock',
      };
      for (const [field, guess] of Object.entries(predictions[item.id])) {
        const truths = labels[item.id][field] ?? [];
        if (guess ? !isAmong(truths, guess, field) : truths.length)
          run.miss(`${item.id} ${item.site} ${field}: wanted ${truths.join(' or ')}, got ${guess}`);
      }
    }
    return predictions;
  },
  /** The corpora's scorer takes whole sets, so the pages that were read are scored here, by the same measure. */
  score(predictions, { corpora }) {
    const { labels } = corpora.load<unknown, Record<string, string[]>>('products');
    const read = Object.entries(predictions as Record<string, Record<string, string | null>>);
    const scores = ['price', 'sku', 'availability'].map((field): [string, number] => {
      const cells = read.map(([id, guesses]) => ({ truths: labels[id][field] ?? [], guess: guesses[field] }));
      const given = cells.filter(({ guess }) => guess);
      const hits = given.filter(({ truths, guess }) => isAmong(truths, guess as string, field));
      return [field, (2 * hits.length) / (given.length + cells.filter(({ truths }) => truths.length).length)];
    });
    return { pages: read.length, f1: mean(scores.map(([, f1]) => f1)), ...Object.fromEntries(scores) };
  },
} satisfies EvalSet;

export function isAmong(truths: string[], guess: string, field: string): boolean {
  return truths.some((truth) => (field === 'price' ? Number(truth) === Number(guess) : truth === guess));
}

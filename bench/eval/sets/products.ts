import { type Case, isHeldOut, type Predictions } from '../corpora.js';
import type { EvalSet, Run } from '../set.js';

interface Reply {
  page: { product: { price: { amount: string } | null; sku: string | null; availability: string } | null } | null;
}

const QUERY = `query ($url: URL!, $html: String!) {
  page(url: $url, html: $html) { product { price { amount } sku availability } }
}`;

/** The scorer takes whole sets, so a part is scored here, by the same measure: the mean of each field's F1. */
function scoreOf(cases: Case[], predictions: Predictions, { corpora }: Run): string {
  const { labels } = corpora.load<unknown, Record<string, string[]>>('products');
  const scores = ['price', 'sku', 'availability'].map((field) => {
    const cells = cases.map(({ id }) => ({
      truths: labels[id]?.[field] ?? [],
      guess: (predictions[id] as Record<string, string | null>)[field],
    }));
    const hits = cells.filter(
      ({ truths, guess }) =>
        guess && truths.some((truth) => (field === 'price' ? Number(truth) === Number(guess) : truth === guess)),
    );
    return (
      (2 * hits.length) /
      (cells.filter(({ guess }) => guess).length + cells.filter(({ truths }) => truths.length).length)
    );
  });
  return `${(scores.reduce((a, b) => a + b) / scores.length).toFixed(3)} on ${cases.length} pages`;
}

export default {
  name: 'products',
  async predict(run) {
    const { cases } = run.corpora.load('products');
    const predictions: Predictions = {};
    for (const item of cases) {
      const { page } = await run.query<Reply>(QUERY, { url: item.url, html: run.corpora.read(item).toString() });
      predictions[item.id] = {
        price: page?.product?.price?.amount ?? null,
        sku: page?.product?.sku ?? null,
        // The labels say InStock unless the page plainly says otherwise.
        availability: page?.product?.availability === 'OUT_OF_STOCK' ? 'OutOfStock' : 'InStock',
      };
    }
    run.note(
      `shops tuned on: ${scoreOf(
        cases.filter((item) => !isHeldOut(item)),
        predictions,
        run,
      )}`,
    );
    run.note(`shops held out: ${scoreOf(cases.filter(isHeldOut), predictions, run)}`);
    return predictions;
  },
} satisfies EvalSet;

import { CONTENT_SETS, isSetAside } from '../../content/sites.js';
import type { Predictions } from '../corpora.js';
import type { EvalSet, Run } from '../set.js';

const TEXT = `query ($url: URL!, $html: String) {
  page(url: $url, html: $html) { text readerView: text(extractor: READABILITY) }
}`;

type Page = Record<'text' | 'readerView', string | null>;

/** The model was trained on four sites in five, so only the figure for the fifth says how it does on a new site. */
function contentSet(name: string): EvalSet {
  return {
    name,
    async predict({ corpora, query, note }) {
      const predictions: Predictions = {};
      const readerViews: Predictions = {};
      for (const item of corpora.load(name).cases) {
        const variables = { url: item.url || 'https://page.example/', html: corpora.read(item).toString() };
        const { page } = await query<{ page: Page }>(TEXT, variables);
        predictions[item.id] = page.text;
        readerViews[item.id] = page.readerView;
      }
      note(
        `most of these sites were trained on; on those that were set aside: ${scoreSetAside(name, predictions, corpora)}`,
      );
      const { f1 } = corpora.score(name, readerViews) as Record<string, number>;
      note(`Readability: F1 ${f1.toFixed(3)}; on those set aside: ${scoreSetAside(name, readerViews, corpora)}`);
      return predictions;
    },
  };
}

/** The scorer averages over a whole set, so its figures are divided by those of perfect answers to the same pages. */
function scoreSetAside(name: string, predictions: Predictions, corpora: Run['corpora']): string {
  const { cases, labels } = corpora.load(name);
  const aside = cases.filter(isSetAside);
  const own = Object.fromEntries(aside.map(({ id }) => [id, predictions[id]]));
  const perfect = Object.fromEntries(aside.map(({ id }) => [id, labels[id]]));
  const [scores, ceiling] = [own, perfect].map((answers) => corpora.score(name, answers) as Record<string, number>);
  const recall = scores.recall / ceiling.recall;
  const f1 =
    String(scores.metric) === 'shingles'
      ? (2 * scores.precision * recall) / (scores.precision + recall)
      : scores.f1 / ceiling.f1;
  return `F1 ${f1.toFixed(3)} over ${aside.length} pages`;
}

export default CONTENT_SETS.map(contentSet);

import { isSetAside } from '../../content/sites.js';
import type { Case, Corpora } from '../../eval/corpora.js';
import { race, report } from '../race.js';
import { fetched } from '../records.js';
import type { Inputs } from '../row.js';
import { inLanes } from '../stage.js';

const MARKDOWN = 'query ($url: URL!) { page(url: $url, policy: { maxAgeSeconds: 0, maxTier: HTML }) { markdown } }';

/** On the articles of the sites that our extractor was not trained on. */
export async function markdown({ stage, corpora }: Inputs): Promise<void> {
  const cases = corpora.load('articles').cases.filter(isSetAside);
  const bodies = cases.map((item) => corpora.read(item));
  const origin = await stage.site((path) => bodies[Number(path.slice(1))]);
  const urls = bodies.map((_, index) => `${origin}/${index}`);
  const gateway = await stage.gateway(stage.project([]));
  const peer = await stage.peer('readability');
  const read = async (url: string): Promise<string> =>
    fetched(await gateway.query<{ page: { markdown: string } }>(MARKDOWN, { url })).page.markdown;

  const results = await race(
    [
      { name: 'Sitegraph', pid: gateway.pid, round: () => inLanes(urls, read) },
      { name: 'Readability, jsdom, turndown', pid: peer.pid, round: () => peer.ask<string[]>(urls) },
    ],
    { warm: 3, timed: 4 },
  );
  report(results, 'a page');
  const scores = results.map(({ outputs }) => f1Of(outputs, cases, corpora).toFixed(3));
  console.log(`  F1 over ${cases.length} pages: ${scores.join(' against ')}`);
}

/** The scorer averages over the whole set, so its recall is divided by that of perfect answers to these pages. */
function f1Of(outputs: string[], cases: Case[], corpora: Corpora): number {
  const { labels } = corpora.load('articles');
  const score = (answer: (id: string, index: number) => unknown): { precision: number; recall: number } =>
    corpora.score('articles', Object.fromEntries(cases.map(({ id }, index) => [id, answer(id, index)]))) as never;
  const own = score((_, index) => wordsOf(outputs[index] ?? ''));
  const recall = own.recall / score((id) => labels[id]).recall;
  return (2 * own.precision * recall) / (own.precision + recall);
}

/** The labels are plain text, so pictures, the targets of links and marks of emphasis are taken out. */
function wordsOf(text: string): string {
  return text.replace(/!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|[\\_*]/g, '');
}

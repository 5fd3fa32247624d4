// A list is learned on a saved page, and asked for one row more than the page has.
import { defineSource, list, z } from 'sitegraph';
import { familyOf } from '../../judge/families.js';
import type { Case } from '../corpora.js';
import { type Served, serve, withGateway } from '../learning/served.js';
import { describeShares, type PageOutcomes, sharesBySite } from '../learning/shares.js';
import type { EvalSet, Run } from '../set.js';

interface PagerCase extends Case {
  url: string;
  site: string;
  rows: number;
  pager: string[];
}

const MARK = 'data-sample-row';

/** `linked` are the addresses that have a page: the same one, with rows that tell which address it was. */
async function nextOf(
  { url, rows: count }: PagerCase,
  html: string,
  linked: string[],
  served: Served,
): Promise<{ next?: string; error?: string }> {
  for (const [index, link] of linked.entries()) served.put(link, html.replaceAll(`${MARK}="r`, `${MARK}="p${index}r`));
  served.put(url, html);
  const rows = list(z.object({ mark: z.string() }), {
    url: served.toLocal(new URL(url).href.replace(/#.*/, '')),
    rows: `[${MARK}]`,
    examples: [{ items: [{ mark: 'r1' }, { mark: 'r2' }] }],
  });
  const { data, errors = [] } = await withGateway(
    [defineSource({ name: 'site', origin: served.origin, queries: { rows } })],
    (gateway) => gateway.query(`{ site(policy: { maxTier: HTML }) { rows(first: ${count + 1}) { nodes { mark } } } }`),
  );
  const reached = /^p(\d+)/.exec(data?.site?.rows?.nodes.at(-1)?.mark ?? '')?.[1];
  const error = errors.find(({ path = [] }) => path.length <= 4)?.message;
  const missing = /next page, (\S+), was not found/.exec(error ?? '')?.[1];
  return { next: reached ? linked[Number(reached)] : missing && served.toSite(missing), error };
}

async function outcomesOf(run: Run, item: PagerCase, linked: string[], stage: string): Promise<PageOutcomes> {
  const served = await serve(item.url);
  const prediction = await nextOf(item, run.corpora.read(item).toString(), linked, served).finally(served.close);
  const [{ outcome, kind, wanted, got }] = run.corpora.verdicts('pagers', item.id, prediction);
  if (kind) run.miss(`${item.id}${stage}: ${outcome} ${kind}; wanted ${wanted}, got ${`${got}`.slice(0, 300)}`);
  return { site: item.site, outcomes: [outcome] };
}

const [visited, alone]: PageOutcomes[][] = [[], []];

export default {
  name: 'pagers',
  async predict(run) {
    const { cases, labels } = run.corpora.load<unknown, string[]>('pagers');
    for (const item of cases as PagerCase[]) {
      if (!run.enter(familyOf(item))) continue;
      const linked = [...item.pager, ...labels[item.id]];
      const outcomes = await outcomesOf(run, item, linked, '');
      visited.push(outcomes);
      alone.push(linked.length ? await outcomesOf(run, item, [], ', alone') : outcomes);
    }
    run.note(`where no link of the pager can be visited: ${describeShares(sharesBySite(alone))}`);
    return {};
  },
  score: () => sharesBySite(visited),
} satisfies EvalSet;

import type { Outcome } from '../corpora.js';

/** What became of the values of one page. */
export interface PageOutcomes {
  site: string;
  outcomes: Outcome[];
}

export type Shares = Record<Outcome | 'sites' | 'whollyRight', number>;

export function mean(numbers: number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0) / (numbers.length || 1);
}

/** Each site weighs the same, and so does each of a site's pages. */
export function sharesBySite(pages: PageOutcomes[]): Shares {
  const scored = pages.filter(({ outcomes }) => outcomes.length);
  const sites = [...new Set(scored.map(({ site }) => site))].map((name) => scored.filter(({ site }) => site === name));
  const share = (kind: Outcome): number =>
    mean(sites.map((own) => mean(own.map(({ outcomes }) => mean(outcomes.map((each) => Number(each === kind)))))));
  const isWhole = (own: PageOutcomes[]): boolean =>
    own.every(({ outcomes }) => outcomes.every((each) => each === 'right'));
  return {
    sites: sites.length,
    right: share('right'),
    refused: share('refused'),
    wrong: share('wrong'),
    whollyRight: mean(sites.map((own) => Number(isWhole(own)))),
  };
}

export function describeShares({ sites, ...shares }: Shares): string {
  const parts = Object.entries(shares).map(
    ([kind, share]) => `${(share * 100).toFixed(1)}% ${kind.replace('R', ' r')}`,
  );
  return `${parts.join(', ')}, of ${sites} sites`;
}

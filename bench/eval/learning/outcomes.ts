import type { Json } from '../../../src/contracts/json.js';

export type Outcome = 'right' | 'refused' | 'wrong';

/** How an answer's items compare with a label's, as the corpora's scorer compares them. */
export interface Overlap {
  hits: number;
  given: number;
  wanted: number;
}

export function squash(value: Json): string {
  return String(value)
    .normalize('NFKC')
    .replace(/[\s\u200b\u00ad\ufeff]/g, '');
}

export function overlapOf(answer: Json | undefined, label: string[], isChoice: boolean): Overlap {
  const given = new Set([answer ?? []].flat().map(squash).filter(Boolean));
  const wanted = new Set(
    label.map((value) => squash(typeof answer === 'number' ? Number(value) : value)).filter(Boolean),
  );
  const hits = [...given].filter((value) => wanted.has(value)).length;
  return { hits, given: given.size, wanted: isChoice ? Math.min(1, wanted.size) : wanted.size };
}

/** An answer is right only if all of it is: a list with one item too many, or a null for a value, is wrong. */
export function outcomeOf(answer: Json | undefined, label: string[], isChoice: boolean): Outcome {
  if (answer === undefined) return 'refused';
  const { hits, given, wanted } = overlapOf(answer, label, isChoice);
  return hits === given && hits === wanted ? 'right' : 'wrong';
}

export function sharesOf(outcomes: Outcome[]): Record<Outcome | 'values', number> {
  const share = (kind: Outcome): number =>
    outcomes.filter((outcome) => outcome === kind).length / (outcomes.length || 1);
  return { values: outcomes.length, right: share('right'), refused: share('refused'), wrong: share('wrong') };
}

export function describeShares(outcomes: Outcome[]): string {
  const { values, ...shares } = sharesOf(outcomes);
  const parts = Object.entries(shares).map(([kind, share]) => `${(share * 100).toFixed(1)}% ${kind}`);
  return `${parts.join(', ')}, of ${values} values`;
}

import { entryOf } from '../../contracts/entry-of.js';
import type { Hit } from '../read/rules/locate.js';
import type { Scope } from '../read/rules/scope.js';
import { hitsOf, sayOf, type Trial } from './trials.js';
import type { Subject } from './wanted.js';

/** Two locators that the examples cannot tell apart, and a page on which they differ. */
export interface Disagreement {
  scope: Scope;
  sides: { trial: Trial; hits: Hit[] }[];
}

const MOST_SIBLINGS = 12;
/** A rival this close to the best locator is one that only another example can rule out. */
const CLOSE = 0.75;

/** Reweighs locators by how they do on pages with no known values: present, varying, and in step with the best. */
export function againstSiblings(
  trials: Trial[],
  siblings: Scope[],
  subject: Subject,
): { trials: Trial[]; disagreement?: Disagreement } {
  const scopes = siblings.slice(0, MOST_SIBLINGS);
  if (!scopes.length) return { trials };
  const seen = trials.map((trial) => {
    const hits = scopes.map((scope) => hitsOf(trial.way, subject, scope));
    return { trial, hits, says: hits.map(sayOf) };
  });
  const varies = ({ trial, says }: (typeof seen)[number]): boolean =>
    new Set([...trial.hits.map(sayOf), ...says].filter(Boolean)).size > 1;
  const someVary = seen.some(varies);
  const weighed = seen
    .map((each) => {
      const isUsable = (hits: Hit[]): boolean =>
        (subject.isArray || hits.length < 2) && (hits.length > 0 || subject.field.optional || subject.isArray);
      const coverage = (each.hits.filter(isUsable).length + 1) / (scopes.length + 1);
      const isOnlyInExamples = each.says.every((say) => !say) && seen.some(({ says }) => says.some(Boolean));
      const weight =
        each.trial.weight * coverage ** 2 * (someVary && !varies(each) ? 0.4 : 1) * (isOnlyInExamples ? 0.6 : 1);
      return { ...each, trial: { ...each.trial, weight } };
    })
    .sort((a, b) => b.trial.weight - a.trial.weight);
  const camps = new Map<string, typeof weighed>();
  for (const each of weighed) entryOf(camps, each.says.join('\n'), () => []).push(each);
  const strength = (camp: typeof weighed): number =>
    camp.slice(0, 4).reduce((sum, { trial }, index) => sum + trial.weight * 0.3 ** index, 0);
  const [leading, ...others] = [...camps.values()].sort((a, b) => strength(b) - strength(a));
  const best = leading?.[0];
  if (!leading || !best) return { trials };
  const differsAt = ({ says }: (typeof seen)[number]): number[] =>
    says.flatMap((say, index) =>
      say && say !== best.says[index] && (best.says[index] || subject.field.optional) ? index : [],
    );
  const rivals =
    others.find((camp) => strength(camp) >= CLOSE * strength(leading) && differsAt(camp[0] as typeof best).length) ??
    [];
  const [rival] = rivals;
  const at = rival ? (differsAt(rival)[0] as number) : 0;
  return {
    trials: weighed.map((each) => ({
      ...each.trial,
      weight:
        each.trial.weight *
        (differsAt(each).length && !rivals.includes(each)
          ? 0.3 * (1 - differsAt(each).length / (scopes.length + 1))
          : 1),
    })),
    disagreement: rival && {
      scope: scopes[at] as Scope,
      sides: [best, rival].map(({ trial, hits }) => ({ trial, hits: hits[at] as Hit[] })),
    },
  };
}

import { entryOf } from '../../contracts/entry-of.js';
import { type Features, type Forest, oddsFor } from './forest.js';
import { TRAINED } from './questions.js';

export type { Features } from './forest.js';

/** What the judge can be asked. Each has a forest, which `npm run train` makes. */
export type Question = keyof typeof TRAINED;

const forests = new Map<Question, Forest>();

/** The chance that the answer to a question is yes. Of the things given 0.9 on sites that it never saw, nine in ten were. */
export function judge(question: Question, features: Features): number {
  const forest = entryOf(forests, question, (): Forest => JSON.parse(TRAINED[question]));
  return 1 / (1 + Math.exp(-oddsFor(forest, features)));
}

/** For training and cross-validation: answers with these forests, and with the shipped ones for all other questions. */
export function useForests(others: Partial<Record<Question, Forest>>): void {
  forests.clear();
  for (const [question, forest] of Object.entries(others)) forests.set(question as Question, forest);
}

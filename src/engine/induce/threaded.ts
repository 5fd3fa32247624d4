// The learner's two entries, in another thread where their pages are heavy.
import type { Snapshot } from '../../contracts/snapshot.js';
import { type Pages, threadedIfHeavy } from '../page/threads/pool.js';

import { induceOnSamples, type Sample, type Sampled } from './from-rows.js';
import type { Induction } from './induce.js';
import { type InducedList, induceList } from './list/induce-list.js';
import type { ListLesson } from './list/learn-rows.js';

// The arguments refer to the pages that come first, and one message keeps those references.
export const WORK = {
  list: (_: Pages, lesson: ListLesson): InducedList => induceList(lesson),
  /** Gives the samples by their places, since their copies would be other pages. */
  record(
    _: Snapshot[],
    induction: Induction,
    samples: Sample[],
  ): Omit<Sampled, 'seen' | 'unseen'> & Record<'seen' | 'unseen', number[]> {
    const { seen, unseen, ...induced } = induceOnSamples(induction, samples);
    const placesOf = (some: Sample[]): number[] => some.map((sample) => samples.indexOf(sample));
    return { ...induced, seen: placesOf(seen), unseen: placesOf(unseen) };
  },
};

const learn = threadedIfHeavy('induce/threaded', WORK, 'learning');

export function learnedList({ fields, examples, settings, identity, rows }: ListLesson): Promise<InducedList> {
  const pages = examples.map(({ snapshot }) => snapshot);
  // A thread keeps the tree of a lone page, for the reading that comes next.
  return learn('list', pages.length === 1 ? (pages[0] as Snapshot) : pages, {
    fields,
    examples,
    settings,
    identity,
    rows,
  });
}

export async function learnedRecord(induction: Induction, samples: Sample[]): Promise<Sampled> {
  const pages = [...induction.examples.map(({ scope }) => scope), ...samples].map(({ snapshot }) => snapshot);

  const { seen, unseen, ...induced } = await learn('record', pages, induction, samples);
  const at = (places: number[]): Sample[] => places.map((place) => samples[place] as Sample);
  return { ...induced, seen: at(seen), unseen: at(unseen) };
}

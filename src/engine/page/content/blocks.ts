// Which of a page's blocks a view is made of.
import { SitegraphError } from '../../../contracts/failure.js';
import type { ContentOptions } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, memoize } from '../dom.js';
import { elementsOf, lineOf } from '../text.js';
import type { Block, Flow } from './block.js';
import { type Choice, flowOf } from './flow.js';
import { aboutOf } from './main/about.js';
import { mainBlocks } from './main/index.js';
import { nestsOf } from './write.js';

export const flowIn = memoize((snapshot: Snapshot) => flowOf(documentOf(snapshot)));
export const mainBlocksIn = memoize((snapshot: Snapshot) => mainOf(flowIn(snapshot), snapshot));

export function blocksOf(snapshot: Snapshot, options: ContentOptions): Block[] {
  const { main = true } = options;
  const choice = choiceOf(snapshot, options);
  if (!choice) return main ? mainBlocksIn(snapshot) : flowIn(snapshot).blocks;
  const flow = flowOf(documentOf(snapshot), choice);
  return main && !choice.only ? mainOf(flow, snapshot) : flow.blocks;
}

/** The elements that `only` and `without` name. Throws if `only` leaves nothing, which would pass for an empty page. */
export function choiceOf(snapshot: Snapshot, { only = [], without = [] }: ContentOptions): Choice | undefined {
  if (!only.length && !without.length) return undefined;
  const matching = (selectors: string[]): Set<Element> =>
    new Set(selectors.flatMap((css) => all(documentOf(snapshot), css)));
  const [wanted, unwanted] = [matching(only), matching(without)];
  if (!only.length) return { without: unwanted };
  if (!wanted.size) {
    throw new SitegraphError('DRIFT', `Nothing on ${snapshot.url} matches ${only.join(', ')}.`, {
      hint: 'Correct `only`. If a script adds that part, pass it as `waitFor` too.',
    });
  }
  const isOutermost = (element: Element): boolean =>
    lineOf(element).every((each, at) => !unwanted.has(each) && (at === 0 || !wanted.has(each)));
  return {
    only: elementsOf(snapshot).filter((element) => wanted.has(element) && isOutermost(element)),
    without: unwanted,
  };
}

/** The main content, with every note that it refers to. */
function mainOf(flow: Flow, snapshot: Snapshot): Block[] {
  const main = mainBlocks(flow, aboutOf(snapshot));
  const spans = main.flatMap((block) =>
    'spans' in block ? block.spans : 'rows' in block ? [block.head, ...block.rows].flat(2) : [],
  );
  const markers = new Set(spans.flatMap(({ style }) => (style.note ? `[^${style.note}]: ` : [])));
  if (!markers.size) return main;
  const kept = new Set(main);
  return flow.blocks.filter((block) => kept.has(block) || markers.has(nestsOf(block)[0]?.marker ?? ''));
}

import { digest } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { MatchContext } from '../../../contracts/stage.js';
import type { LoadedStage } from '../../../sources/load-stages.js';
import { factOf } from '../../page/threads/facts.js';

/** How often a stage may meet a page that differs in its digits alone, as one with a clock does. */
const NEAR_REPEATS = 5;

/** What a page says. Its markup will not do: a token in it changes with every load. */
export async function stateOf(snapshot: Snapshot): Promise<string> {
  return `${snapshot.url} ${await factOf('text', snapshot)}`;
}

/** Remembers the states that each stage has met, so that a loop of any length is found. */
export class Progress {
  readonly #met = new Map<string, number>();

  async isNew(stage: LoadedStage, snapshot: Snapshot, { page, outputs }: MatchContext): Promise<boolean> {
    // A wizard has all of its steps in the page, and shows one.
    const state = (await stateOf(snapshot)) + (await page.locator(':root').innerText());
    const meet = (seen: string[]): number => {
      const key = digest([stage.file, snapshot.url, outputs, seen]);
      const times = (this.#met.get(key) ?? 0) + 1;
      this.#met.set(key, times);
      return times;
    };
    return meet([state]) === 1 && meet(state.split(/\d+/).concat('')) <= NEAR_REPEATS;
  }
}

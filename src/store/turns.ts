import type { Locks } from '../contracts/coordination.js';

/** How many replies in a row must leave the cookies alone before requests go side by side. */
const QUIET_REPLIES = { atFirst: 2, afterRotation: 30 } as const;

/** Some sites accept each cookie once. Requests go one at a time until the site has shown that it is not one of them. */
export interface Turns {
  /** `catchUp` runs first when the turn was waited for. */
  take<Result>(catchUp: () => Promise<void>, exchange: (alone: boolean) => Promise<Result>): Promise<Result>;
  noteReply(rotated: boolean): void;
  /** A new session has shown nothing yet. */
  reset(): void;
}

export function createTurns(name: string, locks: Locks | undefined): Turns {
  let owed: number = QUIET_REPLIES.atFirst;
  let line: Promise<unknown> = Promise.resolve();

  return {
    async take(catchUp, exchange) {
      if (owed === 0) return exchange(false);
      const alone = async (): ReturnType<typeof exchange> => {
        await catchUp();
        return exchange(true);
      };
      const turn = line.then(async () => {
        if (owed === 0) return undefined;
        return { result: await (locks ? locks.hold(`cookies:${name}`, alone) : alone()) };
      });
      line = turn.then(ignore, ignore);
      const taken = await turn;
      return taken ? taken.result : exchange(false);
    },
    noteReply(rotated) {
      owed = rotated ? QUIET_REPLIES.afterRotation : Math.max(0, owed - 1);
    },
    reset() {
      owed = Math.max(owed, QUIET_REPLIES.atFirst);
    },
  };
}

function ignore(): void {}

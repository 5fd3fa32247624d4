interface Schedule {
  /** How many tries in a row must come to nothing before the next one waits. */
  after: number;
  ms: number;
  /** With this, each further miss doubles the wait, up to here. */
  longestMs?: number;
}

/** When work that keeps coming to nothing is left undone for a while. */
const SCHEDULES = {
  /** Looking for the API behind a page. */
  discovery: { after: 3, ms: 600_000 },
  /** Calling a discovered API that fails. The browser's visits may find its successor meanwhile. */
  api: { after: 3, ms: 300_000 },
  /** Fetching remembered pages because one page is odd, on a site whose pages differ among themselves. */
  oddPage: { after: 4, ms: 5000 },
  /** Trying to repair the same signs of change. */
  repair: { after: 1, ms: 30_000, longestMs: 900_000 },
  /** Sending a password again, after a login that did not get its request through. */
  login: { after: 1, ms: 60_000 },
} as const satisfies Record<string, Schedule>;

export class Backoff {
  /** Tries in a row that came to nothing. */
  misses = 0;
  #missedAt = 0;
  readonly #schedule: Schedule;

  constructor(
    work: keyof typeof SCHEDULES,
    private readonly clock: () => number,
  ) {
    this.#schedule = SCHEDULES[work];
  }

  miss(): this {
    this.misses += 1;
    this.#missedAt = this.clock();
    return this;
  }

  reset(): void {
    this.misses = 0;
  }

  isWaiting(): boolean {
    const { after, ms, longestMs = ms } = this.#schedule;
    return this.misses >= after && this.clock() - this.#missedAt < Math.min(ms * 2 ** (this.misses - after), longestMs);
  }
}

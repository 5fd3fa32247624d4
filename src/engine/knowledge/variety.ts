/** After so many odd pages in a row that were no change, the next ones are not looked into for this long. */
const USUAL = { after: 4, forMs: 5000 } as const;

/** Whether an operation's pages differ among themselves, as those of many authors or sections do. */
export class Variety {
  #harmless = 0;
  #checkedAt = 0;

  constructor(private readonly clock: () => number) {}

  /** Records whether the remembered pages were as before, when an odd page was looked into. */
  checked(wasHarmless: boolean): void {
    this.#harmless = wasHarmless ? this.#harmless + 1 : 0;
    this.#checkedAt = this.clock();
  }

  isUsual(): boolean {
    return this.#harmless >= USUAL.after && this.clock() - this.#checkedAt < USUAL.forMs;
  }
}

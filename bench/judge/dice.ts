import { seeded } from './boost.js';
import { isSealed } from './families.js';

/** Seeded choices, for made-up pages. */
export class Dice {
  readonly #random: () => number;

  constructor(seed: number) {
    this.#random = seeded(1 + ((seed * 2654435761) % 2147483646));
  }

  chance(share: number): boolean {
    return this.#random() < share;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.#random() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.#random() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }

  /** One of the choices in a text such as "Next, Older posts". */
  of(choices: string): string {
    return this.pick(choices.split(', '));
  }

  maybe(share: number, text: string): string {
    return this.chance(share) ? text : '';
  }

  /** A word of a language that no word list has. */
  word(): string {
    return Array.from({ length: this.between(2, 4) }, () => this.of('ka, lo, mu, zi, fen, wyr, hu, bok')).join('');
  }

  words(count: number): string {
    return Array.from({ length: count }, () => this.word()).join(' ');
  }
}

const FAMILIES = Array.from({ length: 100 }, (_, index) => `made-up ${index}`).filter((family) => !isSealed(family));

export function madeUpFamily(seed: number): string {
  return FAMILIES[seed % FAMILIES.length];
}

import type { Dice } from '../dice.js';

/** A fact as the page shows it, and its true text. With none, the record lacks the fact. */
export type Written = [markup: string, text?: string];

/** A site's habit of writing a fact, and a record that breaks it. The examples never do. */
export interface Oddity {
  /** The kinds of fact that it suits. */
  kinds: string;
  usual(text: string, dice: Dice): string;
  odd(text: string, dice: Dice): Written;
}

const link = (text: string, dice: Dice): string => `<a href="/${dice.word()}">${text}</a>`;
const place = (dice: Dice): string => dice.word().replace(/^./, (letter) => letter.toUpperCase());

function measured(unit: string, others: string): Oddity {
  return {
    kinds: 'count',
    usual: (text) => `${text} ${unit}`,
    odd: (text, dice) => [`${text} ${dice.of(others)}`, `${Number(text) * 1000 + 1}`],
  };
}

export const ODDITIES: Oddity[] = [
  measured('g', 'kg, lb'),
  measured('per year', 'per hour, per day'),
  measured('m', 'km, ft'),
  { kinds: 'count', usual: (text) => `${text} left`, odd: (_, dice) => [`Back in ${dice.between(2, 9)} weeks`] },
  {
    kinds: 'rating price count',
    usual: (text, dice) => `<b class="figure">${text}</b> <span>${dice.between(2, 90)} votes</span>`,
    odd: (_, dice) => [`${dice.of('<b class="figure">Ask us</b>, ')} <span>${dice.between(2, 90)} votes</span>`],
  },
  {
    kinds: 'person word',
    usual: (text, dice) => `${link(text, dice)} in ${link(place(dice), dice)}`,
    odd: (text, dice) => [`${text} in ${link(place(dice), dice)}`, text],
  },
  {
    kinds: 'person word code',
    usual: (text, dice) => `<i>${text}</i> <i>${place(dice)}</i>`,
    odd: (_, dice) => [`<i>${place(dice)}</i>`],
  },
  {
    kinds: 'code',
    usual: (text, dice) => `<i>${text}</i> <i>${dice.words(3)}</i>`,
    odd: (_, dice) => [`<i>${dice.of('On request, By appointment, See below')}</i> <i>${dice.words(3)}</i>`],
  },
  {
    kinds: 'code',
    usual: (text, dice) => `${place(dice)}, ${text} – ${dice.word()}`,
    odd: (_, dice) => [`${place(dice)}, ${dice.words(2)}`],
  },
  {
    kinds: 'word',
    usual: (text, dice) => `${dice.between(10_000, 99_999)} ${text}`,
    odd(text, dice) {
      const longer = `${text} on ${place(dice)}`;
      return [`${dice.between(10_000, 99_999)} ${longer}`, longer];
    },
  },
];

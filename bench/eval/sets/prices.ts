import { parseMoney } from 'sitegraph';
import type { EvalSet } from '../set.js';

export default {
  name: 'prices',
  async predict({ corpora }) {
    const { cases } = corpora.load<{ text: string | null; currencyHint: string | null }>('prices');
    return Object.fromEntries(
      cases.map(({ id, input }) => {
        const money = parseMoney(input.text, { currencyHint: input.currencyHint });
        return [id, { amount: money && Number(money.amount), currency: money?.symbol ?? null }];
      }),
    );
  },
} satisfies EvalSet;

import { parseDate } from 'sitegraph';
import type { EvalSet } from '../set.js';

export default {
  name: 'dates',
  async predict({ corpora, note }) {
    const { cases, labels } = corpora.load<{ text: string; now: string }, string>('dates');
    // No locale is given, so a date such as 03/05/2024 is refused, and scored as a miss.
    const answers = cases.map(({ id, input }) => {
      const date = parseDate(input.text, { now: input.now });
      return [id, date && `${date}T00:00:00`.slice(0, 19)] as const;
    });
    const wrong = answers.filter(([id, date]) => date && date !== labels[id]);
    note(`refused: ${answers.filter(([, date]) => !date).length}, wrong: ${wrong.length}`);
    return Object.fromEntries(answers);
  },
} satisfies EvalSet;

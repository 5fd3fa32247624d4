import type { ReactNode } from 'react';
import { counted } from '../../format.js';
import { Button } from '../../parts/controls.js';
import { Choices, shortQuestion } from './question.js';
import { pageName } from './tabs.js';
import type { Trial } from './trial.js';

export type Doubt = Trial['doubts'][number];

/** One doubt of each field, since its answer is likely to settle the others. The one on the page in view goes first. */
export function tellingDoubts(doubts: Doubt[], url: string): { doubt: Doubt; others: number }[] {
  const rank = (doubt: Doubt): number => Number(doubt.choices.length > 0) * 2 + Number(doubt.url === url);
  const kinds = Map.groupBy(
    doubts.toSorted((a, b) => rank(b) - rank(a)),
    ({ field }) => field,
  );
  return [...kinds.values()].map(([doubt, ...others]) => ({ doubt: doubt as Doubt, others: others.length }));
}

interface DoubtsProps {
  doubts: ReturnType<typeof tellingDoubts>;
  /** The one whose choices are marked on the page. */
  marked?: Doubt;
  isBusy: boolean;
  onAnswer(doubt: Doubt, value: unknown): void;
  onShow(doubt: Doubt): void;
}

export function Doubts({ doubts, marked, isBusy, onAnswer, onShow }: DoubtsProps): ReactNode {
  if (!doubts.length) return null;
  return (
    <ul className="doubts" aria-label="Questions">
      {doubts.map(({ doubt, others }) => {
        const mayLack = doubt.choices.every((choice) => choice === null);
        return (
          <li key={`${doubt.field} ${doubt.url}`}>
            <div className="grow">
              <h3>{shortQuestion(doubt)}</h3>
              <small>
                On the page <b>{pageName(doubt.url)}</b>.
                {doubt === marked && !mayLack && ' It is marked on the page above.'}
                {others > 0 && ` An answer is likely to settle ${counted(others, 'more', 'more')}.`}
              </small>
            </div>
            <Choices
              choices={mayLack ? [null] : doubt.choices}
              isOfRow={!doubt.field}
              isBusy={isBusy}
              onChoose={(value) => onAnswer(doubt, value)}
            />
            <Button kind="quiet" icon="pointer" disabled={isBusy} onClick={() => onShow(doubt)}>
              Show on the page
            </Button>
          </li>
        );
      })}
    </ul>
  );
}

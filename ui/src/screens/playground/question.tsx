import type { ReactNode } from 'react';
import { Button } from '../../parts/controls.js';
import { Value } from '../../parts/data.js';
import { letterOf } from './scene.js';

/** A doubt's question, less the address, which is shown beside it. */
export function shortQuestion({ question, url }: { question: string; url: string }): string {
  return question.replace(` on ${url}`, '');
}

interface ChoicesProps {
  choices: unknown[];
  /** The doubt is whether something is a row. */
  isOfRow?: boolean;
  isBusy?: boolean;
  onChoose(choice: unknown): void;
}

/** Each with the letter that marks it on the page. */
export function Choices({ choices, isOfRow, isBusy, onChoose }: ChoicesProps): ReactNode {
  const shown = choices.filter((choice) => choice !== null);
  return (
    <div className="row choices">
      {choices.map((choice, index) => (
        <Button key={index} disabled={isBusy} onClick={() => onChoose(choice)}>
          {isOfRow ? (
            choice ? (
              'Yes, a row'
            ) : (
              'No, not a row'
            )
          ) : choice === null ? (
            'It has none'
          ) : (
            <>
              <span className="letter">{letterOf(shown.indexOf(choice))}</span> <Value value={choice} />
            </>
          )}
        </Button>
      ))}
    </div>
  );
}

/** What a doubt about a row is about, where none of its values could be read: the text that its question quotes. */
export function rowAsked(question: string, row: unknown): Record<string, unknown> {
  const text = /^Is "(.*?)…?" on /.exec(question)?.[1];
  return { ...(row as object), ...(text && { '': text }) };
}

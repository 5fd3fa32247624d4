import type { ReactNode } from 'react';
import { useMutation } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import { Button, Form, textIn } from '../../parts/controls.js';
import { Notice } from '../../parts/states.js';
import type { EventOf } from './use-events.js';

const AnswerRun = graphql(`
  mutation AnswerRun($runId: ID!, $interactionId: ID!, $value: JSON!) {
    answer(runId: $runId, interactionId: $interactionId, value: $value) { status }
  }
`);

export function Question({ runId, event }: { runId: string; event: EventOf<'InteractionRequired'> }): ReactNode {
  const { interactionId, kind, prompt, at, timeoutMs } = event;
  const answer = useMutation(AnswerRun);
  const send = (value: string | boolean): void => void answer.run({ runId, interactionId, value });
  const until = new Date(Date.parse(at) + timeoutMs).toLocaleTimeString([], { timeStyle: 'short' });
  return (
    <Form className="question" aria-label="The run's question" onSend={(values) => send(textIn(values, 'answer'))}>
      <div role="alert">
        <small>This run waits for you until {until}</small>
        <h2>{prompt}</h2>
      </div>
      {kind === 'CONFIRMATION' ? (
        <div className="row">
          <Button kind="primary" isBusy={answer.isBusy} onClick={() => send(true)}>
            Yes, go on
          </Button>
          <Button disabled={answer.isBusy} onClick={() => send(false)}>
            No
          </Button>
        </div>
      ) : (
        <div className="row">
          <input
            name="answer"
            aria-label="Your answer"
            required
            autoComplete={kind === 'CODE' ? 'one-time-code' : 'off'}
          />
          <Button type="submit" kind="primary" isBusy={answer.isBusy}>
            Answer
          </Button>
        </div>
      )}
      <Notice trouble={answer.error} />
    </Form>
  );
}

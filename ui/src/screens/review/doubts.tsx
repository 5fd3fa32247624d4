import { type ReactNode, useMemo, useState } from 'react';
import { useLive, useMutation, useQuery } from '../../api/hooks.js';
import { counted, isRecord, withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { OpenDoubtsQuery } from '../../generated/graphql.js';
import { Badge } from '../../parts/badges.js';
import { Button, Form } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Loaded, Notice } from '../../parts/states.js';
import { named } from '../playground/elements.js';
import { PageFrame } from '../playground/page-frame.js';
import type { Places } from '../playground/places.js';
import { Choices, rowAsked, shortQuestion } from '../playground/question.js';
import { choiceMarks } from '../playground/scene.js';

const OpenDoubts = graphql(
  `query OpenDoubts { doubts { id source operation profile url field row question choices } }`,
);
const DoubtPage = graphql(
  `query DoubtPage($source: ID, $id: ID) { doubts(source: $source, id: $id) { preview { html } } }`,
);
const SettleDoubt = graphql(
  `mutation SettleDoubt($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) { id } }`,
);

type Doubt = OpenDoubtsQuery['doubts'][number];

/** The open doubts as questions, one of each field. */
export function Doubts(): ReactNode {
  const [opened, setOpened] = useState<string>();
  const answer = useLive(OpenDoubts, {});
  if (!answer.data && !answer.error) return null;
  return (
    <Loaded answer={answer}>
      {({ doubts }) => {
        const kinds = [...Map.groupBy(doubts, ({ source, operation, field }) => `${source}.${operation}.${field}`)];
        const shown = kinds.find(([kind]) => kind === opened)?.[0] ?? kinds[0]?.[0];
        if (!kinds.length) return null;
        return (
          <section className="stack questions" aria-label="Questions">
            <h2 className="group">Questions</h2>
            {kinds.map(
              ([kind, [doubt, ...others]]) =>
                doubt && (
                  <DoubtCard
                    key={doubt.id}
                    doubt={doubt}
                    others={others.length}
                    isOpen={kind === shown}
                    onOpen={() => setOpened(kind)}
                  />
                ),
            )}
          </section>
        );
      }}
    </Loaded>
  );
}

interface DoubtProps {
  doubt: Doubt;
  others: number;
  /** One page is shown at a time, since each may take a while. */
  isOpen: boolean;
  onOpen(): void;
}

function DoubtCard({ doubt, others, isOpen, onOpen }: DoubtProps): ReactNode {
  const { id, source, operation, profile, url, field, choices } = doubt;
  const settle = useMutation(SettleDoubt);
  const [typed, setTyped] = useState('');
  const isArray = choices.some(Array.isArray);
  const give = (value: unknown): void => void settle.run({ id, value });
  const isBusy = settle.isBusy || settle.result !== undefined;
  return (
    <Card
      title={
        <>
          {source}.{operation}{' '}
          <small>
            {withoutScheme(url.replace(/#?:~:.*/, ''))}
            {profile && `, as ${profile}`}
          </small>
        </>
      }
      actions={<Badge tone="warn">In doubt</Badge>}
    >
      <div className="ask">
        <div>
          <h3>{shortQuestion(doubt)}</h3>
          <small>
            Your answer becomes an example, and can be rolled back.
            {others > 0 && ` It is likely to settle ${counted(others, 'more', 'more')}.`}
          </small>
        </div>
        <div className="row">
          <Choices choices={choices.length ? choices : [null]} isOfRow={!field} isBusy={isBusy} onChoose={give} />
          {field && (
            <Form
              className="row grow other"
              onSend={() =>
                give(
                  isArray
                    ? typed
                        .split(';')
                        .map((each) => each.trim())
                        .filter(Boolean)
                    : typed.trim(),
                )
              }
            >
              <input
                className="grow"
                aria-label="Another value"
                placeholder={
                  isArray
                    ? 'Other values: click them, or type them with ; between'
                    : 'Another value: click it, or type it'
                }
                required
                value={typed}
                onChange={({ target }) => setTyped(target.value)}
              />
              <Button type="submit" kind={typed ? 'primary' : undefined} isBusy={settle.isBusy}>
                Use it
              </Button>
            </Form>
          )}
          {!isOpen && (
            <Button kind="quiet" icon="pointer" onClick={onOpen}>
              Show on the page
            </Button>
          )}
        </div>
        <Notice trouble={settle.error} />
      </div>
      {isOpen && (
        <DoubtOnPage doubt={doubt} onPick={(text) => setTyped(isArray && typed ? `${typed}; ${text}` : text)} />
      )}
    </Card>
  );
}

function DoubtOnPage({ doubt, onPick }: { doubt: Doubt; onPick(text: string): void }): ReactNode {
  const { id, source, url, field, question } = doubt;
  const [places, setPlaces] = useState<Places>();
  // A doubt stays as it was first asked, however often the list of them is loaded.
  const [{ row, choices }] = useState(doubt);
  const marks = useMemo(() => {
    if (!places) return [];
    return field
      ? choiceMarks(places, isRecord(row) ? row : undefined, choices)
      : choiceMarks(places, rowAsked(question, row), []);
  }, [places, field, row, choices, question]);
  return (
    <div className="doubt-page">
      <Loaded answer={useQuery(DoubtPage, { source, id })} label="Opening the page">
        {({ doubts: [{ preview } = { preview: null }] }) =>
          preview && (
            <PageFrame
              html={preview.html}
              url={url}
              marks={marks}
              focus={marks[0]?.element}
              onShow={setPlaces}
              onPick={(element, text) => onPick(named(element, text).value)}
            />
          )
        }
      </Loaded>
    </div>
  );
}

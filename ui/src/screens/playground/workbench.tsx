import { type ReactNode, useMemo, useState } from 'react';
import { request } from '../../api/client.js';
import { useAction } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { DraftShape } from '../../generated/graphql.js';
import { TierBadge } from '../../parts/badges.js';
import { Button, Check, Choice } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Loaded, Loading, Notice, Notices } from '../../parts/states.js';
import { AskBar, type Asking } from './ask.js';
import { askingFor, askingOf, withAnswer, withNoRow } from './corrections.js';
import { type Doubt, Doubts, tellingDoubts } from './doubts.js';
import {
  changePage,
  type Draft,
  examplesOn,
  type Field,
  hasFaults,
  isAnswer,
  newField,
  newId,
  type Page,
  type Values,
  withGuesses,
  withoutPage,
  withPage,
} from './draft.js';
import { FieldList } from './fields.js';
import { FormButton } from './form.js';
import { PageFrame } from './page-frame.js';
import { givenFor, withClick, withClickFor, withGiven } from './picks.js';
import { type Places, pathTo } from './places.js';
import { rowAsked } from './question.js';
import { Saving } from './save.js';
import { choiceMarks, marksIn, sceneOf } from './scene.js';
import { reachOf, useShown } from './shown.js';
import { Step } from './step.js';
import { canUndo, edit, type Kept, keep, undo } from './store.js';
import { goToPage, Tabs } from './tabs.js';
import { useTrial, valuesIn } from './trial.js';
import { Trials } from './trials.js';

const GuessFields = graphql(`
  query GuessFields($draft: JSON!, $url: URL!, $shape: DraftShape!, $rendered: Boolean) {
    draftGuesses(draft: $draft, url: $url, shape: $shape, rendered: $rendered) { type fields items }
  }
`);

const SHAPES: { value: DraftShape; label: string }[] = [
  { value: 'RECORD', label: 'One record' },
  { value: 'LIST', label: 'Rows of a list' },
];
const ADVICE: Record<DraftShape, string> = {
  RECORD:
    'Click each value that you want. Click two alike, such as tags, for an array. Drag over text to take a part of it.',
  LIST: 'Click the values of one row, its title first. The other rows are found for you.',
};
const MOST_SPOTS = 200;

/** One draft: its page in view, its fields, what it reads, and its file. */
export function Workbench({ kept, page, maySave }: { kept: Kept; page: Page; maySave: boolean }): ReactNode {
  const { id, draft, rendered = false } = kept;
  const { url, shape } = page;
  const shown = useShown(draft, url, rendered);
  const tried = useTrial(draft, kept.siblings, shown.loads);
  const { trial } = tried;
  const [framed, setPlaces] = useState<Places>();
  const [wanted, setAsking] = useState<Asking>();
  const [chosen, setChosen] = useState<string>();
  const [isWide, setWide] = useState(false);
  const change = (changing: (old: Draft) => Draft, run?: string): void => edit(id, changing, run);

  const places = framed?.url === url ? framed : undefined;
  const asking = wanted?.url === url ? wanted : undefined;
  const reading = trial?.pages.find((each) => each.url === url && each.shape === shape);
  const spots = kept.spots?.[url];
  const scene = useMemo(
    () => places && sceneOf(places, page, draft.fields, reading?.rows ?? [], spots),
    [places, page, draft.fields, reading, spots],
  );
  const doubts = tellingDoubts(trial?.doubts ?? [], url);
  const here = doubts.map(({ doubt }) => doubt).filter((doubt) => doubt.url === url && doubt.choices.length);
  const marked = asking || !tried.isCurrent ? undefined : (here.find(({ question }) => question === chosen) ?? here[0]);
  const asked = useMemo(() => {
    if (!places) return [];
    if (asking) return choiceMarks(places, shape === 'LIST' ? asking.row.values : undefined, asking.choices ?? []);
    if (!marked) return [];
    if (!marked.field) return choiceMarks(places, rowAsked(marked.question, marked.asRow), []);
    const row = reading?.rows[marked.row ?? 0];
    return choiceMarks(places, row && shape === 'LIST' ? valuesIn(row) : undefined, marked.choices);
  }, [places, asking, marked, reading, shape]);
  const marks = useMemo(() => [...(scene ? marksIn(scene, draft.fields) : []), ...asked], [scene, draft.fields, asked]);
  const isSought = asking || marked?.question === chosen;
  const focus = isSought ? (asked[0]?.element ?? places?.best(asking?.read, {})) : undefined;

  function visit(address: string, as: DraftShape): void {
    change((old) => withPage(old, address, as));
    goToPage(id, address);
    document.querySelector('.workbench')?.scrollIntoView({ block: 'nearest' });
  }

  /** Brings pages on which the saved source failed into the draft. An open question may be why it did. */
  function check(urls: string[]): void {
    change((old) => urls.reduce((more, each) => withPage(more, each, 'RECORD'), old));
    if (doubts[0]) show(doubts[0].doubt);
    else if (urls[0]) visit(urls[0], 'RECORD');
  }

  function ask(target: Asking, as = shape): void {
    visit(target.url, as);
    setAsking(target);
  }

  function pick(element: Element, text: string): void {
    if (!scene) return;
    change((old) =>
      asking ? withClickFor(old, scene, asking, { element, text }) : withClick(old, scene, { element, text }),
    );
    keep(id, { spots: { ...kept.spots, [url]: [...(spots ?? []), pathTo(element)].slice(-MOST_SPOTS) } });
    if (!asking) return;
    const { many, fields: parts } = draft.fields.find((field) => field.id === asking.field.id) ?? asking.field;
    if (!many && !parts) setAsking(undefined);
    else if (parts && asking.part)
      setAsking({ ...asking, part: parts[parts.findIndex((part) => part.id === asking.part) + 1]?.id ?? asking.part });
  }

  function show(doubt: Doubt): void {
    const target = trial && askingOf(draft, trial, doubt);
    const as = trial?.pages.find((each) => each.url === doubt.url)?.shape ?? shape;
    setChosen(doubt.question);
    setAsking(target);
    visit(doubt.url, as);
  }

  const guess = useAction(async () => {
    const { type, fields, items } = (await request(GuessFields, { draft: reachOf(draft), url, shape, rendered }))
      .draftGuesses;
    const known = (shape === 'RECORD' ? (reading?.rows ?? []) : []).flatMap((row) => Object.values(valuesIn(row)));
    let isNew = false;
    change((old) => {
      const guessed = withGuesses(old, url, fields as Field[], items as Values[], known);
      isNew = guessed !== old;
      return isNew && !old.type && !old.file ? { ...guessed, type: type ?? undefined } : guessed;
    });
    if (!isNew) throw new Error('No further field could be guessed. Click the values that you want.');
  });
  const firstRow = examplesOn(page)[0] ?? { id: newId(), values: {} };
  const add = (field: Field): void => setAsking({ url, row: firstRow, field });
  const preview = shown.data?.preview;
  const hasAnswer = draft.pages.some((each) => isAnswer(each.url));

  return (
    <>
      <div className="workbench">
        <section className="card" aria-label="The page">
          <Tabs
            id={id}
            pages={draft.pages}
            current={page}
            onClose={(closed) => change((old) => withoutPage(old, closed.url))}
          />
          <div className="row tools">
            {!hasAnswer && (
              <Choice
                label="The page shows"
                value={shape}
                options={SHAPES}
                onChange={(as) => change((old) => changePage(old, url, () => ({ shape: as })))}
              />
            )}
            <FormButton kept={kept} page={page} shown={shown.data} />
            <span className="grow" />
            {Boolean(preview?.missing) && <small>{counted(preview?.missing ?? 0, 'file')} not shown</small>}
            <Check checked={isWide} onChange={({ target }) => setWide(target.checked)}>
              Zoom out
            </Check>
            {(rendered || !preview?.rendered) && (
              <Check checked={rendered} onChange={({ target }) => keep(id, { rendered: target.checked })}>
                Render in a browser
              </Check>
            )}
            {preview?.rendered && !rendered && <TierBadge tier="BROWSER" />}
            <Button
              kind="quiet"
              icon="reload"
              title="Fetch the pages again"
              aria-label="Fetch the pages again"
              onClick={shown.retry}
            />
          </div>
          {asking && (
            <AskBar
              key={`${asking.row.id} ${asking.field.id}`}
              asking={asking}
              field={draft.fields.find((field) => field.id === asking.field.id)}
              given={givenFor(draft, asking)}
              onPart={(part) => setAsking({ ...asking, part })}
              onGive={(value) => {
                change((old) => withGiven(old, asking, value));
                setAsking(undefined);
              }}
              onClose={() => setAsking(undefined)}
            />
          )}
          <Loaded answer={shown} label={rendered ? 'Rendering the page' : 'Opening the page'}>
            {({ preview: { html } }) => (
              <PageFrame
                html={html}
                url={url}
                marks={marks}
                focus={focus}
                isWide={isWide}
                onShow={setPlaces}
                onPick={pick}
              />
            )}
          </Loaded>
        </section>
        <Card
          title={<Step number={1}>Show the values</Step>}
          actions={
            <Button kind="quiet" disabled={!canUndo(id)} onClick={() => undo(id)}>
              Undo
            </Button>
          }
        >
          <div className="picked">
            <FieldList
              draft={draft}
              page={page}
              scene={scene}
              kinds={trial?.kinds as Record<string, string> | undefined}
              onEdit={change}
              onAsk={ask}
            />
            {(draft.fields.length < 3 || !page.items.length) && <p className="muted">{ADVICE[shape]}</p>}
            {!draft.fields.length && (
              <p className="muted">
                By keyboard: <kbd>Tab</kbd> into the page, move with <kbd>↑</kbd> <kbd>↓</kbd> and pick with{' '}
                <kbd>Enter</kbd>.
              </p>
            )}
          </div>
          <Notice trouble={guess.error} tone="warn" />
          <footer>
            <Button
              kind="quiet"
              icon="plus"
              title="Type a value, or click one for a field of its own"
              onClick={() => add(newField('text', draft.fields))}
            >
              Field
            </Button>
            <Button
              kind="quiet"
              icon="plus"
              title="Values that belong together, such as a review's author and text"
              onClick={() => add({ ...newField('group', draft.fields), many: true, fields: [] })}
            >
              Group
            </Button>
            <span className="grow" />
            <Button icon="spark" isBusy={guess.isBusy} onClick={guess.run}>
              Guess the fields
            </Button>
          </footer>
        </Card>
      </div>
      {(trial || tried.isBusy || tried.error) && (
        <Card
          title={<Step number={2}>Check what it reads</Step>}
          actions={
            <small className="row progress" role="status">
              {tried.isBusy && <span className="spinner" />}
              {tried.isBusy
                ? 'Learning…'
                : tried.isCurrent
                  ? 'Click a value to correct it'
                  : hasFaults(draft.fields)
                    ? 'Out of date until the names are mended'
                    : 'Out of date'}
            </small>
          }
        >
          <div className="troubles">
            <Notice trouble={tried.error}>
              <Button onClick={tried.retry}>Try again</Button>
            </Notice>
            {tried.isCurrent && <Notices troubles={trial?.failures} />}
          </div>
          {trial ? (
            <div className={tried.isCurrent ? 'readings' : 'readings stale'} aria-busy={tried.isBusy}>
              <Doubts
                doubts={doubts}
                marked={marked}
                isBusy={!tried.isCurrent}
                onShow={show}
                onAnswer={(doubt, value) => change((old) => withAnswer(old, trial, doubt, value))}
              />
              <Trials
                draft={draft}
                trial={trial}
                onCorrect={(on, row, field) => ask(askingFor(draft, trial, on, row, field), on.shape)}
                onOpen={(address) => visit(address, 'RECORD')}
                onNoRow={(on, row) => change((old) => withNoRow(old, on, row))}
                onRowAgain={(address, row) =>
                  change((old) =>
                    changePage(old, address, ({ notItems }) => ({
                      notItems: notItems.filter((each) => each.id !== row.id),
                    })),
                  )
                }
              />
            </div>
          ) : (
            tried.isBusy && <Loading label="Learning from your examples" />
          )}
        </Card>
      )}
      <Saving kept={kept} tried={tried} maySave={maySave} onCheck={check} />
    </>
  );
}

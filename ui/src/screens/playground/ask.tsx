import { type ReactNode, useEffect, useRef } from 'react';
import { isRecord } from '../../format.js';
import { Button, Choice, Form, textIn } from '../../parts/controls.js';
import { textOf } from '../../parts/data.js';
import { type Field, listed, type Values } from './draft.js';
import type { Target } from './picks.js';
import { Choices } from './question.js';

/** A target, with what the person needs to give its value. */
export interface Asking extends Target {
  /** A few words by which its row is known. */
  label?: string;
  /** What is read there now, and why it failed or is in doubt. */
  read?: unknown;
  message?: string | null;
  choices?: unknown[];
}

interface AskProps {
  asking: Asking;
  /** As the draft has it, if it does. */
  field?: Field;
  given: unknown;
  onPart(part?: string): void;
  onGive(value: unknown): void;
  onClose(): void;
}

const NEW_PART = '+';

/** A value as a person would type it. */
export function typedAs(value: unknown): string {
  return textOf(value ?? '');
}

/** Above the page, while one cell's value is asked for. */
export function AskBar({ asking, field: known, given, onPart, onGive, onClose }: AskProps): ReactNode {
  const field = known ?? asking.field;
  const { name, many, fields: parts } = field;
  const { label, read, message, choices = [], part } = asking;
  const value = given === undefined ? read : given;
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    bar.current?.closest('.card')?.scrollIntoView({ block: 'nearest' });
    bar.current?.querySelector<HTMLElement>('input:not([type=radio]), textarea')?.focus({ preventScroll: true });
  }, []);
  const of = label && (
    <>
      {' '}
      of <bdi>“{label}”</bdi>
    </>
  );
  const isNew = !known && field.id.startsWith('+');
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset would not shrink with its card
    <div
      className="ask"
      role="group"
      aria-label="Give a value"
      ref={bar}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <p>
        {parts && !part ? (
          <>Click each value of {many ? 'one item, such as one review. The other items follow' : 'the group'}.</>
        ) : isNew ? (
          'Click the new value on the page, or type one that is not shown.'
        ) : (
          <>
            Click the right <strong>{parts?.find(({ id }) => id === part)?.name ?? name}</strong>
            {of} on the page, or type it.
          </>
        )}
        {message && !choices.length && <small> {message}</small>}
      </p>
      {choices.length > 0 && <Choices choices={choices.filter((choice) => choice !== null)} onChoose={onGive} />}
      {parts && parts.length > 0 && (
        <Choice
          label="A click gives"
          value={part ?? NEW_PART}
          options={[
            ...parts.map(({ id, name: own }) => ({ value: id, label: own })),
            { value: NEW_PART, label: 'A new part' },
          ]}
          onChange={(id) => onPart(id === NEW_PART ? undefined : id)}
        />
      )}
      <Form
        className="row"
        key={JSON.stringify([value, parts?.length])}
        onSend={(values) => onGive(valueTyped(field, value, values))}
      >
        {parts ? (
          <Grid parts={parts} objects={objectsIn(value, field)} />
        ) : many ? (
          <textarea
            className="grow"
            name="value"
            aria-label="The right values, one on each line"
            rows={Math.min(Math.max(listed(value).length, 2), 4)}
            placeholder="One on each line"
            defaultValue={listed(value).map(typedAs).join('\n')}
          />
        ) : (
          <input className="grow" name="value" aria-label="The right value" required defaultValue={typedAs(value)} />
        )}
        {parts?.length !== 0 && (
          <Button type="submit" kind="primary">
            {many || parts ? 'Done' : 'Use it'}
          </Button>
        )}
        {!isNew && field.id !== 'url' && <Button onClick={() => onGive(many ? [] : null)}>It has none</Button>}
        <Button kind="quiet" onClick={onClose}>
          {(many || parts) && given !== undefined ? 'Close' : 'Cancel'}
        </Button>
      </Form>
    </div>
  );
}

/** With an empty one at the end, in which a missing item can be typed. */
function objectsIn(value: unknown, { many }: Field): Values[] {
  const objects = listed(value).filter(isRecord);
  return many || !objects.length ? [...objects, {}] : objects;
}

function Grid({ parts, objects }: { parts: Field[]; objects: Values[] }): ReactNode {
  if (!parts.length) return <span className="grow" />;
  return (
    <div className="grid" style={{ gridTemplateColumns: `repeat(${parts.length}, minmax(0, 1fr))` }}>
      {objects.flatMap((object, index) =>
        parts.map(({ id, name, many, fields }) => (
          <input
            key={`${index} ${id}`}
            name={`${index} ${id}`}
            aria-label={`${name} of item ${index + 1}`}
            placeholder={name}
            readOnly={many || Boolean(fields)}
            defaultValue={listed(object[id]).map(typedAs).join(', ')}
          />
        )),
      )}
    </div>
  );
}

/** A value that was left as it stood is kept as it was read, since its text may not be the page's. */
function valueTyped(field: Field, before: unknown, values: FormData): unknown {
  const kept = (text: string, old: unknown[]): unknown => old.find((each) => typedAs(each) === text) ?? text;
  const { fields: parts, many } = field;
  if (!parts) {
    const texts = textIn(values, 'value')
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    return many ? texts.map((text) => kept(text, listed(before))) : kept(texts.join(' '), [before]);
  }
  const objects = objectsIn(before, field).flatMap((object, index) => {
    const entries = parts.map(({ id, many: isArray, fields }): [string, unknown] => {
      const text = textIn(values, `${index} ${id}`).trim();
      return [id, isArray || fields ? object[id] : text ? kept(text, [object[id]]) : null];
    });
    return entries.some(([, value]) => listed(value).length) ? [Object.fromEntries(entries)] : [];
  });
  return many ? objects : (objects[0] ?? null);
}

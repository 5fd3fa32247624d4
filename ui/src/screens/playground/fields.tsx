import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import { counted, isRecord } from '../../format.js';
import { Button, Check } from '../../parts/controls.js';
import { Value } from '../../parts/data.js';
import type { Asking } from './ask.js';
import {
  changeField,
  type Draft,
  examplesOn,
  type Field,
  faultOf,
  listed,
  newId,
  type Page,
  type Row,
  withMany,
  withoutField,
  withoutPart,
  withValue,
} from './draft.js';
import { COLOURS } from './page-frame.js';
import { asArray, linksBehind, withLinks } from './picks.js';
import type { Scene } from './scene.js';

const KINDS: Record<string, string> = {
  string: 'text',
  int: 'integer',
  number: 'number',
  money: 'price',
  boolean: 'yes/no',
  date: 'date',
  datetime: 'time',
  url: 'link',
};

interface FieldsProps {
  draft: Draft;
  page: Page;
  scene?: Scene;
  /** As the last trial found them, by the fields' ids. */
  kinds?: Record<string, string>;
  onEdit(change: (draft: Draft) => Draft, run?: string): void;
  onAsk(asking: Asking): void;
}

export function colourOf(index: number): CSSProperties {
  return { '--field': COLOURS[index % COLOURS.length] } as CSSProperties;
}

export function FieldList(props: FieldsProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const { length } = props.draft.fields;
  const known = useRef(length);
  useEffect(() => {
    const box = list.current?.parentElement;
    if (length > known.current) box?.scrollTo({ top: box.scrollHeight });
    known.current = length;
  }, [length]);
  return (
    <ul className="fields" aria-label="Fields" ref={list}>
      {props.draft.fields.map((field, index) => (
        <li key={field.id} style={colourOf(index)}>
          {field.fixed ? (
            <p className="fixed">
              <code>{field.name}</code> <span className="muted">{field.fixed}</span>
            </p>
          ) : (
            <FieldEditor field={field} {...props} />
          )}
        </li>
      ))}
    </ul>
  );
}

function FieldEditor({ field, ...props }: FieldsProps & { field: Field }): ReactNode {
  const { draft, page, scene, kinds, onEdit, onAsk } = props;
  const { id, name, many, optional, fields: parts, guess } = field;
  const change = (changes: Partial<Field>, run?: string): void => onEdit((old) => changeField(old, id, changes), run);
  const rows = examplesOn(page).filter(({ values }) => id in values);
  const read = page.shape === 'RECORD' ? scene?.readRows[0]?.cells.find((cell) => cell.field === id) : undefined;
  const elsewhere = draft.pages.flatMap(examplesOn).find(({ values }) => listed(values[id]).length);
  const firstRow = examplesOn(page)[0] ?? (page.shape === 'RECORD' ? { id: newId(), values: {} } : undefined);
  return (
    <>
      <Head
        field={field}
        others={draft.fields}
        guessed={kinds?.[id]}
        onChange={change}
        onRemove={() => onEdit((old) => withoutField(old, id))}
      >
        <Check
          checked={many}
          aria-label={`${name} is an array`}
          onChange={({ target }) =>
            onEdit((old) => (target.checked ? asArray(old, scene, field) : withMany(old, id, false)))
          }
        >
          array
        </Check>
        <Check
          checked={optional}
          aria-label={`${name} is optional`}
          onChange={({ target }) => change({ optional: target.checked })}
        >
          optional
        </Check>
      </Head>
      {parts?.map((part) => (
        <div className="part" key={part.id}>
          <Head
            field={part}
            others={parts}
            onChange={(changes, run) =>
              change({ fields: parts.map((each) => (each === part ? { ...part, ...changes } : each)) }, run)
            }
            onRemove={() => onEdit((old) => withoutPart(old, field, part.id))}
          >
            <span className="sample muted">
              <Value value={listed(rows[0]?.values[id]).filter(isRecord)[0]?.[part.id] ?? ''} />
            </span>
          </Head>
        </div>
      ))}
      {rows.map((row, index) => (
        <Example key={row.id} field={field} row={row} {...props}>
          {!index && scene && linksBehind(scene, field).length > 0 && (
            <Button
              kind="quiet"
              icon="external"
              title="Take its link too"
              aria-label={`Take the link of ${name} too`}
              onClick={() => onEdit((old) => withLinks(old, scene, field))}
            />
          )}
          {!index && guess && (
            <span className="tag" title={`Guessed from ${guess}`}>
              guess
            </span>
          )}
        </Example>
      ))}
      {!rows.length && firstRow && (
        <div className="line">
          <button
            type="button"
            className="given muted"
            title="Give it on this page"
            aria-label={`Give ${name} on this page`}
            onClick={() =>
              onAsk({
                url: page.url,
                row: firstRow,
                field,
                part: parts?.[0]?.id,
                read: read?.isRead ? read.value : undefined,
              })
            }
          >
            {read?.isRead && !parts ? (
              <Value value={read.value} />
            ) : elsewhere && !parts ? (
              <>
                On another page: <Value value={elsewhere.values[id]} />
              </>
            ) : (
              'Give it on this page…'
            )}
          </button>
        </div>
      )}
    </>
  );
}

interface HeadProps {
  field: Field;
  others: Field[];
  guessed?: string;
  onChange(changes: Partial<Field>, run?: string): void;
  onRemove(): void;
  children: ReactNode;
}

function Head({ field, others, guessed, onChange, onRemove, children }: HeadProps): ReactNode {
  const { id, name, kind, fields } = field;
  const fault = faultOf(field, others);
  const isNew = id.startsWith('+');
  return (
    <>
      <div className="line">
        <input
          className="name"
          aria-label="Field name"
          spellCheck={false}
          value={name}
          onChange={({ target }) => onChange({ name: target.value }, `name ${id}`)}
        />
        {!fields && (isNew || kind) && (
          <select
            aria-label={`Type of ${name}`}
            value={kind ?? ''}
            onChange={({ target }) => onChange({ kind: target.value || undefined })}
          >
            {isNew && <option value="">{(!kind && KINDS[guessed ?? '']) || 'auto'}</option>}
            {Object.entries(KINDS).map(([value, label]) => (
              <option key={value} value={value} hidden={isNew && !kind && value === guessed}>
                {label}
              </option>
            ))}
          </select>
        )}
        {children}
        <Button kind="quiet" icon="close" title="Remove the field" aria-label={`Remove ${name}`} onClick={onRemove} />
      </div>
      {fault && <small role="alert">{fault}</small>}
    </>
  );
}

/** A field's value in one example. A text is edited in place, and anything else above the page. */
function Example({
  field,
  row,
  page,
  onEdit,
  onAsk,
  children,
}: FieldsProps & { field: Field; row: Row; children: ReactNode }): ReactNode {
  const value = row.values[field.id];
  const give = (given: unknown, run?: string): void =>
    onEdit((old) => withValue(old, page.url, row, field.id, given), run);
  return (
    <div className="line example">
      {typeof value === 'string' || typeof value === 'number' ? (
        <input
          aria-label={`Value of ${field.name}`}
          placeholder="The value, as the page shows it"
          value={value}
          onChange={({ target }) => give(target.value, `value ${row.id} ${field.id}`)}
        />
      ) : (
        <button
          type="button"
          className="given"
          aria-label={`Change the values of ${field.name}`}
          onClick={() => onAsk({ url: page.url, row, field })}
        >
          {field.fields && value ? (
            <span className="muted">{field.many ? counted(listed(value).length, 'item') : 'One group'}. Change…</span>
          ) : (
            <Value value={value} />
          )}
        </button>
      )}
      {children}
      <Button
        kind="quiet"
        icon="close"
        title="Remove this example"
        aria-label={`Remove this value of ${field.name}`}
        onClick={() => give(undefined)}
      />
    </div>
  );
}

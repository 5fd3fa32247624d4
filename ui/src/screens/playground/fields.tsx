import type { ReactNode } from 'react';
import type { DraftShape } from '../../generated/graphql.js';
import { Button, Check } from '../../parts/controls.js';
import { linkOf } from './elements.js';
import { COLOURS } from './page-frame.js';
import { type Field, faultOf, withLink, without } from './picks.js';

interface FieldsProps {
  fields: Field[];
  shape: DraftShape;
  onChange(fields: Field[]): void;
}

export function FieldList({ fields, shape, onChange }: FieldsProps): ReactNode {
  return (
    <ul className="fields" aria-label="Fields">
      {fields.map((field, index) => (
        <li key={field.id} style={{ borderColor: COLOURS[index % COLOURS.length] }}>
          <FieldEditor field={field} fields={fields} shape={shape} onChange={onChange} />
        </li>
      ))}
    </ul>
  );
}

function FieldEditor({ field, fields, shape, onChange }: FieldsProps & { field: Field }): ReactNode {
  const { name, optional, many, examples } = field;
  const change = (parts: Partial<Field>): void =>
    onChange(fields.map((each) => (each === field ? { ...field, ...parts } : each)));
  const fault = faultOf(field, fields);
  const links = examples.map(({ element }) => element && linkOf(element));
  const offersLink = links.every(Boolean) && !fields.some((other) => other.examples[0]?.value === links[0]);
  return (
    <>
      <div className="line">
        <input
          className="name"
          aria-label="Field name"
          spellCheck={false}
          value={name}
          onChange={({ target }) => change({ name: target.value })}
        />
        {offersLink && (
          <Button
            kind="quiet"
            icon="external"
            title="Take its link too"
            aria-label={`Take the link of ${name} too`}
            onClick={() => onChange(withLink(fields, field))}
          />
        )}
        {shape === 'RECORD' && (
          <Check
            checked={many || examples.length > 1}
            disabled={examples.length > 1}
            aria-label={`${name} is an array`}
            onChange={({ target }) => change({ many: target.checked })}
          >
            array
          </Check>
        )}
        <Check
          checked={optional}
          aria-label={`${name} is optional`}
          onChange={({ target }) => change({ optional: target.checked })}
        >
          optional
        </Check>
      </div>
      {examples.map((example) => (
        <div className="line" key={example.id}>
          <input
            aria-label={`Value of ${name}`}
            placeholder="The value, as the page shows it"
            value={example.value}
            onChange={({ target }) =>
              change({ examples: examples.map((each) => (each === example ? { ...each, value: target.value } : each)) })
            }
          />
          <Button
            kind="quiet"
            icon="close"
            aria-label={`Remove this value of ${name}`}
            onClick={() => onChange(without(fields, (each) => each === example))}
          />
        </div>
      ))}
      {fault && <small role="alert">{fault}</small>}
    </>
  );
}

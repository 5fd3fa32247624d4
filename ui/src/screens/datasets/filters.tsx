import { type ReactNode, useState } from 'react';
import { moment } from '../../format.js';
import { Button, Form, textIn } from '../../parts/controls.js';
import { Icon } from '../../parts/icon.js';
import { isNumber, type Leaf } from './columns.js';
import { type Filter, OPERATORS, type Operator, operatorsOf, takesValue, type View } from './view.js';

interface FiltersProps {
  leaves: Leaf[];
  view: View;
  onChange(view: View): void;
}

/** As a `datetime-local` input takes it, in the browser's own zone. */
function localTime(time = ''): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

function textOf({ leaf, operator, text }: Filter): string {
  const value = !takesValue(operator) ? '' : leaf.type === 'DateTime' ? moment(text) : text;
  return `${leaf.name} ${OPERATORS[operator]} ${value}`.trim();
}

export function Filters({ leaves, view, onChange }: FiltersProps): ReactNode {
  const { filters, asOf } = view;
  const chips = [
    ...filters.map((filter) => ({
      text: textOf(filter),
      without: { ...view, filters: filters.filter((each) => each !== filter) },
    })),
    ...(asOf ? [{ text: `as of ${moment(asOf)}`, without: { ...view, asOf: undefined } }] : []),
  ];
  // A second is shown whole, so all of it counts.
  const setTime = (text: string): void => onChange({ ...view, asOf: new Date(Date.parse(text) + 999).toISOString() });
  return (
    <div className="filters">
      <NewFilter leaves={leaves} onAdd={(filter) => onChange({ ...view, filters: [...filters, filter] })} />
      <Form key={asOf} className="row" onSend={(values) => setTime(textIn(values, 'time'))}>
        <input
          type="datetime-local"
          name="time"
          aria-label="As of"
          step={1}
          max="9999-12-31T23:59"
          required
          defaultValue={localTime(asOf)}
        />
        <Button type="submit" icon="clock">
          Show as of then
        </Button>
      </Form>
      {chips.length > 0 && (
        <ul className="row chips" aria-label="Filters">
          {chips.map(({ text, without }, index) => (
            <li key={index}>
              <bdi>{text}</bdi>
              <button type="button" aria-label={`Remove: ${text}`} onClick={() => onChange(without)}>
                <Icon name="close" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function NewFilter({ leaves, onAdd }: { leaves: Leaf[]; onAdd(filter: Filter): void }): ReactNode {
  const [chosen, setChosen] = useState<{ name?: string; operator?: string }>({});
  const [text, setText] = useState('');
  const leaf = leaves.find(({ name }) => name === chosen.name) ?? leaves[0];
  if (!leaf) return null;
  const operators = operatorsOf(leaf);
  const operator = (operators.find((each) => each === chosen.operator) ?? operators[0]) as Operator;
  const choices = leaf.type === 'Boolean' ? ['true', 'false'] : leaf.values;
  const value = {
    'aria-label': 'Value',
    required: true,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => setText(target.value),
  };
  function add(added: Leaf): void {
    const isTime = added.type === 'DateTime' && takesValue(operator);
    onAdd({ leaf: added, operator, text: isTime ? new Date(text).toISOString() : text });
    setText('');
  }
  return (
    <Form className="row" onSend={() => add(leaf)}>
      <select
        aria-label="Field"
        value={leaf.name}
        onChange={({ target }) => {
          setChosen({ name: target.value });
          setText('');
        }}
      >
        {leaves.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select
        aria-label="Test"
        value={operator}
        onChange={({ target }) => setChosen({ ...chosen, operator: target.value })}
      >
        {operators.map((each) => (
          <option key={each} value={each}>
            {OPERATORS[each]}
          </option>
        ))}
      </select>
      {takesValue(operator) &&
        (choices ? (
          <select {...value}>
            {['', ...choices].map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <input {...value} {...inputFor(leaf)} />
        ))}
      <Button type="submit" icon="plus">
        Filter
      </Button>
    </Form>
  );
}

function inputFor(leaf: Leaf): { type: string; step?: string } {
  if (isNumber(leaf)) return { type: 'number', step: leaf.type.endsWith('Int') ? '1' : 'any' };
  return { type: { Date: 'date', DateTime: 'datetime-local' }[leaf.type] ?? 'text' };
}

import type { DraftShape, FieldExample } from '../../generated/graphql.js';
import { areTwins, distance, linkOf, named } from './elements.js';

/** A value that the person showed. One that was typed has no element. */
export interface Example {
  id: number;
  value: string;
  element?: Element;
}

export interface Field {
  id: number;
  name: string;
  optional: boolean;
  /** An array, even with one example. */
  many: boolean;
  examples: Example[];
}

let lastId = 0;

function newField(fields: Field[], wanted: string, example: Omit<Example, 'id'>): Field[] {
  let name = wanted;
  for (let number = 2; fields.some((field) => field.name === name); number++) name = `${wanted}${number}`;
  return [
    ...fields,
    { id: ++lastId, name, optional: false, many: /^tags?$/.test(name), examples: [{ id: ++lastId, ...example }] },
  ];
}

export function withTyped(fields: Field[]): Field[] {
  return newField(fields, 'text', { value: '' });
}

export function without(fields: Field[], isGone: (example: Example) => boolean): Field[] {
  return fields
    .map((field) => ({ ...field, examples: field.examples.filter((example) => !isGone(example)) }))
    .filter(({ examples }) => examples.length);
}

/** The link behind a value, as a field of its own. */
export function withLink(fields: Field[], { name, examples }: Field): Field[] {
  const links = examples.map(({ element }) => ({ id: ++lastId, element, value: (element && linkOf(element)) ?? '' }));
  const added = newField(fields, `${name}Url`, { value: '' });
  return added.map((field) => (fields.includes(field) ? field : { ...field, examples: links }));
}

/** A click adds a field, or a value to the field whose twin it is. A second click takes it back. */
export function withClick(fields: Field[], element: Element, text: string, shape: DraftShape): Field[] {
  const { name, value } = named(element, text);
  const isSame = (example: Example): boolean => example.element === element && example.value === value;
  if (fields.some(({ examples }) => examples.some(isSame))) return without(fields, isSame);
  const twin = fields.find(
    ({ examples: [first] }) => first?.element && areTwins(first.element, element, shape === 'LIST'),
  );
  if (!twin) return newField(fields, name, { element, value });
  const examples = [...twin.examples, { id: ++lastId, element, value }].sort(inPageOrder);
  return fields.map((field) => (field === twin ? { ...field, examples } : field));
}

function inPageOrder({ element: a }: Example, { element: b }: Example): number {
  if (!a || !b) return 0;
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

export function faultOf({ name, examples }: Field, fields: Field[]): string | undefined {
  if (!/^(?!__)[A-Za-z_]\w*$/.test(name)) return 'A name has letters, digits and _, and no digit first.';
  if (fields.filter((other) => other.name === name).length > 1) return 'Two fields have this name.';
  return examples.some(({ value }) => !value.trim()) ? 'Give the value as the page shows it.' : undefined;
}

/** For a list, only whole rows: each value of the field that has fewest, with the nearest value of every other. */
export function examplesOf(fields: Field[], shape: DraftShape): FieldExample[] {
  if (shape === 'RECORD')
    return fields.flatMap(({ name, many, examples }) => examples.map(({ value }) => ({ field: name, value, many })));
  const [fewest = []] = fields.map(({ examples }) => examples).sort((a, b) => a.length - b.length);
  return fewest.flatMap(({ element: anchor }, row) =>
    fields.map(({ name, examples }) => {
      const far = ({ element }: Example, index: number): number =>
        anchor && element ? distance(anchor, element) : Math.abs(index - row);
      const distances = examples.map(far);
      return { field: name, value: examples[distances.indexOf(Math.min(...distances))]?.value ?? '' };
    }),
  );
}

import type { z } from 'zod';
import { failureOf } from '../contracts/failure.js';
import { type Field, itemType } from '../contracts/field.js';
import { stableJson } from '../contracts/json.js';
import type { Shape, SharedInterface } from '../contracts/source.js';
import { absoluteTemplate, templateNames } from '../contracts/url-template.js';
import { fieldsOf } from '../contracts/zod-fields.js';
import { type EntityOptions, fault, Name } from './config.js';

const KEY_KINDS = ['string', 'int', 'number', 'date', 'url', 'enum'];

/** The fields of an author's schemas, each with a name that GraphQL allows. */
export function checkedFields(schemas: Record<string, z.ZodType>, where: string): Field[] {
  let fields: Field[];
  try {
    fields = fieldsOf(schemas);
  } catch (error) {
    const { message, hint } = failureOf(error);
    throw fault(where, message, hint);
  }
  checkNames(fields, where);
  return fields;
}

function checkNames(fields: Field[], where: string): void {
  for (const { name, type } of fields) {
    if (!Name.safeParse(name).success || name === '_provenance' || name in Object.prototype) {
      throw fault(`${where}.${name}`, 'this cannot be the name of a field.', 'Rename it, with letters, digits and _.');
    }
    const item = itemType(type);
    if (item.kind === 'object') checkNames(item.fields, `${where}.${name}`);
  }
}

/** Data with no page of its own. */
export function plainShape(
  name: string,
  schemas: Record<string, z.ZodType>,
  where: string,
  description?: string,
): Shape {
  return { name, description, fields: checkedFields(schemas, where), schemas, interfaces: [] };
}

export function entityShape(
  name: string,
  options: z.output<typeof EntityOptions>,
  origin: string,
  where: string,
): Shape {
  const { fields: schemas, key = 'url', url, description } = options;
  const fields = checkedFields(schemas, where);
  if (!fields.length) throw fault(where, 'it has no fields.', 'Add one, such as title: z.string().');
  const declaredUrl = fields.find((field) => field.name === 'url');
  if (!declaredUrl) {
    fields.push({ name: 'url', type: { kind: 'url' }, optional: key !== 'url', description: "Its page's address." });
  } else if (key === 'url') declaredUrl.type = { kind: 'url' };

  const keyField = fields.find((field) => field.name === key);
  if (!keyField) throw fault(`${where}.key`, `"${key}" is not a field.`, `The fields are ${namesOf(fields)}.`);
  if (keyField.optional || !KEY_KINDS.includes(keyField.type.kind)) {
    throw fault(
      `${where}.${key}`,
      'a key must be a required string or number.',
      'Change its type, or choose another key.',
    );
  }
  if (url !== undefined && (key === 'url' || [...new Set(templateNames(url))].join() !== key)) {
    throw fault(
      `${where}.url`,
      `"${url}" must hold the entity's key in braces, and no other name.`,
      "Write key: 'id' with url: '/things/{id}', or leave both out so that the page's address is the identity.",
    );
  }
  const interfaces = (options.implements ?? []).map((shared) => ({
    name: shared.name,
    description: shared.description,
    fields: checkedFields(shared.fields, shared.name),
  }));
  for (const shared of interfaces) checkImplements(fields, shared, where);
  return { name, description, fields, schemas, key, template: url && absoluteTemplate(url, origin), interfaces };
}

function checkImplements(fields: Field[], shared: SharedInterface, where: string): void {
  for (const wanted of shared.fields) {
    const own = fields.find(({ name }) => name === wanted.name);
    if (own && stableJson(own.type) === stableJson(wanted.type)) continue;
    throw fault(
      `${where}.${wanted.name}`,
      `${shared.name} needs this field, as a ${wanted.type.kind}.`,
      `Write fields: { ...${shared.name}.fields } and add the entity's own.`,
    );
  }
}

export function namesOf(fields: Field[]): string {
  return fields.map(({ name }) => name).join(', ');
}

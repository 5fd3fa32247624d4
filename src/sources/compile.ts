import type { z } from 'zod';
import { entryOf } from '../contracts/entry-of.js';
import { isObject } from '../contracts/json.js';
import { type Operation, pascalCase, type Shape, type Source } from '../contracts/source.js';
import { absoluteTemplate } from '../contracts/url-template.js';
import {
  ActionOptions,
  checked,
  type Entity,
  EntityOptions,
  fault,
  isEntity,
  ListOptions,
  Name,
  OneOptions,
  type OperationOptions,
  SourceOptions,
} from './config.js';
import { checkSelector, compileOperation, type Site } from './operation.js';
import { entityShape, namesOf, plainShape } from './shape.js';

const LOGIN_SELECTORS = ['signedIn', 'open', 'username', 'password', 'code', 'submit'] as const;

export interface CompileOptions {
  /** Other addresses for sources, by name. */
  origins: Record<string, string>;
  checkCss: Site['checkCss'];
}

interface Draft extends Site {
  shapes: Record<string, Shape>;
  operations: Record<string, Operation>;
  entities: Map<Entity, { shape: Shape; options: OperationOptions }>;
}

/** Checks an author's definition. Throws BAD_INPUT, naming the field and the fix. Links are settled later. */
export function compileSource(definition: unknown, { origins, checkCss }: CompileOptions): Source {
  const options = checked(
    SourceOptions,
    definition,
    isObject(definition) ? String(definition.name ?? 'source') : 'source',
  );
  const { name, description, headers, robots, rate, fetchRate, concurrency, locale, timezone, currency, login } =
    options;
  const origin = new URL(origins[name] ?? options.origin).href.replace(/\/$/, '');
  const draft: Draft = { options, origin, checkCss, shapes: {}, operations: {}, entities: new Map() };

  for (const entity of options.entities) addEntity(entity, draft);
  const queries = mapNames(options.queries, name, (field, { kind, target, config }) =>
    kind === 'list' ? listOperation(field, target, config, draft) : oneOperation(field, target, config, draft),
  );
  const mutations = mapNames(options.mutations, name, (field, { config }) => actionOperation(field, config, draft));
  for (const operation of Object.values(queries)) checkParents(operation, draft);
  for (const part of LOGIN_SELECTORS) checkSelector({ css: login?.[part] }, draft, `${name}.login.${part}`);

  return {
    name,
    description,
    origin,
    hosts: [new URL(origin).host, ...options.hosts.map((host) => (host.includes('://') ? new URL(host).host : host))],
    headers,
    robots,
    pacing: { rate, fetchRate, concurrency },
    values: { locale, timezone, currency },
    login: login && {
      ...login,
      url: absoluteTemplate(login.url, origin),
      check: login.check && absoluteTemplate(login.check, origin),
    },
    shapes: draft.shapes,
    operations: draft.operations,
    queries,
    mutations,
    extend: options.extend,
  };
}

function mapNames<Value>(
  table: Record<string, Value>,
  source: string,
  compile: (name: string, value: Value) => Operation,
): Record<string, Operation> {
  return Object.fromEntries(
    Object.entries(table).map(([name, value]) => [checked(Name, name, `${source}.${name}`), compile(name, value)]),
  );
}

function register<Value extends { name: string }>(table: Record<string, Value>, value: Value, draft: Draft): Value {
  if (value.name in table)
    throw fault(`${draft.options.name}.${value.name}`, 'this name is taken.', 'Rename one of the two.');
  table[value.name] = value;
  return value;
}

function addOperation(parts: Parameters<typeof compileOperation>[0], draft: Draft): Operation {
  return register(draft.operations, compileOperation(parts, draft), draft);
}

function addEntity(entity: Entity, draft: Draft): { shape: Shape; options: OperationOptions } {
  return entryOf(draft.entities, entity, () => {
    const where = `${draft.options.name}.${entity.name}`;
    const options = checked(EntityOptions, entity.config, where);
    const known = {
      shape: register(draft.shapes, entityShape(entity.name, options, draft.origin, where), draft),
      options,
    };
    addOperation({ name: entity.name, kind: 'one', ...known, byKey: true }, draft);
    return known;
  });
}

function objectShape(name: string, target: unknown, where: string, draft: Draft): Shape {
  const { shape, description } = (target ?? {}) as Partial<z.ZodObject>;
  if (!shape || !Object.keys(shape).length) {
    throw fault(where, 'its first argument has no fields.', 'Give it an entity() or a z.object({ … }).');
  }
  return register(draft.shapes, plainShape(name, shape, where, description), draft);
}

function oneOperation(name: string, target: unknown, config: unknown, draft: Draft): Operation {
  const where = `${draft.options.name}.${name}`;
  const own = checked(OneOptions, config, where);
  if (!isEntity(target)) {
    return addOperation(
      { name, kind: 'one', shape: objectShape(pascalCase(name), target, where, draft), options: own },
      draft,
    );
  }
  const { shape, options: inherited } = addEntity(target, draft);
  const { description, ...ways } = own;
  if (!Object.keys(ways).length) return { ...(draft.operations[shape.name] as Operation), description };
  if (own.url === undefined && own.input === undefined && (!own.api || own.api.length)) {
    const options = {
      ...inherited,
      ...(own.api && { batch: undefined }),
      ...own,
      read: { ...inherited.read, ...own.read },
    };
    return addOperation({ name, kind: 'one', shape, options, byKey: true }, draft);
  }
  // Another way to one of the entity's pages reads that page as the entity does.
  const readsItself = own.api || own.read || own.examples;
  const { ttl, auth, read, render, objective } = inherited;
  const options = { ttl, auth, ...(!readsItself && { read, render, objective }), ...own };
  const operation = addOperation({ name, kind: 'one', shape, options }, draft);
  if (!readsItself) operation.examples = draft.operations[shape.name]?.examples ?? [];
  return operation;
}

function listOperation(name: string, target: unknown, config: unknown, draft: Draft): Operation {
  const where = `${draft.options.name}.${name}`;
  const options = checked(ListOptions, config, where);
  const shape = isEntity(target)
    ? addEntity(target, draft).shape
    : objectShape(`${pascalCase(name)}Item`, target, where, draft);
  return addOperation({ name, kind: 'list', shape, options }, draft);
}

function checkParents({ name, input, on = {} }: Operation, draft: Draft): void {
  for (const [entity, filled] of Object.entries(on)) {
    const where = `${draft.options.name}.${name}.on.${entity}`;
    const parent = draft.shapes[entity];
    if (!parent?.key)
      throw fault(where, 'there is no such entity.', "Correct the name, or add it to the source's entities.");
    const has = (field: string): boolean => parent.fields.some((each) => each.name === field);
    if (has(name)) throw fault(where, `${entity} already has a field "${name}".`, 'Rename one of the two.');
    for (const [slot, field] of Object.entries(filled)) {
      if (!input.some((each) => each.name === slot))
        throw fault(where, `"${slot}" is not an input.`, `The inputs are ${namesOf(input) || 'none'}.`);
      if (!has(field)) throw fault(where, `"${field}" is not a field.`, `The fields are ${namesOf(parent.fields)}.`);
    }
  }
}

function actionOperation(name: string, config: unknown, draft: Draft): Operation {
  const where = `${draft.options.name}.${name}`;
  const options = checked(ActionOptions, config, where);
  const shape = register(draft.shapes, plainShape(`${pascalCase(name)}Result`, options.output ?? {}, where), draft);
  return addOperation({ name, kind: 'action', shape, options }, draft);
}

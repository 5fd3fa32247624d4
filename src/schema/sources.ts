import type { ObjectRef } from '@pothos/core';
import { mapValues } from '../contracts/json.js';
import { type Operation, pascalCase, type Source, typeNameOf } from '../contracts/source.js';
import type { WorkflowSource } from '../contracts/workflow.js';
import { LIST_ENDS } from '../paging/pager.js';
import { resolveTick, type Tick, watch } from '../resolvers/live.js';
import {
  type Connection,
  type Edge,
  openSource,
  resolveAction,
  resolveList,
  resolveOne,
  resolveSubList,
  type SourceNode,
} from '../resolvers/operations.js';
import type { RecordNode } from '../resolvers/record.js';
import { type Builder, declared, type Fields, type Types } from './builder.js';
import { PageInfoType, scopeArgs } from './common.js';
import { RecordTypes } from './records.js';
import { inputArgs } from './value-types.js';
import { declareWorkflow } from './workflows.js';

const ListEndType = declared((builder) =>
  builder.enumType('ListEnd', { description: 'Why a list stopped.', values: LIST_ENDS }),
);

/** Each source's types, its field on Query, and its mutations. */
export function declareSources(builder: Builder, sources: readonly Source[]): void {
  ListEndType(builder);
  const records = new RecordTypes(builder, sources);
  for (const source of sources) {
    if ('workflow' in source) {
      declareWorkflow(builder, source as WorkflowSource, records.link(`${source.name}.Result`));
      continue;
    }
    const root = builder.objectRef<SourceNode>(`${pascalCase(source.name)}Source`);
    if (Object.keys(source.queries).length || source.extend) {
      declareQueries(builder, source, root, records);
      declareLive(builder, source, root);
    }
    declareMutations(builder, source, records);
    const entities = Object.keys(source.shapes).map((name) => [name, records.link(`${source.name}.${name}`)]);
    source.extend?.(builder as never, { ...Object.fromEntries(entities), source: root } as never);
  }
}

function declareQueries(
  builder: Builder,
  source: Source,
  root: ObjectRef<Types, SourceNode>,
  records: RecordTypes,
): void {
  const connections = new Map<string, ObjectRef<Types, Connection>>();
  const connectionOf = ({ shape }: Operation): ObjectRef<Types, Connection> => {
    const node = records.link(`${source.name}.${shape.name}`);
    const type = connections.get(shape.name) ?? connectionType(builder, typeNameOf(source, shape), node);
    connections.set(shape.name, type);
    return type;
  };
  for (const operation of Object.values(source.queries)) {
    if (operation.on) declareSubLists(builder, source, operation, connectionOf(operation), records);
  }
  const field = (t: Fields<SourceNode>, operation: Operation): ReturnType<typeof t.field> => {
    const { shape, kind, description } = operation;
    const node = records.link(`${source.name}.${shape.name}`);
    const args = operation.byKey
      ? {
          [shape.key as string]:
            shape.key === 'url'
              ? t.arg.string({ required: true, description: 'A path or a whole address.' })
              : t.arg.id({ required: true, extensions: { isIntegerKey: operation.input[0]?.type.kind === 'int' } }),
        }
      : inputArgs(builder, operation.input, pascalCase(source.name) + pascalCase(operation.name));
    if (kind === 'one') {
      return t.field({
        type: node,
        description,
        args,
        resolve: (parent, input, _, info) => resolveOne(parent, operation, input, info),
      });
    }
    return t.field({
      type: connectionOf(operation),
      description,
      args: { ...args, first: t.arg.int({ defaultValue: 20 }), after: t.arg.string() },
      resolve: (parent, input, _, info) => resolveList(parent, operation, input, info),
    });
  };
  const { name, description = source.origin } = source;
  builder.objectType(root, {
    description,
    fields: (t) => mapValues(source.queries, (operation) => field(t, operation)),
  });
  builder.queryField(name, (t) =>
    t.field({
      type: root,
      description,
      args: scopeArgs(builder),
      resolve: (_, args, context, info) => openSource(source, args, context, info),
    }),
  );
}

function declareSubLists(
  builder: Builder,
  source: Source,
  operation: Operation,
  type: ObjectRef<Types, Connection>,
  records: RecordTypes,
): void {
  const { name, description, input, on = {} } = operation;
  for (const [entity, filled] of Object.entries(on)) {
    const open = input.filter((field) => !(field.name in filled));
    builder.objectField(records.link(`${source.name}.${entity}`), name, (t) =>
      t.field({
        type,
        description,
        args: {
          ...inputArgs(builder, open, pascalCase(source.name) + pascalCase(name)),
          first: t.arg.int({ defaultValue: 20 }),
          after: t.arg.string(),
        },
        resolve: (parent, args, _, info) => resolveSubList(parent, operation, args, info),
      }),
    );
  }
}

function declareLive(builder: Builder, source: Source, root: ObjectRef<Types, SourceNode>): void {
  builder.subscriptionField(source.name, (t) =>
    t.field({
      type: root,
      description: 'The selection at first, and then whenever it changes. An outage is not a change.',
      args: { everySeconds: t.arg.int({ required: true }), ...scopeArgs(builder) },
      subscribe: (_, args, context, info) => watch(args, context, info),
      resolve: (tick: Tick, args, context, info) => resolveTick(tick, source, args, context, info),
    }),
  );
}

function connectionType(
  builder: Builder,
  name: string,
  node: ObjectRef<Types, RecordNode>,
): ObjectRef<Types, Connection> {
  const edge = builder.objectRef<Edge>(`${name}Edge`).implement({
    fields: (t) => ({
      node: t.expose('node', { type: node, nullable: false }),
      cursor: t.string({ nullable: false, resolve: ({ cursor }) => cursor() }),
    }),
  });
  return builder.objectRef<Connection>(`${name}Connection`).implement({
    fields: (t) => ({
      nodes: t.field({ type: [node], nullable: false, resolve: ({ edges }) => edges.map((each) => each.node) }),
      edges: t.expose('edges', { type: [edge], nullable: false }),
      pageInfo: t.field({
        type: PageInfoType(builder),
        nullable: false,
        resolve: ({ edges, end, after }) => ({
          hasNextPage: end !== 'EXHAUSTED' && end !== 'REPEATED_PAGE',
          hasPreviousPage: after !== undefined,
          startCursor: () => edges[0]?.cursor(),
          endCursor: () => edges.at(-1)?.cursor(),
        }),
      }),
      end: t.expose('end', { type: ListEndType(builder), nullable: false }),
    }),
  });
}

/** Mutations are flat, since GraphQL would run nested ones at once. */
function declareMutations(builder: Builder, source: Source, records: RecordTypes): void {
  for (const [name, operation] of Object.entries(source.mutations)) {
    const result = records.link(`${source.name}.${operation.shape.name}`);
    if (!operation.shape.fields.length) {
      builder.objectField(result, 'done', (t) =>
        t.boolean({ nullable: false, description: 'A write that was not done is an error.', resolve: () => true }),
      );
    }
    builder.mutationField(source.name + pascalCase(name), (t) =>
      t.field({
        type: result,
        description: operation.description ?? operation.objective,
        args: {
          ...inputArgs(builder, operation.input, pascalCase(source.name) + pascalCase(name)),
          ...scopeArgs(builder),
          idempotencyKey: t.arg.string({
            description: 'A second call with the same key does nothing, and gets the first answer.',
          }),
        },
        resolve: (_, args, context, info) => resolveAction(source, operation, args, context, info),
      }),
    );
  }
}

import type { ObjectRef } from '@pothos/core';
import type { GraphQLResolveInfo } from 'graphql';
import { pascalCase } from '../contracts/source.js';
import type { WorkflowSource } from '../contracts/workflow.js';
import type { Context } from '../resolvers/context.js';
import { resolveWorkflow } from '../resolvers/operations.js';
import type { RecordNode } from '../resolvers/record.js';
import type { Builder, Types } from './builder.js';
import { scopeArgs } from './common.js';
import { inputArgs } from './value-types.js';

/** A workflow's root field: a mutation if it writes, and a query otherwise. */
export function declareWorkflow(builder: Builder, source: WorkflowSource, type: ObjectRef<Types, RecordNode>): void {
  const { name, kind, description, input, shape } = source.workflow;
  const url = builder.args((t) => ({
    url: t.field({ type: 'URL', required: true, description: 'Its host chooses the site folder.' }),
  }));
  const args = { ...url, ...inputArgs(builder, input, pascalCase(name)), ...scopeArgs(builder) };
  const resolve = (
    _: unknown,
    given: Record<string, unknown>,
    context: Context,
    info: GraphQLResolveInfo,
  ): Promise<RecordNode | null> => resolveWorkflow(source, given, context, info);
  if (kind !== 'action') {
    builder.queryField(name, (t) => t.field({ type, description, args, resolve }));
    return;
  }
  if (!shape.fields.length)
    builder.objectField(type, 'done', (t) => t.boolean({ nullable: false, resolve: () => true }));
  builder.mutationField(name, (t) =>
    t.field({ type, description, args: { ...args, idempotencyKey: t.arg.string() }, resolve }),
  );
}

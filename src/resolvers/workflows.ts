import type { GraphQLResolveInfo } from 'graphql';
import { type Failure, SitegraphError } from '../contracts/failure.js';
import type { JsonObject } from '../contracts/json.js';
import type { RecordData } from '../contracts/load.js';
import type { WorkflowSource } from '../contracts/workflow.js';
import { type Context, given } from './context.js';
import { storedResults } from './operations.js';
import { RecordNode } from './record.js';
import { openBranch, type ScopeArgs } from './scope.js';

type WorkflowArgs = JsonObject & ScopeArgs & { url: string; idempotencyKey?: string };

/** Each call is one run. Null when the site has no page at `url`. */
export async function resolveWorkflow(
  source: WorkflowSource,
  args: Record<string, unknown>,
  context: Context,
  info: GraphQLResolveInfo,
): Promise<RecordNode | null> {
  const { workflow } = source;
  const { url, profile, policy, idempotencyKey, ...input } = given(args) as WorkflowArgs;
  const branch = openBranch(context, { profile, policy }, info.path);
  const outcome = await branch.submit({
    operation: workflow.name,
    url,
    input,
    idempotencyKey,
    allowWrites: workflow.kind === 'action',
  });
  if (outcome.output === undefined) throw SitegraphError.from(outcome.failure as Failure);
  if (outcome.output === null) return null;
  const [result] = (outcome.detail ?? []) as RecordData[];
  return new RecordNode(
    branch,
    source,
    workflow.shape,
    result?.fields ?? storedResults(outcome, workflow, { ...source, origin: url }),
    true,
  );
}

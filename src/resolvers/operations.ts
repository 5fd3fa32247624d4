import type { GraphQLResolveInfo } from 'graphql';
import { type Failure, SitegraphError } from '../contracts/failure.js';
import type { Field } from '../contracts/field.js';
import { byName, digest, type JsonObject } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import type { Loaded, RecordData } from '../contracts/load.js';
import type { FieldResult, FieldResults } from '../contracts/reading.js';
import type { Outcome } from '../contracts/run.js';
import { lookupOf, mayRead, type Operation, type Source } from '../contracts/source.js';
import type { WorkflowSource } from '../contracts/workflow.js';
import { type ListEnd, type ListRequest, turnPages } from '../paging/pager.js';
import { Position } from '../paging/position.js';
import { type Context, given } from './context.js';
import { readCursor, writeCursor } from './cursor.js';
import { loaderFor, scopeFor } from './loaders.js';
import { RecordNode } from './record.js';
import { type Branch, openBranch, type ScopeArgs } from './scope.js';
import { selectedFields, selectedRowFields } from './selection.js';
import { isWithinRow } from './whole.js';
import { wholeList } from './whole-list.js';

type Args = Record<string, unknown>;
type RunArgs = JsonObject & ScopeArgs & { idempotencyKey?: string };

/** The parent value of a source's queries. */
export interface SourceNode {
  branch: Branch;
  source: Source;
}

export interface Edge {
  node: RecordNode;
  cursor(): string;
}

export interface Connection {
  edges: Edge[];
  end: ListEnd;
  /** The cursor that this page came after. */
  after?: string;
}

export function openSource(source: Source, args: ScopeArgs, context: Context, info: GraphQLResolveInfo): SourceNode {
  const branch = openBranch(context, args, info.path);
  return { branch, source: branch.once('source', () => source) };
}

/** A lookup always loads, whatever is selected, or it would affirm that any key exists. */
export async function resolveOne(
  { branch, source }: SourceNode,
  operation: Operation,
  args: Args,
  info: GraphQLResolveInfo,
): Promise<RecordNode | null> {
  const { shape, byKey } = operation;
  const input = given(args) as JsonObject;
  const selected = selectedFields(shape, info.fieldNodes, info);
  const lookup = lookupOf(source, shape);
  let loaded: Loaded<RecordData> | undefined;
  if (byKey && shape.key) {
    const key = shape.key === 'url' ? wholeAddress(String(input.url), source) : String(input[shape.key]);
    loaded = await loaderFor(branch, source, operation).load({ key, fields: selected });
  } else {
    // What this operation cannot read is left to the entity's own page.
    const fields = selected.filter((name) => mayRead(operation, name) || !lookup || !mayRead(lookup, name));
    [loaded] = await branch.context.services.reads.records(branch, source, operation, [{ input, fields }]);
  }
  if (loaded?.state === 'failed') throw SitegraphError.from(loaded.failure);
  return loaded?.state === 'loaded' ? new RecordNode(branch, source, shape, loaded.fields, byKey) : null;
}

/** So that a path, and the address that a list gives for it, share one cache entry. */
function wholeAddress(address: string, { origin }: Source): string {
  return URL.canParse(address, origin) ? new URL(address, `${origin}/`).href : address;
}

export async function resolveList(
  { branch, source }: SourceNode,
  operation: Operation,
  args: Args,
  info: GraphQLResolveInfo,
): Promise<Connection | null> {
  const { first = 20, after, ...input } = given(args) as JsonObject & { first?: number; after?: string };
  const signer = {
    key: branch.context.services.cursorKey,
    list: digest([source.name, source.origin, operation.name, input, branch.profile]),
  };
  const fields = selectedRowFields(operation.shape, info);
  const request: Omit<ListRequest, 'first'> = {
    operation,
    load: (cursor, limit) =>
      branch.context.services.reads.listPage(branch, source, operation, { input, fields, cursor, limit }),
    after: after === undefined ? undefined : Position.parse(readCursor(after, signer)),
  };
  const { whole } = branch.context;
  if (whole && !isWithinRow(info)) {
    whole.take(info, wholeList(branch, source, request));
    return { edges: [], end: 'LIMIT' };
  }
  const toItsEnd = whole && !info.fieldNodes[0]?.arguments?.some(({ name }) => name.value === 'first');
  const found = await turnPages({ ...request, first: toItsEnd ? LIMITS.innerRows : checkFirst(first) });
  if (!found) return null;
  if (toItsEnd && found.end === 'LIMIT') {
    throw new SitegraphError('TOO_LARGE', `${operation.name} has more than ${LIMITS.innerRows} rows within one row.`, {
      hint: 'Give it a "first", or read it as a list of its own.',
    });
  }
  for (const failure of found.failures) branch.context.reply.addError(failure, info.path);
  for (const warning of found.warnings) branch.context.reply.warn(warning, info.path);
  const edges = found.rows.map(({ results, position }) => ({
    node: new RecordNode(branch, source, operation.shape, results),
    cursor: () => writeCursor(position(), signer),
  }));
  return { edges, end: found.end, after };
}

/** A list as a field of a record, whose own fields fill some of the inputs. Null if it has no value for one. */
export async function resolveSubList(
  parent: RecordNode,
  operation: Operation,
  args: Args,
  info: GraphQLResolveInfo,
): Promise<Connection | null> {
  const slots = Object.entries(operation.on?.[parent.shape.name] ?? {});
  const filled = await Promise.all(slots.map(async ([slot, field]) => [slot, await parent.get(field)] as const));
  if (filled.some(([, value]) => value === null)) return null;
  const branch = await scopeFor(parent.branch, parent.source);
  return resolveList({ branch, source: parent.source }, operation, { ...args, ...Object.fromEntries(filled) }, info);
}

export function checkFirst(first: number): number {
  if (first >= 0 && first <= LIMITS.rowsPerQuery) return first;
  throw new SitegraphError('BAD_INPUT', `"first" must be from 0 to ${LIMITS.rowsPerQuery}, and is ${first}.`, {
    hint: 'For more, page with "after".',
  });
}

export async function resolveAction(
  source: Source,
  operation: Operation,
  args: Args,
  context: Context,
  info: GraphQLResolveInfo,
): Promise<RecordNode> {
  const { profile, policy, idempotencyKey, ...input } = given(args) as RunArgs;
  const { branch } = openSource(source, { profile, policy }, context, info);
  const request = { source: source.name, operation: operation.name, input, idempotencyKey, allowWrites: true };
  const results = resultsOf(await branch.submit(request), operation, source.origin);
  return new RecordNode(branch, source, operation.shape, results, true);
}

/** Each call is one run. Null when the site has no page at `url`. */
export async function resolveWorkflow(
  source: WorkflowSource,
  args: Args,
  context: Context,
  info: GraphQLResolveInfo,
): Promise<RecordNode | null> {
  const { workflow } = source;
  const { url, profile, policy, idempotencyKey, ...input } = given(args) as RunArgs & { url: string };
  const branch = openBranch(context, { profile, policy }, info.path);
  const allowWrites = workflow.kind === 'action';
  const outcome = await branch.submit({ operation: workflow.name, url, input, idempotencyKey, allowWrites });
  return outcome.output === null
    ? null
    : new RecordNode(branch, source, workflow.shape, resultsOf(outcome, workflow, url), true);
}

/** The fields of a run's one record. A write that an idempotency key has already done answers from what its run stored. */
function resultsOf(outcome: Outcome, { shape }: Operation, url: string): FieldResults {
  const { id, output, detail = [], tier = 'API', finishedAt = 0, failure } = outcome;
  if (output === undefined) throw SitegraphError.from(failure as Failure);
  const from = { tier, url, fetchedAt: finishedAt, runId: id };
  const stored = ({ name }: Field): FieldResult => {
    const value = (output as JsonObject)[name];
    if (value === undefined && failure) return { state: 'failed', failure };
    return value === null || value === undefined ? { state: 'absent', from } : { state: 'found', value, from };
  };
  return (detail as RecordData[] | null)?.[0]?.fields ?? byName(shape.fields, stored);
}

import type { Failure } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import type { Draft, DraftRequest, Extracted } from '../contracts/learning.js';
import { type Context, given } from './context.js';
import { detailOf } from './outcome.js';
import { type OpenPage, readable } from './pages.js';
import type { FieldProvenance } from './record.js';
import type { Path } from './reply.js';
import { openBranch, type ScopeArgs } from './scope.js';

export interface Extraction {
  data: Json;
  provenance: FieldProvenance[];
  failures: Failure[];
}

export async function extract(page: OpenPage, args: object, path: Path): Promise<Extraction> {
  const { branch, supplied, stale } = page;
  const snapshot = await readable(page);
  const { data, fields } = detailOf<Extracted>(
    await branch.submit({ task: 'extract', url: snapshot.url, attachment: { ...args, snapshot, supplied } }),
  );
  const results = Object.entries(fields);
  const cached = page.runId !== undefined && !branch.waitedFor(page.runId);
  // A page whose scripts could not run may well have the value.
  const failures = results.flatMap(([field, result]) =>
    result.state === 'failed' ? { ...(page.unrendered ?? result.failure), field } : [],
  );
  if (branch.context.whole?.isKept) for (const failure of failures) branch.context.reply.addError(failure, path);
  return {
    data,
    provenance: results.flatMap(([field, result]) =>
      result.state === 'failed' ? [] : { ...result.from, field, cached, stale },
    ),
    failures,
  };
}

export async function draftSource(
  args: ScopeArgs & { [Name in keyof DraftRequest]: DraftRequest[Name] | null },
  context: Context,
  path: Path,
): Promise<Draft> {
  const { profile: _, policy: __, ...request } = given(args);
  return detailOf(
    await openBranch(context, args, path).submit({ task: 'draft', url: request.url, attachment: request }),
  );
}

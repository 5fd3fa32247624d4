import { type ExecutionResult, GraphQLError, type GraphQLResolveInfo, responsePathAsArray } from 'graphql';
import type { Basis } from '../contracts/cache.js';
import { explain, type Failure, SitegraphError, type Warning } from '../contracts/failure.js';
import { addCost, type Cost, noCost, type Outcome } from '../contracts/run.js';

export type Path = GraphQLResolveInfo['path'];

export interface ReplyWarning {
  code: string;
  message: string;
  path: (string | number)[];
}

export type ReplyExtensions = {
  cost: Cost & { runs: string[] };
  warnings: ReplyWarning[];
};

export type Result<Data = Record<string, unknown>> = Omit<ExecutionResult<Data>, 'extensions'> & {
  extensions: ReplyExtensions;
};

/** What one reply gathers beside its data: the runs that it waited for, warnings, and errors of branches that still have data. */
export class Reply {
  private runs = new Map<string, Cost>();
  private warnings = new Map<string, ReplyWarning>();
  private errors: GraphQLError[] = [];
  private ready?: Result;
  readonly basis: Basis = { entries: new Map(), hits: [], keyspaces: [], until: Number.POSITIVE_INFINITY };
  /** Whether `basis` is all that the reply rests on, so that it may be sent again while that holds. */
  isRepeatable = false;

  count({ id, cost, warnings }: Outcome, path?: Path): void {
    this.runs.set(id, cost);
    for (const warning of warnings) this.warn(warning, path);
  }

  /** The same warning from many rows is given once, at the first. */
  warn({ code, message }: Warning, path?: Path): void {
    const key = `${code} ${message}`;
    if (!this.warnings.has(key)) this.warnings.set(key, { code, message, path: responsePathAsArray(path) });
  }

  /** An error that leaves the field's value standing. */
  addError(failure: Failure, path: Path): void {
    this.errors.push(
      new GraphQLError(explain(failure), { path: responsePathAsArray(path), extensions: extensionsOf(failure) }),
    );
  }

  /** Answers with a result that is already whole, in place of the one being executed. */
  replace(result: Result): void {
    this.ready = result;
  }

  /** The result as a caller gets it. What was gathered is handed over, so each event of a subscription has its own. */
  finish<Data>(result: ExecutionResult<Data>): Result<Data> {
    const { ready } = this;
    this.ready = undefined;
    if (ready) return ready as Result<Data>;
    const cost = { ...noCost(), runs: [...this.runs.keys()] };
    for (const spent of this.runs.values()) addCost(cost, spent);
    const errors = [...(result.errors ?? []).map(withCode), ...this.errors];
    const extensions = { ...result.extensions, cost, warnings: [...this.warnings.values()] };
    if (errors.length || this.runs.size) this.isRepeatable = false;
    [this.runs, this.warnings, this.errors] = [new Map(), new Map(), []];
    return { ...result, ...(errors.length > 0 && { errors }), extensions };
  }
}

function extensionsOf({ code, hint, retryAfterMs, doubt }: Failure): Record<string, unknown> {
  return { code, ...(hint && { hint }), ...(doubt && { doubt }), ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** Every error gets a code from the failure table. One with no path is a fault of the request itself. */
function withCode(error: GraphQLError): GraphQLError {
  const { originalError: cause, nodes, path, extensions } = error;
  if (cause instanceof SitegraphError)
    return new GraphQLError(explain(cause.failure), { nodes, path, extensions: extensionsOf(cause.failure) });
  if (extensions?.code) return error;
  return new GraphQLError(error.message, {
    nodes,
    path,
    extensions: { ...extensions, code: path ? 'CRASH' : 'BAD_INPUT' },
  });
}

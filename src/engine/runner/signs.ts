import type { Failure, FailureCode } from '../../contracts/failure.js';
import type { Sign } from '../../contracts/health.js';
import { digest, stableJson } from '../../contracts/json.js';
import type { ListData, Load, LoadOutcome, RecordData } from '../../contracts/load.js';
import { type Operation, operationOf } from '../../contracts/source.js';
import { type Run, redactedFor } from '../run/run.js';
import type { TaskResult } from '../tasks/task.js';

/** A run that ends so was stopped by its caller, or asked for the wrong thing, and says nothing of the source. */
const CALLERS_OWN: FailureCode[] = ['BAD_INPUT', 'BUDGET', 'CANCELLED', 'REJECTED'];
/** Of a batch, this many are remembered. */
const SAMPLE = 5;
const LONGEST_KEPT_LOAD = 2000;

/** Notes what an ended run of an operation has shown of its source's health. It began at `from`. */
export function noteHealth(run: Run, { detail, failures = [] }: TaskResult, from: number): void {
  const { request, deps } = run;
  const source = deps.catalog.sources.get(request.source ?? '');
  const operation = source && operationOf(source, request.operation ?? '');
  if (!source || !operation) return;
  const isCallers = ({ code }: Failure): boolean =>
    CALLERS_OWN.includes(code) ||
    (code === 'LOGIN_REQUIRED' && (request.profile === undefined || !detail)) ||
    (code === 'FORBIDDEN' && operation.kind === 'action' && !request.allowWrites);

  const loads = request.loads ?? [
    { input: request.input ?? {}, fields: operation.shape.fields.map(({ name }) => name) },
  ];
  const results = (detail ?? []) as LoadOutcome<RecordData | ListData>[];
  const having = (...states: string[]): Load[] => loads.filter((_, at) => states.includes(results[at]?.state ?? ''));
  const keyOf = ({ input }: Load): string => digest([operation.name, input]);
  const found = having('loaded', 'unchanged').slice(0, SAMPLE);
  const failure = failures.find((each) => !isCallers(each));
  // A list may end in a page that is not there.
  const absent = found.length || failure ? [] : having('missing').filter(({ cursor }) => !cursor);
  const [telling] = [...found, ...absent, ...having('failed'), ...loads];
  if (!telling || !(found.length || failure || absent.length)) return;

  const sign: Sign = {
    origin: source.origin,
    operation: operation.name,
    from,
    at: deps.clock(),
    runId: run.id,
    profile: request.profile,
    load: repeatable(telling, operation),
    found: found.map(keyOf),
    failure,
  };
  if (absent.length) {
    sign.missing = {
      misses: absent.slice(0, SAMPLE).map((load) => ({ key: keyOf(load), existed: existed(load, operation) })),
      isFixed: absent.some(({ input }) => !Object.keys(input).length),
      failure: {
        code: 'NOT_FOUND',
        message: `${source.name}.${operation.name}: the site answers "not found" for what should be there.`,
        hint: 'Check that the site is up, and has not moved its pages.',
      },
    };
  }
  deps.sourceLogs.note(source.name, redactedFor(request, deps, sign));
}

/** It was cached, a list showed it, or it is an example. */
function existed({ validators, row, input }: Load, { examples }: Operation): boolean {
  return Boolean(validators ?? row) || examples.some((example) => stableJson(example.input) === stableJson(input));
}

/** A check never writes, and reads a list from its start. */
function repeatable({ input, fields, url }: Load, { kind }: Operation): Load | undefined {
  const load = { input, fields, url };
  return kind === 'action' || JSON.stringify(input).length > LONGEST_KEPT_LOAD ? undefined : load;
}

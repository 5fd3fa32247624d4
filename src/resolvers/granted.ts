import { type Dataset, type Datasets, datasetNamed } from '../contracts/dataset.js';
import { SitegraphError } from '../contracts/failure.js';
import { covers, type Grant } from '../contracts/grant.js';
import type { RunRecord, ScrapeRequest } from '../contracts/run.js';
import type { Runs, Services } from '../contracts/services.js';
import { type Catalog, pascalCase } from '../contracts/source.js';
import type { Selected } from './selected.js';

// A key that is limited to some sources or profiles may use only the root fields named here, so a new field starts
// out closed to it. These answer through `grantedServices`, which shows the key only what is its own.
const FILTERED = [
  'sources',
  'profiles',
  'run',
  'runs',
  'runEvents',
  'activity',
  'startRun',
  'cancelRun',
  'answer',
  'login',
  'savedQueries',
  'datasets',
  'dataset',
  'stored',
  'changes',
  'syncDataset',
  'checkHealth',
  'doubts',
  'settleDoubt',
  'correct',
  'maySaveDrafts',
];
const ANY_URL = ['page', 'webSearch', 'crawl'];
const BY_ORIGIN = ['knowledge', 'saveProfile', 'callAdapter'];

/** Why this key may not run this operation, if it may not. `catalog` holds the key's own sources. */
export function refusalOf(
  { type, fields }: { type: string; fields: Selected[] },
  grant: Grant,
  catalog: Catalog,
): string | undefined {
  if (grant.readOnly && type === 'mutation') return `The key "${grant.name}" may only read.`;
  if (!grant.sources && !grant.profiles) return undefined;
  for (const { name, args } of fields) {
    const profile = (name === 'saveProfile' ? args.id : args.profile) as string | null | undefined;
    if (profile !== null && !covers({ ...grant, sources: undefined }, { profile }))
      return `The key "${grant.name}" may not use the profile "${profile}".`;
    if (!mayUse(name, args, grant, catalog)) return `The key "${grant.name}" may not use ${name}.`;
  }
  return undefined;
}

function mayUse(name: string, args: Selected['args'], grant: Grant, { sources, workflows }: Catalog): boolean {
  if (name.startsWith('__') || FILTERED.includes(name) || sources.has(name)) return true;
  if (ANY_URL.includes(name) || workflows.has(name)) return !grant.sources;
  const own = [...sources.values()];
  if (BY_ORIGIN.includes(name))
    return !grant.sources || own.some(({ origin }) => new URL(origin).origin === new URL(String(args.origin)).origin);
  return own.some((source) =>
    Object.keys(source.mutations).some((mutation) => source.name + pascalCase(mutation) === name),
  );
}

/** The gateway as one key sees it. Another's run does not exist, and a link into another's source is refused. */
export function grantedServices(services: Services, grant: Grant): Services {
  const { catalog, reads, profiles } = services;
  const sources = new Map([...catalog.sources].filter(([source]) => covers(grant, { source })));
  return {
    ...services,
    catalog: { ...catalog, sources },
    runs: grantedRuns(services.runs, grant),
    datasets: grantedDatasets(services.datasets, grant),
    reads: {
      records: async (scope, source, ...rest) =>
        reads.records(scope, allowed(source, { source: source.name, profile: scope.profile }, grant), ...rest),
      listPage: async (scope, source, ...rest) =>
        reads.listPage(scope, allowed(source, { source: source.name, profile: scope.profile }, grant), ...rest),
    },
    async knowledge() {
      const knowledge = await services.knowledge();
      return {
        ...knowledge,
        doubts: async (source) => (await knowledge.doubts(source)).filter((doubt) => covers(grant, doubt)),
      };
    },
    profiles: {
      ...profiles,
      list: async () => (await profiles.list()).filter(({ id }) => grant.profiles?.includes(id) ?? true),
    },
  };
}

function allowed<Value>(value: Value, request: ScrapeRequest, grant: Grant): Value {
  if (covers(grant, request) && !(grant.readOnly && request.allowWrites)) return value;
  const what = [request.source ?? request.url ?? 'this', request.profile && `as "${request.profile}"`]
    .filter(Boolean)
    .join(' ');
  throw new SitegraphError(
    'FORBIDDEN',
    `The key "${grant.name}" may not ${request.allowWrites ? 'write to' : 'read'} ${what}.`,
  );
}

/** Every other use of a dataset starts from one that `get` or `list` gave. */
function grantedDatasets(datasets: Datasets, grant: Grant): Datasets {
  const isOwn = ({ access }: Dataset): boolean => access.every((part) => covers(grant, part));
  const granted: Datasets = {
    ...datasets,
    list: async () => (await datasets.list()).filter(isOwn),
    get: (name) => datasets.get(name).then((dataset) => (dataset && isOwn(dataset) ? dataset : undefined)),
    sync: async (name, options) => datasets.sync((await datasetNamed(granted, name)).name, options),
  };
  return granted;
}

function grantedRuns(runs: Runs, grant: Grant): Runs {
  async function get(id: string): Promise<RunRecord | undefined> {
    const run = await runs.get(id);
    return run && covers(grant, run.request) ? run : undefined;
  }

  async function own(id: string): Promise<string> {
    if (await get(id)) return id;
    throw new SitegraphError('NOT_FOUND', `There is no run "${id}".`);
  }

  return {
    get,
    submit: async (request) => runs.submit(allowed(request, request, grant)),
    start: async (request) => runs.start(allowed(request, request, grant)),
    adopt: async (id) => runs.adopt(await own(id)),
    cancel: async (id) => runs.cancel(await own(id)),
    answer: async (id, ...rest) => runs.answer(await own(id), ...rest),
    rows: async (id) => runs.rows(await own(id)),
    events: async (id, after) => runs.events(await own(id), after),
    follow: async (id, after) => runs.follow(await own(id), after),
    activity: (filter) => runs.activity({ ...filter, grant }),
    list: (filter) => runs.list({ ...filter, grant }),
  };
}

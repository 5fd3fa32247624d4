import { type Failure, failureOf } from '../../../contracts/failure.js';
import type { Workflow } from '../../../contracts/source.js';
import {
  defaultStages,
  folderOfHost,
  type LoadedStage,
  namesOfOperation,
  serves,
  stagesIn,
} from '../../../sources/load-stages.js';
import type { Job } from '../../run/job.js';

/** The stages that may run on one page. */
export interface Cast {
  /** Opens the first page. */
  main?: LoadedStage;
  /** From `sites/default/`. They clear the way, and go before the site's own. */
  defaults: LoadedStage[];
  own: LoadedStage[];
}

export function workflowOf({ run, operation }: Job): Workflow | undefined {
  const workflow = run.deps.catalog.workflows.get(operation.name);
  return workflow?.operation === operation ? workflow : undefined;
}

export interface Staging {
  /** Stages name the operation, so its address alone would show another page. */
  readonly isStaged: boolean;
  /** The site's folder has some stage that the operation may use. */
  readonly hasStages: boolean;
  /** A stage file is broken. An adapter works without it, and nothing else may be tried. */
  readonly stageFault?: Failure;
}

export async function stagingOf(job: Job): Promise<Staging> {
  let stageFault: Failure | undefined;
  const stages = await stagesIn(job.run.deps.catalog, job.source.folder).catch((error) => {
    stageFault = failureOf(error);
    return [];
  });
  const isNamed = stages.some((stage) => stage.for !== undefined && serves(stage, namesOf(job)));
  return {
    isStaged: isNamed || workflowOf(job) !== undefined,
    hasStages: stages.some((stage) => mayServe(stage, job)),
    stageFault,
  };
}

/** The current host's folder and `sites/default/` are the only candidates. */
export async function castFor(job: Job, url: string): Promise<Cast> {
  const { catalog } = job.run.deps;
  const isHome = new URL(url).host === new URL(job.source.origin).host;
  const folder = isHome
    ? job.source.folder
    : (folderOfHost(catalog, url) ?? (job.source.hosts.includes(new URL(url).host) ? job.source.folder : undefined));
  const names = namesOf(job);
  const defaults = (await defaultStages(catalog)).filter((stage) => serves(stage, names));
  const own = (await stagesIn(catalog, folder)).filter((stage) => mayServe(stage, job));
  const isMain = ({ name }: LoadedStage): boolean => name === 'main';
  return {
    main: own.find(isMain) ?? defaults.find(isMain),
    defaults: defaults.filter((stage) => !isMain(stage)),
    own: own.filter((stage) => !isMain(stage)),
  };
}

function mayServe(stage: LoadedStage, job: Job): boolean {
  return serves(stage, namesOf(job)) && !couldWriteInARead(stage, job);
}

/** A stage that names no operation may be meant for one of the source's actions, and a query must never set that off. */
function couldWriteInARead(stage: LoadedStage, job: Job): boolean {
  if (stage.for !== undefined || stage.writes === false || job.operation.kind === 'action') return false;
  const { workflows } = job.run.deps.catalog;
  const writesByWorkflow =
    !workflowOf(job) && [...workflows.values()].some(({ operation }) => operation.kind === 'action');
  return stage.writes === true || writesByWorkflow || Object.values(job.source.mutations).some(({ api }) => !api);
}

function namesOf({ source, operation }: Job): string[] {
  return namesOfOperation(source, operation);
}

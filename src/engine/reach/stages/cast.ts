import type { Workflow } from '../../../contracts/workflow.js';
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

/** Whether the operation's page is reached by stages, so that its address alone would show something else. */
export async function isStaged(job: Job): Promise<boolean> {
  if (workflowOf(job)) return true;
  const stages = await stagesIn(job.run.deps.catalog, job.source.folder);
  return stages.some((stage) => stage.for !== undefined && serves(stage, namesOf(job)));
}

/** Whether the site's folder has any stage that the operation may use. */
export async function hasOwnStages(job: Job): Promise<boolean> {
  const stages = await stagesIn(job.run.deps.catalog, job.source.folder);
  return stages.some((stage) => mayServe(stage, job));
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

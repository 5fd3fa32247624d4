import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { stableJson } from '../../contracts/json.js';
import { isSameState } from '../../contracts/stage.js';
import { placeholdersIn, type StageData } from '../../contracts/steps.js';
import { allowsFolder } from '../../contracts/workflow.js';
import { folderNameOf, type LoadedStage } from '../../sources/load-stages.js';
import { defineStage } from '../../sources/stage.js';
import { type Achievement, act, type Errand } from '../agent/actor.js';
import { type Journey, learnStages } from '../agent/browse/learn-stages.js';
import { chooseStage, showsSign } from '../agent/choose-stage.js';
import { patchPlaybook } from '../induce/playbook.js';
import type { Notes } from '../knowledge/stored-layer.js';
import { learnedStages, type Plan } from '../reach/plan.js';
import { workflowOf } from '../reach/stages/cast.js';
import type { Help } from '../reach/stages/index.js';
import type { Stuck } from '../reach/stages/loop.js';
import type { Job } from '../run/job.js';
import { agentHostOf } from './agent-host.js';
import { playbookPatchOf } from './playbook-lines.js';
import { inputsInAddress, objectiveOf } from './question.js';

const MOST_STAGES = 24;

type Brief = Pick<Errand, 'harvest' | 'writes'> & Pick<Journey, 'leadsTo'>;

type Known = { stages: StageData[]; choices: Notes['choices'] };

/** What agents did in one job, to be kept once its result has been accepted. */
export interface AgentSteps {
  choices: Notes['choices'];
  /** Why their steps would not do it again. */
  objection?: string;
  /** The operation's learned stages, if they have changed. */
  stages?: StageData[];
  evidence: string;
}

/** Takes a job through the stage loop: by the stages that agents have taught, and by an agent where those end. */
export class Guide {
  /** Set when an agent finished the work. */
  achievement: Achievement | undefined;
  /** Whether an agent had any part in it. */
  consulted = false;
  readonly help: Help;
  readonly #job: Job;
  readonly #known: Known;
  readonly #replays: boolean;
  readonly #errand: Brief | undefined;
  /** The titles of the stages that ran to their end, and of one that broke off. */
  #before: { ran: string[]; broken?: string } = { ran: [] };
  readonly #choices: Notes['choices'] = [];

  /** With no errand, no model is called. Without `replays`, learned stages are only told to the agent. */
  constructor({ job, layers, notes }: Plan, errand?: Brief, replays = true) {
    const known = { stages: learnedStages(layers), choices: notes.choices };
    this.#job = job;
    this.#known = known;
    this.#errand = errand;
    this.#replays = replays;
    this.help = {
      extra: replays
        ? known.stages.map((data) => ({ ...defineStage(data), name: data.title, file: `learned/${data.title}` }))
        : [],
      onStuck: (stuck, play) =>
        stuck.failure.code === 'MANY_STAGES' ? this.#choose(stuck) : this.#takeOver(stuck, play.history),
    };
  }

  get hasStages(): boolean {
    return this.#known.stages.length > 0;
  }

  get mayConsult(): boolean {
    return this.#errand !== undefined;
  }

  /** Says why the agent's steps would not do it again, if they would not. */
  objection(): string | undefined {
    const learned = this.#newStages();
    return 'refused' in learned ? learned.refused : undefined;
  }

  /** Nothing if no agent had a part, or if the workflow may not write to this site's folder. */
  steps(objection = this.objection()): AgentSteps | undefined {
    if (!this.consulted || !this.#mayUseFolder('write')) return undefined;
    const learned = this.#newStages();
    const added = 'stages' in learned && !objection ? this.#job.run.deps.credentials.redact(learned.stages) : [];
    const kept = this.#known.stages.filter((stage) => !this.#isReplaced(stage, added));
    const isSame = !added.length && kept.length === this.#known.stages.length;
    return {
      choices: this.#choices,
      objection,
      stages: isSame ? undefined : [...kept, ...added].slice(-MOST_STAGES),
      evidence: `The agent's steps ended on ${this.achievement?.end.url}, which showed "${this.achievement?.evidence}".`,
    };
  }

  async #choose({ stages, tab }: Stuck): Promise<{ run: LoadedStage } | undefined> {
    const among = stages.map(({ title }) => title).sort();
    for (const choice of this.#known.choices) {
      const stage = stages.find(({ title }) => title === choice.run);
      if (stage && stableJson(choice.among) === stableJson(among) && (await showsSign(tab, choice.sign)))
        return { run: stage };
    }
    if (!this.#errand) return undefined;
    this.consulted = true;
    const { stage, sign } = await chooseStage(objectiveOf(this.#job), stages, tab, agentHostOf(this.#job));
    this.#choices.push({ among, run: stage.title, sign });
    return { run: stage };
  }

  async #takeOver({ failure, stages, tab }: Stuck, history: readonly string[]): Promise<'done' | undefined> {
    if (!this.#errand) return undefined;
    const job = this.#job;
    const broken = stages[0]?.title;
    this.consulted = true;
    this.#before = { ran: history.filter((title) => title !== broken), broken };
    const notes = [broken && `The usual way has just failed: ${failure.message}`, await this.#playbook()]
      .filter(Boolean)
      .join('\n\n');
    this.achievement = await act(
      { ...this.#errand, objective: objectiveOf(job), inputs: job.input, notes },
      tab,
      agentHostOf(job),
    );
    return 'done';
  }

  #mayUseFolder(use: 'read' | 'write'): boolean {
    const { folder } = this.#job.source;
    const workflow = workflowOf(this.#job);
    return !workflow || allowsFolder(workflow, use, folder ? basename(folder) : folderNameOf(this.#job.source.origin));
  }

  /** The site's own playbook, with what has been learned since it was written. */
  async #playbook(): Promise<string> {
    const { source, operation } = this.#job;
    const folder = this.#mayUseFolder('read') ? source.folder : undefined;
    const written = folder && (await readFile(join(folder, 'playbook.md'), 'utf8').catch(() => undefined));
    const { stages } = this.#known;
    if (!stages.length) return written ?? '';
    return patchPlaybook(written, {
      title: source.name,
      ...playbookPatchOf(operation.name, objectiveOf(this.#job), stages),
    });
  }

  #newStages(): { stages: StageData[] } | { refused: string } {
    const { achievement } = this;
    if (achievement?.spoiled) return { refused: achievement.spoiled };
    if (!achievement) return { stages: [] };
    const { operation, input, load, run } = this.#job;
    const { stages } = this.#known;
    const earlier = stages.filter(({ title }) => this.#before.ran.includes(title));
    const byAddress = operation.byKey && operation.shape.key === 'url';
    const spent = [
      ...inputsInAddress(this.#job),
      ...placeholdersIn(JSON.stringify(earlier.map(({ steps }) => steps))).map(({ name }) => name),
    ];
    return learnStages({
      ...achievement,
      operation: operation.name,
      objective: objectiveOf(this.#job),
      inputs: input,
      spent,
      leadsTo: this.#errand?.leadsTo,
      startsAnywhere: byAddress || load.url !== undefined || run.request.url !== undefined,
      writes: this.#errand?.writes === true || achievement.marks.some(({ wrote }) => wrote),
      earlier: Math.max(0, ...stages.map(({ title }) => Number(/ (\d+):/.exec(title)?.[1] ?? 0))),
    });
  }

  /** A stage that did not run stays as a variant, unless a new one is for the same state. */
  #isReplaced(known: StageData, added: StageData[]): boolean {
    const { title } = known;
    if (title === this.#before.broken || (!this.#replays && added.length)) return true;
    return !this.#before.ran.includes(title) && added.some((stage) => isSameState(stage, known));
  }
}

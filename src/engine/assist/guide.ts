import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { stableJson } from '../../contracts/json.js';
import type { StageData } from '../../contracts/steps.js';
import { allowsFolder } from '../../contracts/workflow.js';
import { folderNameOf, type LoadedStage } from '../../sources/load-stages.js';
import { defineStage } from '../../sources/stage.js';
import { type Achievement, act, type Errand } from '../agent/actor.js';
import { type Journey, type Lesson, learnStages } from '../agent/browse/learn-stages.js';
import { chooseStage, showsSign } from '../agent/choose-stage.js';
import { patchPlaybook } from '../induce/playbook.js';
import type { Notes } from '../knowledge/stored-layer.js';
import { learnedStages, type Plan } from '../reach/plan.js';
import { workflowOf } from '../reach/stages/cast.js';
import type { Help } from '../reach/stages/index.js';
import type { Stuck } from '../reach/stages/loop.js';
import type { Play } from '../reach/stages/play.js';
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
  /** The same without the ways that failed. It may stand for `stages` once it has served their inputs too. */
  repaired?: StageData[];
  /** The stages may not be used until the agent has borne them out on another input. */
  needsProof?: boolean;
  /** What to note beside them. */
  notes?: Partial<Pick<Notes, 'unproven' | 'served'>>;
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
  /** What the stages had come to when the agent took over. */
  #before: Pick<Stuck, 'named' | 'ran'> & Pick<Journey, 'led'> & { refused?: boolean } = { named: [], ran: [] };
  readonly #choices: Notes['choices'] = [];

  /** With no errand, no model is called. `replays` is whether learned stages run or are only told to the agent, or others to run. */
  constructor({ job, layers, notes }: Plan, errand?: Brief, replays: boolean | StageData[] = true) {
    const known = { stages: Array.isArray(replays) ? replays : learnedStages(layers), choices: notes.choices };
    this.#job = job;
    this.#known = known;
    this.#errand = errand;
    this.#replays = replays !== false;
    this.help = {
      extra: replays
        ? known.stages.map((data) => ({ ...defineStage(data), name: data.title, file: `learned/${data.title}` }))
        : [],
      onStuck: (stuck, play) =>
        stuck.failure.code === 'MANY_STAGES' ? this.#choose(stuck) : this.#takeOver(stuck, play),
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
    const { achievement } = this;
    const evidence = `The agent's steps ended on ${achievement?.end.url}, which showed "${achievement?.evidence}".`;
    const steps = { choices: this.#choices, objection, evidence };
    const lesson = this.#newStages();
    if (objection || 'refused' in lesson || !lesson.stages.length) return steps;
    const { needsProof } = lesson;
    const added = this.#job.run.deps.credentials.redact(lesson.stages);
    if (!this.#replays) return { ...steps, needsProof, ...(this.hasStages ? { repaired: added } : { stages: added }) };

    const { named, ran } = this.#before;
    const known = this.#known.stages;
    const hasRun = ({ title }: StageData): boolean => ran.some((stage) => stage.title === title);
    const stages = [...known, ...added];
    if (stages.length > MOST_STAGES) {
      // The oldest ways are the likeliest to be for a design that is gone.
      const idle = known
        .filter((stage) => !hasRun(stage) && stage.title !== this.#before.led?.by)
        .slice(0, stages.length - MOST_STAGES);
      return { ...steps, needsProof, stages: stages.filter((stage) => !idle.includes(stage)) };
    }
    // A sign-in runs only now and then, and a stage that broke off may have done part of the way.
    const kept = known.filter((stage) => hasRun(stage) || JSON.stringify(stage.steps).includes('{{secret.'));
    const mayReplace =
      kept.length < known.length &&
      named.length === known.length &&
      added.every(({ after }) => !after || [...kept, ...added].some(({ title }) => title === after));
    const repaired = mayReplace ? [...kept, ...added.map(({ variant: _, ...stage }) => stage)] : undefined;
    return { ...steps, needsProof, stages, repaired };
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

  async #takeOver({ failure, stages, tab, named, ran }: Stuck, { used, refused }: Play): Promise<'done' | undefined> {
    if (!this.#errand) return undefined;
    const job = this.#job;
    const broken = stages[0]?.title;
    this.consulted = true;
    this.#before = { named, ran, led: { ...used }, refused };
    const notes = [broken && `The usual way has just failed: ${failure.message}`, await this.#playbook()]
      .filter(Boolean)
      .join('\n\n');
    this.achievement = await act(
      { ...this.#errand, objective: objectiveOf(job), inputs: job.input, notes, isLed: used.inputs.length > 0 },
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

  #newStages(): Lesson | { refused: string } {
    const { achievement } = this;
    if (achievement?.spoiled) return { refused: achievement.spoiled };
    if (!achievement) return { stages: [] };
    if (this.#before.refused) return { refused: 'the record was not as its stages require' };
    const { operation, input, load, run } = this.#job;
    const { stages } = this.#known;
    const { named, ran, led } = this.#before;
    const byAddress = operation.byKey && operation.shape.key === 'url';
    const spent = [...inputsInAddress(this.#job), ...(led?.inputs ?? [])];
    const isAnotherWay = named.some((stage) => !ran.includes(stage));
    return learnStages({
      ...achievement,
      operation: operation.name,
      objective: objectiveOf(this.#job),
      inputs: input,
      spent,
      led,
      variant: isAnotherWay ? Math.max(...named.map(({ variant = 0 }) => variant)) + 1 : undefined,
      leadsTo: this.#errand?.leadsTo,
      startsAnywhere: byAddress || load.url !== undefined || run.request.url !== undefined,
      writes: this.#errand?.writes === true || achievement.marks.some(({ wrote }) => wrote),
      earlier: Math.max(0, ...[...stages, ...named].map(({ title }) => Number(/ (\d+):/.exec(title)?.[1] ?? 0))),
    });
  }
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Revision } from '../../contracts/revision.js';
import { isSameState } from '../../contracts/stage.js';
import type { StageData } from '../../contracts/steps.js';
import { printStage } from '../../sources/stage.js';

export interface StageFiles {
  /** New files, by name. */
  texts: [string, string][];
  /** The files of stages that these take the place of, and the names under which they are kept. */
  moves: [string, string][];
}

/** Where an operation's learned stages go. No file is written over, since a person may have edited it. */
export function stageFiles(folder: string, operation: string, stages: StageData[], history: Revision[]): StageFiles {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const numberOf = (name: string): number =>
    Number(new RegExp(`^${operation}-(\\d+)\\.stage\\.ts`).exec(name)?.[1] ?? 0);
  const saved = names
    .filter((name) => numberOf(name) && name.endsWith('.ts'))
    .map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
  const added = stages.filter((stage) => !saved.some(({ text }) => text === printStage(stage)));
  const replaced = history
    .flatMap(({ status, stages: earlier = [] }) => (status === 'PROMOTED' ? earlier : []))
    .filter((old) => added.some((stage) => stage.title === old.title || isSameState(stage, old)));
  const isReplaced = (text: string): boolean =>
    !stages.some((stage) => text === printStage(stage)) &&
    replaced.some(({ title }) => text.includes(JSON.stringify(title)) || text.includes(`'${title}'`));
  const last = Math.max(0, ...names.map(numberOf));
  return {
    texts: added.map((stage, index) => [`${operation}-${last + index + 1}.stage.ts`, printStage(stage)]),
    moves: saved.filter(({ text }) => isReplaced(text)).map(({ name }) => [name, `${name}.replaced`]),
  };
}

import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SitegraphError } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import { formatJson } from '../../contracts/recipe.js';
import { Change, type RevisedFile, type Revision } from '../../contracts/revision.js';
import type { Operation, Source } from '../../contracts/source.js';
import { type PlaybookPatch, patchPlaybook } from '../induce/playbook.js';
import { EXAMPLES_FILE, type ExamplesFile, examplesFile, writtenAs } from '../knowledge/examples-file.js';
import { revisedFile, revisedPath } from '../knowledge/recipe-files.js';
import { operationKey } from '../knowledge/shelf.js';
import { isRevision } from '../knowledge/stored-layer.js';
import { answerLayerIn } from '../read/answered.js';
import { basisOf } from '../read/lesson.js';
import type { FullDeps } from '../run/deps.js';
import { stageFiles } from './stage-files.js';

export interface Promotion {
  revisions: Revision[];
  /** The paths that were written. */
  files: string[];
  /** Some of the examples that were written are from a profile's own pages. */
  hasPrivate: boolean;
}

/** Writes a source's revisions that are in force to its folder. `only` chooses among them. */
export async function promote(
  deps: FullDeps,
  source: Source,
  only: (revision: Revision) => boolean = () => true,
): Promise<Promotion> {
  const { folder } = source;
  if (!folder)
    throw new SitegraphError('BAD_INPUT', `${source.name} was given in code, and has no folder to write to.`);
  const revisions: Revision[] = [];
  const texts = new Map<string, string>();
  const moves = new Map<string, string>();
  let examples: ExamplesFile | undefined;
  let hasPrivate = false;
  let playbook = await readFile(join(folder, 'playbook.md'), 'utf8').catch(() => undefined);
  for (const operation of Object.values(source.operations)) {
    const history = (await deps.knowledge.layers.history(operationKey({ source, operation }))).filter(isRevision);
    const chosen = history.filter(
      (each) => each.id && each.status === 'ACTIVE' && (each.basis === basisOf(operation) || each.answer) && only(each),
    );
    if (!chosen.length) continue;
    revisions.push(...chosen);
    const subject = { source, operation };
    const given = (await deps.knowledge.answers.list(subject)).filter(({ id }) =>
      chosen.some(({ answer }) => answer === id),
    );
    if (given.length) {
      examples ??= (await examplesFile(source)) ?? { version: 1, examples: {} };
      const all = [...(examples.examples[operation.name] ?? []), ...given.map((answer) => writtenAs(subject, answer))];
      examples.examples[operation.name] = [...new Map(all.map((each) => [stableJson(each), each])).values()];
      texts.set(join(folder, EXAMPLES_FILE), formatJson(examples));
      hasPrivate ||= given.some(({ profile }) => profile !== undefined);
    }
    deps.knowledge.layers.reload(operationKey(subject));
    const answered = answerLayerIn((await deps.knowledge.layers.inForce(subject)).layers);
    const active = chosen.filter(({ id, cause }) => cause !== 'answer' || id === answered?.id);
    const stages = stageFiles(folder, operation.name, active.findLast((each) => each.stages)?.stages ?? [], history);
    for (const [path, text] of [...(await filesOf(source, operation, active)), ...stages.texts])
      texts.set(join(folder, path), text);
    for (const [from, to] of stages.moves) moves.set(join(folder, from), join(folder, to));
    for (const revision of active) playbook = patchPlaybook(playbook, patchOf(revision));
    if (playbook !== undefined) texts.set(join(folder, 'playbook.md'), playbook);
  }
  // The files come first: a promotion that stops halfway loses nothing, and can be done again.
  for (const [from, to] of moves) await rename(from, to);
  for (const [path, text] of texts) await writeWhole(path, text);
  for (const revision of revisions) await deps.knowledge.review.setStatus(revision, 'PROMOTED');
  return { revisions, files: [...moves.values(), ...texts.keys()], hasPrivate };
}

async function filesOf(source: Source, operation: Operation, active: Revision[]): Promise<[string, string][]> {
  const added = active
    .filter(({ rules, paging, api, overrules }) => rules || paging || api || overrules)
    .map((revision) => Change.parse(revision));
  if (!added.length) return [];
  const basis = basisOf(operation);
  const earlier = await revisedFile(source, operation);
  const all = [...(earlier?.basis === basis ? earlier.changes : []), ...added];
  const isReplaced = (change: Change, index: number): boolean =>
    all
      .slice(index + 1)
      .some(
        (later) =>
          (later.api && change.api && !change.overrules) ||
          (later.answers && change.answers) ||
          stableJson(later) === stableJson(change),
      );
  const file: RevisedFile = { version: 1, basis, changes: all.filter((change, index) => !isReplaced(change, index)) };
  return [[revisedPath(operation), formatJson(file)]];
}

function patchOf({ source, operation, cause, diff, lost = [], playbook }: Revision): PlaybookPatch {
  const moves = diff.flatMap(({ part, before, after }) =>
    after ? `${operation}: ${part} is read by ${after}${before ? `, where it was ${before}` : ''}.` : [],
  );
  const risks = lost.map((name) => `${operation}: ${name} was not found again after the site changed.`);
  const own = cause === 'discovery' ? { 'Entry points': moves } : { Variants: moves, 'Known risks': risks };
  return { title: source, author: `${cause} ${operation}`, lines: playbook ?? own };
}

async function writeWhole(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.tmp`, text);
  await rename(`${path}.tmp`, path);
}

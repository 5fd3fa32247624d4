import { mkdirSync, readFileSync, realpathSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import { digest } from '../contracts/json.js';
import type { Services } from '../contracts/services.js';
import type { DraftText } from '../contracts/working-draft.js';
import { fileOf, sourceFileIn } from './load.js';

export function editedMeanwhile(path: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `sites/${path} has been edited since the draft opened it.`, {
    hint: 'It was left as it is. Open the source again.',
  });
}

/** Replaces only the file whose hash is `over`. If the source then does not load, all is put back as it was. */
export async function saveSource(
  sites: string,
  { name, path, source, obstacle }: DraftText,
  over: string | undefined,
  services: Pick<Services, 'catalog' | 'reload'>,
): Promise<void> {
  if (obstacle) throw new SitegraphError('BAD_INPUT', obstacle);
  const file = resolve(sites, path);
  let undo: () => void;
  try {
    undo = over === undefined ? create(file, source) : replace(file, source, over, path);
  } catch (error) {
    if (error instanceof SitegraphError) throw error;
    throw new SitegraphError('BAD_INPUT', `sites/${path} cannot be written: ${messageOf(error)}.`, {
      hint: 'Download the file instead.',
    });
  }
  await services.reload();
  const { sources, problems } = services.catalog;
  const loaded = sources.get(name);
  if (loaded && resolve(fileOf(loaded)) === file) return;
  const problem = problems.find((each) => resolve(each.file) === file);
  if (readFileSync(file, 'utf8') === source) undo();
  await services.reload();
  throw new SitegraphError('BAD_INPUT', `The source would not load, so it was not saved. ${problem?.message}`);
}

function create(file: string, text: string): () => void {
  const folder = dirname(file);
  const other = sourceFileIn(folder);
  if (other) throw new SitegraphError('BAD_INPUT', `${other} already exists, and was left as it is.`);
  const isNewFolder = mkdirSync(folder, { recursive: true }) !== undefined;
  writeFileSync(file, text, { flag: 'wx' });
  return () => {
    rmSync(file);
    if (isNewFolder) rmdirSync(folder);
  };
}

function replace(link: string, text: string, over: string, path: string): () => void {
  const file = realpathSync(link);
  const before = readFileSync(file, 'utf8');
  if (digest(before) !== over) throw editedMeanwhile(path);
  const write = (whole: string): void => {
    const beside = `${file}.${process.pid}.tmp`;
    writeFileSync(beside, whole, { mode: statSync(file).mode });
    renameSync(beside, file);
  };
  write(text);
  return () => write(before);
}

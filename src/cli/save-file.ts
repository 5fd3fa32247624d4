import { mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../contracts/failure.js';
import { UsageError } from './command.js';

/** Has `write` make the file beside its place, so that a failure leaves what was there. */
export async function saveWhole<Result>(path: string, write: (draft: string) => Promise<Result>): Promise<Result> {
  const refuse = (error: unknown): never => {
    // The system's message ends with the draft's path, which the user never named.
    throw new UsageError(`${path} cannot be written: ${messageOf(error).replace(/^\w+: |, \w+ '.*/gs, '')}.`);
  };
  const folder = await mkdtemp(join(dirname(path), '.sitegraph-')).catch(refuse);
  try {
    const result = await write(join(folder, 'file'));
    await rename(join(folder, 'file'), path).catch(refuse);
    return result;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

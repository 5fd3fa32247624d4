import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, SitegraphError } from '../contracts/failure.js';

/** Makes the data folder if need be, for its owner alone, and says where its files are. */
export function dataFolder(data: string): { store: string; cache: string; vaultKey: string } {
  try {
    // Given a relative path, Node tries for ever if the working folder has been deleted.
    mkdirSync(resolve(data), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `The data folder could not be made: ${messageOf(error)}.`, {
      hint: 'Choose another with --data.',
    });
  }
  return { store: join(data, 'store.sqlite'), cache: join(data, 'cache.sqlite'), vaultKey: join(data, 'vault.key') };
}

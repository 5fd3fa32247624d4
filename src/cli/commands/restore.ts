import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { SitegraphError } from '../../contracts/failure.js';
import { Settings } from '../../contracts/settings.js';
import { dataFolder } from '../../store/data-folder.js';
import { type CommandSpec, say } from '../command.js';

export const command: CommandSpec = {
  summary: 'fill an empty store from a backup',
  declare: (restore) => restore.argument('<file>', 'what sitegraph backup wrote'),
  async run({ args: [path = ''], settings }) {
    const { data, database } = Settings.parse(settings);
    const files = dataFolder(data);
    const [{ openStore }, { restoreBackup }, { removeCache }] = await Promise.all([
      import('../../store/open.js'),
      import('../../store/backup.js'),
      import('../../cache/backend.js'),
    ]);
    const store = await openStore(database ?? files.store);
    const rows = await restoreBackup(store, path, (key) => keepKey(files.vaultKey, key)).finally(store.close);
    // Which entries a write has put out of date is known to the store that the cache was made with.
    removeCache(files.cache);
    say(`Restored ${rows} rows.`);
    return 0;
  },
};

function keepKey(file: string, key: string): void {
  if (!existsSync(file)) writeFileSync(file, key, { mode: 0o600, flag: 'wx' });
  else if (readFileSync(file, 'utf8') !== key) {
    throw new SitegraphError('BAD_INPUT', `${file} holds another key than the backup's, and nothing was restored.`, {
      hint: 'Restore into a new folder with --data.',
    });
  }
}

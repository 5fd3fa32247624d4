import { existsSync, readFileSync } from 'node:fs';
import { SitegraphError } from '../../contracts/failure.js';
import { Settings } from '../../contracts/settings.js';
import { dataFolder } from '../../store/data-folder.js';
import { type CommandSpec, say } from '../command.js';

export const command: CommandSpec<{ withKey?: boolean }> = {
  summary: 'write the store to one file, even while the gateway runs',
  declare: (backup) =>
    backup
      .argument('<file>', 'a new file')
      .option('--with-key', 'include the vault key, so that the file alone opens every profile'),
  async run({ args: [path = ''], options: { withKey }, settings }) {
    const { data, database } = Settings.parse(settings);
    if (existsSync(path))
      throw new SitegraphError('BAD_INPUT', `${path} already exists, and was left as it is.`, {
        hint: 'Choose a new name.',
      });
    const files = dataFolder(data);
    if (!database && !existsSync(files.store))
      throw new SitegraphError('NOT_FOUND', `There is no store in ${data}.`, { hint: 'Check --data.' });
    const key =
      process.env.SITEGRAPH_VAULT_KEY ||
      (existsSync(files.vaultKey) ? readFileSync(files.vaultKey, 'utf8') : undefined);

    const [{ openStore }, { writeBackup }] = await Promise.all([
      import('../../store/open.js'),
      import('../../store/backup.js'),
    ]);
    const store = await openStore(database ?? files.store);
    const rows = await writeBackup(store, path, withKey ? key : undefined).finally(store.close);
    say(`Wrote ${rows} rows to ${path}.`);
    if (key && !withKey)
      say('Its profiles open only with the vault key, which is not in it. Keep that key too, or give --with-key.');
    return 0;
  },
};

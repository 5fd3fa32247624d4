import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { tempFolder } from '../support/gateway.js';

it("opens a store of format 3 with every run's output, and lists its runs without the large ones", async () => {
  const path = join(tempFolder(), 'store.sqlite');
  await (await openStore(path)).close();
  const file = new DatabaseSync(path);
  for (const column of ['output', 'row_details']) file.exec(`ALTER TABLE runs DROP COLUMN ${column}`);
  file.exec('DELETE FROM migrations WHERE version >= 4');
  const outputs = { large: { text: 'word '.repeat(5000) }, none: null, small: { text: 'word' } };
  const insert = file.prepare("INSERT INTO runs VALUES (?, 1, 'SUCCEEDED', NULL, NULL, NULL, '{}', ?)");
  for (const [id, output] of Object.entries(outputs)) insert.run(id, JSON.stringify({ status: 'SUCCEEDED', output }));
  file.close();

  const store = await openStore(path);
  onTestFinished(() => store.close());
  const listed = async (isBrief) =>
    Object.fromEntries((await store.runs.list({ limit: 9, isBrief })).map(({ id, output }) => [id, output]));
  expect([await listed(false), await listed(true)]).toEqual([outputs, { ...outputs, large: undefined }]);
});

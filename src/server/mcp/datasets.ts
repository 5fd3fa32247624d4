import { z } from 'zod';
import { DatasetInput, datasetNamed } from '../../contracts/dataset.js';
import { LIMITS } from '../../contracts/limits.js';
import { showDataset } from '../../resolvers/export.js';
import { follow, waitSeconds } from './running.js';
import type { Toolbox } from './toolbox.js';

/** Rows are read, and datasets removed, with the `query` tool. */
export function addDatasetTools(tools: Toolbox): void {
  const { datasets, runs } = tools.gateway.services;

  tools.add('save_dataset', {
    description:
      'Saves a query as a dataset, which keeps every row of its lists and their history. Fill it with sync_dataset, then filter and sort it with query: { stored { NAME(where: …, orderBy: …, asOf: …) { totalCount nodes { … } } } }. A schedule (15m, or cron) fires only while `sitegraph serve` runs.',
    input: { ...DatasetInput.shape, variables: z.record(z.string(), z.unknown()).optional() },
    run: async (input) => ({
      text: JSON.stringify(await showDataset(await datasets.save(input as DatasetInput), datasets)),
    }),
  });

  tools.add('sync_dataset', {
    description: "Reads a dataset's sites and stores what has changed. If it is still running, go on with follow_run.",
    input: { name: z.string(), skipUnchanged: z.boolean().optional(), waitSeconds },
    async run({ name, skipUnchanged, waitSeconds: seconds }, signal) {
      return follow(runs, (await datasets.sync(name, { skipUnchanged })).id, 0, seconds, signal);
    },
  });

  tools.add('list_datasets', {
    description: 'The datasets, each with its query, its number of rows and its last sync.',
    input: {},
    readOnly: true,
    run: async () => ({
      text: JSON.stringify(await Promise.all((await datasets.list()).map((each) => showDataset(each, datasets)))),
    }),
  });

  tools.add('dataset_changes', {
    description: 'The rows that were added, changed and removed, the oldest first, each with before and after.',
    input: {
      name: z.string(),
      after: z.int().min(0).default(0).describe('The last seq that you have seen.'),
      first: z.int().min(1).max(LIMITS.rowsPerQuery).default(50),
    },
    readOnly: true,
    async run({ name, after, first }) {
      const dataset = await datasetNamed(datasets, name);
      return {
        text: JSON.stringify({ latestSeq: dataset.seq, changes: await datasets.changes(dataset, after, first) }),
      };
    },
  });
}

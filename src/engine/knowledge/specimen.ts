import { z } from 'zod';
import type { JsonObject } from '../../contracts/json.js';
import { JsonObjectSchema } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { backgroundOf } from '../../store/background.js';
import type { Watch } from '../learn/repair/sight.js';
import { shared } from '../run/deps.js';
import { sealed } from './sealed.js';

const LARGEST = 1_000_000;

const Specimen = z.object({
  url: z.string(),
  kind: z.enum(['html', 'json']),
  body: z.string(),
  records: z.array(JsonObjectSchema),
  contract: z.string(),
});

/** A page may be a profile's own, so it is kept encrypted. */
const specimensOf = shared((deps) => sealed(deps, 'specimens', Specimen));

/**
 * Keeps one page that hand-written selectors have read. The labels and metadata around its values are learned from
 * it only if the selectors ever fail, so until then they cost nothing.
 */
export function keepSpecimen(
  { job: { run, operation }, memory }: Watch,
  { url, kind, body }: Snapshot,
  records: JsonObject[],
): void {
  if (!Object.keys(operation.read).length || (kind !== 'html' && kind !== 'json') || body.length > LARGEST) return;
  const specimen = { url, kind, body, records, contract: operation.contract };
  backgroundOf(run.deps).save(`specimen ${memory.key}`, () => specimensOf(run.deps).put(memory.key, specimen));
}

export async function specimenOf({
  job: { run, operation },
  memory,
}: Watch): Promise<{ snapshot: Snapshot; records: JsonObject[] } | undefined> {
  await backgroundOf(run.deps).flush();
  const specimen = await specimensOf(run.deps)
    .get(memory.key)
    .catch(() => undefined);
  if (specimen?.contract !== operation.contract) return undefined;
  const { url, kind, body, records } = specimen;
  return {
    snapshot: { url, kind, body, status: 200, headers: {}, rendered: false, fetchedAt: run.deps.clock() },
    records,
  };
}

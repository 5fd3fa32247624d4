import type { Failure } from '../../../contracts/failure.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { missingPartsOf } from '../../page/content/index.js';
import { latePartOf } from '../../page/content/late-parts.js';
import { isShell, mayRenderMore } from '../../page/shell.js';
import { factOf } from '../../page/threads/facts.js';
import type { Plan } from '../../reach/plan.js';
import type { Job } from '../../run/job.js';
import { goesByPages, isList, type Seen, seenOn, type Want } from './rung.js';

// What the static and the rendered page have in common: one reader, and one judgement of what it found.

/** In characters. */
const PASSAGE = 300;

/** Whether there is a page, and a way to read any of these fields or the list's rows from it: static, `rendered` or either. */
export function readsPage(plan: Plan, fields: string[], rendered?: boolean): boolean {
  const { job, reader, toLearn } = plan;
  if (job.url === undefined || !goesByPages(job)) return false;
  if (isList(plan))
    return (
      toLearn.length > 0 ||
      (reader.list !== undefined && (rendered !== false || reader.recipe?.reach.tier !== 'BROWSER'))
    );
  const elsewhere = rendered === undefined ? [] : reader[rendered ? 'staticOnly' : 'renderedOnly'];
  return fields.some((name) => toLearn.includes(name) || (reader.fields.includes(name) && !elsewhere.includes(name)));
}

/** A record as read, with what "nothing matched" means decided: no value, a doubt for the browser to settle, or drift. */
export function judgeRecord({ job, notes }: Plan, readings: Readings, snapshot: Snapshot): Seen {
  const seen = (row: Readings, doubtful?: string[]): Seen => seenOn(snapshot, { rows: [row], doubtful });
  const stranger = otherRecord(job, readings, snapshot);
  if (stranger) return seen(allFailed(Object.keys(readings), stranger));
  const entries = Object.entries(readings);
  // A passage that was read may be only a part of the text.
  if (entries.some(([, reading]) => reading.state === 'found' && JSON.stringify(reading.value).length > PASSAGE))
    for (const warning of missingPartsOf(snapshot)) job.run.warn(warning);
  const unmatched = entries
    .filter(([, reading]) => reading.state === 'absent' && reading.unmatched)
    .map(([name]) => name);
  if (!unmatched.length) return seen(readings);
  const anyFound = entries.some(([, { state }]) => state === 'found');
  const anyRequired = job.operation.shape.fields.some(({ name, optional }) => !optional && name in readings);
  if (!anyFound && (anyRequired || isShell(snapshot))) {
    const message = `nothing that the source looks for is on ${snapshot.url}.`;
    return seen({
      ...readings,
      ...allFailed(unmatched, { code: 'DRIFT', message, hint: 'Check that this is the right page.' }),
    });
  }
  if (!mayRenderMore(snapshot)) return seen(readings);
  const incomplete =
    !anyFound ||
    latePartOf(snapshot) !== undefined ||
    entries.some(([, reading]) => reading.state === 'failed' && reading.failure.code === 'DRIFT');
  return seen(
    readings,
    unmatched.filter((name) => notes.route[name]?.rendered ?? incomplete),
  );
}

/** A page that shows another key than the one asked for is not the record, unless a redirect said that it moved. */
function otherRecord({ operation, input, url }: Job, readings: Readings, snapshot: Snapshot): Failure | undefined {
  const { key } = operation.shape;
  const shown = operation.byKey && key && key !== 'url' ? readings[key] : undefined;
  if (!key || shown?.state !== 'found' || snapshot.url !== url) return undefined;
  if (String(shown.value).toLowerCase() === String(input[key]).toLowerCase()) return undefined;
  return {
    code: 'DRIFT',
    message: `${snapshot.url} shows the ${key} "${shown.value}", not "${input[key]}".`,
    hint: "Check the entity's url and key.",
  };
}

export function allFailed(names: string[], failure: Failure): Readings {
  return Object.fromEntries(names.map((name) => [name, { state: 'failed', failure }]));
}

/** Whether some of these fields are known to be on the rendered page alone, or the static one was an empty shell. */
export async function needsRendering(plan: Plan, { fields, page }: Want): Promise<boolean> {
  const isKnown = !isList(plan) && fields.some((name) => plan.reader.renderedOnly.includes(name));
  return isKnown || (page !== undefined && factOf('isShell', page));
}

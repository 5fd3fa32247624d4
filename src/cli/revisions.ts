import { describeDifference, type Revision } from '../contracts/revision.js';

/** A revision with its diff and its evidence. */
export function describeRevision({ id, status, cause, source, operation, at, diff, evidence }: Revision): string {
  const head = `${id}  ${status}  ${cause} of ${source}.${operation}  ${new Date(at).toISOString().replace(/\.\d+/, '')}`;
  return [head, ...diff.map(describeDifference), ...evidence].join('\n  ');
}

// Learning and reading an API's replies, in another thread where they are heavy.
import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { ListReading } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import type { Candidate } from './candidates.js';
import { listCall } from './list-call.js';
import { readCall, type Schema } from './read-call.js';
import { recordCalls } from './record-calls.js';

export const WORK = {
  learn: (_: Snapshot[], candidates: Candidate[], schema: Schema, isList: boolean): ApiCall[] =>
    isList ? [listCall(candidates, schema) ?? []].flat() : recordCalls(candidates, schema),
  read: (reply: Snapshot, call: ApiCall, schema: Schema): ListReading => readCall(call, reply, schema),
};
const learning = threadedIfHeavy('induce/api/on-replies', WORK, 'learning');
const reading = threadedIfHeavy('induce/api/on-replies', WORK, 'learnedRows');

/** The calls that give a record's fields, or the one that gives a list. */
export function learnedCalls(candidates: Candidate[], schema: Schema, isList: boolean): Promise<ApiCall[]> {
  const pages = candidates.flatMap(({ replies }) => replies.map(({ snapshot }) => snapshot));
  return learning('learn', pages, candidates, schema, isList);
}

export function readReply(call: ApiCall, reply: Snapshot, schema: Schema): Promise<ListReading> {
  return reading('read', reply, call, schema);
}

import type { AnswerRequest, Doubt } from '../contracts/doubt.js';
import { SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import { noSuchDoubt } from '../contracts/knowledge.js';
import type { Preview } from '../contracts/learning.js';
import { LIMITS } from '../contracts/limits.js';
import type { Revision } from '../contracts/revision.js';
import { sourceNamed } from '../contracts/source.js';
import type { Context } from './context.js';
import { detailOf } from './outcome.js';
import type { Path } from './reply.js';
import { openBranch } from './scope.js';

/** The most telling first. Those of a profile that has been removed are left out. */
export async function openDoubts({ services }: Context, source?: string): Promise<Doubt[]> {
  if (source !== undefined) sourceNamed(services.catalog, source);
  const [doubts, profiles] = await Promise.all([(await services.knowledge()).doubts(source), services.profiles.list()]);
  return doubts.filter(({ settled, profile }) => !settled && (!profile || profiles.some(({ id }) => id === profile)));
}

export async function pageOfDoubt(
  context: Context,
  { id, source, operation, profile }: Doubt,
  path: Path,
): Promise<Preview> {
  const branch = openBranch(context, { profile }, path);
  return detailOf(await branch.submit({ task: 'doubtPage', source, attachment: { id, operation } }));
}

export async function settleDoubt(
  context: Context,
  id: string,
  value: Json | undefined,
  path?: Path,
): Promise<Revision> {
  const doubt = (await (await context.services.knowledge()).doubts()).find((each) => each.id === id);
  if (!doubt) throw noSuchDoubt(id);
  if (value === undefined) {
    throw new SitegraphError('BAD_INPUT', `No value was given for ${id}. ${doubt.question}`, {
      hint: 'Give one of its choices. To say that there is none, give null.',
    });
  }
  return answer(context, doubt, { doubt: id, value }, path);
}

export async function answer(
  context: Context,
  { source, operation, profile }: { source: string; operation: string; profile?: string | null },
  attachment: AnswerRequest,
  path?: Path,
): Promise<Revision> {
  if (JSON.stringify(attachment).length > LIMITS.answerCharacters) {
    throw new SitegraphError('TOO_LARGE', `An answer may have ${LIMITS.answerCharacters} characters.`, {
      hint: 'Give only the values that are read wrongly.',
    });
  }
  return detailOf(
    await openBranch(context, { profile }, path).submit({ task: 'answer', source, operation, attachment }),
  );
}

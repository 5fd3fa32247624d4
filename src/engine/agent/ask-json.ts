import type { z } from 'zod';
import { describeIssues, SitegraphError } from '../../contracts/failure.js';
import { CORRECTIONS, consult, type ModelAccess, quoted, requireDone } from './consult.js';
import { answerIn } from './reply-text.js';
import { cut, parseArguments, specOf } from './verb.js';

const ECHOED_CHARACTERS = 4000;

/** One question with a validated answer. What fails the schema goes back for correction. */
export async function askJson<Answer>(
  access: ModelAccess,
  purpose: string,
  { system, prompt, answer }: { system: string; prompt: string; answer: z.ZodType<Answer> },
): Promise<Answer> {
  const schema = specOf({ name: purpose, description: '', input: answer }).parameters;
  let correction = '';
  let fault = '';
  for (let round = 0; round <= CORRECTIONS; round++) {
    const reply = await consult(access, round ? 'correct' : purpose, { system, prompt: prompt + correction, schema });
    if (reply.stop !== 'malformed') requireDone(access, reply);
    const given = reply.stop === 'done' ? answerIn(reply) : undefined;
    const parsed = parseArguments(answer, given);
    if (parsed.success) return parsed.data as Answer;
    fault = given === undefined ? 'It was not JSON' : describeIssues(parsed.error);
    correction = `\n\nYour last answer was rejected. ${fault}.\n${quoted('answer', cut(reply.text, ECHOED_CHARACTERS))}`;
  }
  const message = `The model ${access.model.name} gave a malformed answer ${CORRECTIONS + 1} times. ${fault}.`;
  throw new SitegraphError('AGENT_FAILED', message, { hint: 'Try a stronger model.' });
}

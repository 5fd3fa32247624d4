import { byKind, type Doubt, kindOf } from '../contracts/doubt.js';
import { explain, SitegraphError } from '../contracts/failure.js';
import { type Json, parsedJson } from '../contracts/json.js';
import { quoted } from '../contracts/quoted.js';
import type { Gateway } from '../gateway.js';
import { createContext } from '../resolvers/context.js';
import { openDoubts, settleDoubt } from '../resolvers/doubts.js';
import { say, UsageError } from './command.js';
import type { Prompter } from './prompt.js';

const LETTERS = 'abcde';

/** A doubt with its choices. They go by letters, since a number could be the value itself. */
export function describeDoubt({ source, operation, profile, field, question, choices }: Doubt, alike = 0): string {
  const head = `${source}.${operation}${profile === undefined ? '' : ` as ${profile}`}: ${question}`;
  const options =
    field === undefined ? ['yes or no'] : choices.map((choice, index) => `${LETTERS[index]}) ${quoted(choice)}`);
  const more = alike ? [`An answer is likely to settle ${alike} more.`] : [];
  return [head, ...options, ...more].join('\n  ');
}

/** One doubt of each kind. */
export function describeDoubts(doubts: Doubt[]): string {
  return byKind(doubts)
    .map(([first, ...others]) => `${describeDoubt(first, others.length)}\n  ${first.id}`)
    .join('\n\n');
}

/** What a person means by a reply: a choice's letter, yes or no, "none", JSON, or else the value as typed. */
export function valueTyped({ field, choices }: Doubt, typed: string): Json {
  const word = typed.trim().toLowerCase();
  if (field === undefined && /^(y|yes|n|no)$/.test(word)) return word.startsWith('y');
  const index = /^[a-z]\)?$/.test(word) ? LETTERS.indexOf(word.charAt(0)) : -1;
  if (field !== undefined && index >= 0 && index < choices.length) return choices[index] as Json;
  if (word === 'none') return null;
  const json = parsedJson(typed);
  // A number is left to the field's type, which knows the page's way of writing one.
  return json === undefined || typeof json === 'number' ? typed.trim() : json;
}

/** Asks the most telling doubt until none is left. Gives how many were answered. */
export async function askDoubts(
  { services }: Gateway,
  source: string | undefined,
  prompter: Prompter,
): Promise<number> {
  const skipped = new Set<string>();
  for (let answered = 0; ; ) {
    const open = byKind(await openDoubts(createContext(services), source));
    const [doubt, ...others] = open.find(([first]) => !skipped.has(kindOf(first))) ?? [];
    if (!doubt) return answered;
    say(`\n${describeDoubt(doubt, others.length)}`);
    const question =
      doubt.field === undefined
        ? 'Yes or no (Enter skips):'
        : `${doubt.choices.length ? 'A letter, the' : 'The'} value, or none (Enter skips):`;
    const typed = await prompter.ask(question).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
    });
    if (typed === undefined) return answered;
    if (!typed.trim()) skipped.add(kindOf(doubt));
    else {
      try {
        say(`Learned, as ${(await settleDoubt(createContext(services), doubt.id, valueTyped(doubt, typed))).id}.`);
        answered += 1;
      } catch (error) {
        if (!(error instanceof SitegraphError)) throw error;
        say(explain(error.failure));
      }
    }
  }
}

import { type Failure, failureOf, SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { byName, type Json, type JsonObject } from '../../../contracts/json.js';
import { CHARACTERS_PER_TOKEN, type ModelAccess, requireDone } from '../consult.js';
import { answerSchema } from './answer-schema.js';
import { askPart } from './ask-part.js';
import { ground } from './ground.js';
import type { PageText } from './page-text.js';
import { linesOf, type Part, partsOf, sizeOf, textOfPart } from './parts.js';
import { gatherRows } from './rows.js';

export interface PartsRequest {
  page: PageText;
  fields: Field[];
  instruction?: string;
  /** What is wrong with one part's value for a field, as sentences. */
  faultsOf(field: Field, value: Json | undefined): string[];
}

/** The model's values as it wrote them. `stopped` says why the fields named in `open` were not read to the end. */
export interface PartsResult {
  answer: JsonObject;
  open: string[];
  stopped?: Failure;
}

/** The system prompt, the instruction and a correction. */
const OVERHEAD_CHARACTERS = 4500;
/** An answer that lists rows is about as long as the text that it is read from. */
const LIST_PART_CHARACTERS = 16_000;
const SMALLEST_PART = 300;
const FEWEST_CHARACTERS = 1500;
/** A model that is cut short however little it is given will not be helped by less. */
const MOST_HALVINGS = 6;

/** Reads a page of any length: a value from the first part that has it, and an array from them all. */
export async function readParts(access: ModelAccess, request: PartsRequest): Promise<PartsResult> {
  const { page, fields, instruction } = request;
  const lines = linesOf(page.shown);
  const arrays = new Map(fields.filter(isGathered).map(({ name }) => [name, gatherRows(lines)]));
  const answer: JsonObject = {};
  const isOpen = (field: Field): boolean =>
    field.inferred || isGathered(field) || ground(answer[field.name], field, page).state !== 'found';
  let size = partSize(access, fields);
  let queue = partsOf(lines, { start: 0, end: lines.length }, size);
  let halvings = 0;

  async function read(part: Part, open: Field[]): Promise<void> {
    const drafts = open.filter(({ name, inferred }) => inferred && answer[name]);
    const asked = await askPart(access, {
      url: page.url,
      text: textOfPart(lines, part),
      isWhole: part.end - part.start === lines.length,
      fields: open,
      instruction,
      drafts: byName(drafts, ({ name }) => answer[name] ?? null),
      faultsOf: (given) => open.flatMap((field) => request.faultsOf(field, given[field.name])),
    });
    if ('tooLong' in asked) {
      size = Math.min(size, sizeOf(lines, part)) / 2;
      const hopeless = size < SMALLEST_PART || part.end - part.start < 2 || ++halvings > MOST_HALVINGS;
      if (hopeless) requireDone(access, asked.tooLong);
      queue = [part, ...queue].flatMap((waiting) => partsOf(lines, waiting, size));
      return;
    }
    for (const { name } of open) {
      const value = asked.answer[name] ?? null;
      const unread = arrays.get(name)?.add(part, [value ?? []].flat()) ?? [];
      queue.unshift(...unread.filter((gap) => gap.end - gap.start < part.end - part.start));
      if (value !== null) answer[name] = value;
    }
  }

  let stopped: Failure | undefined;
  try {
    for (let part = queue.shift(); part && fields.some(isOpen); part = queue.shift()) {
      await read(part, fields.filter(isOpen));
    }
  } catch (error) {
    if (access.signal.aborted || !(error instanceof SitegraphError)) throw error;
    stopped = failureOf(error);
  }
  for (const [name, rows] of arrays) answer[name] = rows.items();
  return { answer, stopped, open: stopped ? fields.filter(isOpen).map(({ name }) => name) : [] };
}

function isGathered({ type, inferred }: Field): boolean {
  return type.kind === 'array' && !inferred;
}

function partSize({ model }: ModelAccess, fields: Field[]): number {
  const overhead = OVERHEAD_CHARACTERS + JSON.stringify(answerSchema(fields)).length;
  const room = Math.max(FEWEST_CHARACTERS, model.inputTokens * CHARACTERS_PER_TOKEN - overhead);
  const listsRows = fields.some(({ type }) => type.kind === 'array' && type.of.kind === 'object');
  return listsRows ? Math.min(room, LIST_PART_CHARACTERS) : room;
}

import { parseInput, SitegraphError } from '../contracts/failure.js';
import { filterEntries } from '../contracts/json.js';
import { sourceNamed } from '../contracts/source.js';
import { type DraftText, TeachRequest, WorkingDraft } from '../contracts/working-draft.js';
import type { Context } from './context.js';
import { detailOf } from './outcome.js';
import type { Path } from './reply.js';
import { sampleQuery } from './sample-query.js';
import { openBranch } from './scope.js';

/** Takes one step of teaching, under the draft's own profile. */
export async function teach<Detail>(
  context: Context,
  given: { step: TeachRequest['step']; profile?: string; tag?: string; [more: string]: unknown },
  path: Path,
): Promise<Detail> {
  const request = parseInput(TeachRequest, given, 'The draft');
  const draft = 'draft' in request ? request.draft : undefined;
  // A form may write, and a file may hold what its author shows to nobody.
  if (context.grant?.readOnly && (request.step === 'open' || draft?.file || draft?.form))
    throw new SitegraphError(
      'FORBIDDEN',
      `The key "${context.grant.name}" may not open a source's file or send a form.`,
    );
  const branch = openBranch(context, { profile: draft?.profile ?? given.profile, policy: { tag: given.tag } }, path);
  const url = ('url' in request ? request.url : undefined) ?? draft?.origin;
  return detailOf(await branch.submit({ task: 'teach', url, attachment: request }));
}

export function maySave({ isLocalConsole, grant }: Context): boolean {
  return isLocalConsole === true && !grant?.readOnly && !grant?.sources && !grant?.profiles;
}

/** Gives the draft as it is opened from its file. */
export async function saveDraft(context: Context, given: unknown, path: Path): Promise<WorkingDraft> {
  if (!maySave(context)) {
    throw new SitegraphError('FORBIDDEN', "Only the console, on the gateway's own machine, may write to sites/.", {
      hint: 'Download the file, and put it there yourself.',
    });
  }
  const draft = parseInput(WorkingDraft, given, 'The draft');
  const { services } = context;
  // A folder that someone has made since the last load must not be taken for free.
  await services.reload();
  const text = await teach<DraftText>(context, { step: 'write', draft }, path);
  await services.saveSource(text, draft.file?.hash);
  return teach(context, { step: 'open', source: text.name, query: text.query }, path);
}

/** One of a source's queries, with every field and no limit on its rows. */
export function queryOfDraft({ services }: Context, name: string, query: string, profile?: string): string | undefined {
  const source = sourceNamed(services.catalog, name);
  const queries = filterEntries(source.queries, (_, each) => each === query);
  return sampleQuery({ ...source, queries }, profile, 'all');
}

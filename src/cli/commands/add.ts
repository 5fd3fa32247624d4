import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeIssues, SitegraphError } from '../../contracts/failure.js';
import { type Draft, DraftRequest } from '../../contracts/learning.js';
import type { Gateway } from '../../gateway.js';
import { type CommandSpec, print, printJson, repeated, say, splitPair, UsageError } from '../command.js';

interface Options {
  name?: string;
  example?: string[];
  describe?: string;
  har?: string;
  profile?: string;
}

export const command: CommandSpec<Options> = {
  summary: 'draft a source from a page, learn it and show a sample',
  declare: (add) =>
    add
      .argument('[url]', 'a page of one thing, or of a list')
      .option('--name <name>', "the source's name; the host's if left out")
      .option('--example <field=value>', 'a value that the page shows; with none, fields are guessed', repeated)
      .option('--describe <sentence>', 'what you want of the page, for a model to draft from')
      .option('--har <file>', "a browser's recording: draft from the JSON requests in it")
      .option('--profile <id>', 'the identity to read as'),
  async run({ args: [url], options: { name, example = [], describe, har, profile }, settings, open }) {
    const examples = example.map((pair) => splitPair(pair, '--example')).map(([field, value]) => ({ field, value }));
    if (describe !== undefined && example.length) throw new UsageError('Give --describe or --example, not both.');
    if (har !== undefined) {
      if (describe !== undefined) throw new UsageError('Give --har or --describe, not both.');
      const given = DraftRequest.partial({ url: true }).safeParse({ url, name, examples });
      if (!given.success) throw new UsageError(`${describeIssues(given.error)}.`);
      const { addRecording } = await import('../add-recording.js');
      return addRecording(await open(), { ...given.data, file: har, profile }, (folder, source) =>
        saveDraft(folder, { source }),
      );
    }
    if (url === undefined) throw new UsageError("Give a page's address, or a recording with --har.");
    const request = DraftRequest.safeParse({ url, name, examples, describe });
    if (!request.success) throw new UsageError(`${describeIssues(request.error)}.`);
    // Whoever runs this may write a source for the host, and a source always reaches its own hosts.
    const allowed = [settings.allowPrivate ?? [], new URL(request.data.url).hostname].flat().join(',');
    const gateway = await open({ allowPrivate: allowed });
    const { withProgress } = await import('../learning.js');
    const draft = await withProgress<Draft>(gateway, { task: 'draft', url, profile, attachment: request.data });
    return await addDraft(gateway, draft, profile);
  },
};

/** Saves a draft, learns it, and shows a query with its result. */
async function addDraft(gateway: Gateway, draft: Draft, profile: string | undefined): Promise<number> {
  const [{ learnSource }, { sampleQuery }] = await Promise.all([
    import('../learning.js'),
    import('../../resolvers/sample-query.js'),
  ]);
  const file = saveDraft(join(gateway.settings.sites, draft.folder), draft);
  say(`Wrote ${file}.${draft.guesses.length ? ` Its fields are guesses: ${draft.guesses.join(', ')}.` : ''}`);
  await gateway.services.reload();
  const { sources, problems } = gateway.services.catalog;
  const source = sources.get(draft.name);
  if (!source) {
    const problem = problems.find((each) => each.file.includes(draft.folder));
    throw new SitegraphError('BAD_INPUT', `${file} does not load. ${problem?.message ?? ''}`.trim(), {
      hint: `Edit it, then run: sitegraph learn ${draft.name}`,
    });
  }
  const isLearned = await learnSource(gateway, source, profile, say);
  const sample = sampleQuery(source) ?? '';
  const query =
    profile === undefined
      ? sample
      : sample.replace(`${source.name} {`, () => `${source.name}(profile: ${JSON.stringify(profile)}) {`);
  const { data, errors } = await gateway.query(query);
  say('');
  print(query);
  printJson({ data, errors });
  // A guess that does not hold on some other page is for its author to weigh, and no failure of the command.
  return (isLearned && !errors) || (draft.guesses.length > 0 && Object.values(data?.[source.name] ?? {}).some(Boolean))
    ? 0
    : 1;
}

/** Nothing that is in the folder is replaced. */
function saveDraft(folder: string, { source }: Pick<Draft, 'source'>): string {
  const taken = (existsSync(folder) ? readdirSync(folder) : []).find((entry) =>
    /^(source\.m?[jt]s|recipes|fixtures)$/.test(entry),
  );
  if (taken) {
    const hint = 'Add to that source by hand, or draft into another folder with --sites.';
    throw new SitegraphError('BAD_INPUT', `${join(folder, taken)} already exists, and was left as it is.`, { hint });
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'source.ts'), source, { flag: 'wx' });
  return join(folder, 'source.ts');
}

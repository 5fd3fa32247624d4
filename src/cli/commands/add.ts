import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { describeIssues, failureOf, messageOf, SitegraphError } from '../../contracts/failure.js';
import { filterEntries, isObject, type Json, parsedJson } from '../../contracts/json.js';
import { type Draft, DraftRequest } from '../../contracts/learning.js';
import { sourceTyped } from '../../contracts/source.js';
import type { Gateway } from '../../gateway.js';
import { fileOf } from '../../sources/load.js';
import { withPassword } from '../add-profile.js';
import { type CommandSpec, print, printJson, repeated, say, splitPair, UsageError } from '../command.js';

interface Options {
  name?: string;
  example?: string[];
  describe?: string;
  har?: string;
  profile?: string;
  username?: string;
  examples?: string;
  type?: string;
  to?: string;
}

export const command: CommandSpec<Options> = {
  summary: 'draft a source from a page, learn it and show a sample',
  declare: (add) =>
    add
      .argument('[url]', 'a page of one thing, or of a list')
      .option('--name <name>', "the source's name; the host's if left out")
      .option('--example <field=value>', 'a value that the page shows; with none, fields are guessed', repeated)
      .option('--examples <file>', 'JSON: examples of several pages, or with nested values, as a source writes them')
      .option('--type <name>', 'what one record is called, such as Order; its queries are named after it')
      .option('--to <source>', 'add the operation to this source, and keep all that is in it')
      .option('--username <name>', 'sign in, with a password from the terminal or standard input')
      .option('--describe <sentence>', 'what you want of the page, for a model to draft from')
      .option('--har <file>', "a browser's recording: draft from the JSON requests in it")
      .option('--profile <id>', 'the identity to read as'),
  async run({ args: [url], options, settings, open }) {
    const { name, example = [], describe, har, username, type, to } = options;
    const { profile = username === undefined ? undefined : 'me' } = options;
    const examples = example.map((pair) => splitPair(pair, '--example')).map(([field, value]) => ({ field, value }));
    if (describe !== undefined && example.length) throw new UsageError('Give --describe or --example, not both.');
    if (options.examples !== undefined && (describe !== undefined || example.length))
      throw new UsageError('--examples takes the place of --example and --describe.');
    if (to !== undefined && name !== undefined) throw new UsageError('Give --name or --to, not both.');
    if (har !== undefined) {
      if ([options.examples, type, to, username].some((flag) => flag !== undefined))
        throw new UsageError('--examples, --type, --to and --username do not go with --har.');
      if (describe !== undefined) throw new UsageError('Give --har or --describe, not both.');
      const given = DraftRequest.partial({ url: true }).safeParse({ url, name, examples });
      if (!given.success) throw new UsageError(`${describeIssues(given.error)}.`);
      const { addRecording } = await import('../add-recording.js');
      return addRecording(await open(), { ...given.data, file: har, profile }, (folder, source) =>
        saveDraft(folder, { source }),
      );
    }
    if (url === undefined) throw new UsageError("Give a page's address, or a recording with --har.");
    const pages = options.examples === undefined ? [] : examplesIn(options.examples, url);
    const request = DraftRequest.safeParse({
      url,
      name,
      examples,
      describe,
      pages,
      type,
      signIn: username !== undefined,
    });
    if (!request.success) throw new UsageError(`${describeIssues(request.error)}.`);
    // Whoever runs this may write a source for the host, and a source always reaches its own hosts.
    const allowed = [settings.allowPrivate ?? [], new URL(request.data.url).hostname].flat().join(',');
    const gateway = await open({ allowPrivate: allowed });
    const { withProgress } = await import('../learning.js');
    const { origin } = new URL(url);
    const target = to === undefined ? undefined : targetOf(gateway, to, origin);
    const attachment = { ...request.data, ...(target && { name: target.name, addTo: target.text }) };
    const drafting = (): Promise<Draft> =>
      withProgress<Draft>(gateway, { task: 'draft', url, profile, attachment }).catch((error) => {
        const failure = failureOf(error);
        if (failure.code !== 'LOGIN_REQUIRED' || profile !== undefined) throw error;
        throw SitegraphError.from({
          ...failure,
          hint: 'To sign in, run this again with --username NAME, or with --profile ID if you have done so before.',
        });
      });
    const draft = await (username === undefined
      ? drafting()
      : withPassword(gateway.services.profiles, { id: profile as string, origin, username }, drafting));
    return await addDraft(gateway, draft, profile, target);
  },
};

/** A source that is added to, with its file as it was. */
interface Target {
  name: string;
  file: string;
  text: string;
  operations: string[];
}

function targetOf({ services: { catalog }, settings }: Gateway, typed: string, origin: string): Target {
  const source = sourceTyped(catalog, typed);
  if (!source.folder || source.folder !== resolve(settings.sites, basename(source.folder)))
    throw new UsageError(`${source.name} is built in, and cannot be added to.`);
  if (new URL(source.origin).origin !== origin)
    throw new UsageError(`${source.name} is the source for ${source.origin}, and the page is on ${origin}.`);
  return {
    name: source.name,
    file: fileOf(source),
    text: readFileSync(fileOf(source), 'utf8'),
    operations: Object.keys(source.operations),
  };
}

/** An example's `url` may be a path, and is the command's own if it is left out. */
function examplesIn(file: string, url: string): Json[] {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    throw new UsageError(`${file} could not be read: ${messageOf(error)}.`);
  }
  const examples = [parsedJson(text.replace(/^\ufeff/, '')) ?? null].flat();
  if (!examples.length || !examples.every(isObject))
    throw new UsageError(
      `${file} is not JSON such as [{ "items": [{ "title": "A" }] }, { "url": "/a", "title": "A" }].`,
    );
  return examples.map((each) => ({ ...each, url: URL.parse(String(each.url ?? url), url)?.href ?? '' }));
}

/** Saves a draft, learns it, and shows a query with its result. */
async function addDraft(gateway: Gateway, draft: Draft, profile: string | undefined, target?: Target): Promise<number> {
  const [{ learnSource }, { sampleQuery }] = await Promise.all([
    import('../learning.js'),
    import('../../resolvers/sample-query.js'),
  ]);
  if (target) writeFileSync(target.file, draft.source);
  const file = target?.file ?? saveDraft(join(gateway.settings.sites, draft.folder), draft);
  say(`Wrote ${file}.${draft.guesses.length ? ` Its fields are guesses: ${draft.guesses.join(', ')}.` : ''}`);
  await gateway.services.reload();
  const { sources, problems } = gateway.services.catalog;
  const source = sources.get(draft.name);
  if (!source) {
    const problem = problems.find((each) => each.file.includes(draft.folder));
    if (target) {
      writeFileSync(file, target.text);
      throw new SitegraphError('BAD_INPUT', `${file} would not load, and was put back as it was. ${problem?.message}`);
    }
    throw new SitegraphError('BAD_INPUT', `${file} does not load. ${problem?.message ?? ''}`.trim(), {
      hint: `Edit it, then run: sitegraph learn ${draft.name}`,
    });
  }
  const drafted = filterEntries(source.queries, (_, query) => draft.queries.includes(query));
  // The recipes that a source had may have been edited too.
  const added = target && Object.keys(source.operations).filter((name) => !target.operations.includes(name));
  const isLearned = await learnSource(gateway, source, profile, say, added);
  const query = sampleQuery({ ...source, queries: drafted }, profile) ?? '';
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
    const hint = 'Add to that source with --to, or draft into another folder with --sites.';
    throw new SitegraphError('BAD_INPUT', `${join(folder, taken)} already exists, and was left as it is.`, { hint });
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'source.ts'), source, { flag: 'wx' });
  return join(folder, 'source.ts');
}

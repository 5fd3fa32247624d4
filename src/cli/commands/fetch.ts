import { writeFile } from 'node:fs/promises';
import { Option } from 'commander';
import type { Gateway } from '../../gateway.js';
import { type CommandSpec, print, printJson, say, UsageError } from '../command.js';
import {
  PROFILE_FLAG,
  type ReadingFlags,
  sayProblems,
  webAddress,
  wholeNumber,
  withReadingFlags,
} from '../page-flags.js';
import { saveWhole } from '../save-file.js';

const SELECTIONS = {
  markdown: 'kind title markdown($content)',
  text: 'text($content)',
  html: 'kind html',
  links: 'links { url }',
  json: 'url kind title pageCount markdown($content) links { url text }',
};

interface Options extends ReadingFlags {
  format: keyof typeof SELECTIONS;
  full?: boolean;
  profile?: string;
  maxAge?: number;
  output?: string;
  screenshot?: string;
}

interface Page {
  kind: string;
  title: string | null;
  markdown: string;
  text: string;
  html: string | null;
  links: { url: string }[];
}

export const command: CommandSpec<Options> = {
  summary: 'print a page or a document as Markdown, or save a file or a screenshot',
  declare: (fetch) =>
    withReadingFlags(fetch)
      .argument('<url>')
      .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(SELECTIONS)).default('markdown'))
      .option('--full', 'the whole page, with its menus and footer; in a screenshot, all of its length')
      .option('-o, --output <file>', 'save what the address serves, byte for byte')
      .option('--screenshot <file>', 'save a PNG of the rendered page')
      .option(...PROFILE_FLAG)
      .option('--max-age <seconds>', 'take nothing older from the cache; 0 reads afresh', wholeNumber),
  async run({ args: [address = ''], options, open }) {
    const { format, full, profile, maxAge, render, waitFor, only, without, extractor = 'SITEGRAPH' } = options;
    const url = webAddress(address);
    if (options.output !== undefined || options.screenshot !== undefined) {
      if (format !== 'markdown' || only || without || extractor !== 'SITEGRAPH' || render === false)
        throw new UsageError(
          '--format, --only, --without, --extractor and --no-render have no effect on a saved file.',
        );
      if (options.screenshot === undefined && (full || render || waitFor))
        throw new UsageError('-o saves what the site sends. --full, --render and --wait-for go with --screenshot.');
      return save(await open(), url, options);
    }
    const content = `main: ${!full}, only: ${JSON.stringify(only ?? [])}, without: ${JSON.stringify(without ?? [])}, extractor: ${extractor}`;
    if (!SELECTIONS[format].includes('$content') && (only || without || extractor !== 'SITEGRAPH'))
      throw new UsageError(`--only, --without and --extractor have no effect on --format ${format}.`);
    const selection = SELECTIONS[format].replace('$content', () => content);
    const result = await (await open()).query<{ page: Page | null }>(
      `query ($url: URL!, $profile: ID, $policy: Policy, $render: Boolean, $waitFor: String) { page(url: $url, render: $render, waitFor: $waitFor, profile: $profile, policy: $policy) { ${selection} } }`,
      { url, profile, render, waitFor, policy: { maxAgeSeconds: maxAge } },
    );
    if (!sayProblems(result)) return 1;
    const page = result.data?.page;
    if (!page) return refuse(`NOT_FOUND: There is no page at ${url}.`);
    if (format === 'html' && page.html === null)
      return refuse(`UNREADABLE: ${url} is ${page.kind}, not HTML. Leave out --format html.`);
    if (format === 'json') printJson(page);
    else if (format === 'links') print(page.links.map((link) => link.url).join('\n'));
    else print(format === 'markdown' && !only && !without ? withHeadline(page) : (page[format] ?? ''));
    return 0;
  },
};

async function save(
  gateway: Gateway,
  url: string,
  { output, screenshot, full, waitFor, profile }: Options,
): Promise<number> {
  if (output !== undefined) {
    const { bytes, type } = await saveWhole(output, (path) => gateway.services.files.save({ url, profile }, path));
    say(`Wrote ${output}: ${bytes} bytes${type ? ` of ${type}` : ''}.`);
  }
  if (screenshot === undefined) return 0;
  const result = await gateway.query<{ page: { screenshot: { base64: string } } | null }>(
    'query ($url: URL!, $profile: ID, $waitFor: String, $full: Boolean) { page(url: $url, profile: $profile, waitFor: $waitFor) { screenshot(full: $full) { base64 } } }',
    { url, profile, waitFor, full },
  );
  if (!sayProblems(result)) return 1;
  const image = result.data?.page?.screenshot.base64;
  if (!image) return refuse(`NOT_FOUND: There is no page at ${url}.`);
  await saveWhole(screenshot, (path) => writeFile(path, image, 'base64'));
  say(`Wrote ${screenshot}.`);
  return 0;
}

/** A story's Markdown may be its body alone, and a file needs its title. */
function withHeadline({ kind, title, markdown }: Page): string {
  return kind === 'html' && title && !/^# /m.test(markdown)
    ? `# ${title.replace(/[\\`*_[\]<]/g, '\\$&')}\n\n${markdown}`
    : markdown;
}

function refuse(message: string): number {
  say(message);
  return 1;
}

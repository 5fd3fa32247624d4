import { Option } from 'commander';
import { type CommandSpec, print, printJson, say, UsageError } from '../command.js';
import {
  PROFILE_FLAG,
  type ReadingFlags,
  sayProblems,
  webAddress,
  wholeNumber,
  withReadingFlags,
} from '../page-flags.js';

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
  summary: 'print a page or a document as Markdown',
  declare: (fetch) =>
    withReadingFlags(fetch)
      .argument('<url>')
      .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(SELECTIONS)).default('markdown'))
      .option('--full', 'the whole page, with its menus and footer')
      .option(...PROFILE_FLAG)
      .option('--max-age <seconds>', 'take nothing older from the cache; 0 reads afresh', wholeNumber),
  async run({
    args: [address = ''],
    options: { format, full, profile, maxAge, render, waitFor, only, without, extractor = 'SITEGRAPH' },
    open,
  }) {
    const url = webAddress(address);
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

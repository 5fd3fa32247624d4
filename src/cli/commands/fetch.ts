import { Option } from 'commander';
import { type CommandSpec, print, printJson, say } from '../command.js';
import { PROFILE_FLAG, sayProblems, webAddress, wholeNumber } from '../page-flags.js';

const SELECTIONS = {
  markdown: 'kind title markdown(main: $main)',
  text: 'text(main: $main)',
  html: 'kind html',
  links: 'links { url }',
  json: 'url kind title pageCount markdown(main: $main) links { url text }',
};

interface Options {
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
  summary: 'print a page or a PDF as Markdown',
  declare: (fetch) =>
    fetch
      .argument('<url>')
      .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(SELECTIONS)).default('markdown'))
      .option('--full', 'the whole page, with its menus and footer')
      .option(...PROFILE_FLAG)
      .option('--max-age <seconds>', 'take nothing older from the cache; 0 reads afresh', wholeNumber),
  async run({ args: [address = ''], options: { format, full, profile, maxAge }, open }) {
    const url = webAddress(address);
    const selection = SELECTIONS[format].replace('$main', String(!full));
    const result = await (await open()).query<{ page: Page | null }>(
      `query ($url: URL!, $profile: ID, $policy: Policy) { page(url: $url, profile: $profile, policy: $policy) { ${selection} } }`,
      { url, profile, policy: { maxAgeSeconds: maxAge } },
    );
    if (!sayProblems(result)) return 1;
    const page = result.data?.page;
    if (!page) return refuse(`NOT_FOUND: There is no page at ${url}.`);
    if (format === 'html' && page.html === null)
      return refuse(`UNREADABLE: ${url} is ${page.kind}, not HTML. Leave out --format html.`);
    if (format === 'json') printJson(page);
    else if (format === 'links') print(page.links.map((link) => link.url).join('\n'));
    else print(format === 'markdown' ? withHeadline(page) : (page[format] ?? ''));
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

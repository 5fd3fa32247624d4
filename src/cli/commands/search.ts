import { Option } from 'commander';
import type { SearchHit } from '../../contracts/page.js';
import { type CommandSpec, print, printJson, say, UsageError } from '../command.js';
import { sayProblems, wholeNumber } from '../page-flags.js';

interface Options {
  first: number;
  format: 'text' | 'json';
}

export const command: CommandSpec<Options> = {
  summary: 'search the web',
  declare: (search) =>
    search
      .argument('<text...>')
      .option('--first <n>', 'how many hits', wholeNumber, 10)
      .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text')),
  async run({ args, options: { first, format }, open }) {
    const text = args.join(' ').trim();
    if (!text) throw new UsageError('Give some text to search for.');
    const result = await (await open()).query<{ webSearch: SearchHit[] | null }>(
      'query ($text: String!, $first: Int) { webSearch(text: $text, first: $first) { title url snippet engine } }',
      { text, first },
    );
    if (!sayProblems(result)) return 1;
    const hits = result.data?.webSearch ?? [];
    if (format === 'json') printJson(hits);
    else if (hits.length) print(hits.map(describe).join('\n\n'));
    else say('Nothing matches.');
    return 0;
  },
};

/** A stranger's text must not steer the terminal. */
function describe({ title, url, snippet }: SearchHit): string {
  return [title, url, snippet].flatMap((line) => line?.replace(/\p{Cc}/gu, '') ?? []).join('\n');
}

import { CRAWL_CHANGES, CRAWL_STATUSES, type CrawlEvent, CrawlInput, type CrawlTotals } from '../../contracts/crawl.js';
import { describeIssues } from '../../contracts/failure.js';
import { filterEntries } from '../../contracts/json.js';
import { type CommandSpec, repeated, say, UsageError } from '../command.js';
import { writeOutput } from '../output.js';
import { PROFILE_FLAG, sayProblems, webAddress, wholeNumber, withReadingFlags } from '../page-flags.js';

interface Options extends Omit<CrawlInput, 'url'> {
  changes?: boolean;
  profile?: string;
}

const ARGUMENTS = Object.entries({
  ...{ url: 'URL!', within: 'String', exclude: '[String!]', include: '[String!]', subdomains: 'Boolean' },
  ...{ limit: 'Int', depth: 'Int', restart: 'Boolean', addressesOnly: 'Boolean', profile: 'ID' },
  ...{ render: 'Boolean', waitFor: 'String', only: '[String!]', without: '[String!]', extractor: 'Extractor' },
});
const CRAWL = `subscription (${ARGUMENTS.map(([name, type]) => `$${name}: ${type}`)}) {
  crawl(${ARGUMENTS.map(([name]) => `${name}: $${name}`)}) {
    url status change title markdown hash sections { path anchor hash markdown } duplicateOf reason { code message }
    totals { queued ${[...CRAWL_STATUSES, ...CRAWL_CHANGES].join(' ')} }
  }
}`;
const PROGRESS_MS = 5000;

export const command: CommandSpec<Options> = {
  summary: 'print every page under an address as JSON Lines of Markdown',
  declare: (crawl) =>
    withReadingFlags(crawl)
      .argument('<url>')
      .option('--within <path>', 'the path to stay in (the folder of the url)')
      .option(
        '--exclude <path>',
        'leave out paths that start so, with * for any text; give it again for more',
        repeated,
      )
      .option('--include <path>', 'keep to paths that start so, in the same form', repeated)
      .option('--subdomains', "go on to the host's subdomains too")
      .option('--addresses-only', "print each page's address, and no content")
      .option('--limit <n>', 'the most pages to request (10000)', wholeNumber)
      .option('--depth <n>', 'the most links to follow', wholeNumber)
      .option('--changes', 'print only the pages that were added, changed or removed')
      .option('--restart', 'begin anew, though the last crawl did not finish')
      .option(...PROFILE_FLAG),
  async run({ args: [address = ''], options: { changes, profile, ...flags }, open }) {
    const own = filterEntries(flags, (_, name) => name in CrawlInput.shape);
    const input = CrawlInput.safeParse({ ...own, url: webAddress(address) });
    if (changes && flags.addressesOnly)
      throw new UsageError('--changes compares content, which --addresses-only does not read.');
    if (!input.success) throw new UsageError(`--${describeIssues(input.error)}.`);
    const progress = new Progress();
    for await (const result of await (await open()).subscribe<{ crawl: CrawlEvent }>(CRAWL, {
      ...input.data,
      profile,
    })) {
      if (!sayProblems(result) || !result.data) {
        say('The crawl stopped. The same command takes it up again.');
        return 1;
      }
      const { totals, ...line } = result.data.crawl;
      const [status, change] = [line.status.toLowerCase(), line.change?.toLowerCase()];
      const json = JSON.stringify(filterEntries({ ...line, status, change }, (value) => value !== null));
      if (flags.addressesOnly) await (status === 'fetched' && writeLine(line.url));
      else if (!changes || (change && change !== 'unchanged')) await writeLine(json);
      progress.note(result.data.crawl, status === 'failed');
    }
    return progress.finish();
  },
};

/** The crawl counts a page as delivered when we ask for the next, so the line must have left this process by then. */
function writeLine(line: string): Promise<void> {
  return writeOutput(`${line}\n`);
}

class Progress {
  private totals?: CrawlTotals;
  private saidAt = Date.now();
  private overLimit = 0;

  note({ url, reason, totals }: CrawlEvent, hasFailed: boolean): void {
    const before = totals.fetched + totals.skipped + totals.failed - 1;
    if (!this.totals && before) say(`Resuming after ${before} addresses. Pass --restart to begin anew.`);
    this.totals = totals;
    if (hasFailed || (reason?.code === 'ROBOTS' && !before)) say(`${url}: ${reason?.code}: ${reason?.message}`);
    if (reason?.code === 'LIMIT') this.overLimit++;
    if (Date.now() - this.saidAt < PROGRESS_MS) return;
    this.saidAt = Date.now();
    say(`${totals.fetched} fetched, ${totals.queued} queued`);
  }

  /** Any site has a broken link or two, so only a crawl that reached no page has failed. */
  finish(): number {
    const { totals } = this;
    if (!totals) {
      say('The interrupted crawl had nothing left to do. Run it again to look for changes.');
      return 0;
    }
    const counts = (names: readonly (keyof CrawlTotals)[]): string =>
      names.map((name) => `${totals[name]} ${name}`).join(', ');
    say(`${counts(CRAWL_STATUSES)}; ${counts(CRAWL_CHANGES)}.`);
    if (this.overLimit)
      say(`The limit left out ${this.overLimit} addresses, and what they link to. Raise --limit for more.`);
    return totals.fetched ? 0 : 1;
  }
}

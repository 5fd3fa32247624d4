import type { Knowledge, Site } from '../../contracts/knowledge.js';
import { isWebAddress } from '../../contracts/url-template.js';
import { type CommandSpec, print, printJson, say, table, UsageError } from '../command.js';
import { describeRevision } from '../revisions.js';

const PARTS = ['endpoints', 'adapters', 'tokenNames', 'revisions', 'selectors', 'audits'] as const;
type Known = Site & { [Part in (typeof PARTS)[number]]: Awaited<ReturnType<Knowledge[Part]>> };

export const command: CommandSpec<{ profile?: string; json?: boolean }> = {
  summary: 'show what is known of a site: endpoints, adapters, token names, revisions and selector health',
  declare: (self) =>
    void self
      .argument('[site]', "an address or a source's name; every source's site if left out")
      .option('--profile <id>', 'as this profile has seen it')
      .option('--json', 'print JSON, with the shapes of replies and the code of adapters'),

  async run({ args: [given], options: { profile, json }, open }) {
    const { services } = await open();
    const { sources } = services.catalog;
    const addresses =
      given === undefined ? [...sources.values()].map(({ origin }) => origin) : [sources.get(given)?.origin ?? given];
    if (!addresses.every((address) => isWebAddress(address))) {
      throw new UsageError(`"${given}" is neither a source nor a whole address such as https://example.com.`);
    }
    const knowledge = await services.knowledge();
    const origins = [...new Set(addresses.map((address) => new URL(address).origin))];
    const sites = await Promise.all(origins.map((origin) => gather(knowledge, { origin, profile })));
    if (json) printJson(given === undefined ? sites : sites[0]);
    else if (sites.length) print(sites.map(describe).join('\n\n'));
    else say('There are no sources. Name a site: sitegraph knowledge https://example.com');
    return 0;
  },
};

async function gather(knowledge: Knowledge, site: Site): Promise<Known> {
  const parts = await Promise.all(PARTS.map(async (part) => [part, await knowledge[part](site)]));
  return { ...site, ...Object.fromEntries(parts) };
}

function describe({ origin, profile, endpoints, adapters, tokenNames, revisions, selectors, audits }: Known): string {
  const sections = {
    Endpoints: table(endpoints.map(({ method, url, seen }) => [method, url, `seen ${seen}`])),
    Adapters: table(
      adapters.map(({ name, approved, description }) => [name, approved ? 'approved' : 'NOT APPROVED', description]),
    ),
    Tokens: tokenNames.join(', '),
    Revisions: revisions.map(describeRevision).join('\n'),
    Selectors: table(
      selectors.map((each) => [
        each.action,
        each.selector,
        `${each.failures} of ${each.failures + each.successes} failed`,
        each.fragile ? 'FRAGILE' : '',
      ]),
    ),
    Audits: table(
      audits.map(({ operation, url, differing }) => [
        operation,
        url,
        differing.length ? `differed on ${differing.join(', ')}` : 'agreed',
      ]),
    ),
  };
  const shown = Object.entries(sections).flatMap(([title, text]) =>
    text ? `${title}\n${text.replace(/^/gm, '  ')}` : [],
  );
  return [profile ? `${origin} as ${profile}` : origin, ...(shown.length ? shown : ['Nothing is known yet.'])].join(
    '\n\n',
  );
}

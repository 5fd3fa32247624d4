import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explain, type Failure, messageOf, SitegraphError } from '../contracts/failure.js';
import type { Exchange } from '../contracts/snapshot.js';
import { parseHar } from '../engine/induce/api/har.js';
import {
  type RecordedOperation,
  recordedOperations,
  recordedSourceText,
} from '../engine/induce/api/recorded-source.js';
import type { GivenValue } from '../engine/induce/draft/plan.js';
import { promote } from '../engine/learn/promote.js';
import { unusedFolder, unusedSourceName } from '../engine/tasks/draft.js';
import type { Recording } from '../engine/tasks/recording.js';
import type { Gateway } from '../gateway.js';
import { print, printJson, say } from './command.js';
import { withProgress } from './learning.js';

export interface RecordingRequest {
  file: string;
  /** The site, when the recording has several. */
  url?: string;
  name?: string;
  examples: GivenValue[];
  profile?: string;
}

/** Drafts a source from a HAR file, verifies its requests against the site, and shows a query with its result. */
export async function addRecording(
  gateway: Gateway,
  request: RecordingRequest,
  save: (folder: string, text: string) => string,
): Promise<number> {
  const { file, examples, profile } = request;
  const { services, deps, settings } = gateway;
  const text = await readFile(file, 'utf8').catch((error) => {
    throw new SitegraphError('BAD_INPUT', `${file} could not be read: ${messageOf(error)}.`);
  });
  const traffic = parseHar(text, file);
  const page = request.url ?? pageIn(traffic);
  const origin = page && new URL(page).origin;
  const operations = origin
    ? recordedOperations(traffic, page, examples, {
        origin,
        slashed: [],
        redact: (value) => deps.credentials.redact(value),
      })
    : [];
  if (!origin || !operations.length) {
    const cause = `${file} has no JSON reply to a read ${examples.length ? 'with these values' : 'that holds records'}.`;
    throw new SitegraphError('NOT_LEARNED', cause, {
      hint: 'Record the page as it loads its data, and save the HAR with content.',
    });
  }

  const name = unusedSourceName(services.catalog, new URL(origin), request.name);
  const written = save(
    join(settings.sites, unusedFolder(services.catalog, new URL(origin), name)),
    recordedSourceText(operations, name, origin),
  );
  say(`Wrote ${written}, with ${operations.map((operation) => operation.name).join(', ')}.`);
  await services.reload();
  const source = services.catalog.sources.get(name);
  if (!source)
    throw new SitegraphError(
      'BAD_INPUT',
      `${written} does not load. ${services.catalog.problems.at(-1)?.message ?? ''}`.trim(),
    );
  const used = operations.flatMap(({ visits }) => visits.flatMap((visit) => visit.traffic));
  if (profile !== undefined) await saveProfile(gateway, profile, origin, used);
  else if (used.some(({ requestHeaders }) => requestHeaders.authorization ?? requestHeaders.cookie)) {
    say(
      "The recording's tokens are in the vault, for every query that names no profile. To keep them to one, pass --profile.",
    );
  }
  const attachment: Recording = { traffic: used, operations };
  const doubts = await withProgress<Failure[]>(gateway, { task: 'recording', source: name, profile, attachment });
  await promote(deps, source);
  for (const doubt of doubts) say(`warning: ${explain(doubt)}`);

  const query = `{\n  ${name}${profile === undefined ? '' : `(profile: ${JSON.stringify(profile)})`} {\n${operations.map(sampleOf).join('\n')}\n  }\n}`;
  print(query);
  if (doubts.length < operations.length)
    printJson(await gateway.query(query).then(({ data, errors }) => ({ data, errors })));
  return 0;
}

/** The first page that the recording opened, or else the one that its requests came from. */
function pageIn(traffic: Exchange[]): string | undefined {
  const opened = traffic.find(
    ({ status, responseHeaders }) => status === 200 && responseHeaders['content-type']?.includes('html'),
  );
  const referer = traffic
    .map(({ requestHeaders }) => requestHeaders.referer ?? '')
    .find((url) => /^https?:/.test(url) && URL.canParse(url));
  return opened?.url ?? referer ?? (traffic[0] && new URL('/', traffic[0].url).href);
}

/** A profile that does not know the site yet takes the recording's cookies. */
async function saveProfile(
  { services: { profiles } }: Gateway,
  id: string,
  origin: string,
  traffic: Exchange[],
): Promise<void> {
  if ((await profiles.list()).some((known) => known.id === id && known.origins.includes(origin))) return;
  const cookie = traffic.findLast(({ url, requestHeaders }) => url.startsWith(`${origin}/`) && requestHeaders.cookie)
    ?.requestHeaders.cookie;
  await profiles.save({ id, origin, secrets: cookie ? { cookie } : {} });
}

function sampleOf({ name, fields, call, visits }: RecordedOperation): string {
  const given = Object.entries(visits[0]?.inputs ?? {}).map(([input, value]) => `${input}: ${JSON.stringify(value)}`);
  const args = [...given, ...(call.rows ? ['first: 3'] : [])].join(', ');
  const selection = fields
    .map((field) => (JSON.stringify(field.type).includes('"money"') ? `${field.name} { amount }` : field.name))
    .join(' ');
  return `    ${name}${args && `(${args})`} { ${call.rows ? `nodes { ${selection} }` : selection} }`;
}

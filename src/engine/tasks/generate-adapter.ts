import { z } from 'zod';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { draftAdapter } from '../agent/generate-adapter.js';
import { modelAccessOf } from '../assist/model-access.js';
import { sentValues } from '../knowledge/tokens.js';
import { accessFor } from '../reach/session.js';
import { visitPage } from '../reach/visit.js';
import type { Run } from '../run/run.js';
import { failureOfReply } from '../web/status.js';
import { sourceAt } from './host-source.js';
import type { TaskResult } from './task.js';

const Request = z.object({
  url: z.url({ protocol: /^https?$/ }),
  name: z.string().min(1),
  description: z.string().trim().min(1).max(2000),
});

/** Watches what a page fetches, and has a model write an adapter from that. It is stored unapproved, and not run. */
export async function runGenerateAdapter(run: Run): Promise<TaskResult> {
  const { url, name, description } = parseInput(Request, run.request.input, 'The adapter');
  const model = modelAccessOf(run, 'generateAdapter');
  const source = sourceAt(run.deps.catalog, url);
  const access = await accessFor(run, source);

  // The tab is given back first: only then does the profile know the page's new tokens, and redact them.
  const snapshot = await visitPage({ run, access }, url, { unchecked: true });
  const failure = failureOfReply(snapshot);
  if (failure) throw SitegraphError.from(failure);
  const { origin } = new URL(url);
  const isReachable = (address: URL): boolean => address.origin === origin || source.hosts.includes(address.host);
  const traffic = (snapshot.traffic ?? []).filter((exchange) => isReachable(new URL(exchange.url)));
  const sent = (await run.deps.knowledge.tokens.held({ origin, profile: access.profile }))?.[origin];
  const draft = await draftAdapter(model, {
    origin,
    description,
    traffic,
    secretNames: Object.keys({ ...sentValues(sent), ...access.profile?.secrets }),
  });
  const adapter = await run.deps.knowledge.adapters.propose({ origin, name, ...draft, profile: run.request.profile });
  return { output: { origin, name, hash: adapter.hash }, detail: adapter, tier: 'MODEL' };
}

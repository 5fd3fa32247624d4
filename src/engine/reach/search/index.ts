import { z } from 'zod';
import {
  explain,
  type Failure,
  type FailureCode,
  failureOf,
  parseInput,
  SitegraphError,
} from '../../../contracts/failure.js';
import type { Json } from '../../../contracts/json.js';
import type { SearchHit } from '../../../contracts/page.js';
import type { Tier } from '../../../contracts/tier.js';
import type { Run } from '../../run/run.js';
import type { Backend } from './backend.js';
import { engineBackends } from './results-page.js';
import { searxng } from './searxng.js';

const SearchInput = z.object({
  text: z.string().trim().min(1).max(2000),
  first: z.int().min(0).max(1000),
});

const MOST_PAGES = 20;
const VERDICTS: Partial<Record<FailureCode, string>> = {
  BLOCKED: 'blocked us',
  RATE_LIMITED: 'blocked us',
  UNREADABLE: 'was unreadable',
  ROBOTS: 'was skipped for robots.txt',
};

/** Asks each backend in turn until one answers. "Nothing matches" is an answer; a wall or a strange page is not. */
export async function search(run: Run, input: unknown): Promise<{ output: Json[]; tier: Tier }> {
  const { text, first } = parseInput(SearchInput, input, 'The search');
  const server = run.deps.searxng;
  const backends = [...(server ? [searxng(server)] : []), ...engineBackends(run.deps.searchEngines)];
  const misses: Failure[] = [];
  for (const backend of backends) {
    try {
      const hits = await collect(run, backend, text, first);
      for (const miss of misses) run.warn({ code: `SEARCH_${miss.code}`, message: explain(miss) });
      return { output: hits.map((hit) => ({ ...hit })), tier: backend.name === 'searxng' ? 'API' : 'BROWSER' };
    } catch (error) {
      run.signal.throwIfAborted();
      const failure = failureOf(error);
      const miss = { ...failure, message: `${backend.name} ${VERDICTS[failure.code] ?? 'failed'}: ${failure.message}` };
      run.emit({ type: 'Progress', message: miss.message });
      misses.push(miss);
    }
  }
  throw noAnswer(misses, server !== undefined);
}

/** No backend says how many hits it has, so pages are read until one brings nothing new. */
async function collect(run: Run, backend: Backend, text: string, first: number): Promise<SearchHit[]> {
  const hits = new Map<string, SearchHit>();
  const cutShort = (why: string): void =>
    run.warn({ code: 'TRUNCATED', message: `The search stopped after ${hits.size} hits. ${why}` });
  for (let number = 1, known = -1; hits.size < first && hits.size > known; number++) {
    known = hits.size;
    try {
      if (number > MOST_PAGES) throw new SitegraphError('BUDGET', `It reads at most ${MOST_PAGES} pages of results.`);
      for (const hit of await backend.page(run, text, number)) if (!hits.has(hit.url)) hits.set(hit.url, hit);
    } catch (error) {
      if (number === 1 || run.signal.aborted) throw error;
      cutShort(failureOf(error).message);
    }
  }
  return [...hits.values()].slice(0, first);
}

/** The code is that of the first backend that was really asked. */
function noAnswer(misses: Failure[], hasServer: boolean): SitegraphError {
  const chief = misses.find(({ code }) => code !== 'ROBOTS') ?? misses[0];
  const advice = 'Run a SearXNG server, and name it with --searxng URL.';
  if (!chief) return new SitegraphError('BAD_INPUT', 'There is nowhere to search.', { hint: advice });
  return SitegraphError.from({
    ...chief,
    message: `The search got no answer. ${misses.map(({ message }) => message).join(' ')}`,
    hint: hasServer ? chief.hint : advice,
  });
}

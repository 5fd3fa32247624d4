import { z } from 'zod';
import { parseInput, SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import type { Site, StoredAdapter } from '../contracts/knowledge.js';
import type { Branch } from './scope.js';

/** Any address on a site stands for its origin. */
export function siteNamed({ origin, profile }: { origin: string; profile?: string | null }): Site {
  const url = parseInput(z.url({ protocol: /^https?$/ }), origin, 'The origin');
  return { origin: new URL(url).origin, profile: profile ?? undefined };
}

export async function callAdapter(branch: Branch, origin: string, name: string, args: Json): Promise<Json> {
  const { output, failure } = await branch.submit({ task: 'adapter', url: origin, input: { origin, name, args } });
  if (failure) throw SitegraphError.from(failure);
  return output ?? null;
}

export async function generateAdapter(
  branch: Branch,
  input: { url: string; name: string; description: string },
): Promise<StoredAdapter> {
  const { detail, failure } = await branch.submit({ task: 'generateAdapter', url: input.url, input });
  if (failure) throw SitegraphError.from(failure);
  return detail as StoredAdapter;
}

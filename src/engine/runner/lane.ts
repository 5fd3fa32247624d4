import { isBackground, type ScrapeRequest } from '../../contracts/run.js';
import type { Catalog } from '../../contracts/source.js';
import type { Pacing } from '../../contracts/web.js';

/** The line that a run waits in. Each host has two: one for queries, and one for work in the background. */
export interface Lane {
  lane: string;
  isBackground: boolean;
  /** None for a run that names no site. */
  address?: string;
  pacing?: Pacing;
}

export function laneOf(request: ScrapeRequest, { sources }: Catalog): Lane {
  const source = request.source === undefined ? undefined : sources.get(request.source);
  // A caller who brings the page along costs its host nothing.
  const address = source?.origin ?? (request.attachment === undefined ? request.url : undefined);
  const background = isBackground(request);
  const host = (address && URL.parse(address)?.host) ?? '';
  return {
    lane: `${background ? 'background' : 'queries'} ${host}`,
    isBackground: background,
    address,
    pacing: source?.pacing,
  };
}

import { SitegraphError } from '../../../contracts/failure.js';

/** What one page may cost, beside its depth. Each is far above any page that a browser shows in good time. */
export const PAGE_LIMITS = {
  /** Elements and comments. */
  nodes: 1_000_000,
  attributesPerTag: 5000,
  /** Different names of tags and attributes. */
  names: 100_000,
  /** Steps spent looking through open tags, which is where crafted markup takes quadratic time. */
  steps: 50_000_000,
} as const;

export function tooLarge(cause: string): SitegraphError {
  return new SitegraphError('TOO_LARGE', `The page ${cause}.`, {
    hint: 'Check that the URL gives the page that you meant, or read a smaller page of the site.',
  });
}

import { z } from 'zod';

/** What one API key may do. A list that is left out is no limit. */
export const Grant = z.strictObject({
  name: z.string().min(1),
  /** With this set, the key cannot reach a URL of its own choosing either. */
  sources: z.array(z.string()).optional(),
  /** Reading under no profile is always allowed. */
  profiles: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
});
export type Grant = z.infer<typeof Grant>;

/** Whether work on this source, under this profile, is the key's to do and to see. */
export function covers(
  { sources, profiles }: Grant,
  { source, profile }: { source?: string; profile?: string },
): boolean {
  if (sources && (source === undefined || !sources.includes(source))) return false;
  return !profiles || profile === undefined || profiles.includes(profile);
}

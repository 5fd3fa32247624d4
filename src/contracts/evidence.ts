import { z } from 'zod';
import { Warning } from './failure.js';

/** What the browser showed when a run failed. It is redacted before it gets here. */
export const Evidence = z.object({
  url: z.string(),
  status: z.int(),
  html: z.string(),
  /** The requests that the page's scripts made, without their headers or bodies. */
  requests: z.array(z.object({ method: z.string(), url: z.string(), status: z.int() })),
  warnings: z.array(Warning),
  /** A JPEG in base64. */
  screenshot: z.string().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export interface EvidenceStore {
  get(runId: string): Promise<Evidence | undefined>;
  put(runId: string, evidence: Evidence): Promise<void>;
}

/** The pictures of runs' steps, each a JPEG in base64. `number` is that of its ScreenshotTaken event. */
export interface Screenshots {
  get(runId: string, number: number): Promise<string | undefined>;
  put(runId: string, number: number, image: string): Promise<void>;
}

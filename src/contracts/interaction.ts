import type { Json } from './json.js';

export const INTERACTION_KINDS = ['CODE', 'CONFIRMATION', 'TEXT'] as const;

/** Something that only a person can give. */
export interface Question {
  /** A CODE is a secret and is never shown again. A CONFIRMATION is answered with true or false. */
  kind: (typeof INTERACTION_KINDS)[number];
  prompt: string;
  timeoutMs?: number;
}

/** Makes the run wait for a person. Answers text, or a boolean for a CONFIRMATION; undefined when nobody answers in time. */
export type Ask = (question: Question) => Promise<Json | undefined>;

import { z } from 'zod';

interface Handling {
  /** A read gets a second attempt. A write that has started never does. */
  retry: boolean;
  /** A costlier tier may succeed where this one failed. */
  climb: boolean;
}

const OUTAGE: Handling = { retry: true, climb: false };
const UNREAD: Handling = { retry: false, climb: true };
const FINAL: Handling = { retry: false, climb: false };

/** Every way in which a run or a field can fail, and what happens next. */
export const FAILURES = {
  NETWORK: OUTAGE,
  TIMEOUT: OUTAGE,
  UPSTREAM: OUTAGE,
  CRASH: OUTAGE,
  RATE_LIMITED: OUTAGE,
  LOGIN_REQUIRED: FINAL,
  BLOCKED: FINAL,
  NOT_FOUND: FINAL,
  DRIFT: UNREAD,
  NOT_LEARNED: UNREAD,
  NO_STAGE: UNREAD,
  MANY_STAGES: UNREAD,
  BAD_INPUT: FINAL,
  FORBIDDEN: FINAL,
  ROBOTS: FINAL,
  UNREADABLE: FINAL,
  TOO_LARGE: FINAL,
  BUDGET: FINAL,
  NO_MODEL: FINAL,
  NO_BROWSER: FINAL,
  AGENT_FAILED: FINAL,
  CANCELLED: FINAL,
  REJECTED: FINAL,
  EFFECT_UNKNOWN: FINAL,
} as const satisfies Record<string, Handling>;

export type FailureCode = keyof typeof FAILURES;
export const FailureCode = z.enum(Object.keys(FAILURES) as [FailureCode, ...FailureCode[]]);

export const Failure = z.object({
  code: FailureCode,
  /** The thing and the cause. */
  message: z.string(),
  /** The next step. */
  hint: z.string().optional(),
  field: z.string().optional(),
  /** How long the site asked us to wait. */
  retryAfterMs: z.number().optional(),
  /** The id of a doubt whose answer would settle it. */
  doubt: z.string().optional(),
});
export type Failure = z.infer<typeof Failure>;

/** A failure on its way up the stack. Adapters and stages throw it to choose their own code. */
export class SitegraphError extends Error {
  override readonly name = 'SitegraphError';
  readonly code: FailureCode;
  readonly failure: Failure;

  constructor(code: FailureCode, message: string, more: Omit<Failure, 'code' | 'message'> = {}) {
    super(message);
    this.code = code;
    this.failure = { ...more, code, message };
  }

  static from(failure: Failure): SitegraphError {
    return new SitegraphError(failure.code, failure.message, failure);
  }
}

/** Plain HTTP could not get the page or send the form, and a browser may. */
export class NeedsBrowser extends SitegraphError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The failure that a thrown value stands for. Anything unforeseen gets the code `otherwise`. */
export function failureOf(error: unknown, otherwise: FailureCode = 'CRASH'): Failure {
  return error instanceof SitegraphError ? error.failure : { code: otherwise, message: messageOf(error) };
}

/** The cause and the next step as one text. */
export function explain({ message, hint }: Failure): string {
  return hint ? `${message} ${hint}` : message;
}

/**
 * The failure with its path before its message, once: `books.Book.price: …`. `path` names the operation, and the message
 * may already hold that, or start with its field.
 */
export function named(path: string, failure: Failure): Failure {
  const { field, message } = failure;
  if (!path || [' ', '.', ':'].some((end) => ` ${message}`.includes(` ${path}${end}`))) return failure;
  const rest = field !== undefined && message.startsWith(field) ? message.slice(field.length) : '';
  if (/^(\.\w+)*(:| could not)/.test(rest)) return { ...failure, message: `${path}.${message}` };
  return { ...failure, message: `${field === undefined ? path : `${path}.${field}`}: ${message}` };
}

export function describeIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ');
}

/** Validates what a caller gave us. Throws BAD_INPUT, naming `what` and each fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new SitegraphError('BAD_INPUT', `${what} is not valid. ${describeIssues(parsed.error)}.`);
}

export const Warning = z.object({
  code: z.string(),
  message: z.string(),
  field: z.string().optional(),
});
/** Something to know about an answer that is still given: a fragile selector, a conflict, a truncation. */
export type Warning = z.infer<typeof Warning>;

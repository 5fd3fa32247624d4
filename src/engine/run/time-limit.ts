import { SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import type { RunRecord } from '../../contracts/run.js';

export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function outOfTime(): SitegraphError {
  return new SitegraphError('BUDGET', 'The time ran out.', { hint: "Raise the policy's maxMs, or ask for less." });
}

/** A caller's `maxMs` counts from when the run was accepted. Our own limit counts only the time at work. */
export class TimeLimit {
  /** Epoch milliseconds. */
  deadline: number;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly isCallers: boolean;
  private timer?: NodeJS.Timeout;

  constructor(
    { request, createdAt }: RunRecord,
    private readonly clock: () => number,
  ) {
    const maxMs = request.policy?.maxMs;
    this.isCallers = maxMs !== undefined;
    this.deadline = maxMs === undefined ? clock() + LIMITS.runMs : createdAt + maxMs;
    this.arm();
  }

  pause(): () => void {
    if (this.isCallers) return () => {};
    const left = this.deadline - this.clock();
    this.clear();
    return () => {
      this.deadline = this.clock() + left;
      this.arm();
      this.timer?.unref();
    };
  }

  clear(): void {
    clearTimeout(this.timer);
  }

  private arm(): void {
    this.clear();
    const left = Math.min(Math.max(this.deadline - this.clock(), 0), LONGEST_TIMER_MS);
    this.timer = setTimeout(() => this.controller.abort(outOfTime()), left);
  }
}

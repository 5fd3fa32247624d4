import { fstatSync, writeFileSync } from 'node:fs';
import { messageOf, SitegraphError } from '../contracts/failure.js';

const STDOUT = 1;
const failing = new AbortController();
let lastWrite: Promise<unknown> = Promise.resolve();

/** Aborts when standard output fails. Results that were cut short must not pass for all, so a closed pipe counts too. */
export const outputFailed = failing.signal;

export function failOutput(error: unknown): void {
  const isClosed = (error as NodeJS.ErrnoException).code === 'EPIPE';
  failing.abort(
    new SitegraphError('CRASH', `The results could not all be written to standard output: ${messageOf(error)}.`, {
      hint: isClosed ? 'Its reader closed the pipe.' : 'Check that the disk has room.',
    }),
  );
}

/** Starts a write to standard output. Throws if an earlier one has failed. */
export function startOutput(text: string): void {
  outputFailed.throwIfAborted();
  lastWrite = new Promise<void>((resolve, reject) => {
    // Node's stream writes to a file once, and drops what a full disk did not take.
    if (fstatSync(STDOUT).isFile()) resolve(writeFileSync(STDOUT, text));
    else process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  }).catch(failOutput);
}

/** Resolves once all output so far has left this process, and rejects if any could not. */
export async function outputWritten(): Promise<void> {
  await lastWrite;
  outputFailed.throwIfAborted();
}

export async function writeOutput(text: string): Promise<void> {
  startOutput(text);
  await outputWritten();
}

export const CLEAR_LINE = '\r\u001b[K';

/** A line of progress on standard error: redrawn in place on a terminal, and written every few seconds elsewhere. */
export class StatusLine {
  private shownAt = Date.now();

  show(text: string): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
    else if (Date.now() - this.shownAt >= 5000) this.say(text);
  }

  end(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }

  /** A line that stays. */
  say(text: string): void {
    this.shownAt = Date.now();
    this.end();
    process.stderr.write(`${text}\n`);
  }
}

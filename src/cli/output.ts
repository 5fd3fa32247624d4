import { messageOf, SitegraphError } from '../contracts/failure.js';

/**
 * Gives the way to write rows to standard output. A write resolves once it has left this process. Rows that were cut
 * short must not pass for all of them, so here a closed pipe is a failure, as a full disk is.
 */
export function rowOutput(): (text: string) => Promise<void> {
  process.stdout.removeAllListeners('error').on('error', () => {});
  return (text) =>
    new Promise<void>((resolve, reject) => {
      process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
    }).catch((error) => {
      throw new SitegraphError('CRASH', `The rows could not all be written to standard output: ${messageOf(error)}.`, {
        hint: error.code === 'EPIPE' ? 'Its reader closed the pipe.' : 'Check that the disk has room.',
      });
    });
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

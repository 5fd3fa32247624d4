import { CLEAR_LINE } from '../output.js';

const WIDTH = 24;

/** A bar on standard error: redrawn in place on a terminal, and a line for each tenth elsewhere. */
export class Progress {
  private done = 0;
  private failed = 0;
  private tenths = -1;

  constructor(private readonly total: number) {}

  count(succeeded: boolean): void {
    this.done += 1;
    this.failed += Number(!succeeded);
    const filled = Math.floor((this.done / this.total) * WIDTH);
    const bar = `[${'#'.repeat(filled).padEnd(WIDTH, '-')}] ${this.done}/${this.total}${this.failed ? `, ${this.failed} failed` : ''}`;
    const tenths = Math.floor((this.done / this.total) * 10);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + bar + (this.done === this.total ? '\n' : ''));
    else if (tenths > this.tenths) process.stderr.write(`${bar}\n`);
    this.tenths = tenths;
  }

  /** Makes room for a line of other output. */
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

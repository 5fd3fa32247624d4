import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Corpora } from '../eval/corpora.js';
import type { Stage } from './stage.js';

export interface Inputs {
  stage: Stage;
  corpora: Corpora;
  /** The lab's folder. */
  lab: string;
}

/** One measurement. It prints its own figures. */
export type Row = (inputs: Inputs) => Promise<void>;

/** Starts one of the lab's sites if need be, and gives what it holds. */
export function truthOf<Truth>(lab: string, site: string): Truth & { base: string } {
  const sitelab = (command: string): string =>
    execFileSync(join(lab, 'sitelab'), [command, site], { encoding: 'utf8', maxBuffer: 2 ** 26, stdio: 'pipe' });
  sitelab('up');
  return JSON.parse(sitelab('truth'));
}

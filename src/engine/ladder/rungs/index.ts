import { adapterRung } from './adapter.js';
import { browserRung } from './browser.js';
import { discoveredRung } from './discovered.js';
import { htmlRung } from './html.js';
import { agentRung, modelRung } from './model.js';
import type { Rung } from './rung.js';
import { stagedRung } from './staged.js';
import { taughtRung } from './taught.js';

/** The ladder, cheapest first. */
export const RUNGS: readonly Rung[] = [
  adapterRung,
  discoveredRung,
  htmlRung,
  taughtRung,
  stagedRung,
  browserRung,
  modelRung,
  agentRung,
];

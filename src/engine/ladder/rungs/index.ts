import { observed } from '../../learn/api/observed.js';
import { watched } from '../watched.js';
import { adapterRung } from './adapter.js';
import { browserRung } from './browser.js';
import { discoveredRung } from './discovered.js';
import { htmlRung } from './html.js';
import { agentRung, modelRung } from './model.js';
import type { Rung } from './rung.js';
import { taughtRung } from './taught.js';

/** The ladder, cheapest first. */
export const RUNGS: readonly Rung[] = [
  adapterRung,
  discoveredRung,
  htmlRung,
  taughtRung,
  observed(watched(browserRung)),
  modelRung,
  agentRung,
];

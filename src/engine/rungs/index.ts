import { adapterRung } from './adapter.js';
import { browserRung } from './browser.js';
import { htmlRung } from './html.js';
import { agentRung, modelRung } from './model.js';
import type { Rung } from './rung.js';
import { taughtRung } from './taught.js';

/** The ladder, cheapest first. */
export const RUNGS: readonly Rung[] = [adapterRung, htmlRung, taughtRung, browserRung, modelRung, agentRung];

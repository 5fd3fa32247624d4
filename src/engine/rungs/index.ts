import { adapterRung } from './adapter.js';
import { browserRung } from './browser.js';
import { htmlRung } from './html.js';
import type { Rung } from './rung.js';

/** The ladder, cheapest first. */
export const RUNGS: readonly Rung[] = [adapterRung, htmlRung, browserRung];

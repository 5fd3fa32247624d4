export type { RunEvent } from '../contracts/events.js';
export type { ScrapeRequest } from '../contracts/request.js';
export type { Outcome } from '../contracts/run.js';
export type { Deps } from './deps.js';
export { runScrape } from './run-scrape.js';

export type { RunEvent } from '../contracts/events.js';
export type { ScrapeRequest } from '../contracts/request.js';
export type { Outcome } from '../contracts/run.js';
export type { Deps } from './run/deps.js';
export { runScrape } from './runner/run-scrape.js';

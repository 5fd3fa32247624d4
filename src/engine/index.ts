export type { RunEvent } from '../contracts/events.js';
export type { Outcome, ScrapeRequest, WrittenRequest } from '../contracts/run.js';
export type { Deps } from './run/deps.js';
export { runScrape } from './runner/run-scrape.js';

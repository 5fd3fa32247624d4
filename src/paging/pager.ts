import { type Failure, SitegraphError, type Warning } from '../contracts/failure.js';
import { digest } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import type { ListData, Loaded, PageCursor } from '../contracts/load.js';
import { type FieldResults, valuesOf } from '../contracts/reading.js';
import type { Operation } from '../contracts/source.js';
import { overlapOf } from './overlap.js';
import type { Position } from './position.js';

export const LIST_ENDS = ['LIMIT', 'EXHAUSTED', 'REPEATED_PAGE', 'BUDGET', 'FAILED'] as const;
export type ListEnd = (typeof LIST_ENDS)[number];

/** How much of the way so far a cursor carries. */
const REMEMBERED = { rows: 40, firstPages: 2, lastPages: 8 };
/** A list that gives this many pages in a row with nothing in them is not followed further. */
const EMPTY_PAGES = 10;
/** How far back a repeat is noticed when rows are handed over. */
const WINDOW = { rows: 5000, pages: 1000 };

export interface ListRequest {
  operation: Operation;
  /** Loads one page. `limit` is how many of its rows are wanted, for a list that has no pages of its own. */
  load(cursor: PageCursor | undefined, limit: number): Promise<Loaded<ListData>>;
  first: number;
  after?: Position;
  /** Takes each page's new rows as they come. They are then not kept, so memory stays flat however long the list. */
  take?(rows: Row[]): Promise<void>;
}

export interface Row {
  results: FieldResults;
  position(): Position;
}

export interface TurnedPages {
  rows: Row[];
  end: ListEnd;
  /** The last page had fewer rows than an earlier one, as a list's last page does. */
  endsShort: boolean;
  /** Rows that were left out, and what cut the list short. */
  failures: Failure[];
  warnings: Warning[];
}

/** Turns a list's pages as far as `first`, giving each row once. Null when the site has no such list. */
export function turnPages(request: ListRequest): Promise<TurnedPages | null> {
  return new Pager(request).run();
}

class Pager {
  private readonly rows: Row[] = [];
  private readonly failures: Failure[] = [];
  private readonly warnings: Warning[] = [];
  /** Rows in the order given, after those that the cursor remembers. They are made into marks only for a cursor. */
  private identities: string[] = [];
  private seen = new Set<string>();
  private given = 0;
  private sizes = { last: 0, largest: 0 };
  private readonly remembered: string[];
  private pages: string[];
  /** The mark of a row that we must get past before any row counts. */
  private resumeAfter?: string;

  constructor(private readonly request: ListRequest) {
    this.remembered = request.after?.rows ?? [];
    this.pages = request.after?.pages ?? [];
  }

  async run(): Promise<TurnedPages | null> {
    const { load, first, after } = this.request;
    let [cursor, offset, emptyPages, turned] = [after?.page, after?.offset ?? 0, 0, false];
    let visited = new Set<string>();
    let apiFailure: Failure | undefined;
    let earlier: FieldResults[] = [];
    for (;;) {
      visited.add(placeOf(cursor));
      // A list that scrolls starts at its top each time, so one that is read whole doubles.
      const limit = offset + Math.min(first - this.given, Math.max(LIMITS.rowsPerQuery, this.given));
      const page = await load(cursor, limit);
      if (page.state !== 'loaded') {
        if (page.state === 'missing' && !cursor) return null;
        // Some sites link to a next page from every page, the last included. That one is known by being short.
        if (page.state === 'missing' && this.endsShort) return this.end('EXHAUSTED');
        const failure = page.state === 'failed' ? page.failure : vanished(cursor);
        if (apiFailure || !this.canRestart(cursor, failure)) return this.cutShort(apiFailure ?? failure);
        // The pages know nothing of the API's cursors, so they are turned from the start, past the rows already given.
        [apiFailure, cursor, offset, visited, this.pages] = [failure, { by: 'page' }, 0, new Set(), []];
        this.resumeAfter = this.remembered.at(-1);
        continue;
      }

      const mark = markOf(
        page.rows
          .map((row) => this.identityOf(row))
          .sort()
          .join('\n'),
      );
      if (turned && page.rows.length && this.pages.includes(mark)) return this.end('REPEATED_PAGE');
      this.failures.push(...(offset ? [] : page.skipped));
      const size = page.rows.length + page.skipped.length;
      this.sizes = { last: size, largest: Math.max(size, this.sizes.largest) };
      this.warnings.push(...(page.warnings ?? []));
      const before = this.given;
      if (this.take(page, cursor, offset || this.repeats(earlier, page, cursor))) return this.end('LIMIT');
      await this.handOver();
      earlier = page.rows;
      if (page.unreached) return this.given === first ? this.end('LIMIT') : this.cutShort(page.unreached);
      if (!page.next) return apiFailure && this.resumeAfter ? this.cutShort(apiFailure) : this.end('EXHAUSTED');
      if (visited.has(placeOf(page.next))) return this.end('REPEATED_PAGE');
      if (this.given === first) return this.end('LIMIT');
      emptyPages = this.given > before ? 0 : emptyPages + 1;
      if (emptyPages >= EMPTY_PAGES && !apiFailure) return this.end('REPEATED_PAGE');
      [cursor, offset, turned, this.pages] = [page.next, 0, true, [...this.pages, mark]];
    }
  }

  private get endsShort(): boolean {
    return this.sizes.last < this.sizes.largest;
  }

  private async handOver(): Promise<void> {
    const { take } = this.request;
    if (!take || !this.rows.length) return;
    await take(this.rows.splice(0));
    this.identities = this.identities.slice(-REMEMBERED.rows);
    if (this.seen.size > 2 * WINDOW.rows) this.seen = new Set([...this.seen].slice(-WINDOW.rows));
    if (this.pages.length > WINDOW.pages) this.pages = this.pages.toSpliced(REMEMBERED.firstPages, WINDOW.pages / 2);
  }

  /** How many rows to pass over at the head of a page, in a list that has no key to tell them by. */
  private repeats(earlier: FieldResults[], { rows }: ListData, cursor: PageCursor | undefined): number {
    // An API may give the selected fields alone, and a browser has already told its rows apart.
    if (this.request.operation.shape.key !== undefined || cursor?.by !== 'page' || cursor.skip !== undefined) return 0;
    const { count, isSure } = overlapOf(earlier, rows);
    if (isSure) return count;
    if (count) {
      const message = `${cursor.url} opens with what the page before it had. It is given twice, since the list has no key to tell a repeat by.`;
      this.warnings.push({ code: 'AMBIGUOUS', message });
    }
    return 0;
  }

  /** Takes a page's new rows. True when `first` is reached and the page has more. */
  private take({ rows }: ListData, page: PageCursor | undefined, offset: number): boolean {
    const keyed = this.request.operation.shape.key !== undefined;
    const { pages } = this;
    // Rows may have moved since the cursor was made, so its own row is a better guide than its offset.
    const last =
      offset && keyed ? rows.findIndex((row) => markOf(this.identityOf(row)) === this.remembered.at(-1)) : -1;
    const start = last >= 0 ? last + 1 : keyed && offset <= this.remembered.length ? 0 : offset;
    for (const [index, results] of rows.entries()) {
      const identity = keyed ? this.identityOf(results) : String(this.given);
      if (this.resumeAfter !== undefined) {
        if (markOf(identity) === this.resumeAfter) this.resumeAfter = undefined;
        continue;
      }
      if (index < start || this.seen.has(identity)) continue;
      if (keyed && this.remembered.length && this.remembered.includes(markOf(identity))) continue;
      if (this.given === this.request.first) return true;
      this.given += 1;
      this.seen.add(identity);
      const count = this.identities.push(identity);
      this.rows.push({ results, position: () => this.positionOf(page, index + 1, keyed ? count : 0, pages) });
    }
    return false;
  }

  private positionOf(page: PageCursor | undefined, offset: number, count: number, pages: string[]): Position {
    const { rows, firstPages, lastPages } = REMEMBERED;
    const latest = this.identities.slice(Math.max(0, count - rows), count).map(markOf);
    const kept = [...pages.slice(0, firstPages), ...pages.slice(firstPages).slice(-lastPages)];
    return { version: 1, page, offset, rows: [...this.remembered, ...latest].slice(-rows), pages: kept };
  }

  private identityOf(row: FieldResults): string {
    const key = row[this.request.operation.shape.key ?? ''];
    return key?.state === 'found' ? String(key.value) : JSON.stringify(valuesOf(row));
  }

  private canRestart(cursor: PageCursor | undefined, { code }: Failure): boolean {
    const { url, shape, rows, examples } = this.request.operation;
    const hasPage = url !== undefined && (rows !== undefined || examples.length > 0);
    return (
      cursor?.by === 'api' &&
      hasPage &&
      shape.key !== undefined &&
      !['RATE_LIMITED', 'BLOCKED', 'BUDGET', 'CANCELLED'].includes(code)
    );
  }

  /** With no row to show, a failure must not look like an empty list. */
  private cutShort(failure: Failure): TurnedPages {
    if (!this.given) throw SitegraphError.from(failure);
    this.failures.push(failure);
    return this.end(failure.code === 'BUDGET' ? 'BUDGET' : 'FAILED');
  }

  private end(end: ListEnd): TurnedPages {
    return { rows: this.rows, end, endsShort: this.endsShort, failures: this.failures, warnings: this.warnings };
  }
}

function placeOf(cursor: PageCursor | undefined): string {
  return JSON.stringify({ ...cursor, session: undefined });
}

function markOf(identity: string): string {
  return digest(identity, 8);
}

function vanished(cursor?: PageCursor): Failure {
  return { code: 'NOT_FOUND', message: `The list's next page${cursor?.url ? `, ${cursor.url},` : ''} was not found.` };
}

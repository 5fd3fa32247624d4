import { SitegraphError } from '../../contracts/failure.js';
import { sleep } from './waiting.js';

/** A site may close a connection straight after its reply. The browser reports that reply well within this time. */
const REPORT_MS = 2000;

/** One connection through the proxy. */
export interface Line {
  /** Awaited before anything is passed to the site. Rejects if that could be a write sent again. */
  clear(): Promise<void>;
  /** The connection has ended, perhaps with a request unanswered. */
  close(): void;
}

interface Write {
  endpoint: string;
  /** The connections that it may have left on. */
  lines: Set<Line>;
  answered: Promise<boolean>;
  /** Set once one of those has ended: whether the write was answered after all. */
  survived?: Promise<boolean>;
}

/**
 * Chromium sends a request again, a POST too, when a connection closes with no reply and was not opened for that very
 * request: a kept-alive one, or one that the full browser opened ahead of need. No interception sees that second send,
 * and inside TLS the proxy cannot tell one request from another. So when a connection that may have carried an
 * unanswered write ends, nothing more reaches that host until the browser has reported the write's answer or its failure.
 */
export class ResendBarrier {
  readonly #writes = new Set<Write>();

  /** Called before the browser lets a write go. `answered` resolves to whether a reply came. */
  expect(endpoint: string, answered: Promise<boolean>): void {
    const write = { endpoint, lines: new Set<Line>(), answered };
    this.#writes.add(write);
    void answered.then(() => this.#writes.delete(write));
  }

  line(endpoint: string): Line {
    const writes = (): Write[] => [...this.#writes].filter((write) => write.endpoint === endpoint);
    const inDoubt = (): Write | undefined => writes().find(({ survived }) => survived);
    const line: Line = {
      async clear() {
        if (!writes().length) return;
        // Chromium closes the old connection before it uses another, and that must be heard first.
        await sleep(1);
        for (let write = inDoubt(); write; write = inDoubt()) {
          if (await write.survived) continue;
          throw new SitegraphError('NETWORK', `${endpoint} closed the connection with no reply to a write.`);
        }
        for (const write of writes()) write.lines.add(line);
      },
      close() {
        for (const write of writes().filter(({ lines }) => lines.has(line)))
          write.survived ??= Promise.race([write.answered, sleep(REPORT_MS).then(() => false)]);
      },
    };
    return line;
  }
}

import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll } from 'vitest';
import { sitelab } from './lab.js';
import { THEMES } from './wordpress.js';

/** Files run side by side, and WordPress has one theme at a time. The lock is a socket, so it dies with its holder. */
export function holdTheme() {
  beforeAll(async () => {
    for (;;) {
      const lock = createServer().listen('\0sitegraph-lab-theme');
      try {
        await once(lock, 'listening');
        return () => sitelab('theme', 'wordpress', THEMES[0]).finally(() => lock.close());
      } catch (error) {
        if (error.code !== 'EADDRINUSE') throw error;
        await sleep(200);
      }
    }
  }, 900_000);
}

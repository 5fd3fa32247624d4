import { EventEmitter } from 'node:events';
import type { Bus, Locks } from '../../contracts/coordination.js';

/** Wake-ups within one process. */
export function createLocalBus(): Bus {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    publish: (channel, message) => void emitter.emit(channel, message),
    subscribe(channel, listener) {
      emitter.on(channel, listener);
      return () => emitter.off(channel, listener);
    },
  };
}

/** Locks within one process. Waiters take their turns in order. */
export function createLocalLocks(): Locks {
  const lines = new Map<string, Promise<unknown>>();
  return {
    hold(name, work) {
      const result = (lines.get(name) ?? Promise.resolve()).then(work);
      const line: Promise<unknown> = result.catch(() => {}).then(() => lines.get(name) === line && lines.delete(name));
      lines.set(name, line);
      return result;
    },
  };
}

import type { Json } from './json.js';

/** Wake-ups between the parts of a gateway, or between machines. A message can be lost: the store is the truth. */
export interface Bus {
  publish(channel: string, message: Json): void;
  /** Returns the way to stop listening. */
  subscribe(channel: string, listener: (message: Json) => void): () => void;
}

export interface Locks {
  /** Runs `work` while no other holder of `name` runs. */
  hold<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}

/** Spaces out the traffic to a host. */
export interface Pacer {
  /** Reserves the next turn of `lane`, and answers how many milliseconds to wait for it. */
  reserve(lane: string, perSecond: number, burst: number): Promise<number>;
  /** Gives `lane` no turn for this long, whatever its rate. */
  pause(lane: string, ms: number): Promise<void>;
}

/** What locks between processes are made of. */
export interface Latch {
  /** Takes `name` for this long, or keeps it longer. False when another holder has it. */
  take(name: string, holder: string, ms: number): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
}

/** Wakes one machine when work is due. */
export interface Alarms {
  /** Replaces all the times, by name. An alarm goes on ringing until its time is moved or left out. */
  set(times: ReadonlyMap<string, number>): Promise<void>;
  close(): Promise<void>;
}

import type { Pacer } from '../../contracts/coordination.js';

interface Lane {
  /** When the next turn would come if every turn so far had been evenly spaced. */
  due: number;
  pausedUntil: number;
}

const SWEEP_ABOVE_LANES = 1000;

/** Pacing within one process. A rate of 0 reserves nothing, and answers only what is left of a pause. */
export function createMemoryPacer(now: () => number = () => performance.now()): Pacer {
  const lanes = new Map<string, Lane>();
  let sweepAt = SWEEP_ABOVE_LANES;

  function laneOf(name: string): Lane {
    let lane = lanes.get(name);
    if (!lane) {
      if (lanes.size >= sweepAt) forgetIdleLanes();
      lane = { due: 0, pausedUntil: 0 };
      lanes.set(name, lane);
    }
    return lane;
  }

  function forgetIdleLanes(): void {
    const time = now();
    for (const [name, lane] of lanes) if (Math.max(lane.due, lane.pausedUntil) <= time) lanes.delete(name);
    sweepAt = Math.max(SWEEP_ABOVE_LANES, lanes.size * 2);
  }

  return {
    async reserve(name, perSecond, burst) {
      const time = now();
      const earliest = Math.max(time, lanes.get(name)?.pausedUntil ?? 0);
      if (perSecond <= 0) return earliest - time;
      const lane = laneOf(name);
      const interval = 1000 / perSecond;
      const turn = Math.max(earliest, lane.due - (burst - 1) * interval);
      lane.due = Math.max(lane.due, turn) + interval;
      return turn - time;
    },
    async pause(name, ms) {
      const lane = laneOf(name);
      lane.pausedUntil = Math.max(lane.pausedUntil, now() + ms);
    },
  };
}

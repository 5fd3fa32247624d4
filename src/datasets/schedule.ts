import { messageOf, SitegraphError } from '../contracts/failure.js';

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 } as const;
const LENGTH = /^(?:every\s+)?(\d+(?:\.\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)$/i;
const CRON = /^(?:(?:CRON_)?TZ=(\S+)\s+)?(@\w+|\S+(?:\s+\S+){4,5})$/;
const LONGEST_SECONDS = 366 * SECONDS.d;

/** The first time after `now` at which a schedule fires. `seed` settles cron's `H`. Throws BAD_INPUT for a wrong one. */
export async function nextTime(schedule: string, now: number, seed: string): Promise<number> {
  const wrong = (why: string): SitegraphError =>
    new SitegraphError('BAD_INPUT', `The schedule "${schedule.slice(0, 100)}" ${why}.`, {
      hint: 'Give a length of time such as 15m, 6h or 1d, or a cron expression such as "30 6 * * 1-5".',
    });
  const [, amount, unit] = LENGTH.exec(schedule.trim()) ?? [];
  if (unit) {
    const seconds = Number(amount) * SECONDS[unit.charAt(0).toLowerCase() as keyof typeof SECONDS];
    if (seconds < 1 || seconds > LONGEST_SECONDS) throw wrong('is not from one second to one year');
    return now + seconds * 1000;
  }
  const [, tz = 'UTC', expression] = CRON.exec(schedule.trim()) ?? [];
  if (!expression) throw wrong('is neither a length of time nor the five fields of a cron expression');
  const { CronExpressionParser } = await import('cron-parser');
  try {
    new Intl.DateTimeFormat('en', { timeZone: tz });
    return CronExpressionParser.parse(expression, { currentDate: now, tz, hashSeed: seed }).next().getTime();
  } catch (error) {
    throw wrong(`is not valid (${messageOf(error)})`);
  }
}

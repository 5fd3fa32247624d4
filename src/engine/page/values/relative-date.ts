import type { ValueContext } from '../../../contracts/field.js';
import { DAY, MINUTE, type Moment, midnightOf, momentAt } from './calendar.js';
import { LANGUAGES, nearLanguages } from './date-words.js';
import { folded, plain, rememberedByText } from './plain.js';

const UNIT_MS = { second: 1000, minute: MINUTE, hour: 60 * MINUTE, day: DAY, week: 7 * DAY, month: 0, year: 0 };
type Unit = keyof typeof UNIT_MS;

/** With `#` in its phrase, `count` is only the direction. */
interface Shift {
  unit: Unit;
  count: number;
}

/** Between them, these take every plural form. */
const COUNTS = [1, 2, 3, 5, 11, 21, 100];
const ONE =
  /(?<!\p{L})(?:an?|one|eine[mr]?|une?|un[ao]|uma?|een|en|ett)(?= \p{L}+(?: ago| fa| geleden| sedan| siden)?$)/u;
const HEDGE =
  /^(?:(?:last )?(?:posted|updated|published|edited|added|opened|created|modified|released|submitted|asked|answered):? )|(?:about|around|approximately|almost|over|etwa|environ|cerca de) /g;
const JUST_NOW = /^(?:just now|(?:a )?(?:few )?(?:moments?|seconds) ago|gerade eben|a l'instant|только что|刚刚)$/;
const ENGLISH_PART =
  /(\d+) ?(y(?:ea)?rs?|years?|y|mo(?:nth)?s?|w(?:ee)?ks?|w|days?|d|h(?:ou)?rs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s)\b/g;
const ENGLISH_UNITS: Record<string, Unit> = { y: 'year', w: 'week', d: 'day', h: 'hour', m: 'minute', s: 'second' };

function phraseOf(text: string): string {
  return text.replace(/\d+/, '#').replace(/[^\p{L}\p{M}\d#]/gu, '');
}

const phrasesOf = rememberedByText((language): Map<string, Shift> => {
  const phrases = new Map<string, Shift>();
  for (const style of ['long', 'short'] as const) {
    const counted = new Intl.RelativeTimeFormat(language, { style });
    const named = new Intl.RelativeTimeFormat(language, { style, numeric: 'auto' });
    for (const unit of Object.keys(UNIT_MS) as Unit[]) {
      const add = (text: string, count: number): void => {
        const phrase = phraseOf(folded(plain(text)));
        // Hindi has one word for yesterday and tomorrow, and a page more often means the past, which is added first.
        if (!/^[-+]/.test(plain(text)) && !phrases.has(phrase))
          phrases.set(phrase, { unit, count: phrase.includes('#') ? Math.sign(count) : count });
      };
      for (const count of COUNTS) for (const signed of [-count, count]) add(counted.format(signed, unit), signed);
      for (const count of unit === 'day' ? [-2, -1, 0, 1, 2] : unit === 'second' ? [0] : [-1, 1]) {
        add(named.format(count, unit), count);
      }
    }
  }
  return phrases;
});

/** Asking every language is slow, and the cells of a column come to a few phrases. */
const inAnyLanguage = rememberedByText((phrase) => shiftOf(phrase, LANGUAGES));

function shiftOf(phrase: string, languages: string[]): Shift | undefined {
  for (const language of languages) {
    const shift = phrasesOf(language).get(phrase);
    if (shift) return shift;
  }
  return undefined;
}

function shiftIn(text: string, languages: string[]): Shift | undefined {
  for (const variant of new Set([text, text.replace(ONE, '1')])) {
    const phrase = phraseOf(variant);
    const shift = languages === LANGUAGES ? inAnyLanguage(phrase) : shiftOf(phrase, languages);
    if (shift) return { unit: shift.unit, count: shift.count * Number(/\d+/.exec(variant)?.[0] ?? 1) };
  }
  return undefined;
}

/** "3h ago", "1 year, 2 months ago". */
function englishShifts(text: string): Shift[] | undefined {
  if (JUST_NOW.test(text)) return [{ unit: 'second', count: 0 }];
  if (!/^(?:[ ,]|and)*ago$/.test(text.replace(ENGLISH_PART, ''))) return undefined;
  const shifts = Array.from(text.matchAll(ENGLISH_PART), ([, count, unit = '']): Shift => {
    return { unit: unit.startsWith('mo') ? 'month' : (ENGLISH_UNITS[unit.charAt(0)] as Unit), count: -Number(count) };
  });
  return shifts.length ? shifts : undefined;
}

function moved(wall: number, { unit, count }: Shift): number {
  if (UNIT_MS[unit]) return wall + count * UNIT_MS[unit];
  const date = new Date(wall);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + count * (unit === 'year' ? 12 : 1));
  // A month before 31 March is the last of February.
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime();
}

/** The moment that a folded phrase such as "yesterday" or "vor 3 stunden" means at `context.now`. */
export function relativeMoment(phrase: string, context: ValueContext, widely: boolean): Moment | undefined {
  const text = phrase.replace(HEDGE, '').trim();
  if (!text || text.length > 48) return undefined;
  const single = shiftIn(text, widely ? LANGUAGES : nearLanguages(context.locale));
  const shifts = single ? [single] : englishShifts(text);
  if (!shifts) return undefined;
  const now = momentAt(context.now ?? Date.now(), context.timezone);
  const wall = shifts.reduce(moved, now.wall);
  if (!(Math.abs(wall - now.wall) < 1000 * 365 * DAY)) return undefined;
  const hasTime = shifts.some(({ unit }) => UNIT_MS[unit] && UNIT_MS[unit] < DAY);
  return hasTime ? { ...now, wall } : { wall: midnightOf(wall), hasTime };
}

import { MINUTE } from './calendar.js';

/** A time of day, and what is left of the text without it. */
export interface Clock {
  /** Milliseconds since midnight; NaN for a time that does not exist, such as 25:61. */
  ms: number;
  offset?: number;
  /** An abbreviation that several zones share. */
  unclearZone?: string;
  rest: string;
}

const AM = 'a\\.? ?m\\.?|ap\\.|vorm\\.|上午|凌晨|早上|午前|오전|पूर्वाह्न|π\\.?μ\\.?|ص|صباحا';
const PM = 'p\\.? ?m\\.?|ip\\.|nachm\\.|下午|晚上|午後|오후|अपराह्न|μ\\.?μ\\.?|م|مساء';
const PERIOD = `(?:${AM}|${PM})(?![\\p{L}\\p{M}])`;
const IS_PM = new RegExp(`^(?:${PM})$`, 'u');
const LEADING_PERIOD = /(上午|凌晨|早上|午前|오전|下午|晚上|午後|오후|(?<=\d[.일] |일 )[ap]m) ?$/;
// After a 24-hour time, the German "am" means "on".
const TRAILING_PERIOD = new RegExp(`^ ?(${PERIOD})`, 'u');
const HOUR_WORD = '(?:h|時|时|点|點|시|uhr|час\\p{L}*|гадзін\\p{L}*|годин\\p{L}*|giờ)';
const MINUTE_WORD = '(?:分|분|min|m|мин\\p{L}*|хвіл\\p{L}*|хвил\\p{L}*)';

/** Each captures the hour, then perhaps minutes, seconds and their fraction. The first that matches is taken. */
const TIMES = [
  /(?<![\d:+])(\d{1,2}) ?: ?(\d\d)(?::(\d\d)(?:[.,](\d{1,9})(?![\d./]))?)?(?!\d)/u,
  new RegExp(`(?<![\\d.])(\\d{1,2})(?:\\.(\\d\\d))?(?= ?${PERIOD})`, 'u'),
  /(?<=\d{4},? |\d\.\d\d,? |(?:um|kl\.?|klo|at|om|ore|pukul) )(\d{1,2})\.(\d\d)(?:\.(\d\d))?(?![\d./])/u,
  /(?<![\d.])(\d{1,2})\.(\d\d)(?= uhr)/u,
  new RegExp(
    `(?<!\\d)(\\d{1,2}) ?${HOUR_WORD}(?![a-z간間])(?: ?(\\d{1,2})(?![\\d.]) ?${MINUTE_WORD}?(?: ?(\\d{1,2})[秒초])?)?`,
    'u',
  ),
];
const NAMED_TIMES: [RegExp, number][] = [
  [/(?<!\p{L})(?:noon|midday|midi|mittag|mediodia|podne|полдень)(?!\p{L})/u, 12],
  [/(?<!\p{L})(?:midnight|minuit|mitternacht|medianoche|ponoc|полночь)(?!\p{L})/u, 0],
];

/** The abbreviations of zones, by their hours east of UTC. */
const ZONES: [hours: number, names: string][] = [
  [-10, 'hst'],
  [-9, 'akst'],
  [-8, 'pst akdt'],
  [-7, 'mst pdt'],
  [-6, 'mdt'],
  [-5, 'est cdt cot pet'],
  [-4, 'edt clt'],
  [-3, 'brt art adt clst'],
  [0, 'z ut utc gmt wet'],
  [1, 'cet mez west bst wat'],
  [2, 'cest mesz eet sast cat'],
  [3, 'eest msk мск eat trt idt'],
  [5, 'pkt'],
  [7, 'wib ict'],
  [8, 'sgt hkt awst pht myt'],
  [9, 'jst kst'],
  [9.5, 'acst'],
  [10, 'aest'],
  [10.5, 'acdt'],
  [11, 'aedt'],
  [12, 'nzst'],
  [13, 'nzdt'],
  // These depend on the country or the season.
  [Number.NaN, 'cst ist ast gst et ct mt pt'],
];
const ZONE_HOURS = new Map(ZONES.flatMap(([hours, names]) => names.split(' ').map((name) => [name, hours])));
const NUMERIC_ZONE =
  /^ ?\(?(?:(?:gmt|utc) ?([-+])(\d{1,2})(?::?(\d\d))?|([-+])(0\d|1[0-4]):?(00|30|45))(?![\d:])\)?(?: \(.*\))?/;
const NAMED_ZONE = /^ ?(?:uhr )?\(?(\p{L}{1,4})(?!\p{L})\)?/u;

/** The time of day in a folded text. */
export function clockIn(text: string): Clock | undefined {
  for (const pattern of TIMES) {
    const match = pattern.exec(text);
    if (match) return clockAt(text, match);
  }
  const [pattern, hour = 0] = NAMED_TIMES.find(([named]) => named.test(text)) ?? [];
  return pattern && { ms: hour * 60 * MINUTE, rest: text.replace(pattern, ' ') };
}

function clockAt(text: string, match: RegExpExecArray): Clock {
  const [hour = 0, minute = 0, second = 0] = match.slice(1, 4).map((part) => Number(part ?? 0));
  const before = text.slice(0, match.index);
  const after = text.slice(match.index + match[0].length);
  const period = (TRAILING_PERIOD.exec(after) ?? LEADING_PERIOD.exec(before))?.[1];
  const hours = period && hour <= 12 ? (hour % 12) + (IS_PM.test(period) ? 12 : 0) : hour;
  const exists = (hours < 24 || (hours === 24 && minute + second === 0)) && minute < 60 && second < 60;
  const ms = (hours * 60 + minute) * MINUTE + second * 1000 + Number((match[4] ?? '').padEnd(3, '0').slice(0, 3));
  // In "10:00-11:00" the second time is an end, not an offset.
  const end = match[3] ? undefined : /^ ?[-–] ?(\d\d?):\d\d/.exec(after);
  const isRange = end && Number(end[1]) >= hours;
  const { rest, ...zone } = zoneIn(isRange ? after.slice(end[0].length) : after.replace(TRAILING_PERIOD, ''));
  return { ms: exists ? ms : Number.NaN, ...zone, rest: `${before.replace(LEADING_PERIOD, '')} ${rest}` };
}

function zoneIn(text: string): Omit<Clock, 'ms'> {
  const numeric = NUMERIC_ZONE.exec(text);
  if (numeric) {
    const [sign, hours, minutes] = numeric.slice(numeric[1] ? 1 : 4);
    const offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes ?? 0));
    return { offset, rest: text.slice(numeric[0].length) };
  }
  const [written = '', name = ''] = NAMED_ZONE.exec(text) ?? [];
  const hours = ZONE_HOURS.get(name);
  if (hours === undefined) return { rest: text };
  const rest = text.slice(written.length);
  return Number.isNaN(hours) ? { unclearZone: name, rest } : { offset: hours * 60, rest };
}

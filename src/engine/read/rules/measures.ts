const SECONDS_IN = { d: 86_400, h: 3600, m: 60, s: 1 } as const;
const ISO_DURATION = /^P(?:0+Y)?(?:0+M)?(?:([\d.]+)D)?T?(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?$/i;
const UNITS: [keyof typeof SECONDS_IN, RegExp][] = [
  ['d', /^(d|days?|tage?|jours?|d[ií]as?|giorn[oi]|dag(en)?|дн\p{L}*|日|天)$/u],
  [
    'h',
    /^(h|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|u|uur|uren|t|tim\p{L}*|godz\p{L}*|ч\p{L}*|時間|小[时時]|시간)$/u,
  ],
  ['m', /^(m|mn|min\p{L}*|perc|dk|dakika|мин\p{L}*|分[钟鐘]?|분)$/u],
  ['s', /^(s|se[ckg]s?|se[ckg][uo]nd\p{L}*|сек\p{L}*|秒|초)$/u],
];
const AMOUNT = /(\d+(?:[.,]\d+)?(?![/\d]))?\s*(?:(\d)\/(\d))?(?<=\d\s*)\s*(\p{L}*)/gu;

/** The length of time in `PT1H30M`, "1 hr 30 mins", "1h30" or "1:30:00". A range counts as its upper end. */
export function secondsIn(text: string): number | undefined {
  const iso = ISO_DURATION.exec(text.trim());
  if (iso?.slice(1).some(Boolean)) {
    return Object.values(SECONDS_IN).reduce<number>((sum, unit, index) => sum + unit * Number(iso[index + 1] ?? 0), 0);
  }
  const clock = /^(\d+):(\d\d):(\d\d)$/.exec(text.trim());
  if (clock) return Number(clock[1]) * 3600 + Number(clock[2]) * 60 + Number(clock[3]);
  let total: number | undefined;
  let previous = Number.POSITIVE_INFINITY;
  const spelled = text.replace(/[¼-¾⅐-⅞]/g, (fraction) => ` ${fraction.normalize('NFKC').replace('⁄', '/')}`);
  for (const [, digits = '', over = 0, under = 1, word = ''] of spelled.toLowerCase().matchAll(AMOUNT)) {
    const name = UNITS.find(([, pattern]) => pattern.test(word))?.[0] ?? (!word && previous === 3600 && 'm');
    if (!name) continue;
    // A unit that comes again starts a second length of time, and the text does not say which is meant.
    if (SECONDS_IN[name] >= previous) return undefined;
    previous = SECONDS_IN[name];
    total = (total ?? 0) + (Number(digits.replace(',', '.')) + Number(over) / Number(under)) * previous;
  }
  return total;
}

/** The first number in a text, as the text writes it. A range of counts, like one of times, counts as its upper end. */
export function firstNumber(text: string): string | undefined {
  const [, least, most] = /^[^\d\p{Sc}]*(\d{1,2}) ?(?:[-–]|to|bis|à) ?(\d{1,2})[^\d\p{Sc}]*$/u.exec(text) ?? [];
  if (Number(least) < Number(most)) return most;
  return /\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3}(?!\d))*/.exec(text)?.[0];
}

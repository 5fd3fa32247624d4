const NOT_PLAIN = /[^ -~]| {2}/;
const INVISIBLE = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
const OTHER_DIGIT = /(?![0-9])\p{Nd}/gu;
const DIGIT = /\p{Nd}/u;
const VARIANTS: Record<string, string> = {
  '−': '-',
  '‐': '-',
  '‑': '-',
  '－': '-',
  '٫': '.',
  '٬': "'",
  '’': "'",
  '，': ',',
  '．': '.',
  '：': ':',
  '／': '/',
  '＄': '$',
};
const VARIANT = new RegExp(`[${Object.keys(VARIANTS).join('')}]`, 'g');

/** One kind of space, ASCII digits and separators, and no direction marks. */
export function plain(text: string): string {
  if (!NOT_PLAIN.test(text)) return text.trim();
  return text
    .replace(INVISIBLE, '')
    .replace(/\s+/g, ' ')
    .replace(OTHER_DIGIT, digitValue)
    .replace(VARIANT, (variant) => VARIANTS[variant] ?? variant)
    .trim();
}

/** Unicode keeps each script's digits together, from zero to nine. */
function digitValue(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** For comparing words: lower case, without Latin, Greek or Cyrillic accents. */
export function folded(text: string): string {
  const lower = text.toLowerCase();
  if (!NOT_PLAIN.test(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ı', 'i')
    .normalize('NFC');
}

/** `compute`, run once for each key. Keys come from pages, so the memory is bounded. */
export function rememberedByText<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (values.has(key)) return values.get(key) as Value;
    if (values.size >= 2000) values.clear();
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}

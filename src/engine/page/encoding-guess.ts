import type { Buffer } from 'node:buffer';

type Decode = (bytes: Buffer, encoding: string) => string;

const KANA = /[\u3041-\u3093\u30a1-\u30f6]/g;
const RUSSIAN = /[оеаинтсрвл]/g;
const CHINESE = '的一是不了在人有我他中大上和要以就出也你可生能而子那得下自之年作用品文新日月';

/** An encoding, the commonest letters of the texts that use it, and the share of such a text that they make up. */
const HABITS: [encoding: string, common: RegExp, share: number][] = [
  ['shift_jis', KANA, 0.5],
  ['euc-jp', KANA, 0.5],
  ['euc-kr', /[이다는의에을를가하고지기로한서사은리도자시니대인수정]/g, 0.3],
  ['gbk', new RegExp(`[${CHINESE}这个们来为国说时会对产网，。]`, 'g'), 0.25],
  ['big5', new RegExp(`[${CHINESE}這個們來為國說時會對產網，。]`, 'g'), 0.25],
  ['windows-1251', RUSSIAN, 0.65],
  ['koi8-r', RUSSIAN, 0.65],
  ['windows-1253', /[αοιετνησςρ]/g, 0.62],
  ['windows-1255', /[יוהלרמתאב]/g, 0.68],
  ['windows-1256', /[اليمونرتب]/g, 0.65],
  ['windows-874', /[านรอกเงมยล]/g, 0.5],
];
/** Latin letters say little about their code page, so the page's language decides. */
const LATIN: [languages: RegExp, encoding: string][] = [
  [/^(?:pl|cs|sk|hu|sl|hr|ro|bs)$/, 'windows-1250'],
  [/^(?:tr|az)$/, 'windows-1254'],
  [/^(?:lt|lv|et)$/, 'windows-1257'],
];
const SAMPLE_BYTES = 32 * 1024;
const FEWEST_LETTERS = 6;

/** The likeliest encoding of bytes that declare none. As in browsers, windows-1252 is what is left. */
export function guessEncoding(buffer: Buffer, decode: Decode): string {
  if (buffer.includes('\x1b$B')) return 'iso-2022-jp';
  const start = Math.max(
    0,
    buffer.findIndex((byte) => byte > 0x7f),
  );
  const sample = buffer.subarray(start, start + SAMPLE_BYTES);
  if (isMostlyUtf8(sample.toString('utf8'))) return 'utf-8';
  const guesses = isLatin(sample)
    ? []
    : HABITS.map(([encoding, common, share]) => ({ encoding, fit: shareOf(decode(sample, encoding), common) / share }));
  const [best] = guesses.sort((a, b) => b.fit - a.fit);
  if (best && best.fit > 0.5) return best.encoding;
  const language = /<html[^>]{0,200}\slang=["']?([a-z]{2})\b/i.exec(buffer.toString('latin1', 0, 1024))?.[1] ?? '';
  return LATIN.find(([languages]) => languages.test(language.toLowerCase()))?.[1] ?? 'windows-1252';
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

const NOT_ASCII = /[\u0080-\uffff]/g;
const UNDECODED = /\ufffd/g;

/** A few stray bytes, or a reply cut off within a character, leave it UTF-8. */
function isMostlyUtf8(text: string): boolean {
  return count(text, NOT_ASCII) >= 3 * count(text, UNDECODED);
}

/** Accented letters stand among plain ones, while other scripts make runs of high bytes. */
function isLatin(sample: Buffer): boolean {
  const text = sample.toString('latin1');
  const high = count(text, NOT_ASCII);
  const inRuns = (text.match(/[\u0080-\u00ff]{3,}|(?:[\u0080-\u00ff][@-~]){3,}/g) ?? []).join('');
  return high < FEWEST_LETTERS || count(inRuns, NOT_ASCII) < high / 2;
}

function shareOf(text: string, common: RegExp): number {
  return (count(text, common) - 2 * count(text, UNDECODED)) / Math.max(1, count(text, NOT_ASCII));
}

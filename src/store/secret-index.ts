/** Shorter secrets are pieces of too many innocent words to be looked for. */
export const SHORTEST_SECRET = 4;
/** Below this length, only a whole word counts. */
const WORD_BELOW = 8;
const PLACEHOLDER = /\{\{secret:[\w.-]*\}\}/y;
const BRACE = '{'.charCodeAt(0);
const LETTER = /[\p{L}\p{N}]/u;

/** A secret such as `teapot`, which a page may well have as data. */
export function isWord(secret: string): boolean {
  return /^\p{L}\p{Ll}{1,13}$/u.test(secret);
}

/** Finds any of many secrets in one pass over a text, however many there are. */
export interface SecretIndex {
  /** A secret stays until it has been deleted as often as it was added. */
  add(secret: string, placeholder: string): void;
  delete(secret: string): void;
  /** `isSpared` says which of the secrets that are words to leave as they are. */
  replace(text: string, isSpared?: (word: string) => boolean): string;
}

export function createSecretIndex(): SecretIndex {
  /** By the hash of their first characters. */
  const buckets = new Array<Map<string, { placeholder: string; holders: number }> | undefined>(2 ** 16);

  function longestAt(
    text: string,
    at: number,
    isSpared?: (word: string) => boolean,
  ): [secret: string, placeholder: string] | undefined {
    let best: [string, string] | undefined;
    for (const [secret, { placeholder }] of buckets[hashAt(text, at)] ?? []) {
      if (secret.length <= (best?.[0].length ?? 0) || !text.startsWith(secret, at)) continue;
      // In an address, `%20` stands between words.
      const before = text.slice(Math.max(0, at - 3), at).replace(/%[\da-f]{2}$/i, ' ');
      const after = text.slice(at + secret.length, at + secret.length + 2);
      const withinWord = LETTER.test(before.slice(-1)) || LETTER.test(after.charAt(0));
      const isMeant = isWord(secret)
        ? !withinWord && !/\p{L}[-_]$/u.test(before) && !/^[-_][\p{L}\p{N}]/u.test(after) && !isSpared?.(secret)
        : secret.length >= WORD_BELOW || !withinWord;
      if (isMeant) best = [secret, placeholder];
    }
    return best;
  }

  return {
    add(secret, placeholder) {
      const bucket = buckets[hashAt(secret, 0)] ?? new Map();
      buckets[hashAt(secret, 0)] = bucket.set(secret, { placeholder, holders: (bucket.get(secret)?.holders ?? 0) + 1 });
    },
    delete(secret) {
      const bucket = buckets[hashAt(secret, 0)];
      const entry = bucket?.get(secret);
      if (entry && --entry.holders === 0) bucket?.delete(secret);
      if (bucket?.size === 0) buckets[hashAt(secret, 0)] = undefined;
    },
    replace(text, isSpared) {
      let result = '';
      let copied = 0;
      for (let at = 0; at <= text.length - SHORTEST_SECRET; at++) {
        if (text.charCodeAt(at) === BRACE) {
          // A text may be redacted twice, and a password may be the word "secret".
          PLACEHOLDER.lastIndex = at;
          if (PLACEHOLDER.test(text)) at = PLACEHOLDER.lastIndex - 1;
        }
        const found = buckets[hashAt(text, at)] && longestAt(text, at, isSpared);
        if (!found) continue;
        result += text.slice(copied, at) + found[1];
        copied = at + found[0].length;
        at = copied - 1;
      }
      return copied === 0 ? text : result + text.slice(copied);
    },
  };
}

function hashAt(text: string, at: number): number {
  const firstPair = (text.charCodeAt(at) << 5) ^ text.charCodeAt(at + 1);
  const secondPair = (text.charCodeAt(at + 2) << 5) ^ text.charCodeAt(at + 3);
  return (firstPair * 67 + secondPair) & 0xffff;
}

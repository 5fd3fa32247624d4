// A PDF places glyphs, so right-to-left text comes in the order in which it is seen, and in the forms that were drawn.

const LETTERS = '\\p{Script=Arabic}\\p{Script=Hebrew}\\p{Script=Syriac}\\p{Script=Thaana}';
const RIGHT_TO_LEFT = new RegExp(`(?!\\p{Nd})[${LETTERS}]`, 'gu');
const OTHER_LETTER = `(?![${LETTERS}])\\p{L}`;
/** Numbers, and words of other scripts with what stands between them, run left to right in any line. */
const FORWARD_RUN = new RegExp(
  `(${OTHER_LETTER}(?:[^${LETTERS}]*(?:${OTHER_LETTER}|\\d))?|\\p{Sc}?\\p{Nd}+(?:[.,:/٫٬-]\\p{Nd}+)*%?)`,
  'u',
);
const BACKWARD_RUN = new RegExp(`[${LETTERS}](?:(?:(?!${OTHER_LETTER}).)*[${LETTERS}])?\\p{M}*`, 'gu');
const PRESENTATION_FORMS = /[\ufb1d-\ufdff\ufe70-\ufefc]/g;
const MIRRORED: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[' };

/** The share of a text's letters that run from right to left. */
export function rightToLeftShare(text: string): number {
  const backward = text.match(RIGHT_TO_LEFT)?.length;
  return backward ? backward / (text.match(/\p{L}/gu)?.length ?? 1) : 0;
}

/** Right-to-left text as it is seen from left to right, or the other way round. */
export function flipped(text: string): string {
  const parts = text
    .split(FORWARD_RUN)
    .map((part, at) => (at % 2 ? part : (part.match(/\P{M}\p{M}*|\p{M}+/gu) ?? []).reverse().join('')));
  return parts.reverse().join('');
}

/** A line that is given from left to right, in the order in which it is read and in ordinary letters. */
export function asRead(seen: string, onRightToLeftPage: boolean): string {
  const share = rightToLeftShare(seen);
  if (!share) return seen;
  const text = share > (onRightToLeftPage ? 0.2 : 0.5) ? flipped(seen) : seen.replace(BACKWARD_RUN, flipped);
  // Some programs name a bracket by its shape, and others by its meaning.
  const isMirrored = /^[^([]*[)\]].*[([]/.test(text);
  return (isMirrored ? text.replace(/[()[\]]/g, (bracket) => MIRRORED[bracket] as string) : text).replace(
    PRESENTATION_FORMS,
    (form) => form.normalize('NFKC'),
  );
}

import type { Way } from '../../contracts/rule.js';
import { rememberedByText } from '../page/values/plain.js';
import { textKey } from '../read/rules/keys.js';
import { shownIn } from './inventory.js';
import { likenessOf } from './names.js';
import type { Lesson, Subject } from './wanted.js';

const wordsOf = rememberedByText((text): string => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' '));

/** Whether a way goes by words of another field's value, such as "after Oak Kite", which the next page will not have. */
export function leansOnValue({ label, after, before }: Way, lessons: Lesson[], { field }: Subject): boolean {
  const isValue = (anchor: string | undefined, side: 'endsWith' | 'startsWith'): boolean => {
    const words = wordsOf(anchor ?? '');
    if (!anchor || !/\p{L}{3}/u.test(words) || /[:：]\s*$/.test(anchor)) return false;
    const isGiven = lessons.some(({ others = [] }) =>
      others.some((value) => value.length < 200 && ` ${wordsOf(value)} `[side](` ${words} `)),
    );
    const isOnAll = (): boolean =>
      lessons.length > 1 && lessons.every(({ scope }) => shownIn(scope).text.includes(textKey(anchor)));
    return isGiven && likenessOf(anchor, field) < 0.5 && !isOnAll();
  };
  return isValue(label, 'endsWith') || isValue(after, 'endsWith') || isValue(before, 'startsWith');
}

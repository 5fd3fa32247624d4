import type { Way } from '../../contracts/rule.js';
import { first } from '../page/css/select.js';
import { rawTextOf } from '../page/text.js';
import { TICK_BOX } from '../page/ticks.js';
import { elementsAt } from '../read/rules/elements.js';
import { isJson } from '../read/rules/scope.js';
import { hooksOf } from './hooks.js';
import { shownIn } from './inventory.js';
import { likenessOf, stemmed } from './names.js';
import type { Lesson, Subject } from './wanted.js';

/** A yes or no that a page shows by having a badge or a button at all. Only a name can tell that from chance. */
export function presenceWays(lessons: Lesson[], { field }: Subject): Way[] {
  const answers = new Set(lessons.map(({ items }) => items[0]?.value));
  return lessons.flatMap(({ scope, items: [item] }) => {
    if (!item || isJson(scope)) return [];
    const shown = shownIn(scope);
    const name = stemmed(field.name)
      .replace(/^(?:is|has) /, '')
      .replaceAll(' ', '');
    const as: Way['as'] = item.value ? 'present' : 'missing';
    // A mark on a page whose answer is no could as well be on every page, unless a page that lacks it says yes.
    if (!item.value && answers.size < 2) return [];
    return shown.elements.flatMap((element) => {
      // A cell, a control or its caption is there for a no as well.
      const isSlot = /^(?:td|th|dd|dt|label|input)$/.test(element.name) || first(element, TICK_BOX);
      if (isSlot && answers.size < 2) return [];
      const [start = 0, end = 0] = shown.spans.get(element) ?? [];
      const saysIt = end - start <= name.length + 12 && shown.text.slice(start, end).includes(name);
      const states = (element.attribs.class?.match(/(?<=^|\s)[a-z][\w-]*(?=\s|$)/gi) ?? []).map((each) => `.${each}`);
      return [...new Set([...hooksOf(element).map(({ css }) => css), ...states])].flatMap((css) => {
        const likeness = likenessOf(css, field);
        if (likeness >= (answers.size > 1 ? 0.4 : 0.8)) return { css, as };
        if (!saysIt || answers.size < 2 || !/^[.#[]/.test(css)) return [];
        // The same kind of badge may say "Sold" on another page. One that every example has once says its answer in words.
        const words = /^[^"\\\n]+$/.exec(rawTextOf(element).trim())?.[0];
        const isOnAll = lessons.every((lesson) => elementsAt({ css }, lesson.scope).length === 1);
        return isOnAll ? [] : { css: words ? `${css}:contains("${words}")` : css, as };
      });
    });
  });
}

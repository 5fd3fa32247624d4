import type { Way } from '../../contracts/rule.js';
import type { Element } from '../page/dom.js';
import { namesOf } from '../page/text.js';
import { elementsAt } from '../read/rules/elements.js';
import { isJson, isRow } from '../read/rules/scope.js';
import { plainSense, signOf } from '../read/rules/signs.js';
import { elementWays } from './element-ways.js';
import { shownIn } from './inventory.js';
import { likenessOf, nameOf } from './names.js';
import type { Lesson, Subject } from './wanted.js';

const MOST = { places: 60, characters: 24 } as const;
/** A yes or no that a cell shows by a tick, an icon or a blank. */
export function signWays(lessons: Lesson[], subject: Subject): Way[] {
  const shown = lessons.filter(({ items, scope }) => items.length && !isJson(scope));
  const { scope } = shown.find(({ items }) => items[0]?.value) ?? shown[0] ?? {};
  if (!scope) return [];
  const { elements, spans } = shownIn(scope);
  const isPlace = (element: Element): boolean => {
    const [start = 0, end = 0] = spans.get(element) ?? [];
    if (end - start > MOST.characters) return false;
    const isSlot =
      isRow(scope) || /^(?:td|dd)$/.test(element.name) || likenessOf(namesOf(element), subject.field) > 0.5;
    const sign = signOf(element);
    return isSlot ? isWordless(sign) || plainSense(sign) !== undefined : plainSense(sign) !== undefined;
  };
  return elements
    .filter(isPlace)
    .slice(0, MOST.places)
    .flatMap((element) => elementWays(element, scope, subject.field, false))
    .flatMap((way) => {
      const signs = signsAt(way, shown, subject);
      return signs ? { ...way, as: 'sign' as const, ...signs } : [];
    });
}

function isWordless(sign: string): boolean {
  return sign.startsWith('<') || !/[\p{L}\p{N}]{2}/u.test(sign);
}

/** The signs that stand for yes and for no in a place, if the examples keep to one of each. */
function signsAt(way: Way, lessons: Lesson[], subject: Subject): Pick<Way, 'yes' | 'no'> | undefined {
  const signs = new Map<boolean, string>();
  for (const { scope, items } of lessons) {
    const [element, other] = elementsAt(way, scope);
    if (!element || other) return undefined;
    const [sign, answer] = [signOf(element), items[0]?.value === true];
    const isMeant = plainSense(sign) === answer || (isWordless(sign) && (signs.get(answer) ?? sign) === sign);
    if (!isMeant) return undefined;
    signs.set(answer, sign);
  }
  const [yes, no] = [signs.get(true), signs.get(false)];
  if (yes === no) return undefined;
  if (signs.size > 1) return { yes, no };
  // With one answer alone, any icon or blank would fit.
  const sign = yes ?? no ?? '';
  if (yes === '' || (plainSense(sign) === undefined && nameOf(way, subject) < 0.8)) return undefined;
  if (yes === undefined) return { no };
  return { yes, ...(isWordless(yes) && !subject.field.optional && { no: '' }) };
}

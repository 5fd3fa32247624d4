import { siblingOf } from '../../page/css/query.js';
import { type Element, isElement } from '../../page/dom.js';
import { classesOf, isUnseen, namesOf, textOf } from '../../page/text.js';

const APART_NAME =
  /related|recommend|similar|popular|trending|featured|sponsor|promo|suggest|recently|upsell|cross-?sell/i;

const APART_HEADING = new RegExp(
  [
    APART_NAME.source,
    'also (like|bought|viewed)|might like|most (read|viewed)|(best|top) ?sell|\\bpicks\\b|see also|more from',
    'interessieren|gefallen|empf[eo]hl|ähnlich|beliebt|meistgelesen|aimerez|similaires|recommand|populaires|aussi',
    'también|relacionad|recomend|destacad|piacert|correlat|consigliat|gerelateerd|aanbevolen|polecan|podobn',
    'похож|рекоменд|популярн|おすすめ|関連|人気|推荐|相关|热门|추천',
  ].join('|'),
  'i',
);

/** Class names without those that only count or mark a state. */
export function kindsOf(element: Element): string[] {
  return classesOf(element).filter(
    (name) => !/^(odd|even|alt|first|last|active|selected|current|row[01])$|\d{2,}$/.test(name),
  );
}

/** Where its heading could be: its first element, and the one before it. */
function headingPlaces(container: Element): (Element | undefined)[] {
  let before = siblingOf(container, 'prev');
  while (before && isUnseen(before)) before = siblingOf(before, 'prev');
  return [container.children.find((child): child is Element => isElement(child) && !isUnseen(child)), before];
}

export function headingOf(container: Element): Element | undefined {
  return headingPlaces(container).find((heading) => heading && /^h[2-6]$/.test(heading.name));
}

/** Under a name or a heading such as "You may also like". */
export function standsApart(container: Element): boolean {
  if (APART_NAME.test(namesOf(container))) return true;
  return headingPlaces(container).some(
    (heading) => heading && /^(h[1-6]|header)$/.test(heading.name) && APART_HEADING.test(textOf(heading).slice(0, 80)),
  );
}

import { type Element, memoize } from '../page/dom.js';
import { classesOf } from '../page/text.js';

/** A simple selector for an element, and how likely it is to mean the same on other pages. */
export interface Hook {
  css: string;
  weight: number;
}

/** Higher is likelier to hold on other pages, and through a redesign. */
const WEIGHT = {
  itemprop: 0.9,
  named: 0.8,
  id: 0.75,
  class: 0.65,
  stem: 0.55,
  flag: 0.5,
  link: 0.4,
  style: 0.25,
  tag: 0.15,
} as const;
const TAG_WEIGHT: Record<string, number> = {
  h1: 0.9,
  title: 0.45,
  time: 0.5,
  article: 0.45,
  main: 0.45,
  address: 0.4,
  h2: 0.25,
};

/** Attributes whose value names the element's job. */
const NAMING =
  /^(?:property|name|rel|role|for|slot|data-(?:test|qa|cy|automation|component|field|role|hook|module|el|type|name|label|th|ui)[\w-]*)$/;
const IDENTIFIER = /^-?[a-z_][\w-]*$/i;
/** Says how the element is just now, or on just this page. */
const STATE =
  /^(?:(?:is|has|js|ng)-.*|active|selected|current|open|closed|odd|even|first|last|hover|focus|loaded|lazy\w*|(?:category|tag|status|format)-.*)$/;
/** Says how the element looks, which it has in common with much else. */
const STYLE =
  /^(?:tw-.*|-?[mp][trblxyse]?-.*|(?:w|h|d|col|row|flex|grid|gap|font|bg|border|align|justify|items|leading|rounded|max|min|space|float|pull)(?:-.*)?|text-(?:\w{1,3}|left|right|center|base|muted|\w+-\d+)|clear\w*|left|right|center|bold|small|large|block|inline|relative|absolute|hidden|container|wrapper|ui)$/;

/** Made by a build tool or from a record's number, and so different after the next build or on the next page. */
export function isGenerated(name: string): boolean {
  return (
    name
      .split(/[-_]+/)
      .some(
        (part) =>
          /\d{3}|\d[a-z]+\d|^(?=.*\d[a-z])[a-z\d]{5,}$/i.test(part) ||
          /^(?=.{5,8}$)(?:[a-z]*[A-Z]+[a-z]?){3,}[a-z]*$/.test(part),
      ) || /^(?:css|sc|jsx|svelte|emotion)-|__(?=.*[A-Z\d])(?![a-z]+(?:[A-Z][a-z]{2,}|\d)$)[\w-]{5}$/.test(name)
  );
}

/** The part of `Price_amount__x7Kq2` or `post-1043` that stays. */
function stemOf(name: string): string | undefined {
  const stem =
    /^([a-z][a-z_-]{3,}?[-_]+)[a-z\d_-]*$/i.exec(name) &&
    name.replace(/(?<=[-_])[^-_]*[\dA-Z][^-_]*(?:[-_]\w{1,3})?$/, '');
  return stem && stem !== name && !isGenerated(stem) ? stem : undefined;
}

function classHook(name: string): Hook[] {
  if (!IDENTIFIER.test(name) || STATE.test(name)) return [];
  if (STYLE.test(name)) return [{ css: `.${name}`, weight: WEIGHT.style }];
  if (!isGenerated(name))
    return [
      { css: `.${name}`, weight: /-\d+$/.test(name) ? WEIGHT.style : /\d$/.test(name) ? WEIGHT.flag : WEIGHT.class },
    ];
  const stem = stemOf(name);
  return [stem ? { css: `[class*="${stem}"]`, weight: WEIGHT.stem } : { css: `.${name}`, weight: WEIGHT.style }];
}

function attributeHook(name: string, value: string, tag: string): Hook[] {
  if (name === 'id') {
    // A framework may number the boxes around a control, and put the control's own name last.
    const ending = /(?<=\d.*)[_:-][a-z]{3,}[a-z\d]?$/i.exec(value)?.[0];
    if (ending && !isGenerated(ending) && /^[a-z]+\d+[_:]|[_:][a-z]+\d+[_:]/i.test(value))
      return [{ css: `[id$="${ending}"]`, weight: WEIGHT.id }];
    if (IDENTIFIER.test(value) && !isGenerated(value))
      return [{ css: `#${value}`, weight: /\d$/.test(value) ? WEIGHT.style : WEIGHT.id }];
    const stem = stemOf(value);
    return stem ? [{ css: `[id^="${stem}"]`, weight: WEIGHT.flag }] : [];
  }
  if (name === 'href' && tag === 'a') return linkHook(value);
  const isPlain = /^[\p{L}\w :./-]{1,60}$/u.test(value) && !isGenerated(value);
  if (name === 'itemprop' && isPlain) return [{ css: `[itemprop="${value}"]`, weight: WEIGHT.itemprop }];
  if (NAMING.test(name) && isPlain && !/^no(?:follow|opener|referrer)|^\d+$/.test(value)) {
    return [{ css: `${/^(?:meta|link|input|a)$/.test(tag) ? tag : ''}[${name}="${value}"]`, weight: WEIGHT.named }];
  }
  return /^data-[a-z-]+$/.test(name) && !value && !name.startsWith('data-v-')
    ? [{ css: `[${name}]`, weight: WEIGHT.flag }]
    : [];
}

/** Links to things of one kind share a folder: `/tag/`, `/authors/`. */
function linkHook(href: string): Hook[] {
  const folder = /^(?:(?:https?:)?\/\/[^/]+)?(?:\/[a-z]{2}(?:-[a-z]{2})?(?=\/[^/]+\/.))?(\/[a-z_-]{1,20}\/)[^/]/i.exec(
    href,
  )?.[1];
  const hook = folder ?? /^(?:mailto|tel):/.exec(href)?.[0];
  return hook ? [{ css: `a[href*="${hook}"]`, weight: WEIGHT.link }] : [];
}

export function tagOf({ name }: Element): string {
  return IDENTIFIER.test(name) ? name : '*';
}

/** An element's simple selectors, the most lasting first. Its tag is always among them. */
export const hooksOf = memoize((element: Element): Hook[] =>
  [
    ...Object.entries(element.attribs).flatMap(([name, value]) => attributeHook(name, value, element.name)),
    ...classesOf(element).flatMap(classHook),
    {
      css: tagOf(element),
      weight: TAG_WEIGHT[element.name] ?? (element.name.includes('-') ? WEIGHT.class : WEIGHT.tag),
    },
  ].sort((a, b) => b.weight - a.weight),
);

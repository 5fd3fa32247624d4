import { type Element, memoize } from '../page/dom.js';
import { classesOf } from '../page/text.js';

/** What a simple selector may go by. Those that are likelier to hold on other pages come first. */
const KINDS = ['itemprop', 'named', 'id', 'class', 'stem', 'flag', 'meaningful', 'link', 'style', 'tag'] as const;

/** A simple selector for an element. */
export interface Hook {
  css: string;
  kind: (typeof KINDS)[number];
}

/** Tags that say what an element is for. */
const MEANINGFUL = /^(?:title|time|article|main|address)$/;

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
  if (STYLE.test(name)) return [{ css: `.${name}`, kind: 'style' }];
  if (!isGenerated(name))
    return [{ css: `.${name}`, kind: /-\d+$/.test(name) ? 'style' : /\d$/.test(name) ? 'flag' : 'class' }];
  const stem = stemOf(name);
  return [stem ? { css: `[class*="${stem}"]`, kind: 'stem' } : { css: `.${name}`, kind: 'style' }];
}

function attributeHook(name: string, value: string, tag: string): Hook[] {
  if (name === 'id') {
    // A framework may number the boxes around a control, and put the control's own name last.
    const ending = /(?<=\d.*)[_:-][a-z]{3,}[a-z\d]?$/i.exec(value)?.[0];
    if (ending && !isGenerated(ending) && /^[a-z]+\d+[_:]|[_:][a-z]+\d+[_:]/i.test(value))
      return [{ css: `[id$="${ending}"]`, kind: 'id' }];
    if (IDENTIFIER.test(value) && !isGenerated(value))
      return [{ css: `#${value}`, kind: /\d$/.test(value) ? 'style' : 'id' }];
    const stem = stemOf(value);
    return stem ? [{ css: `[id^="${stem}"]`, kind: 'flag' }] : [];
  }
  if (name === 'href' && tag === 'a') return linkHook(value);
  const isPlain = /^[\p{L}\w :./-]{1,60}$/u.test(value) && !isGenerated(value);
  if (name === 'itemprop' && isPlain) return [{ css: `[itemprop="${value}"]`, kind: 'itemprop' }];
  if (NAMING.test(name) && isPlain && !/^no(?:follow|opener|referrer)|^\d+$/.test(value)) {
    return [{ css: `${/^(?:meta|link|input|a)$/.test(tag) ? tag : ''}[${name}="${value}"]`, kind: 'named' }];
  }
  return /^data-[a-z-]+$/.test(name) && !value && !name.startsWith('data-v-')
    ? [{ css: `[${name}]`, kind: 'flag' }]
    : [];
}

/** Links to things of one kind share a folder: `/tag/`, `/authors/`. */
function linkHook(href: string): Hook[] {
  const folder = /^(?:(?:https?:)?\/\/[^/]+)?(?:\/[a-z]{2}(?:-[a-z]{2})?(?=\/[^/]+\/.))?(\/[a-z_-]{1,20}\/)[^/]/i.exec(
    href,
  )?.[1];
  const hook = folder ?? /^(?:mailto|tel):/.exec(href)?.[0];
  return hook ? [{ css: `a[href*="${hook}"]`, kind: 'link' }] : [];
}

function kindOfTag(name: string): Hook['kind'] {
  return name === 'h1' ? 'named' : name.includes('-') ? 'class' : MEANINGFUL.test(name) ? 'meaningful' : 'tag';
}

/** It is at least as lasting as one of this kind. */
export function isAtLeast({ kind }: Hook, least: Hook['kind']): boolean {
  return KINDS.indexOf(kind) <= KINDS.indexOf(least);
}

export function tagOf({ name }: Element): string {
  return IDENTIFIER.test(name) ? name : '*';
}

/** An element's simple selectors, the most lasting first. Its tag is always among them. */
export const hooksOf = memoize((element: Element): Hook[] =>
  (
    [
      ...Object.entries(element.attribs).flatMap(([name, value]) => attributeHook(name, value, element.name)),
      ...classesOf(element).flatMap(classHook),
      {
        css: tagOf(element),
        kind: kindOfTag(element.name),
      },
    ] satisfies Hook[]
  ).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)),
);

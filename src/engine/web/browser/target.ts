import type { ElementHandle, Frame, FrameLocator, Locator, Page } from 'playwright-core';
import {
  fillPlaceholders,
  hasQuery,
  type PageState,
  type StepScope,
  type Target,
  withPlaceholders,
} from '../../../contracts/steps.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { isNavigation } from './errors.js';
import { type Marks, marksOf } from './in-page/describe.js';

type Inputs = StepScope['inputs'];
type Role = Parameters<Page['getByRole']>[0];

/** Every element that fits the target, shown or not. */
export function locate(page: Page, target: Target, inputs: Inputs): Locator {
  const text = (value: string): string => fillPlaceholders(value, { inputs });
  // The prefix keeps the text from being read as XPath or as another of Playwright's selector languages.
  const css = (value: string): string => `css=${fillPlaceholders(value, { inputs, escape: cssEscaped })}`;
  const { role, name, label, placeholder, within, frames = [] } = target;
  const exact = !target.partial;
  const frame = frames.reduce<Page | FrameLocator>((outer, each) => outer.frameLocator(css(each)), page);
  const has = within?.text === undefined ? undefined : frame.getByText(text(within.text), { exact: true });
  const scope = within ? frame.locator(css(within.css), { has }) : frame;
  const parts = [
    role !== undefined && scope.getByRole(role as Role, name === undefined ? {} : { name: text(name), exact }),
    label !== undefined && scope.getByLabel(text(label), { exact }),
    placeholder !== undefined && scope.getByPlaceholder(text(placeholder), { exact }),
    target.text !== undefined && scope.getByText(text(target.text), { exact }),
    target.css !== undefined && scope.locator(css(target.css)),
  ];
  const all = parts.filter((part) => part !== false).reduce((both, part) => both.and(part));
  return target.first ? all.filter({ visible: true }).first() : all;
}

function cssEscaped(value: string): string {
  return value.replace(/[^A-Za-z_]/gu, (sign) => `\\${sign.codePointAt(0)?.toString(16)} `);
}

export async function shows(page: Page, state: PageState, inputs: Inputs): Promise<boolean> {
  const { url, visible = [], absent = [] } = state;
  if (!hasQuery(page.url(), state, inputs)) return false;
  const template =
    url && fillPlaceholders(url, { inputs, escape: (value) => encodeURIComponent(value).replaceAll('%2F', '/') });
  if (template && !(page.url().startsWith('http') && matchTemplate(template, page.url()))) return false;
  const isShown = async (target: Target): Promise<boolean> =>
    (await locate(page, target, inputs).filter({ visible: true }).count()) > 0;
  try {
    for (const target of visible) if (!(await isShown(target))) return false;
    for (const target of absent) if (await isShown(target)) return false;
    return true;
  } catch (error) {
    if (isNavigation(error)) return false;
    throw error;
  }
}

/** The most durable target that finds this element and no other. */
export async function targetOf(locator: Locator, inputs: Inputs): Promise<Target> {
  const element = (await locator.elementHandle()) as ElementHandle<Element>;
  try {
    const frames = await framePath(await element.ownerFrame());
    const marks = await element.evaluate(marksOf);
    const place = frames.length ? { frames } : {};
    for (const candidate of candidates(marks, await roleOf(locator, marks.text), inputs)) {
      const target = { ...candidate, ...place };
      if (await findsOnly(locate(locator.page(), target, inputs), element)) return target;
    }
    return { css: marks.path, ...place };
  } finally {
    await element.dispose().catch(() => {});
  }
}

function* candidates(
  { label, placeholder, text, caption, css, around }: Marks,
  roles: Target[],
  inputs: Inputs,
): Generator<Target> {
  const named = (value: string): string => withPlaceholders(value, inputs);
  const own: Target[] = [
    ...roles.map((target) => (target.name ? { ...target, name: named(target.name) } : target)),
    ...(label ? [{ label: named(label) }] : []),
    ...(placeholder ? [{ placeholder }] : []),
    ...(text ? [{ text: named(text) }] : []),
    ...css.map((each) => ({ css: each })),
  ];
  const best = own.slice(0, 3);
  // "The button in the row that shows the input" is meant even when today's page has only that one row.
  const [row] = around
    .slice(0, 4)
    .flatMap(({ css, texts }) =>
      texts.filter((each) => /^\{\{[\w.]+\}\}$/.test(named(each))).map((each) => ({ css, text: named(each) })),
    );
  if (row) for (const target of best) yield { ...target, within: row };
  if (caption) yield { css: `${caption.box}:has(:text-is(${JSON.stringify(caption.text)}):visible)` };
  yield* own;
  for (const { css, texts } of around) {
    for (const within of [{ css }, ...texts.slice(0, 2).map((each) => ({ css, text: named(each) }))]) {
      for (const target of best) yield { ...target, within };
    }
  }
}

/** Playwright tells an element's role and name only as the end of a line of code. A name that it shortened fits as a part. */
export async function roleOf(locator: Locator, text: string | undefined): Promise<Target[]> {
  const code = String(await locator.normalize().catch(() => ''));
  const call = /getByRole\('(\w+)'(?:, \{ name: '((?:[^'\\]|\\.)*)'[^}]*\})?\)(?:\.(?:first|nth)\(\d*\))?$/;
  const [, role, written] = call.exec(code) ?? [];
  const name = written?.replace(/\\(.)/g, '$1') ?? text;
  return role && name
    ? [
        { role, name },
        { role, name, partial: true },
      ]
    : [];
}

export function findsOnly(locator: Locator, element: ElementHandle<Element>): Promise<boolean> {
  return locator
    .evaluateAll((found, wanted) => {
      const shown =
        found.length > 1 ? found.filter((each) => each.checkVisibility({ visibilityProperty: true })) : found;
      return shown.length === 1 && shown[0] === wanted;
    }, element)
    .catch(() => false);
}

export async function framePath(frame: Frame | null): Promise<string[]> {
  const parent = frame?.parentFrame();
  if (!frame || !parent) return [];
  const element = (await frame.frameElement()) as ElementHandle<Element>;
  const { css, path } = await element.evaluate(marksOf);
  const unique = await Promise.all(css.map((each) => findsOnly(parent.locator(`css=${each}`), element)));
  return [...(await framePath(parent)), css[unique.indexOf(true)] ?? path];
}

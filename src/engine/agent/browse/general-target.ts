import type { Locator, Page } from 'playwright-core';
import type { JsonObject } from '../../../contracts/json.js';
import { fillPlaceholders, type Target } from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { withInputs } from './addresses.js';

const INPUT = /\{\{input\.\w+\}\}/;

/** A target for a ref that would find the same thing for another input, and not only this record's. */
export async function generalTarget(tab: Tab, ref: string, inputs: JsonObject): Promise<Target> {
  const target = await tab.targetOf(ref, inputs);
  const words = target.name ?? target.text ?? '';
  const [input] = INPUT.exec(words) ?? [];
  if (input === words || INPUT.test(target.within?.text ?? '')) return target;
  return (
    (await byAddress(tab, ref, inputs)) ?? (input ? await byInnerText(tab, ref, input, inputs) : undefined) ?? target
  );
}

/** A link that is told from the others by an input in its address is named by that, whatever its text. */
async function byAddress({ page }: Tab, ref: string, inputs: JsonObject): Promise<Target | undefined> {
  const href = await page.getByRef(ref).getAttribute('href');
  const pattern = href && withInputs(href, inputs);
  if (!pattern || pattern === href || /["\\]/.test(href) || fillPlaceholders(pattern, { inputs }) !== href)
    return undefined;
  const count = await page.locator(`css=a[href="${href}"]`).filter({ visible: true }).count();
  return count === 1 ? { css: `a[href="${pattern}"]` } : undefined;
}

/** A card's name has its price or its blurb too. The part that is just the input is the same on every card. */
async function byInnerText({ page }: Tab, ref: string, text: string, inputs: JsonObject): Promise<Target | undefined> {
  const value = fillPlaceholders(text, { inputs });
  const isAlone = async (scope: Page | Locator): Promise<boolean> =>
    (await scope.getByText(value, { exact: true }).filter({ visible: true }).count()) === 1;
  if (!(await isAlone(page.getByRef(ref)))) return undefined;
  if (await isAlone(page)) return { text };
  const role = await page.getByRef(ref).getAttribute('role');
  const css = role && /^[a-z]+$/.test(role) ? `[role="${role}"]` : 'a[href]';
  const holds = await page.getByRef(ref).and(page.locator(css)).count();
  return holds && (await isAlone(page.locator(css))) ? { text, within: { css } } : undefined;
}

import type { ElementHandle, Locator } from 'playwright-core';
import { type StepScope, type Target, withPlaceholders } from '../../../contracts/steps.js';
import type { Place } from '../../../contracts/tab.js';
import { rowMarksOf } from './in-page/row.js';
import { findsOnly, framePath, locate, roleOf } from './target.js';

const ONE_INPUT = /^\{\{input\.\w+\}\}$/;

/** The list that an element stands in, and the targets that find it by its place there. */
export async function placeOf(locator: Locator, inputs: StepScope['inputs']): Promise<Place> {
  const element = (await locator.elementHandle()) as ElementHandle<Element>;
  try {
    const frames = await framePath(await element.ownerFrame());
    const { row, ...own } = await element.evaluate(rowMarksOf);
    const [named] = await roleOf(locator, own.text);

    async function fitting(candidates: Target[]): Promise<Target | undefined> {
      for (const candidate of candidates) {
        const target = { ...candidate, ...(frames.length && { frames }) };
        if (await findsOnly(locate(locator.page(), target, inputs), element)) return target;
      }
      return undefined;
    }

    const counted = /^\d[\d,.]*k? (\D+)$|^(\D+?) \(?\d[\d,.]*k?\)?$/.exec(named?.name ?? '');
    const steady = await fitting(counted ? [{ ...named, name: counted[1] ?? counted[2], partial: true }] : []);
    if (!row) return { ...own, steady };

    const { css, column, texts, ...kind } = row;
    // Rows may differ in the buttons that they have, so words that they share say more than a position.
    // Two links with the same words may as well be two records of one title.
    const name = named?.name ?? '';
    const isFurniture = kind.isShared && (!own.href || kind.count > 2) && withPlaceholders(name, inputs) === name;
    const cells: Target[] = isFurniture && named ? [named, { ...named, css: column }] : [{ css: column }];
    const shown = texts.map((text) => withPlaceholders(text, inputs)).filter((text) => ONE_INPUT.test(text));
    const byInput = shown.flatMap((text) => cells.map((cell) => ({ ...cell, within: { css, text } })));
    const inAnyRow = byInput.length ? byInput : cells.map((cell) => ({ ...cell, within: { css } }));
    const first = await fitting(inAnyRow.map((target) => ({ ...target, first: true })));
    return { ...own, steady, row: { ...kind, first, byInput: await fitting(byInput) } };
  } finally {
    await element.dispose().catch(() => {});
  }
}

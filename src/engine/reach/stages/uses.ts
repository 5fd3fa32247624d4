import type { Frame, Page } from 'playwright-core';

type Verb = 'click' | 'fill' | 'select';
/** Told of each use of a selector, and whether it found its element. */
type ReportUse = (verb: Verb, selector: string, worked: boolean) => void;

const METHODS = { click: 'click', fill: 'fill', selectOption: 'select' } as const;

type Method = (selector: string, ...rest: unknown[]) => Promise<unknown>;

/** Reports what a stage's own code does. A page's and a locator's actions all end in these methods of a frame. */
export function watchUses(page: Page, report: ReportUse): void {
  function watch(frame: Frame): void {
    for (const [method, verb] of Object.entries(METHODS)) {
      const original = (Reflect.get(frame, method) as Method).bind(frame);
      const watched: Method = (selector, ...rest) => {
        const shown = selector.includes('internal:') ? String(frame.locator(selector)) : selector;
        const outcome = original(selector, ...rest);
        outcome.then(
          () => report(verb, shown, true),
          () => page.isClosed() || report(verb, shown, false),
        );
        return outcome;
      };
      Reflect.set(frame, method, watched);
    }
  }
  page.frames().forEach(watch);
  page.on('frameattached', watch);
}

import type { Frame, Page } from 'playwright-core';
import { countUse } from '../../knowledge/health.js';
import type { Job } from '../../run/job.js';

type Verb = 'click' | 'fill' | 'select';
/** Told of each use of a selector, and whether it found its element. */
type ReportUse = (verb: Verb, selector: string, worked: boolean) => void;

export function reportUse({ run, source }: Job, action: Verb, selector: string, ok: boolean): void {
  countUse(run, { origin: source.origin, selector, action, ok });
}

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

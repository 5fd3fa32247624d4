import type { JsonObject } from '../../../contracts/json.js';
import type { Step, Target } from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import type { Particular } from './aim.js';

/** The page just before a step. */
export interface Footing {
  url: string;
  /** The inputs whose values it showed, by name. */
  shown: string[];
  /** By input, the strictest target that found its value: as a whole text, as part of one, or in a field. */
  signs?: Record<string, Target>;
  /** The targets of earlier steps that it did not show. */
  gone: Target[];
}

/** One step that worked. */
export interface Mark extends Footing {
  step: Step;
  signsIn: boolean;
  /** It was of a kind that can change a site. */
  commits: boolean;
  /** A request that writes was seen. */
  wrote: boolean;
  particular?: Particular;
  /** Words of the page without which, by the agent's account, the step would be wrong. */
  conditions?: string[];
}

/** What an agent has done in a tab, with enough of each page to know it again. */
export class Trail {
  readonly marks: Mark[] = [];
  /** Why these steps would not do the same again. */
  spoiled: string | undefined;
  readonly #tab: Tab;
  readonly #inputs: JsonObject;

  constructor(tab: Tab, inputs: JsonObject) {
    this.#tab = tab;
    this.#inputs = inputs;
  }

  async footing(): Promise<Footing> {
    const shows = (target: Target): Promise<boolean> => this.#tab.shows({ visible: [target] }, this.#inputs);
    const signs: Record<string, Target> = {};
    const footing: Footing = { url: this.#tab.page.url(), shown: [], signs, gone: [] };
    for (const [name, value] of Object.entries(this.#inputs)) {
      const isText = (typeof value === 'string' && value.trim()) || typeof value === 'number';
      if (!isText) continue;
      const whole = { text: `{{input.${name}}}` };
      const field = { css: `input[value="{{input.${name}}}"]` };
      if (await shows(inputText(name))) {
        footing.shown.push(name);
        signs[name] = (await shows(whole)) ? whole : inputText(name);
      } else if (!/["\\\n]/.test(String(value)) && (await shows(field))) signs[name] = field;
    }
    for (const [first] of legsOf(this.marks)) {
      const target = first && targetOf(first.step);
      if (target && !(await shows(target))) footing.gone.push(target);
    }
    return footing;
  }

  add(mark: Mark): void {
    this.marks.push(mark);
  }

  spoil(why: string): void {
    this.spoiled ??= why;
  }
}

export function inputText(name: string): Target {
  return { text: `{{input.${name}}}`, partial: true };
}

export function targetOf(step: Step): Target | undefined {
  return 'target' in step && step.do !== 'wait' ? step.target : undefined;
}

/** The steps in runs that each start in a new state: on another page, or just signed in. */
export function legsOf(marks: Mark[]): Mark[][] {
  const pageOf = (url: string): string => url.replace(/\?[^#]*|#(?![/!]).*/g, '');
  const legs: Mark[][] = [];
  for (const [index, mark] of marks.entries()) {
    const last = marks[index - 1];
    if (!last || pageOf(last.url) !== pageOf(mark.url) || (last.signsIn && !mark.signsIn)) legs.push([]);
    legs.at(-1)?.push(mark);
  }
  return legs;
}

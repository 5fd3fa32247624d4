import type { Frame, Request } from 'playwright-core';
import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import { type Step, type Target, withPlaceholders } from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { type Gesture, listen } from '../../web/browser/in-page/listen.js';
import { isSameSite } from '../../web/browser/settle.js';
import { targetOf } from '../../web/browser/target.js';

const BINDING = 'sitegraphGesture';
const READS = new Set(['GET', 'HEAD', 'OPTIONS']);

/** One step that a person took, and the page that it was taken on. */
export interface Move {
  step: Step;
  url: string;
}

export interface Demonstration {
  moves: Move[];
  /** The page's text just before the last move, so that what the move brought about can be told. */
  textBefore: string;
}

export interface Watching {
  inputs: JsonObject;
  secrets: Readonly<Record<string, string>>;
  onMove?(move: Move): void;
}

/** Starts to note what is done in the tab, from its next page on. Returns the way to stop. */
export async function watchDemonstration(
  tab: Tab,
  { inputs, secrets, onMove }: Watching,
): Promise<() => Promise<Demonstration>> {
  const { page } = tab;
  const moves: Move[] = [];
  const targets = new Map<string, Target>();
  let textBefore = '';
  let fault: string | undefined;
  let opened = false;
  let queue = Promise.resolve();

  function add(move: Move): void {
    const last = moves.at(-1)?.step;
    const { step } = move;
    const retyped = last?.do === 'fill' && step.do === 'fill' && last.target === step.target;
    if (retyped) last.value = step.value;
    else {
      moves.push(move);
      onMove?.(move);
    }
  }

  function typed({ value, secret }: { value: string; secret?: boolean }): string {
    const known = Object.keys(secrets).find((name) => secrets[name] === value);
    return known || secret ? `{{secret.${known ?? 'password'}}}` : withPlaceholders(value, inputs);
  }

  async function note(frame: Frame, gesture: Gesture): Promise<void> {
    const url = page.url();
    const element = frame.locator(`[data-sitegraph-mark=${JSON.stringify(gesture.mark)}]`);
    const target = targets.get(gesture.mark) ?? (await targetOf(element, inputs));
    targets.set(gesture.mark, target);
    if (gesture.kind === 'click' || gesture.kind === 'enter') textBefore = await page.locator('body').innerText();
    switch (gesture.kind) {
      case 'click':
        return add({ url, step: { do: 'click', target } });
      case 'enter':
        add({ url, step: { do: 'press', key: 'Enter', target } });
        return page.keyboard.press('Enter');
      case 'fill':
        return add({ url, step: { do: 'fill', target, value: typed(gesture) } });
      case 'select': {
        const value = await element.inputValue();
        const isInput = Object.values(inputs).some((input) => String(input) === value);
        return add({ url, step: { do: 'select', target, value: typed(isInput ? { value } : gesture) } });
      }
      case 'check':
        return add({ url, step: { do: 'check', target, checked: checkedBy(gesture.checked, inputs, moves) } });
      case 'upload':
        throw new Error('a file was chosen, and a stage cannot read files; write an `upload` step by hand');
    }
  }

  function noteRequest(request: Request): void {
    const last = moves.at(-1);
    if (last && !READS.has(request.method()) && isSameSite(request.url(), last.url)) last.step.effect = true;
    if (!request.isNavigationRequest() || request.frame() !== page.mainFrame() || request.redirectedFrom()) return;
    // Only an address that was typed comes with no word of the page that led to it.
    const typedIn = opened && request.method() === 'GET' && !request.headers().referer && last?.step.do !== 'click';
    if (typedIn)
      add({ url: page.url(), step: { do: 'navigate', url: addressTemplate(request.url(), page.url(), inputs) } });
    opened = true;
  }

  await page.exposeBinding(BINDING, ({ frame }, gesture: Gesture) => {
    queue = queue
      .then(() => note(frame, gesture))
      .catch((error: unknown) => {
        fault ??= messageOf(error).split('\n')[0];
      });
    return queue;
  });
  await page.addInitScript(listen, BINDING);
  page.on('request', noteRequest);
  page.on('popup', () => {
    fault ??= 'a second window was opened, and a recording follows only one';
  });
  page.on('dialog', (dialog) => {
    const last = moves.at(-1)?.step;
    if (last?.do === 'click' && dialog.type() === 'confirm') last.confirm = true;
    dialog.accept().catch(() => {});
  });

  return async () => {
    await queue;
    if (fault) throw new SitegraphError('BAD_INPUT', `The demonstration could not be recorded: ${fault}.`);
    return { moves, textBefore };
  };
}

/** A box that is ticked stands for the one boolean input that says so and has no box yet. */
function checkedBy(checked: boolean, inputs: JsonObject, moves: Move[]): boolean | string {
  const taken = moves.map(({ step }) => step.do === 'check' && step.checked);
  const free = Object.keys(inputs)
    .filter((name) => inputs[name] === checked)
    .map((name) => `{{input.${name}}}`)
    .filter((each) => !taken.includes(each));
  return free.length === 1 ? (free[0] as string) : checked;
}

/** The address, relative if it stays on the site, with a placeholder in each part that holds an input. */
export function addressTemplate(address: string, from: string, inputs: JsonObject): string {
  const { origin, pathname, search, hash } = new URL(address);
  const filled = `${pathname}${search}${hash}`.replace(/[^/?&=#]+/g, (part) => {
    const text = new URLSearchParams(`=${part}`).get('') ?? part;
    const template = withPlaceholders(text, inputs);
    return template === text ? part : template;
  });
  return URL.canParse(from) && new URL(from).origin === origin ? filled : origin + filled;
}

// A form in the browser. It is found and filled by the same rules as on a static page.

import type { Locator } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import { type Filling, formAddress } from '../../../contracts/form.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Source } from '../../../contracts/source.js';
import type { Tab } from '../../../contracts/tab.js';
import type { Entry } from '../../page/form/submission.js';
import { ownPage, type Visitor } from '../../run/job.js';
import { firstLine } from '../../web/browser/errors.js';
import { type Control, onForm } from './on-page.js';
import { rejection } from './request.js';

export interface FilledInTab {
  /** As it was just before it was sent. */
  page: Snapshot;
  entries: Entry[];
  send(): Promise<void>;
}

/** Fills the form on the tab's page, and finds out all that could keep it from being sent. */
export async function fillInTab(
  { source }: Visitor,
  tab: Tab,
  opened: Snapshot,
  filling: Filling,
): Promise<FilledInTab> {
  let page = opened;
  const entries: Entry[] = [];
  const filled: Control['name'][] = [];
  let last: Locator | undefined;
  for (const [key, value] of Object.entries(filling.values)) {
    for (const [control, own] of await onForm('controls', page, filling, key, value)) {
      const field = await locatorOf(tab, page, control);
      await blaming(`"${key}" could not be filled in`, tab, () => set(field, control, own));
      entries.push(...own);
      filled.push(control.name);
      last = field;
    }
    // One control may bring the next one, or its options.
    page = await tab.settle();
  }
  const { button, url } = await onForm('sender', page, filling, filled);
  if (url) ownPage(url, source as Source);
  const sender = button ? await locatorOf(tab, page, button) : last;
  if (!sender)
    throw new SitegraphError('DRIFT', `The form on ${opened.url} has no button.`, { hint: 'Set `form.submit`.' });
  const complaint = await sender.evaluate(complaintOfBrowser);
  if (complaint) throw rejection('The form does not take these values', complaint);
  if (button) await blaming('The button cannot be pressed', tab, () => sender.click({ trial: true }));
  const send = (): Promise<void> =>
    blaming('The form was not sent', tab, () => (button ? sender.click() : sender.press('Enter')));
  return { page, entries, send };
}

/** The element of the live page that a Snapshot's stands for. */
async function locatorOf(
  tab: Tab,
  { url }: Snapshot,
  { css, frame: address, index, count }: Control,
): Promise<Locator> {
  const frames =
    address === undefined
      ? [tab.page.mainFrame()]
      : tab.page.frames().filter((frame) => frame.parentFrame() && frame.url() === address);
  const holders: Locator[] = [];
  for (const live of frames.map((frame) => frame.locator(`css=${css}`)))
    if ((await live.count()) === count) holders.push(live);
  if (holders.length === 1) return (holders[0] as Locator).nth(index);
  throw new SitegraphError('DRIFT', `The form on ${url} keeps changing, or is in several frames.`, {
    hint: 'Write a stage for it.',
  });
}

async function set(field: Locator, control: Control, entries: Entry[]): Promise<unknown> {
  const texts = entries.filter((entry) => typeof entry === 'string');
  if (control.type === 'select')
    return field.selectOption(
      texts.map((value) => ({ value })),
      { force: true },
    );
  if (control.type === 'file') {
    const uploads = entries.filter((entry) => typeof entry !== 'string');
    return field.setInputFiles(
      uploads.map(({ name, type, base64 }) => ({
        name,
        mimeType: type ?? 'application/octet-stream',
        buffer: Buffer.from(base64, 'base64'),
      })),
    );
  }
  if (control.isTickable) {
    // A radio button is cleared by choosing another. A click reaches a box that is hidden behind a styled stand-in.
    const isSettled = (await field.isChecked()) === texts.length > 0 || (control.type === 'radio' && !texts.length);
    return isSettled || field.dispatchEvent('click');
  }
  if (texts.length > 1) throw new SitegraphError('BAD_INPUT', `The form has too few fields named ${control.name}.`);
  const [text = ''] = texts;
  if (control.type === 'hidden') return field.evaluate((input, value) => input.setAttribute('value', value), text);
  await field.fill(text);
  const { maxLength } = control;
  if (maxLength && text.length > Number(maxLength))
    throw new SitegraphError('BAD_INPUT', `${control.name ?? 'A field'} takes ${maxLength} characters at most.`);
  return undefined;
}

async function blaming(what: string, tab: Tab, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof SitegraphError || tab.page.isClosed()) throw error;
    throw new SitegraphError('DRIFT', `${what} on ${tab.page.url()}: ${firstLine(error)}.`);
  }
}

/** Runs in the page: why the browser itself would hold the form back. */
function complaintOfBrowser({ form, formNoValidate }: HTMLInputElement): string {
  if (!form || form.hasAttribute('novalidate') || formNoValidate) return '';
  const faulty = [...form.querySelectorAll<HTMLInputElement>(':is(input, select, textarea):invalid')];
  return faulty.map(({ name, validationMessage }) => `${name}: ${validationMessage}`).join(' ');
}

/** The same tab, whose Snapshots say in their address which input led to them. */
export function showingInput(tab: Tab, input: JsonObject): Tab {
  const marked = (snapshot: Snapshot): Snapshot => ({
    ...snapshot,
    url: formAddress({ address: snapshot.url, input }),
  });
  const own: Partial<Tab> = {
    snapshot: () => tab.snapshot().then(marked),
    settle: (ready) => tab.settle(ready).then(marked),
  };
  return new Proxy(tab, {
    get(target, name: keyof Tab) {
      const member = own[name] ?? target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

import type { Filling } from '../../../contracts/form.js';
import type { Json } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { formsOn, framesAround, framesOn, isButton, isTickable, typeOf } from '../../page/form/controls.js';
import { buttonOf, entriesFor, findForm, fitOn } from '../../page/form/fill.js';
import { faultsInput, newNotices, wordsOf } from '../../page/form/notices.js';
import { whyScripted } from '../../page/form/scripted.js';
import {
  type Entries,
  type Entry,
  type FormRequest,
  presetOf,
  requestOf,
  targetOf,
} from '../../page/form/submission.js';
import { type Sending, type Verdict, verdictOf } from '../../page/form/verdict.js';
import { lineOf, pageText } from '../../page/text.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';

export interface Filled {
  /** None if only a script could make it. */
  request?: FormRequest;
  /** Why a browser would have to send it. */
  obstacle?: string;
  entries: Entry[];
  /** Some value differs from the one that the page had set. */
  asksAnything: boolean;
}

/** A control, with what it takes to find it on the live page: it is the `index` of `count` matches in its frame. */
export interface Control {
  type: string;
  isTickable: boolean;
  name?: string;
  maxLength?: string;
  css: string;
  frame?: string;
  index: number;
  count: number;
}

type Pair = [after: Snapshot, before: Snapshot];

function described(snapshot: Snapshot, control: Element): Control {
  const { name, maxlength } = control.attribs;
  const css = `${control.name}${name && !isButton(control) ? `[name=${JSON.stringify(name)}]` : ''}`;
  const [box] = framesAround(control);
  const isAlike = (each: Element): boolean =>
    framesAround(each)[0] === box && !lineOf(each).some((at) => at.name === 'template');
  const alike = all(documentOf(snapshot), css).filter(isAlike);
  const place = { css, frame: box?.attribs['data-frame'], index: alike.indexOf(control), count: alike.length };
  return { type: typeOf(control), isTickable: isTickable(control), name, maxLength: maxlength, ...place };
}

export const WORK = {
  fit: (page: Snapshot, filling: Filling): { fit: number; frames: string[] } => ({
    fit: fitOn(page, filling),
    frames: framesOn(page),
  }),

  filled(page: Snapshot, filling: Filling): Filled {
    const form = findForm(page, filling);
    const entries: Entries = new Map(
      Object.entries(filling.values).flatMap(([key, value]) => [...entriesFor(form, key, value)]),
    );
    const button = buttonOf(form, entries, filling.submit);
    return {
      request: requestOf(form, entries, button),
      obstacle: whyScripted(form, entries, button),
      entries: [...entries.values()].flat(),
      asksAnything: [...entries].some(([control, own]) => String(own) !== String(presetOf(control))),
    };
  },

  /** The controls that take one value, with what each is given. */
  controls: (page: Snapshot, filling: Filling, key: string, value: Json): [Control, Entry[]][] =>
    [...entriesFor(findForm(page, filling), key, value)].map(([control, own]) => [described(page, control), own]),

  /** The button to press once the controls of these names are filled, and where it sends the form. */
  sender(page: Snapshot, filling: Filling, filled: (string | undefined)[]): { button?: Control; url?: string } {
    const form = findForm(page, filling);
    const placed: Entries = new Map(
      form.controls.filter(({ attribs }) => filled.includes(attribs.name)).map((each) => [each, []]),
    );
    const button = buttonOf(form, placed, filling.submit);
    return { button: button && described(page, button), url: targetOf(form, button).url?.href };
  },

  isSame: ([after, before]: Pair): boolean => pageText(after) === pageText(before),

  /** The site's words, if it has found fault with a search. */
  complaint([after, before]: Pair): string | undefined {
    const isRefused = after.status === 400 || after.status === 422;
    const complaints = newNotices(after, before).filter(
      (notice) => notice.isAlert && notice.tone === 'refusal' && (isRefused || faultsInput(notice)),
    );
    return complaints.length ? wordsOf(complaints) : undefined;
  },

  /** With no `filling`, it is about the page's largest form, if there is one. */
  verdict([after, before]: Pair, seen: Omit<Sending, 'form' | 'after'>, filling?: Filling): Verdict | undefined {
    const form = filling
      ? findForm(before, filling)
      : formsOn(before).toSorted((a, b) => b.controls.length - a.controls.length)[0];
    return form && verdictOf({ ...seen, form, after });
  },
};

export const onForm = threadedIfHeavy('reach/form/on-page', WORK, 'recipe');

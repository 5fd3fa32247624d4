import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, memoize } from '../dom.js';
import { rawTextOf } from '../text.js';
import { type PageForm, submits, typeOf } from './controls.js';
import { type Entries, targetOf } from './submission.js';

/** A script fills such a field as the form is sent, and without it even the right values fail. */
const SCRIPTED_FIELD = /csrf|token|nonce|hash|crypt|digest|signature|proof|challenge|fingerprint|\bjs/i;
const ON_SUBMIT = /['"]submit['"]|\.onsubmit|\.submit\(function/;
const REWRITES = /fetch\(|\.ajax\(|XMLHttpRequest|\.value\s*=[^=]|sha\d|md5|encrypt/i;
const TAKES_OVER =
  /^(hx-(post|put|patch|delete)|data-hx-post|[@(]submit|v-on:submit|x-on:submit|ng-submit|wire:submit|phx-submit)/;

export function hasScripts({ body }: Snapshot): boolean {
  return /<script\b/i.test(body);
}

const inlineScriptsOn = memoize((snapshot: Snapshot): string[] =>
  all(documentOf(snapshot), 'script:not([src], [type*=json i])').map(rawTextOf),
);

/** Why plain HTTP would not send what a browser does, if there is a reason. */
export function whyScripted(form: PageForm, entries: Entries, button?: Element): string | undefined {
  const { element, snapshot, controls } = form;
  const { url, isMultipart } = targetOf(form, button);
  if (!element || [...entries.keys()].some(({ attribs }) => !attribs.name))
    return 'its fields are not part of a plain form';
  const hasFile = [...entries.values()].flat().some((entry) => typeof entry !== 'string');
  const isUnfilled = (control: Element): boolean =>
    typeOf(control) === 'hidden' &&
    !control.attribs.value &&
    !entries.has(control) &&
    SCRIPTED_FIELD.test(control.attribs.name ?? '');
  const isTakenOver =
    !url ||
    (button && !submits(button)) ||
    (hasFile && !isMultipart) ||
    'onsubmit' in element.attribs ||
    [element, button].some((each) => Object.keys(each?.attribs ?? {}).some((name) => TAKES_OVER.test(name))) ||
    inlineScriptsOn(snapshot).some((script) => ON_SUBMIT.test(script) && REWRITES.test(script)) ||
    (hasScripts(snapshot) && controls.some(isUnfilled));
  return isTakenOver ? 'scripts send its form' : undefined;
}

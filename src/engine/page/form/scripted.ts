import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, memoize } from '../dom.js';
import { rawTextOf } from '../text.js';
import { isButton, type PageForm, submits, typeOf } from './controls.js';
import { type Entries, targetOf } from './submission.js';

/** A script fills such a field as the form is sent, and without it even the right values fail. */
const SCRIPTED_FIELD = /csrf|token|nonce|hash|crypt|digest|signature|proof|challenge|fingerprint|\bjs/i;
const ON_SUBMIT = /['"]submit['"]|\.onsubmit|\.submit\(function/g;
/** A listener that gets every form, or one that it does not name. */
const ANY_FORM = /\bforms\[|['"]form['"]|(?:^|[^.]|document\.|window\.)addEventListener\(['"]submit/;
/** A handler that is not on the page is taken by its name to only check or count what is sent. */
const ONLY_LOOKS = /valid|check|verif|track|disable|^(if|return|push|ga|gtag|WebForm_OnSubmit)$/i;
/** How much of a script around a handler is looked at, in characters. */
const HANDLER = { before: 300, after: 1500 } as const;
const REWRITES = /fetch\(|\.ajax\(|XMLHttpRequest|\.value\s*=[^=]|sha\d|md5|encrypt/i;
/** Emptying a field does not count: scripts do that to a hint in it. */
const SETS_VALUE = /\.(?:value\s*=(?!=)|val\((?!\)))(?!\s*(?:''|""))/g;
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
  const isTakenOver =
    !url ||
    (button && !submits(button)) ||
    (hasFile && !isMultipart) ||
    isRewrittenBy(element.attribs.onsubmit, snapshot) ||
    [element, button].some((each) => Object.keys(each?.attribs ?? {}).some((name) => TAKES_OVER.test(name))) ||
    hasListener(form) ||
    (hasScripts(snapshot) && controls.some((control) => !entries.has(control) && isEmptyToken(control)));
  return isTakenOver ? 'scripts send its form' : undefined;
}

function isEmptyToken(control: Element): boolean {
  return typeOf(control) === 'hidden' && !control.attribs.value && SCRIPTED_FIELD.test(control.attribs.name ?? '');
}

/** Whether the page's own code is seen to set the form's password or an empty token, so that no login works without it. */
export function setsSecrets({ element, controls, snapshot }: PageForm): boolean {
  const secrets = controls.filter((control) => typeOf(control) === 'password' || isEmptyToken(control));
  const names = secrets.flatMap(({ attribs }) => [attribs.id, attribs.name]).filter((name) => name !== undefined);
  return [element?.attribs.onsubmit ?? '', ...inlineScriptsOn(snapshot)].some((code) =>
    [...code.matchAll(SETS_VALUE)].some(({ index }) => {
      const target = code
        .slice(Math.max(0, index - HANDLER.before), index)
        .split(/[;{\n]/)
        .at(-1);
      return names.some((name) => name && target?.includes(name));
    }),
  );
}

/** Whether an `onsubmit` may do more than check the fields. */
function isRewrittenBy(handler: string | undefined, snapshot: Snapshot): boolean {
  if (!handler) return false;
  if (REWRITES.test(handler) || /(^|;)\s*return\s+false|preventDefault/.test(handler)) return true;
  const scripts = inlineScriptsOn(snapshot).join('\n');
  return [...handler.matchAll(/\b(\w+)\s*\(/g)].some(([, name = '']) => {
    const at = scripts.indexOf(`function ${name}(`);
    if (at < 0) return !ONLY_LOOKS.test(name);
    const [body = ''] = scripts.slice(at + 1, at + HANDLER.after).split(/\nfunction /);
    return REWRITES.test(body);
  });
}

/** Whether a script on the page listens for this form, and changes or sends its values itself. */
function hasListener({ element, controls, snapshot }: PageForm): boolean {
  const { id, name, class: classes = '' } = element?.attribs ?? {};
  const fields = controls.filter((control) => !isButton(control)).flatMap(({ attribs }) => [attribs.id, attribs.name]);
  const names = [id, name, ...classes.split(' '), ...fields].filter((each) => each !== undefined && each.length > 2);
  return inlineScriptsOn(snapshot).some((script) =>
    [...script.matchAll(ON_SUBMIT)].some(({ index }) => {
      const code = script.slice(Math.max(0, index - HANDLER.before), index + HANDLER.after);
      const isOurs = ANY_FORM.test(code) || names.some((each) => code.includes(each as string));
      return isOurs && REWRITES.test(code);
    }),
  );
}

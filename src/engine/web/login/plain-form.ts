// What a browser without scripts would see of a login page, and send from it.
import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { documentOf, type Element, first, matches } from '../../page/dom.js';
import {
  captionOf,
  choiceValue,
  formOf,
  formsOn,
  isDisabled,
  type PageForm,
  typeOf,
} from '../../page/form/controls.js';
import { buttonsAfter } from '../../page/form/fill.js';
import { hasScripts, setsSecrets, whyScripted } from '../../page/form/scripted.js';
import { type Entries, type FormRequest, requestOf } from '../../page/form/submission.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import type { Control } from './controls.js';
import { controlsOf, REMEMBER, SIDE_BUTTON } from './static-form.js';

/** Who fills in the form. `secrets` has only their names. */
export interface Filler {
  login: Login;
  profile: string;
  secrets: string[];
}

/** With no request, the form cannot be sent without its scripts. With both, it has scripts and may work without them. */
export type Sending = { request: FormRequest; obstacle?: string } | { request?: undefined; obstacle: string };

export const WORK = {
  controls: (page: Snapshot, login: Login, folded: boolean): Control[] => [...controlsOf(page, login, folded).keys()],

  /** `values` go by each control's place among the page's `controls`. */
  filled(page: Snapshot, filler: Filler, folded: boolean, values: [number, string][]): Sending {
    const elements = [...controlsOf(page, filler.login, folded).values()];
    const typed: Entries = new Map(values.map(([place, value]) => [elements[place] as Element, [value]]));
    const [field] = typed.keys();
    const form = field && formOf(field, page);
    return form ? sendingOf(form, typed, filler) : { obstacle: 'its fields are not part of a plain form' };
  },

  /** The page's one form that goes on with the login, if it has just one. */
  onward(page: Snapshot, filler: Filler): Sending | undefined {
    const [form, ...others] = formsOn(page).filter(
      ({ element }) => element && matches(element, '[method=post i]:not([action*=out i], [action*=cancel i])'),
    );
    return form && others.length === 0 ? sendingOf(form, new Map(), filler) : undefined;
  },

  /** Where the page says to go within a few seconds. */
  refresh(page: Snapshot): string | undefined {
    const refresh = page.headers.refresh ?? first(documentOf(page), 'meta[http-equiv=refresh i]')?.attribs.content;
    const target = /^\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)/i.exec(refresh ?? '')?.[1];
    return target ? URL.parse(target, page.url)?.href : undefined;
  },
};
export const onPlainForm = threadedIfHeavy('web/login/plain-form', WORK, 'recipe');

function sendingOf(form: PageForm, typed: Entries, filler: Filler): Sending {
  const { submit } = filler.login;
  const buttons = buttonsAfter(form, typed);
  const button =
    form.controls.find((control) => submit && matches(control, submit)) ??
    buttons.find((each) => !SIDE_BUTTON.test(captionOf(each))) ??
    buttons[0];
  const obstacle = whyScripted(form, typed, button);
  const request = requestOf(form, new Map([...typed, ...ticksFor(form, filler)]), button);
  const typesPassword = [...typed.keys()].some((control) => typeOf(control) === 'password');
  const isUnsendable = obstacle && ([...typed.keys()].some(({ attribs }) => !attribs.name) || setsSecrets(form));
  if (!request || isUnsendable || (request.method !== 'POST' && (typesPassword || hasScripts(form.snapshot))))
    return { obstacle: obstacle ?? 'scripts send its form' };
  return { request, obstacle };
}

/** "Remember me" makes logins rarer. A box that must be ticked is a person's consent, which only the profile can give. */
function ticksFor({ controls, snapshot }: PageForm, { profile, secrets }: Filler): [Element, string[]][] {
  const boxes = controls.filter(
    (each) => matches(each, 'input[type=checkbox i][name]:not([checked])') && !isDisabled(each),
  );
  return boxes.flatMap((box): [Element, string[]][] => {
    const { name = '', required } = box.attribs;
    if (required === undefined && !REMEMBER.test(name)) return [];
    if (required === undefined || secrets.includes(name)) return [[box, [choiceValue(box)]]];
    throw new SitegraphError(
      'LOGIN_REQUIRED',
      `The login at ${snapshot.url} requires the box "${name}" to be ticked.`,
      {
        hint: `To tick it, give the profile "${profile}" a secret of that name.`,
      },
    );
  });
}

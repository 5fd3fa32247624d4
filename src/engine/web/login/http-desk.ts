import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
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
import { type Attempt, type Desk, mayReceiveSecrets, NeedsBrowser, PrefersBrowser, type Screen } from './attempt.js';
import { type Control, demandOf } from './controls.js';
import { showsSignedIn } from './signs.js';
import { controlsOf, REMEMBER, SIDE_BUTTON } from './static-form.js';

export interface HttpDesk extends Desk {
  /** False when the last page was the reply to a POST, which a GET would not bring back. */
  canReturn(): boolean;
  /** A form has been sent without the scripts that a browser would have run. */
  hasSkippedScripts(): boolean;
}

/** Works an ordinary form as a browser without scripts would. Throws NeedsBrowser before sending one that needs them. */
export function httpDesk({ login, access, web, signal, mayRender }: Attempt): HttpDesk {
  let page: Snapshot;
  let posted = false;
  let skipped = false;
  let elements = new Map<Control, Element>();

  function screenOf(folded = false): Screen {
    elements = controlsOf(page, login, folded);
    return { snapshot: page, controls: [...elements.keys()] };
  }

  async function load(url: string, request?: FormRequest): Promise<Screen> {
    page = await web.snapshot({ ...request, url, access, signal });
    posted = request?.method === 'POST' && page.url === url;
    return screenOf();
  }

  /** The form may be in a menu or a dialog, which plain HTTP need not open. */
  async function open(): Promise<Screen> {
    const shown = demandOf((await load(login.url)).controls);
    return screenOf(!shown?.password && demandOf(screenOf(true).controls)?.password !== undefined);
  }

  async function send(form: PageForm | undefined, typed: Entries): Promise<Screen> {
    if (!form) throw new NeedsBrowser('its fields are not part of a plain form');
    const buttons = buttonsAfter(form, typed);
    const button =
      form.controls.find((control) => login.submit && matches(control, login.submit)) ??
      buttons.find((each) => !SIDE_BUTTON.test(captionOf(each))) ??
      buttons[0];
    const obstacle = whyScripted(form, typed, button);
    const request = requestOf(form, new Map([...typed, ...ticksFor(form)]), button);
    const typesPassword = [...typed.keys()].some((control) => typeOf(control) === 'password');
    const isUnsendable = obstacle && ([...typed.keys()].some(({ attribs }) => !attribs.name) || setsSecrets(form));
    if (!request || isUnsendable || (request.method !== 'POST' && (typesPassword || hasScripts(page))))
      throw new NeedsBrowser(obstacle ?? 'scripts send its form');
    // Many sites with a handler on the form also let in a browser whose scripts are off.
    if (obstacle && mayRender) throw new PrefersBrowser(obstacle);
    const stranger = [request.url, page.url].map((url) => new URL(url)).find((url) => !mayReceiveSecrets(access, url));
    if (stranger) throw new NeedsBrowser(`its form belongs to ${stranger.origin}`);
    skipped ||= obstacle !== undefined;
    return onward(await load(request.url, request));
  }

  /** "Remember me" makes logins rarer. A box that must be ticked is a person's consent, which only the profile can give. */
  function ticksFor({ controls }: PageForm): [Element, string[]][] {
    const boxes = controls.filter(
      (each) => matches(each, 'input[type=checkbox i][name]:not([checked])') && !isDisabled(each),
    );
    return boxes.flatMap((box): [Element, string[]][] => {
      const { name = '', required } = box.attribs;
      if (required === undefined && !REMEMBER.test(name)) return [];
      if (required === undefined || Object.hasOwn(access.profile.secrets, name)) return [[box, [choiceValue(box)]]];
      throw new SitegraphError('LOGIN_REQUIRED', `The login at ${page.url} requires the box "${name}" to be ticked.`, {
        hint: `To tick it, give the profile "${access.profile.id}" a secret of that name.`,
      });
    });
  }

  /** Some sites answer a form with a page that only says where to go next. */
  async function onward(screen: Screen): Promise<Screen> {
    if (page.kind !== 'html' || showsSignedIn(page, login)) return screen;
    const refresh = page.headers.refresh ?? first(documentOf(page), 'meta[http-equiv=refresh i]')?.attribs.content;
    const target = /^\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)/i.exec(refresh ?? '')?.[1];
    return target && URL.canParse(target, page.url) ? load(new URL(target, page.url).href) : screen;
  }

  return {
    canReturn: () => !posted,
    hasSkippedScripts: () => skipped,
    open,
    submit(entries) {
      const typed: Entries = new Map(
        [...entries].map(([control, value]) => [elements.get(control) as Element, [value]]),
      );
      const [field] = typed.keys();
      return send(field && formOf(field, page), typed);
    },
    proceed() {
      const [form, ...others] = formsOn(page).filter(
        ({ element }) => element && matches(element, '[method=post i]:not([action*=out i], [action*=cancel i])'),
      );
      return form && others.length === 0 ? send(form, new Map()) : load(page.url);
    },
  };
}

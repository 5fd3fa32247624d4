import type { Snapshot } from '../../../contracts/snapshot.js';
import type { FormRequest } from '../../page/form/submission.js';
import { type Attempt, type Desk, mayReceiveSecrets, NeedsBrowser, PrefersBrowser, type Screen } from './attempt.js';
import { type Control, demandOf } from './controls.js';
import { type Filler, onPlainForm, type Sending } from './plain-form.js';
import { showsSignedIn } from './signs.js';

export interface HttpDesk extends Desk {
  /** False when the last page was the reply to a POST, which a GET would not bring back. */
  canReturn(): boolean;
  /** A form has been sent without the scripts that a browser would have run. */
  hasSkippedScripts(): boolean;
}

/** Works an ordinary form as a browser without scripts would. Throws NeedsBrowser before sending one that needs them. */
export function httpDesk({ login, access, web, signal, mayRender }: Attempt): HttpDesk {
  const filler: Filler = { login, profile: access.profile.id, secrets: Object.keys(access.profile.secrets) };
  let page: Snapshot;
  let posted = false;
  let skipped = false;
  let shown = { controls: [] as Control[], folded: false };

  async function screenOf(folded = false): Promise<Screen> {
    shown = { controls: await onPlainForm('controls', page, login, folded), folded };
    return { snapshot: page, controls: shown.controls };
  }

  async function load(url: string, request?: FormRequest): Promise<Screen> {
    page = await web.snapshot({ ...request, url, access, signal });
    posted = request?.method === 'POST' && page.url === url;
    return screenOf();
  }

  /** The form may be in a menu or a dialog, which plain HTTP need not open. */
  async function open(): Promise<Screen> {
    const screen = await load(login.url);
    if (demandOf(screen.controls)?.password) return screen;
    const unfolded = await screenOf(true);
    return demandOf(unfolded.controls)?.password ? unfolded : screenOf();
  }

  async function send({ request, obstacle }: Sending): Promise<Screen> {
    if (!request) throw new NeedsBrowser(obstacle);
    // Many sites with a handler on the form also let in a browser whose scripts are off.
    if (obstacle && mayRender) throw new PrefersBrowser(obstacle);
    const stranger = [request.url, page.url].map((url) => new URL(url)).find((url) => !mayReceiveSecrets(access, url));
    if (stranger) throw new NeedsBrowser(`its form belongs to ${stranger.origin}`);
    skipped ||= obstacle !== undefined;
    const screen = await load(request.url, request);
    if (page.kind !== 'html' || (await showsSignedIn(page, login))) return screen;
    // Some sites answer a form with a page that only says where to go next.
    const target = await onPlainForm('refresh', page);
    return target ? load(target) : screen;
  }

  return {
    canReturn: () => !posted,
    hasSkippedScripts: () => skipped,
    open,
    async submit(entries) {
      const values = [...entries].map(([control, value]): [number, string] => [shown.controls.indexOf(control), value]);
      return send(await onPlainForm('filled', page, filler, shown.folded, values));
    },
    async proceed() {
      const sending = await onPlainForm('onward', page, filler);
      return sending ? send(sending) : load(page.url);
    },
  };
}

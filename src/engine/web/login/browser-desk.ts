import type { ElementHandle, Frame, Locator } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Ready, Tab } from '../../../contracts/tab.js';
import { SUBMIT_BUTTONS } from '../../page/form/controls.js';
import { type Attempt, type Desk, mayReceiveSecrets, type Screen } from './attempt.js';
import { type Control, FILLABLE_TYPES, type Role, selectorsOf } from './controls.js';
import { complaintOf, showsSignedIn } from './signs.js';
import { REMEMBER, SIDE_BUTTON } from './static-form.js';

type Field = ElementHandle<HTMLInputElement>;

const FIELDS = 'input:visible:not([disabled], [readonly], [aria-hidden=true], [tabindex="-1"])';
const BUTTON_MS = 3000;

/** Works a login in a browser: dialogs, frames, open shadow roots, and forms that scripts send. */
export function browserDesk({ login, access }: Attempt, tab: Tab): Desk {
  const fields = new Map<Control, { field: Field; frame: Frame }>();
  let last: Snapshot;

  const offersField: Ready = (snapshot) => /<input\b/i.test(snapshot.body) || showsSignedIn(snapshot, login);

  async function look(ready: Ready): Promise<Screen> {
    last = await tab.settle(ready);
    fields.clear();
    for (const [index, frame] of tab.page.frames().entries()) {
      // A frame may go away while it is being looked at.
      for (const [control, field] of await fieldsOf(frame, selectorsOf(login)).catch(() => [])) {
        fields.set({ ...control, form: `${index} ${control.form}` }, { field, frame });
      }
    }
    return { snapshot: last, controls: [...fields.keys()] };
  }

  function checkRecipient(address: string): void {
    const [home, url] = [new URL(access.profile.origin), new URL(address)];
    if (mayReceiveSecrets(access, url)) return;
    const message = `The login form belongs to ${url.origin}, but the profile "${access.profile.id}" to ${home.origin}.`;
    throw new SitegraphError('FORBIDDEN', message, {
      hint: `If the site signs people in there, add ${url.host} to the source's \`hosts\`.`,
    });
  }

  async function send(field: Field, frame: Frame): Promise<void> {
    const named = login.submit && frame.locator(login.submit).filter({ visible: true }).first();
    if (named && (await named.count())) return named.click();
    const patterns = { side: SIDE_BUTTON.source, remember: REMEMBER.source, buttons: SUBMIT_BUTTONS };
    const button = (await field.evaluateHandle(prepareButton, patterns)).asElement();
    if (!button) return field.press('Enter');
    // A banner may cover the button; the keyboard still reaches the form.
    const clickable = await button.click({ trial: true, timeout: BUTTON_MS }).then(
      () => true,
      () => false,
    );
    await (clickable ? button.click() : field.press('Enter'));
  }

  return {
    async open() {
      await tab.goto(login.url);
      if (!login.open) return look(offersField);
      const opener = tab.page.locator(login.open).filter({ visible: true }).first();
      const screen = await look((snapshot) => snapshot.body.length > 0);
      if ((await showsSignedIn(screen.snapshot, login)) || screen.snapshot.status >= 400) return screen;
      await click(opener, tab, `\`login.open\` (${login.open})`);
      return look((snapshot) => /type="password"|type="email"/.test(snapshot.body));
    },

    async submit(entries) {
      const before = last;
      const targets = [...entries].flatMap(([control, value]) => {
        const found = fields.get(control);
        return found ? [{ ...found, value }] : [];
      });
      for (const { field, value } of targets) {
        // A handle dies with its document, so the page cannot change between this check and the typing.
        for (const address of await field.evaluate(recipientsOf)) checkRecipient(address);
        await field.fill(value);
      }
      const final = targets.at(-1);
      // Boxes for a code often send it by themselves at the last digit.
      if (final && entries.size >= 4) await tab.settle();
      if (final && (await final.field.isVisible().catch(() => false))) await send(final.field, final.frame);
      return look(
        async (snapshot) =>
          (await showsSignedIn(snapshot, login)) || (await complaintOf(snapshot, before)) !== undefined,
      );
    },

    async proceed() {
      const screen = await look((snapshot) => showsSignedIn(snapshot, login));
      if (await showsSignedIn(screen.snapshot, login)) return screen;
      const onward = tab.page.getByRole('button', { name: /continue|done|next|approved|confirm/i }).first();
      await ((await onward.count()) ? onward.click() : tab.goto(tab.page.url()));
      return look((snapshot) => showsSignedIn(snapshot, login));
    },
  };
}

async function click(control: Locator, tab: Tab, what: string): Promise<void> {
  if (!(await control.count())) await tab.settle(() => false);
  if (await control.count()) return control.click({ timeout: BUTTON_MS }).catch(() => control.dispatchEvent('click'));
  throw new SitegraphError('LOGIN_REQUIRED', `Nothing on ${tab.page.url()} matches ${what}.`, {
    hint: "Correct the source's `login`.",
  });
}

async function fieldsOf(frame: Frame, selectors: [Role, string][]): Promise<[Control, Field][]> {
  const handles = (await frame.locator(FIELDS).elementHandles()) as Field[];
  const controls = await frame.evaluate(describe, { inputs: handles, selectors, buttons: SUBMIT_BUTTONS });
  return controls
    .map((control, index): [Control, Field] => [control, handles[index] as Field])
    .filter(([{ type }]) => FILLABLE_TYPES.has(type));
}

// The functions below run in the page, so they can use nothing else from this file.

function describe({
  inputs,
  selectors,
  buttons,
}: {
  inputs: HTMLInputElement[];
  selectors: [Role, string][];
  buttons: string;
}): Control[] {
  const forms = inputs.map(({ form }) => form);
  const headings = [...document.querySelectorAll('h1, h2, h3, h4, legend')].filter((each) => each.checkVisibility());
  return inputs.map((input) => {
    const { type, name, id, placeholder, maxLength, form, labels, ariaLabel } = input;
    const captions = [...(form?.querySelectorAll<HTMLInputElement>(buttons) ?? [])].map(
      (button) => button.textContent || button.value,
    );
    const attributes = ['action', 'id', 'name', 'class', 'role'].map((attribute) =>
      form?.getAttribute(attribute)?.replace(/\?.*/s, ''),
    );
    const isBefore = (heading: Element): boolean =>
      Boolean(heading.compareDocumentPosition(input) & Node.DOCUMENT_POSITION_FOLLOWING);
    const box = input.getBoundingClientRect();
    return {
      // A field that is parked off the screen is there to catch programs.
      type: box.right + scrollX < 0 || box.bottom + scrollY < 0 ? 'hidden' : type,
      name,
      autocomplete: input.getAttribute('autocomplete') ?? '',
      words: [name, id, labels?.[0]?.textContent, placeholder, ariaLabel].join(' '),
      maxLength,
      form: String(forms.indexOf(form)),
      formWords: attributes.join(' '),
      buttons: captions,
      heading: headings.findLast(isBefore)?.textContent ?? '',
      role: selectors.find(([, css]) => input.matches(css))?.[0],
    };
  });
}

function recipientsOf(input: HTMLInputElement): string[] {
  const action = input.form?.getAttribute('action');
  const target = action ? new URL(action, document.baseURI) : undefined;
  return [
    window.origin === 'null' ? location.href : window.origin,
    ...(target?.protocol.startsWith('http') ? [target.href] : []),
  ];
}

/** Ticks "remember me", and finds the button that sends the field: its form's, or else the nearest one after it. */
function prepareButton(
  input: HTMLInputElement,
  { side, remember, buttons }: Record<'side' | 'remember' | 'buttons', string>,
): HTMLElement | undefined {
  for (const box of input.form?.querySelectorAll<HTMLInputElement>('input[type=checkbox]:not(:checked)') ?? []) {
    if (new RegExp(remember, 'i').test(box.name)) box.click();
  }
  for (let scope: ParentNode | null = input.form ?? input.parentNode; scope; scope = scope.parentNode) {
    const candidates = [
      ...scope.querySelectorAll<HTMLInputElement>(
        'button, input[type=submit], input[type=button], input[type=image], [role=button]',
      ),
    ].filter((button) => {
      const caption = button.textContent?.trim() || button.value || '';
      const follows = input.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
      const sends = Boolean(input.form) && button.form === input.form && button.matches(buttons);
      return (
        button.checkVisibility() &&
        (sends || (follows && caption)) &&
        !new RegExp(side, 'i').test(`${caption} ${button.ariaLabel}`)
      );
    });
    const senders = candidates.filter((candidate) => candidate.matches(buttons));
    const button =
      senders.find((one) => input.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) ??
      senders[0] ??
      candidates[0];
    if (button || input.form) return button;
  }
  return undefined;
}

import { readFile, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, Locator } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Profile } from '../../../contracts/profile.js';
import {
  describeTarget,
  fillPlaceholders,
  placeholdersIn,
  type Step,
  type StepResult,
  type StepScope,
  type Target,
} from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { firstLine } from './errors.js';
import { locate } from './target.js';

interface Scope extends StepScope {
  tab: Tab;
  profile: Profile | undefined;
}

type StepOf<Kind extends Step['do']> = Extract<Step, { do: Kind }>;
/** `element` is the step's target, or the page's root for a step that has none. */
type Action<Kind extends Step['do']> = (step: StepOf<Kind>, element: Locator, scope: Scope) => Promise<unknown>;

/** These work on an element that is hidden behind a styled stand-in. */
const MAY_BE_HIDDEN = new Set<Step['do']>(['upload', 'check', 'select']);

const ACTIONS: { [Kind in Exclude<Step['do'], 'download'>]: Action<Kind> } = {
  navigate: ({ url }, _, scope) => scope.tab.goto(addressOf(url, scope)),
  back: (_, element) => element.page().goBack({ waitUntil: 'domcontentloaded' }),
  click,
  hover: (_, element) => element.hover(),
  fill,
  select: async ({ value }, element, { inputs }) =>
    element.selectOption(fillPlaceholders(value, { inputs }), { force: !(await element.isVisible()) }),
  check,
  press: ({ key, target }, element) => (target ? element.press(key) : element.page().keyboard.press(key)),
  scroll,
  async wait({ target, ms }, _, { tab }) {
    if (!target) await (ms === undefined ? tab.settle() : sleep(ms));
  },
  tab: ({ index }, _, { tab }) => tab.switchTo(index),
  upload: ({ files }, element, { inputs }) =>
    element.setInputFiles(
      files.map(({ name, mimeType = 'application/octet-stream', content, base64 }) => ({
        name: fillPlaceholders(name, { inputs }),
        mimeType,
        buffer: Buffer.from(fillPlaceholders(content, { inputs }), base64 ? 'base64' : 'utf8'),
      })),
    ),
};

/** The one runner of steps: an agent's, a recording's and a learned stage's. */
export async function perform(step: Step, scope: Scope): Promise<StepResult> {
  const target = 'target' in step ? step.target : undefined;
  try {
    const element = target ? await find(target, step.do, scope) : scope.tab.page.locator(':root');
    if (step.effect) {
      // A button that cannot be clicked is found out while the write can still be said not to have begun.
      if (step.do === 'click') await element.click({ trial: true });
      await scope.startEffect?.();
    }
    if (step.do === 'download') return { download: await download(element) };
    await (ACTIONS[step.do] as Action<Step['do']>)(step, element, scope);
    return {};
  } catch (error) {
    if (error instanceof SitegraphError || scope.tab.page.isClosed()) throw error;
    const what = target ? `${step.do} ${describeTarget(target)}` : step.do;
    throw new SitegraphError('DRIFT', `Could not ${what} on ${scope.tab.page.url()}: ${causeOf(error)}.`);
  }
}

function causeOf(error: unknown): string {
  const reason =
    /intercepts pointer events|element is not (enabled|editable|visible|stable)|did not find some options/.exec(
      String(error),
    );
  return reason?.[0].replace('intercepts pointer events', 'another element covers it') ?? firstLine(error);
}

/** Waits while the page is at work, and no longer: an element that is missing from a quiet page will not come. */
async function find(target: Target, kind: Step['do'], { tab, inputs }: Scope): Promise<Locator> {
  const all = locate(tab.page, target, inputs);
  const shown = all.filter({ visible: true });
  if (kind === 'wait')
    return shown
      .first()
      .waitFor()
      .then(() => shown);
  const hiddenWillDo = async (): Promise<boolean> =>
    MAY_BE_HIDDEN.has(kind) && !(await shown.count()) && (await all.count()) === 1;
  if (await hiddenWillDo()) return all;
  if (!(await shown.count())) await tab.settle();
  const count = await shown.count();
  if (count === 1) return shown;
  if (await hiddenWillDo()) return all;
  const found = count ? `${count} elements fit` : 'No visible element fits';
  throw new SitegraphError('DRIFT', `${found} ${describeTarget(target)} on ${tab.page.url()}.`);
}

/** An input can be the whole address. Anywhere else it stays one segment or one parameter. */
function addressOf(url: string, { inputs, baseUrl, tab }: Scope): string {
  const isWhole = /^\{\{input\.\w+\}\}$/.test(url);
  const escaped = (value: string): string => {
    if (/^\.\.?$/.test(value)) throw new SitegraphError('BAD_INPUT', `"${value}" cannot be part of an address.`);
    return encodeURIComponent(value);
  };
  const address = fillPlaceholders(url, { inputs, escape: isWhole ? undefined : escaped });
  const base = baseUrl ?? tab.page.url();
  if (!URL.canParse(address, base)) throw new SitegraphError('BAD_INPUT', `"${address}" is not an address.`);
  return new URL(address, base).href;
}

async function click({ confirm }: StepOf<'click'>, element: Locator): Promise<void> {
  const accept = (dialog: Dialog): void => void dialog.accept().catch(() => {});
  if (confirm) element.page().on('dialog', accept);
  await element.click().finally(() => element.page().off('dialog', accept));
}

async function fill({ value }: StepOf<'fill'>, element: Locator, { inputs, profile }: Scope): Promise<void> {
  if (!placeholdersIn(value).some(({ kind }) => kind === 'secret'))
    return element.fill(fillPlaceholders(value, { inputs }));
  // A handle dies with its document, so the page cannot move to another origin between the check and the typing.
  const field = await element.elementHandle();
  const address = (await field?.ownerFrame())?.url() ?? '';
  const origin = URL.canParse(address) ? new URL(address).origin : address;
  const secret = (name: string): string => {
    const known = profile && Object.hasOwn(profile.secrets, name) ? profile.secrets[name] : undefined;
    if (known === undefined) {
      throw new SitegraphError('LOGIN_REQUIRED', `The run has no secret named "${name}".`, {
        hint: 'Pass a profile that holds it.',
      });
    }
    if (origin === profile?.origin) return known;
    throw new SitegraphError(
      'FORBIDDEN',
      `The secret "${name}" belongs to ${profile?.origin}, and this field to ${origin}.`,
    );
  };
  await field?.fill(fillPlaceholders(value, { inputs, secret }));
}

async function check({ checked }: StepOf<'check'>, element: Locator, { inputs }: Scope): Promise<void> {
  const wanted = typeof checked === 'boolean' ? checked : fillPlaceholders(checked, { inputs }) === 'true';
  if ((await element.isChecked()) === wanted) return;
  await element.dispatchEvent('click');
  // It waits for a framework to draw the new state, and clicks in earnest if the first did nothing.
  if (await element.isVisible()) await element.setChecked(wanted);
}

async function scroll({ target, direction }: StepOf<'scroll'>, element: Locator, { tab }: Scope): Promise<void> {
  if (target) return element.scrollIntoViewIfNeeded();
  const { width, height } = tab.page.viewportSize() ?? { width: 800, height: 600 };
  // The wheel moves whichever box is in the middle of the window.
  await tab.page.mouse.move(width / 2, height / 2);
  await tab.page.mouse.wheel(0, height * (direction === 'up' ? -0.8 : 0.8));
}

async function download(element: Locator): Promise<StepResult['download']> {
  const [file] = await Promise.all([element.page().waitForEvent('download'), element.click()]);
  try {
    const path = await file.path();
    if ((await stat(path)).size > LIMITS.replyBytes) {
      throw new SitegraphError('TOO_LARGE', `${file.url()} is larger than ${LIMITS.replyBytes} bytes.`);
    }
    return { name: file.suggestedFilename(), url: file.url(), bytes: await readFile(path) };
  } finally {
    await file.delete();
  }
}

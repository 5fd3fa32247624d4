import type { BrowserType, Browser as Chromium } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import { filterEntries } from '../../../contracts/json.js';
import { proxyIdentity } from '../verified-tunnel.js';
import { firstLine } from './errors.js';
import { findBrowser } from './find.js';

export interface LaunchOptions {
  /** The Chromium to run. By default it is found on the machine. */
  executable?: string;
  /** Shows a window, for a person to use. */
  visible?: boolean;
  /** Loads images and fonts, as a visible one always does. */
  withImages?: boolean;
}

const ARGUMENTS = [
  '--disable-sync',
  '--no-first-run',
  // These would carry traffic around the proxy, which is all that Chromium itself needs to reach.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/**
 * An image that is never asked for costs nothing, and fires no error handler that would swap its address for a
 * placeholder's. A lazy frame below the fold would never load.
 */
const NO_IMAGES = ['--blink-settings=imagesEnabled=false,lazyLoadEnabled=false', '--disable-remote-fonts'];
const ALL_IMAGES = ['--blink-settings=lazyLoadEnabled=false'];

const UNSEEN_ARGUMENTS = [
  '--disable-gpu',
  // A page is gone before optimised code has paid for its compiling.
  '--js-flags=--no-maglev --max-optimized-bytecode-size=0',
  // With RenderDocument, every navigation builds a new frame and compositor. With the omnibox's two, the full browser
  // loads pages of its own for every context, which doubles a new context's cost.
  '--disable-features=RenderDocument,Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup',
];

const LIST_SWITCHES = ['--disable-features=', '--blink-settings='];
/** Secrets, and the proxy that Chromium's own requests would take around the gate. */
const WITHHELD_VARIABLE = /^SITEGRAPH_|KEY|TOKEN|SECRET|PASSWORD|_PROXY$|^SOCKS_/i;

export async function launch({ executable, visible = false, withImages }: LaunchOptions): Promise<Chromium> {
  const executablePath = findBrowser(executable, { visible });
  const { chromium } = await import('playwright-core');
  const always = [...ARGUMENTS, `--ignore-certificate-errors-spki-list=${proxyIdentity().fingerprint}`];
  const args = visible
    ? always
    : await addToDefaults(chromium, [...always, ...(withImages ? ALL_IMAGES : NO_IMAGES), ...UNSEEN_ARGUMENTS]);
  const start = (chromiumSandbox: boolean): Promise<Chromium> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      headless: !visible,
      args,
      env: filterEntries(process.env, (_, name) => !WITHHELD_VARIABLE.test(name)),
      // The gateway lets its runs finish before it closes the browser.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  try {
    // Chromium has no sandbox for root, nor where the kernel or a container withholds user namespaces.
    if (process.getuid?.() === 0) return await start(false);
    return await start(true).catch((error: Error) => {
      if (!/No usable sandbox|sandboxing failed|SUID sandbox|new namespace/i.test(error.message)) throw error;
      process.emitWarning('Chromium runs without its sandbox, which this machine does not allow.');
      return start(false);
    });
  } catch (error) {
    const cause = /XServer|Missing X server/.test(String(error)) ? 'there is no display' : firstLine(error);
    throw new SitegraphError('NO_BROWSER', `${executablePath} did not start: ${cause}.`, {
      hint: visible ? 'A visible browser needs a display.' : 'Name a working Chromium with --browser PATH.',
    });
  }
}

/** Playwright has no public way to ask for its own switches. Its minor version is pinned, and a test holds this to it. */
interface PlaywrightInternals {
  _connection: { toImpl(type: BrowserType): { defaultArgs(options: { headless: true }): Promise<string[]> } };
}

/** Chromium heeds only the last of two switches with one name, so each list of ours takes in Playwright's. */
async function addToDefaults(chromium: BrowserType, ours: string[]): Promise<string[]> {
  const { _connection } = chromium as unknown as PlaywrightInternals;
  const defaults = await _connection.toImpl(chromium).defaultArgs({ headless: true });
  return ours.map((argument) => {
    const name = LIST_SWITCHES.find((each) => argument.startsWith(each));
    const theirs = name && defaults.find((each) => each.startsWith(name));
    return theirs ? `${theirs},${argument.slice(name.length)}` : argument;
  });
}

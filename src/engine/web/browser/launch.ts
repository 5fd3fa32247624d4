import type { Browser as Chromium } from 'playwright-core';
import { SitegraphError } from '../../../contracts/failure.js';
import { firstLine } from './errors.js';
import { findBrowser } from './find.js';

export interface LaunchOptions {
  /** The Chromium to run. By default it is found on the machine. */
  executable?: string;
  /** Shows a window, for a person to use. */
  visible?: boolean;
}

/** Chromium heeds only the last list that it is given, so this repeats those of Playwright's that matter here. */
const DISABLED_FEATURES = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
  'Translate',
  // With it, every navigation builds a new frame and compositor.
  'RenderDocument',
];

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
const UNSEEN_ARGUMENTS = [
  '--blink-settings=imagesEnabled=false,lazyLoadEnabled=false',
  '--disable-remote-fonts',
  '--disable-gpu',
  // A page is gone before optimised code has paid for its compiling.
  '--js-flags=--no-maglev --max-optimized-bytecode-size=0',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

const SECRET_VARIABLE = /^SITEGRAPH_|KEY|TOKEN|SECRET|PASSWORD/i;

export async function launch({ executable, visible = false }: LaunchOptions): Promise<Chromium> {
  const executablePath = findBrowser(executable, { visible });
  const { chromium } = await import('playwright-core');
  const start = (chromiumSandbox: boolean): Promise<Chromium> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      headless: !visible,
      args: visible ? ARGUMENTS : [...ARGUMENTS, ...UNSEEN_ARGUMENTS],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_VARIABLE.test(name))),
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

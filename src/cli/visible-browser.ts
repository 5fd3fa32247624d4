import type { Settings } from '../contracts/settings.js';
import { createBrowser, type ManagedBrowser } from '../engine/web/browser/manager.js';
import { createGate } from '../engine/web/gate.js';
import { createHttp } from '../engine/web/http.js';
import { createMemoryPacer } from '../engine/web/pacer.js';

/** A browser with a window, for a person to use, behind a gate with the gateway's rules. */
export function openVisibleBrowser(settings: Settings): ManagedBrowser {
  const gate = createGate({ ...settings, noProxy: settings.noProxyFor, pacer: createMemoryPacer() });
  const http = createHttp(gate);
  const browser = createBrowser({ gate, http, executable: settings.browser, visible: true });
  return { withTab: browser.withTab, close: () => browser.close().finally(http.close) };
}

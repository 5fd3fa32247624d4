import { onTestFinished } from 'vitest';
import type { Access, WebRequest } from '../../src/contracts/web.js';
import { createGate, type GateSettings } from '../../src/engine/web/gate.js';
import { createHttp } from '../../src/engine/web/http.js';
import { createMemoryPacer } from '../../src/engine/web/pacer.js';

type Options = Partial<Omit<WebRequest, 'access'>> & { access?: Partial<Access> };

/** HTTP through a real gate, which reaches 127.0.0.1 alone unless `settings` are given. */
export function startClient(settings: Partial<GateSettings> = { onlyHosts: ['127.0.0.1'] }) {
  const gate = createGate({ pacer: createMemoryPacer(), ...settings });
  const http = createHttp(gate);
  onTestFinished(() => http.close());
  const fetch = (url: string, { access, ...options }: Options = {}) =>
    http.fetch({
      url,
      signal: new AbortController().signal,
      ...options,
      access: { hosts: [], robots: false, ...access },
    });
  const text = async (url: string, options?: Options) => Buffer.from((await fetch(url, options)).bytes).toString();
  return { gate, http, fetch, text };
}

export const redirect = (location: string, status = 302, headers = {}) => ({
  status,
  headers: { location, ...headers },
});
export const hostOf = (origin: string) => new URL(origin).host;
export const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }];

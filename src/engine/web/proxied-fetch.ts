import type { ProxyAgent } from 'undici';
import { type GateSettings, parseProxy } from './gate.js';
import { hostList } from './hosts.js';
import { basicAuthorization } from './sockets.js';

/** A `fetch` that leaves by the outbound proxy, for the models' SDKs. Undefined when there is no proxy. */
export function proxiedFetch({
  proxy: address,
  noProxy = [],
}: Pick<GateSettings, 'proxy' | 'noProxy'>): typeof fetch | undefined {
  if (!address) return undefined;
  const [proxy, direct] = [parseProxy(address), hostList(noProxy)];
  let dispatcher: ProxyAgent | undefined;
  return async (url, options) => {
    if (direct.has(new URL(String(url)))) return fetch(url, options);
    const undici = await import('undici');
    dispatcher ??= new undici.ProxyAgent({ uri: proxy.origin, token: basicAuthorization(proxy), proxyTunnel: false });
    return undici.fetch(String(url), { ...(options as object), dispatcher }) as unknown as Promise<Response>;
  };
}

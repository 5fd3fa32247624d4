import { isIP } from 'node:net';
import type { Catalog, Source } from '../../contracts/source.js';
import { bareSource } from '../../contracts/workflow.js';
import { folderNameOf, folderOfHost, sourceOfHost } from '../../sources/load-stages.js';
/** The host's source, with its login and its pace, or else a bare one around the host's folder. */
export function sourceAt(catalog: Catalog, url: string): Source {
  const known = sourceOfHost(catalog, url);
  if (known) return known;
  const { origin, host, hostname } = new URL(url);
  const folder = folderOfHost(catalog, url);
  // Several names share one folder's name, and a stranger could point one of them at a private address.
  const trusted = folder !== undefined && (isIP(hostname) !== 0 || hostname === 'localhost');
  return { ...bareSource(folderNameOf(url), origin), hosts: trusted ? [host] : [], folder };
}

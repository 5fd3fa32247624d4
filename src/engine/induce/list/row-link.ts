import type { JsonObject } from '../../../contracts/json.js';
import type { RowIdentity } from '../../../contracts/list-rule.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { all, type Element } from '../../page/dom.js';
import { lineOf, textOf } from '../../page/text.js';
import { addressOf } from '../../read/list/controls.js';
import type { Scope } from '../../read/rules/scope.js';

export function linksIn(nodes: Element[]): Element[] {
  return nodes.flatMap((node) => [...(node.name === 'a' ? [node] : []), ...all(node, 'a[href]')]);
}

/** The address of the row's own page: the link that fits the template and the key, or else its most prominent one. */
export function rowAddress(
  { snapshot, nodes = [] }: Scope,
  values: JsonObject = {},
  identity?: RowIdentity,
): string | undefined {
  const texts = Object.values(values).filter((value) => typeof value === 'string');
  const scores = new Map<string, number>();
  for (const link of linksIn(nodes)) {
    const url = addressOf(snapshot, link);
    if (!url || !leadsToRecord(url, values, identity)) continue;
    const text = textOf(link);
    const isTitle = [...lineOf(link).slice(0, 3), ...all(link, '*')].some(
      (at) => /^h[1-6]$/.test(at.name) || /title|headline/i.test(at.attribs.class ?? ''),
    );
    const score = 1 + Number(isTitle) * 3 + Number(texts[0] === text) * 2 + Math.min(text.length, 60) / 30;
    const page = url.replace(/#(?![!/]).*/, '');
    const same = [...scores.keys()].find((other) => other.replace(/#(?![!/]).*/, '') === page) ?? url;
    scores.set(same, (scores.get(same) ?? 0) + score);
  }
  return [...scores].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function leadsToRecord(url: string, values: JsonObject, identity?: RowIdentity): boolean {
  if (!identity?.template) return true;
  const key = matchTemplate(identity.template, url)?.[identity.key];
  return key !== undefined && (values[identity.key] === undefined || String(values[identity.key]) === key);
}

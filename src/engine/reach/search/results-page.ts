import { SitegraphError } from '../../../contracts/failure.js';
import type { SearchHit } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isWebAddress } from '../../../contracts/url-template.js';
import { all, documentOf, type Element, first } from '../../page/dom.js';
import { collapse, textOf } from '../../page/text.js';
import { failureOfReply } from '../../web/status.js';
import { visitPage } from '../visit.js';
import type { Backend } from './backend.js';
import { ENGINES, type Engine } from './engines.js';

const NOTHING_FOUND = /\bno (?:results|pages found|matches)\b|did not match any/i;

/** The engines that `choices` name, each as `NAME` or `NAME=URL`; all of them by default. */
export function engineBackends(choices: string[] = Object.keys(ENGINES)): Backend[] {
  return choices
    .filter((choice) => choice !== 'none')
    .map((choice) => {
      const [name = '', origin] = choice.split(/=(.*)/s);
      const engine = Object.hasOwn(ENGINES, name) ? ENGINES[name] : undefined;
      if (engine && (origin === undefined || isWebAddress(origin))) return backendOf(name, engine, origin);
      throw new SitegraphError('BAD_INPUT', `"${choice}" in --search-engines is not a search engine.`, {
        hint: `Name some of ${Object.keys(ENGINES).join(', ')}, each as NAME or NAME=URL; or none.`,
      });
    });
}

function backendOf(name: string, engine: Engine, origin: string | undefined): Backend {
  return {
    name,
    async page(run, text, number) {
      const url = new URL(engine.path, origin ?? engine.origin);
      url.search = String(new URLSearchParams({ q: text, ...(number > 1 && engine.paging(number)) }));
      if (!run.allows('BROWSER'))
        throw new SitegraphError('BUDGET', "Its page needs a browser, which the policy's maxTier forbids.");
      const access = { hosts: origin ? [url.host] : [], robots: true };

      const hasResults = (snapshot: Snapshot): boolean => first(documentOf(snapshot), engine.result) !== undefined;
      const snapshot = await visitPage({ run, access }, url.href, {
        settle: (tab) => tab.settle(hasResults),
        unchecked: true,
      });
      return hitsIn(snapshot, name, engine, number);
    },
  };
}

function hitsIn(snapshot: Snapshot, name: string, engine: Engine, number: number): SearchHit[] {
  const document = documentOf(snapshot);
  const hits = all(document, engine.result).flatMap((result) => hitIn(result, snapshot.url, name, engine) ?? []);
  if (hits.length && snapshot.status < 300) return hits;
  const failure = failureOfReply(snapshot);
  if (failure)
    throw SitegraphError.from(
      failure.code === 'FORBIDDEN' ? { ...failure, code: 'BLOCKED', hint: undefined } : failure,
    );
  if (number > 1 || first(document, engine.none) || NOTHING_FOUND.test(textOf(document))) return [];
  throw new SitegraphError(
    'UNREADABLE',
    'Its page shows neither results nor a note that there are none; its markup may have changed.',
  );
}

function hitIn(result: Element, pageUrl: string, name: string, engine: Engine): SearchHit | undefined {
  const link = first(result, engine.link);
  const written = link?.attribs.href ? URL.parse(link.attribs.href, pageUrl) : null;
  if (!link || !written) return undefined;
  const url = engine.target?.(written) ?? written.href;
  // A link that stays with the engine is an advert, or a search for something else.
  if (!isWebAddress(url) || new URL(url).host === new URL(pageUrl).host) return undefined;
  const textIn = (css: string | undefined): string => {
    const element = css && first(result, css);
    return element ? collapse(textOf(element)) : '';
  };
  const snippet = textIn(engine.snippet).replace(textIn(engine.label), '').trim();
  return { url, title: textIn(engine.title) || textIn(engine.link) || url, snippet: snippet || null, engine: name };
}

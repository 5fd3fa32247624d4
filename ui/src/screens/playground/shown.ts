import { useEffect, useState } from 'react';
import { request, type Trouble } from '../../api/client.js';
import type { Answer } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { OpenPageQuery } from '../../generated/graphql.js';
import { type Draft, isAnswer } from './draft.js';

const OpenPage = graphql(`
  query OpenPage($draft: JSON!, $url: URL, $rendered: Boolean, $fresh: Boolean) {
    draftPage(draft: $draft, url: $url, rendered: $rendered, fresh: $fresh) {
      url title shape
      preview { html rendered missing siblings }
      forms { posts buttons controls { control label value choices } }
    }
  }
`);

export type Shown = OpenPageQuery['draftPage'];

const MOST_KEPT = 10;
const pages = new Map<string, Shown>();

/** What of a draft decides how its pages are reached. A field that is half renamed must not stand in the way. */
export function reachOf({ origin, name, profile, auth, login, form, file, pages: all }: Draft): Draft {
  const bare = all.map((page) => ({ ...page, items: [], notItems: [] }));
  return { origin, name: file && name, profile, auth, login, form, file, fields: [], pages: bare };
}

function keyOf({ profile, form }: Draft, url: string, rendered: boolean): string {
  return JSON.stringify([url, rendered, profile, isAnswer(url) && form]);
}

/** With no `url`, the answer to the draft's form. */
export async function loadPage(draft: Draft, url: string | undefined, rendered = false, fresh = false): Promise<Shown> {
  if (fresh) pages.clear();
  const known = url && pages.get(keyOf(draft, url, rendered));
  if (known) return known;
  const shown = (await request(OpenPage, { draft: reachOf(draft), url, rendered, fresh })).draftPage;
  for (const each of new Set([url ?? shown.url, shown.url])) pages.set(keyOf(draft, each, rendered), shown);
  for (const key of [...pages.keys()].slice(0, -MOST_KEPT)) pages.delete(key);
  return shown;
}

/** `retry` has the gateway fetch the draft's pages anew, and `loads` counts how often it has. */
export function useShown(draft: Draft, url: string, rendered = false): Answer<Shown> & { loads: number } {
  const key = keyOf(draft, url, rendered);
  const [answer, setAnswer] = useState<{ key: string; data?: Shown; error?: Trouble }>();
  const [loads, setLoads] = useState(0);
  const load = (fresh: boolean): Promise<typeof answer> =>
    loadPage(draft, url, rendered, fresh).then(
      (data) => ({ key, data }),
      (error: Trouble) => ({ key, error }),
    );
  useEffect(() => {
    let isWanted = true;
    void load(false).then((result) => isWanted && setAnswer(result));
    return () => {
      isWanted = false;
    };
  }, [key]);
  async function retry(): Promise<void> {
    setAnswer(undefined);
    const result = await load(true);
    setAnswer((other) => other ?? result);
    setLoads((count) => count + 1);
  }
  return { ...(answer?.key === key ? answer : { data: pages.get(key) }), retry, loads };
}

// Our parser's tree against Chromium's and parse5's, on every saved page and, with SITEGRAPH_LAB, the lab's pydocs.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { type Document, parseHtml } from '../../../src/engine/page/html/index.js';
import { findBrowser } from '../../../src/engine/web/browser/find.js';
import { openChromium, outline } from '../../../test/support/html-trees.js';
import type { Corpora } from '../corpora.js';
import type { EvalSet } from '../set.js';

const SETS = 'articles encodings markup news-redesigns products recipe-redesigns recipes swde wcxb wcxb-raw'.split(' ');

interface Verdict {
  likeChromium: boolean;
  likeParse5: boolean;
  ms: number;
  parse5Ms: number;
}

function* savedPages(corpora: Corpora): Generator<[string, string]> {
  const seen = new Set<string>();
  for (const item of SETS.flatMap((set) => corpora.load(set).cases)) {
    if (!item.file || seen.has(item.file)) continue;
    seen.add(item.file);
    yield [item.file, new TextDecoder().decode(corpora.read(item))];
  }
}

async function* allPages(corpora: Corpora): AsyncGenerator<[string, string]> {
  yield* savedPages(corpora);
  const lab = process.env.SITEGRAPH_LAB;
  if (!lab) return;
  const truth = execFileSync(join(lab, 'sitelab'), ['truth', 'pydocs'], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  const { base, pages }: { base: string; pages: { path: string }[] } = JSON.parse(truth);
  for (const { path } of pages) yield [`pydocs${path}`, await (await fetch(base + path)).text()];
}

function timed(build: () => Document): { tree: string; ms: number } {
  const before = process.cpuUsage();
  const document = build();
  const { user, system } = process.cpuUsage(before);
  return { tree: outline(document), ms: (user + system) / 1000 };
}

function firstDifference(ours: string, theirs: string): string {
  const [left, right] = [ours.split('\n'), theirs.split('\n')];
  const line = left.findIndex((text, index) => text !== right[index]);
  return `${left[line]?.slice(0, 90)} against ${right[line]?.slice(0, 90)}`;
}

export default {
  name: 'trees',
  async predict({ corpora, note }) {
    const chromium = await openChromium(findBrowser());
    const verdicts: Record<string, Verdict> = {};
    try {
      for await (const [id, html] of allPages(corpora)) {
        const ours = timed(() => parseHtml(html));
        const parse5 = timed(() => parse(html, { treeAdapter: adapter }));
        const [browser = ''] = await chromium.outlines([html]);
        const [likeChromium, likeParse5] = [ours.tree === browser, ours.tree === parse5.tree];
        if (!likeChromium) note(`${id}, Chromium: ${firstDifference(ours.tree, browser)}`);
        else if (!likeParse5) note(`${id}, parse5 alone: ${firstDifference(ours.tree, parse5.tree)}`);
        verdicts[id] = { likeChromium, likeParse5, ms: ours.ms, parse5Ms: parse5.ms };
      }
    } finally {
      await chromium.close();
    }
    return verdicts;
  },
  score(predictions) {
    const verdicts = Object.values(predictions) as Verdict[];
    const total = (key: keyof Verdict): number => verdicts.reduce((sum, verdict) => sum + Number(verdict[key]), 0);
    return {
      pages: verdicts.length,
      likeChromium: total('likeChromium'),
      likeParse5: total('likeParse5'),
      cpuMsPerPage: total('ms') / verdicts.length,
      parse5CpuMsPerPage: total('parse5Ms') / verdicts.length,
    };
  },
} satisfies EvalSet;

// A list is learned from its first two rows, as a source on loopback, and read with a query.
import { defineSource, type Gateway, list, type SourceDefinition, z } from 'sitegraph';
import type { Verdict } from '../corpora.js';
import { type Asked, answerFrom } from '../learning/answers.js';
import { LIST_SETS, type ListSite, listsOf, type Row } from '../learning/list-sites.js';
import { type Served, serve, withGateway } from '../learning/served.js';
import { describeShares, mean, type PageOutcomes, sharesBySite } from '../learning/shares.js';
import type { EvalSet, Run } from '../set.js';

interface Read extends PageOutcomes {
  rows: Row[];
  failed: [number, string][];
  error?: string;
  /** Why a value failed. */
  why?: string;
  verdicts: Verdict[];
}

/** The rows, and the things that are none, that have been shown on one page. */
interface Shown {
  items: Row[];
  notItems: Row[];
}

/** One list, on its server. */
interface Trial {
  set: string;
  site: ListSite;
  served: Served;
  run: Run;
}

const CORRECTIONS = 2;
const QUESTIONS = 3;
const SCHEMAS = { string: z.string(), url: z.url(), date: z.iso.date() };

/** Saved pages of one list often have one address, so each gets its number as an input. */
function numbered(url: string, saved: number | string): string {
  return `${url.replace(/#.*/, '')}${url.includes('?') ? '&' : '?'}saved=${saved}`;
}

function sourceOf({ site: { fields, pages }, served }: Trial, shown: Shown[]): SourceDefinition {
  const schemas = fields.map(({ name, type, optional }) => {
    const schema = SCHEMAS[type.kind as keyof typeof SCHEMAS];
    return [name, optional ? schema.optional() : schema];
  });
  const examples = shown.flatMap(({ items, notItems }, saved) =>
    items.length + notItems.length ? { input: { saved }, items, ...(notItems.length && { notItems }) } : [],
  );
  const rows = list(z.object(Object.fromEntries(schemas)), {
    url: served.toLocal(numbered(new URL(pages[0].url).href, '{saved}')),
    input: { saved: z.int() },
    examples: JSON.parse(served.toLocal(JSON.stringify(examples))),
  });
  return defineSource({ name: 'site', origin: served.origin, queries: { rows } });
}

async function readPage({ set, site, served, run }: Trial, gateway: Gateway, saved: number): Promise<Read> {
  const names = site.fields.map(({ name }) => name).join(' ');
  const { data, errors = [] } = await gateway.query(
    `{ site(policy: { maxTier: HTML }) { rows(saved: ${saved}, first: 1000) { nodes { ${names} } } } }`,
  );
  const nodes = served.toSite(JSON.stringify(data?.site?.rows?.nodes ?? []));
  const rows: Row[] = JSON.parse(nodes.replace(/[?&]saved=\d+/g, ''));
  const failed = errors.flatMap(({ path = [] }): [number, string][] =>
    path.length > 4 ? [[Number(path[3]), String(path[4])]] : [],
  );
  // The next page was not saved, so that it could not be had is no fault.
  const error = errors.find(
    ({ path = [], extensions }) =>
      path.length <= 4 && (!rows.length || !/NOT_FOUND|FORBIDDEN|NO_BROWSER|BUDGET/.test(`${extensions.code}`)),
  )?.message;
  const { id } = site.pages[saved];
  const verdicts = run.corpora.verdicts(set, id, { rows, failed, error });
  const why = errors.find(({ path = [] }) => path.length > 4)?.message;
  return { site: site.site, rows, failed, error, why, verdicts, outcomes: verdicts.map(({ outcome }) => outcome) };
}

async function readAll(trial: Trial, gateway: Gateway): Promise<Read[]> {
  const reads: Read[] = [];
  for (const saved of trial.site.pages.keys()) reads.push(await readPage(trial, gateway, saved));
  return reads;
}

function readPages(trial: Trial, shown: Shown[]): Promise<Read[]> {
  return withGateway([sourceOf(trial, shown)], (gateway) => readAll(trial, gateway));
}

/** What is read at first, and once the labels have answered the doubts that the gateway raises. A refused answer counts too. */
function readAndAnswer(trial: Trial, shown: Shown[]): Promise<{ first: Read[]; answered: Read[]; asked: number }> {
  const { site, served, run } = trial;
  return withGateway([sourceOf(trial, shown)], async (gateway) => {
    const first = await readAll(trial, gateway);
    const asked = new Set<string>();
    let answered = first;
    while (asked.size < QUESTIONS) {
      const { data } = await gateway.query<{ doubts: Asked[] }>('{ doubts { id url field row question choices } }');
      const doubt = data?.doubts.find(({ id }) => !asked.has(id));
      if (!doubt) break;
      asked.add(doubt.id);
      const saved = Number(/[?&]saved=(\d+)/.exec(doubt.url)?.[1]);
      const onSite: Asked = JSON.parse(served.toSite(JSON.stringify(doubt)).replace(/[?&]saved=\d+/g, ''));
      const value = answerFrom(site.pages[saved]?.rows ?? [], answered[saved]?.rows ?? [], onSite);
      // The policy of a query does not reach an answer, and no saved page may be rendered.
      const { failure } = await gateway.services.runs.submit({
        task: 'answer',
        source: 'site',
        operation: 'rows',
        attachment: { doubt: doubt.id, value: JSON.parse(served.toLocal(JSON.stringify(value))) },
        policy: { maxTier: 'HTML' },
      });
      const result = failure ? `refused: ${failure.message.slice(0, 300)}` : 'taken';
      run.miss(
        `${site.site}, asked: ${onSite.question} ${JSON.stringify(onSite.choices).slice(0, 160)} ${JSON.stringify(value).slice(0, 160)} ${result}`,
      );
      answered = await readAll(trial, gateway);
    }
    return { first, answered, asked: asked.size };
  });
}

/** Shows the first faulty row that has not been shown yet. False if there is none. */
function correct({ site }: Trial, reads: Read[], shown: Shown[]): boolean {
  for (const [saved, { verdicts, rows }] of reads.entries()) {
    for (const { kind, row = 0 } of verdicts.filter((verdict) => verdict.kind)) {
      const [given, values] =
        kind === 'extra-row' ? [shown[saved].notItems, rows[row]] : [shown[saved].items, site.pages[saved].rows[row]];
      if (!given.some((other) => JSON.stringify(other) === JSON.stringify(values))) return given.push(values) > 0;
    }
  }
  return false;
}

function noteMisses({ site, run }: Trial, reads: Read[], stage: string): void {
  for (const [saved, { verdicts, error, why }] of reads.entries()) {
    const { id } = site.pages[saved];
    const kindOf = ({ outcome, kind, field }: Verdict): string =>
      `${outcome} ${kind}${/row|list/.test(`${kind}`) ? '' : ` ${field}`}`;
    const faults = verdicts.filter(({ kind }) => kind);
    for (const kind of new Set(faults.map(kindOf))) {
      const [first, ...more] = faults.filter((fault) => kindOf(fault) === kind);
      const [wanted, got] = [first.wanted, first.got].map((value) => `${JSON.stringify(value)}`.slice(0, 120));
      run.miss(
        `${id}${stage}: ${kind}, ${more.length + 1} of ${verdicts.length}; row ${first.row}: wanted ${wanted}, got ${got}`,
      );
    }
    if (error ?? why) run.miss(`${id}${stage}: ${(error ?? why)?.slice(0, 300)}`);
  }
}

/** What is read from two rows, after the corrections, and after the answers in their place. */
async function tryList(trial: Trial): Promise<Record<'first' | 'corrected' | 'answered', Read[]> & { asked: number }> {
  const { site, served } = trial;
  for (const [saved, { url, html }] of site.pages.entries()) {
    served.put(numbered(url, saved), html);
    if (url !== site.pages[0].url) served.redirect(numbered(site.pages[0].url, saved), numbered(url, saved));
  }
  const shown = site.pages.map(({ rows }, saved): Shown => ({ items: saved ? [] : rows.slice(0, 2), notItems: [] }));
  const { first, answered, asked } = await readAndAnswer(trial, shown);
  let last = first;
  for (let round = 0; round < CORRECTIONS && correct(trial, last, shown); round++) last = await readPages(trial, shown);
  noteMisses(trial, first, '');
  if (last !== first) noteMisses(trial, last, ', corrected');
  if (asked) noteMisses(trial, answered, ', answered');
  return { first, corrected: last, answered, asked };
}

function setOf(set: string): EvalSet {
  const [first, corrected, answered]: Read[][] = [[], [], []];
  const asked: number[] = [];
  return {
    name: set,
    async predict(run) {
      for (const site of listsOf(run.corpora, set)) {
        if (!run.enter(site.family)) continue;
        const served = await serve(site.pages[0].url);
        const reads = await tryList({ set, site, served, run }).finally(served.close);
        first.push(...reads.first);
        corrected.push(...reads.corrected);
        answered.push(...reads.answered);
        asked.push(reads.asked);
      }
      run.note(`after up to ${CORRECTIONS} corrections: ${describeShares(sharesBySite(corrected))}`);
      const questions = `${mean(asked).toFixed(2)} questions a site`;
      run.note(`after up to ${QUESTIONS} of its own doubts (${questions}): ${describeShares(sharesBySite(answered))}`);
      const whole = first.filter(({ outcomes }) => outcomes.every((outcome) => outcome === 'right'));
      const alarms = mean(whole.map(({ error }) => Number(error !== undefined)));
      run.note(`of ${whole.length} pages that are wholly right, ${(alarms * 100).toFixed(1)}% carry an error`);
      return {};
    },
    score: () => sharesBySite(first),
  };
}

export default LIST_SETS.map(setOf);

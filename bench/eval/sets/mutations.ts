import type { Field } from '../../../src/contracts/field.js';
import type { Json } from '../../../src/contracts/json.js';
import type { Reading } from '../../../src/contracts/reading.js';
import type { Rules } from '../../../src/contracts/rule.js';
import { htmlSnapshot } from '../../../src/contracts/snapshot.js';
import { heal } from '../../../src/engine/induce/heal.js';
import { induce } from '../../../src/engine/induce/induce.js';
import { documentOf } from '../../../src/engine/page/html/index.js';
import { textOf } from '../../../src/engine/page/text.js';
import { readRules } from '../../../src/engine/read/rules/read-rules.js';
import type { Scope } from '../../../src/engine/read/rules/scope.js';
import { MUTATIONS, mutated, repriced, strikeThrough } from '../learning/mutations.js';
import { describeShares, type Outcome, outcomeOf, sharesOf, squash } from '../learning/outcomes.js';
import { isChoiceSet, type Page, type Site, sitesOf, valuesOf } from '../learning/sites.js';
import type { EvalSet } from '../set.js';

/** What became of one value under one kind of change. */
interface Result {
  change: string;

  /** With the old rules alone, as when no remembered page can be fetched again. */
  voted: Outcome;
  /** With a repair, where the old rules refused. */
  healed: Outcome;
}

const SETS = ['swde', 'recipe-templates', 'product-templates'];
const PAGES_READ = 3;

function scopeOf({ url, html }: Page): Scope {
  return { snapshot: htmlSnapshot(url, html) };
}

function answerOf(reading: Reading | undefined): Json | undefined {
  return reading?.state === 'found' ? reading.value : reading?.state === 'absent' ? null : undefined;
}

/** The page with a price that is higher by one in its first digit, and labelled so. */
function withNewPrice(page: Page, isStruck: boolean, seed: string): Page {
  const former = /\d[\d.,]*\d/.exec(page.label.price?.[0] ?? '')?.[0];
  if (!former || former.length < 3 || page.label.price?.length !== 1) return { ...page, label: {} };
  const next = former.replace(/\d/, (digit) => String((Number(digit) % 9) + 1));
  const html = mutated(
    repriced(page.html, former, next),
    isStruck ? [strikeThrough(next, former)] : (MUTATIONS['classes renamed'] ?? []),
    seed,
  );
  return { ...page, html, label: { price: page.label.price?.map((price) => price.replace(former, next)) ?? [] } };
}

function changesOf({ name, fields }: Site): Record<string, (page: Page) => Page> {
  const changes = Object.entries(MUTATIONS).map(([change, mutations]) => [
    change,
    (page: Page): Page => ({ ...page, html: mutated(page.html, mutations, name) }),
  ]);
  const prices = {
    'old price struck through, new one beside it': (page: Page): Page => withNewPrice(page, true, name),
    'classes renamed and prices changed': (page: Page): Page => withNewPrice(page, false, name),
  };
  return { ...Object.fromEntries(changes), ...(fields.some((field) => field.name === 'price') && prices) };
}

/** Without its structured data, a page can only be asked for what it shows. */
function isShown(values: string[], scope: Scope): boolean {
  const text = squash(textOf(documentOf(scope.snapshot)));
  return values.every((value) => text.includes(squash(value)));
}

/** Only values that are right before the change count, so that the figures are about the change. */
function* resultsOf(site: Site, isChoice: boolean): Generator<Result> {
  const { fields, seeds } = site;
  const { rules } = induce({
    fields,
    examples: seeds.map((page) => ({ scope: scopeOf(page), values: valuesOf(page, fields) })),
  });
  const pages = site.tests.slice(0, PAGES_READ).map((page) => {
    const readings = readRules(rules, fields, scopeOf(page));
    const isRight = ({ name }: Field): boolean =>
      !!page.label[name]?.length && outcomeOf(answerOf(readings[name]), page.label[name], isChoice) === 'right';
    return { page, known: fields.filter(isRight) };
  });
  for (const [change, apply] of Object.entries(changesOf(site))) {
    let repaired: Rules | undefined;
    for (const { page, known } of pages) {
      const changed = apply(page);
      const scope = scopeOf(changed);
      const readings = readRules(rules, fields, scope);
      for (const { name } of known) {
        const label = changed.label[name];
        if (!label || (change.startsWith('structured') && !isShown(label, scope))) continue;
        const voted = outcomeOf(answerOf(readings[name]), label, isChoice);
        const remembered = (): { scope: Scope; values: ReturnType<typeof valuesOf> }[] =>
          seeds.map((seed) => ({ scope: scopeOf(apply(seed)), values: valuesOf(seed, fields) }));
        if (voted === 'refused')
          repaired ??= heal({ fields, rules, remembered: remembered(), siblings: [scope] }).rules;
        const last = voted === 'refused' && repaired ? readRules(repaired, fields, scope)[name] : readings[name];
        yield { change, voted, healed: outcomeOf(answerOf(last), label, isChoice) };
      }
    }
  }
}

const results: Result[] = [];

export default {
  name: 'mutations',
  async predict({ corpora, enter, note }) {
    for (const set of SETS)
      for (const site of sitesOf(corpora, set))
        if (enter(site.family)) results.push(...resultsOf(site, isChoiceSet(corpora, set)));
    const line = (title: string, part: Result[]): void =>
      note(`${title}: ${describeShares(part.map(({ healed }) => healed))}`);
    for (const change of new Set(results.map((result) => result.change)))
      line(
        change,
        results.filter((result) => result.change === change),
      );

    note(`with no repair: ${describeShares(results.map(({ voted }) => voted))}`);
    return {};
  },
  score: () => sharesOf(results.map(({ healed }) => healed)),
} satisfies EvalSet;

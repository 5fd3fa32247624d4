import { entryOf } from '../../src/contracts/entry-of.js';
import type { Field } from '../../src/contracts/field.js';
import type { Json } from '../../src/contracts/json.js';
import type { Snapshot } from '../../src/contracts/snapshot.js';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import type { Example } from '../../src/engine/induce/induce.js';
import { givenFor } from '../../src/engine/induce/induce.js';
import { rowsInElements } from '../../src/engine/induce/list/example-rows.js';
import { fitOf } from '../../src/engine/induce/trials.js';
import type { Lesson, Subject } from '../../src/engine/induce/wanted.js';
import { wantedIn } from '../../src/engine/induce/wanted.js';
import type { Element } from '../../src/engine/page/dom.js';
import { all, memoize } from '../../src/engine/page/dom.js';
import { textOf } from '../../src/engine/page/text.js';
import { findRows } from '../../src/engine/read/list/read-list.js';
import { distinct } from '../../src/engine/read/rules/ballots.js';
import type { Hit } from '../../src/engine/read/rules/locate.js';
import type { Scope } from '../../src/engine/read/rules/scope.js';
import type { Corpora } from '../eval/corpora.js';
import type { Row } from '../eval/learning/list-sites.js';
import { LIST_SETS, listsOf } from '../eval/learning/list-sites.js';
import { MUTATIONS, mutated } from '../eval/learning/mutations.js';
import type { Page } from '../eval/learning/sites.js';
import { isChoiceSet, sitesOf, valuesOf } from '../eval/learning/sites.js';
import { Dice } from './dice.js';
import { foldOf, isSealed } from './families.js';
import { madePages, madeRows } from './made-up/sites.js';

/** A page or row that was not learned from, with its true values. */
export interface Test {
  scope: Scope;
  /** For each field that is labelled, the values that count as right. Null is none. */
  truth: Record<string, Json[]>;
  /** The site has changed since the examples. */
  isChanged?: boolean;
}

/** One act of learning, and what its rules then meet. */
export interface Episode {
  family: string;
  fields: Field[];
  examples: Example[];
  siblings: Scope[];
  tests: Test[];
}

/** How much one episode of each set counts, so that no kind of site drowns the others. */
const WEIGHTS: Record<string, number> = {
  lists: 1.5,
  listings: 1.5,
  swde: 2,
  'recipe-templates': 0.7,
  'product-templates': 2,
  'recipe-redesigns': 2,
  'news-redesigns': 1.5,
  'made-up': 0.4,
};
const MADE_UP = 500;
const ROWS_TESTED = 40;

/** Every episode that the open families allow, with its weight. `wanted` may leave sets out. */
export function* episodesOf(corpora: Corpora, wanted = (_set: string): boolean => true): Generator<[Episode, number]> {
  for (const [set, weight] of Object.entries(WEIGHTS).filter(([name]) => wanted(name))) {
    const episodes =
      set === 'made-up' ? madeUp() : LIST_SETS.includes(set) ? ofLists(corpora, set) : ofPages(corpora, set);
    for (const episode of episodes) if (!isSealed(episode.family)) yield [episode, weight];
  }
}

function* madeUp(): Generator<Episode> {
  for (let seed = 0; seed < MADE_UP; seed++) yield* [madePages(seed), madeRows(seed + MADE_UP)];
}

/** Any page of a site can be the example. A changed copy of a page, or another site's page, stands for a redesign. */
function* ofPages(corpora: Corpora, set: string): Generator<Episode> {
  const isChoice = isChoiceSet(corpora, set);
  const isChanged = set.endsWith('redesigns');
  const changes = Object.values(MUTATIONS);
  const earlier = new Map<number, Page>();
  let count = 0;
  for (const { name, family, fields, seeds, tests } of sitesOf(corpora, set)) {
    if (isSealed(family)) continue;
    const scopeOf = memoize(({ url, html }: Page): Scope => ({ snapshot: htmlSnapshot(url, html) }));
    const testOf = (page: Page, changed: boolean): Test => {
      const choicesOf = (field: Field): Json[] =>
        (isChoice && page.label[field.name].length
          ? page.label[field.name].map((one) => [one])
          : [page.label[field.name]]
        ).map((label) => valuesOf({ ...page, label: { [field.name]: label } }, [field])[field.name]);
      const labelled = fields.filter((field) => page.label[field.name]);
      return {
        scope: scopeOf(page),
        truth: Object.fromEntries(labelled.map((field) => [field.name, choicesOf(field)])),
        isChanged: changed,
      };
    };
    const splits =
      set === 'swde'
        ? [seeds, ...[[0], [1], [2, 3], [4, 5]].map((some) => some.map((at) => tests[at]))]
        : [seeds, tests.slice(0, 1)];
    for (const shown of splits) {
      const others = [...seeds, ...tests].filter((page) => !shown.includes(page)).slice(0, 12);
      const isAcross = (page: Page): boolean => isChanged && seeds.includes(page) !== seeds.includes(shown[0]);
      const changed = { ...others[0], html: mutated(others[0].html, changes[count++ % changes.length], name) };
      const foreign = set === 'swde' || shown !== seeds ? undefined : earlier.get(foldOf(family));
      yield {
        family,
        fields,
        examples: shown.map((page) => ({ scope: scopeOf(page), values: valuesOf(page, fields) })),
        siblings: count % 3 || isChanged ? [] : others.slice(0, 4).map(scopeOf),
        tests: [
          ...others.map((page) => testOf(page, isAcross(page))),
          ...[foreign ?? changed].map((page) => testOf(page, true)),
        ],
      };
    }
    earlier.set(foldOf(family), tests[0]);
  }
}

/** Any two rows of a list can be the examples. */
function* ofLists(corpora: Corpora, set: string): Generator<Episode> {
  for (const { family, fields, pages } of listsOf(corpora, set)) {
    if (isSealed(family)) continue;
    const examples = pages.map(({ url, html, rows }) => ({
      snapshot: htmlSnapshot(url, html),
      records: rows.slice(0, ROWS_TESTED),
    }));
    const found = rowsInElements({ fields, examples: [{ ...examples[0], records: examples[0].records.slice(0, 2) }] });
    const rows = found
      ? examples.map((example) => labelledRows(findRows(found.rule, example.snapshot).scopes, example.records, corpora))
      : [];
    const [own = []] = rows;
    const dice = new Dice(own.length + 1);
    for (const shown of own.length < 3
      ? []
      : [own.slice(0, 2), dice.shuffled(own).slice(0, 2), dice.shuffled(own).slice(0, dice.pick([1, 3]))]) {
      const others = rows.flat().filter((row) => !shown.includes(row));
      yield {
        family,
        fields,
        examples: shown,
        siblings: own
          .filter((row) => !shown.includes(row))
          .slice(0, shown === own ? 30 : dice.pick([3, 30, 30]))
          .map(({ scope }) => scope),
        tests: others.map(({ scope, values }) => ({
          scope,
          truth: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, [value]])),
        })),
      };
    }
  }
}

/** The labelled rows that just one of the scopes shows. */
function labelledRows(scopes: Scope[], records: Row[], corpora: Corpora): Example[] {
  const rows = records.flatMap((values) => {
    const holding = scopes.filter(({ nodes = [], snapshot }) => showsRow(nodes, values, snapshot, corpora));
    return holding.length === 1 ? { scope: holding[0], values } : [];
  });
  return rows.filter(({ scope }) => rows.filter((other) => other.scope === scope).length === 1);
}

const shownIn = memoize((_: Element) => new Map<Corpora, string>());

/** Whether elements have a labelled row's address and its texts, dates aside. Of three or more, one may stand elsewhere. */
export function showsRow(nodes: Element[], row: Row, { url }: Snapshot, corpora: Corpora): boolean {
  const said = (node: Element): string => {
    const links = [node, ...all(node, '[href]')].flatMap(({ attribs: { href } }) =>
      href && URL.canParse(href, url) ? new URL(href, url).href : [],
    );
    return corpora.normal(`${textOf(node)} ${links.join('\0')}\0`);
  };
  const text = nodes.map((node) => entryOf(shownIn(node), corpora, () => said(node))).join('');
  const values = Object.values(row)
    .flat()
    .filter((value) => value && !/^\d{4}-\d\d-\d\d$/.test(value));
  const lacks = values.filter(
    (value) => !text.includes(corpora.normal(/^https?:/.test(`${value}`) ? `${value}\0` : value)),
  );
  return (
    values.length > 0 &&
    lacks.length <= (values.length > 2 && !lacks.some((value) => /^https?:/.test(`${value}`)) ? 1 : 0)
  );
}

/** What the examples of an episode say of one field, or nothing if they do not fit its type. */
export function lessonsOf({ examples }: Episode, subject: Subject): Lesson[] {
  const lessons = givenFor(subject.field, examples).map(({ scope, value, others }) => ({
    scope,
    others,
    items: wantedIn(value, subject, scope),
  }));
  return lessons.every(({ items }) => typeof items !== 'string') ? (lessons as Lesson[]) : [];
}

/** A test's truth about one field, if it has one: whether there is a value, and whether some hits are it. */
export function truthOf(
  { scope, truth }: Test,
  subject: Subject,
): { hasValue: boolean; isRight(hits: Hit[]): boolean } | undefined {
  const choices = (truth[subject.field.name] ?? [])
    .map((value) => wantedIn(value, subject, scope))
    .filter((items) => typeof items !== 'string');
  if (!choices.length) return undefined;
  const hasValue = choices.some((items) => items.length > 0);
  return {
    hasValue,
    isRight: (hits) => hasValue && choices.some((items) => fitOf(distinct(hits), items, subject.isArray) === 1),
  };
}

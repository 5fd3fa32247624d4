import { SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Selector } from '../../../contracts/selector.js';
import {
  type PageState,
  placeholdersIn,
  type StageData,
  type Step,
  type Target,
  withPlaceholders,
} from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { escapeRegExp } from '../../../contracts/url-template.js';
import { all, documentOf } from '../../page/dom.js';
import { textOf } from '../../page/text.js';
import { marksOf } from '../../web/browser/in-page/describe.js';
import { addressTemplate, type Demonstration, type Move } from './demonstration.js';

export interface Lesson {
  operation: string;
  writes: boolean;
  inputs: JsonObject;
  /** Inputs that the operation's address already holds. */
  addressInputs: string[];
  /** Output values as the last page shows them. */
  outputs: Record<string, string>;
}

/** One stage for each page of a demonstration. The tab must still show the page that it ended on. */
export async function stagesOf(demonstration: Demonstration, tab: Tab, lesson: Lesson): Promise<StageData[]> {
  const { moves } = demonstration;
  const { operation, inputs } = lesson;
  checkMoves(moves, lesson);
  if (!lesson.writes) for (const { step } of moves) step.effect = undefined;
  const pages = byPage(moves);
  const titleOf = (index: number): string => `${operation}: step ${index + 1} of ${pages.length}`;
  const stages = pages.map((page, index): StageData => {
    const target = targetIn(page[0]?.step);
    return {
      title: titleOf(index),
      for: [operation],
      after: index ? titleOf(index - 1) : undefined,
      match: {
        url: pathTemplate(page[0]?.url ?? '', inputs),
        visible: target && page[0]?.step.do !== 'check' ? [target] : undefined,
      },
      steps: page.map(({ step }) => step),
    };
  });
  await tab.settle();
  const ending = {
    success: await successOf(demonstration, tab, lesson),
    ...(await outputsOf(tab, lesson)),
    done: true,
  };
  return stages.map((stage, index) => (index === stages.length - 1 ? { ...stage, ...ending } : stage));
}

/** A stage that ignored an input would do the demonstration's write again, whatever the caller asked for. */
function checkMoves(moves: Move[], { inputs, addressInputs }: Lesson): void {
  if (!moves.length)
    throw new SitegraphError('BAD_INPUT', 'Nothing was done in the browser, so there is nothing to save.');
  const used = [...addressInputs, ...placeholdersIn(JSON.stringify(moves)).map(({ name }) => name)];
  const unused = Object.keys(inputs).find((name) => !used.includes(name));
  if (unused === undefined) return;
  const message = `The input ${unused} (${JSON.stringify(inputs[unused])}) was not typed, chosen or clicked.`;
  throw new SitegraphError('BAD_INPUT', message, {
    hint: 'Record again and use exactly that value. Give each input a value that no other has.',
  });
}

function byPage(moves: Move[]): Move[][] {
  const pages: Move[][] = [];
  for (const move of moves) {
    const page = pages.at(-1);
    if (page?.[0] && pathOf(page[0].url) === pathOf(move.url)) page.push(move);
    else pages.push([move]);
  }
  return pages;
}

function pathOf(url: string): string {
  return new URL(url).pathname;
}

function targetIn(step: Step | undefined): Target | undefined {
  return step && 'target' in step ? step.target : undefined;
}

/** A segment with a digit in it is taken for an identifier, which will differ the next time. */
function pathTemplate(url: string, inputs: JsonObject): string {
  const path = addressTemplate(new URL(pathOf(url), url).href, url, inputs);
  return path
    .split('/')
    .map((segment, index) =>
      /\d|\{\{/.test(segment) && !/^\{\{[\w.]+\}\}$/.test(segment) ? `{part${index}}` : segment,
    )
    .join('/');
}

/** What the last move brought about: another page, its control gone, or a text that was not there before. */
async function successOf(
  { moves, textBefore }: Demonstration,
  tab: Tab,
  { inputs, writes }: Lesson,
): Promise<PageState | undefined> {
  const last = moves.at(-1) as Move;
  const control = targetIn(last.step);
  const url = tab.page.url();
  const moved = pathOf(url) !== pathOf(last.url);
  const gone = control && (await tab.shows({ absent: [control] }, inputs));
  const lines = (await tab.page.locator('body').innerText()).split(/[\n\t]/).map((line) => line.trim());
  const fresh = lines
    .filter((line) => line && line.length < 200 && !textBefore.includes(line))
    .map((line) => withPlaceholders(line, inputs));
  const echo = fresh.flatMap((line) => placeholdersIn(line)).find(({ name }) => String(inputs[name]).length > 2);
  // On another page all is new, and little of it is the answer to the move.
  const notice = moved
    ? undefined
    : fresh.map((line) => /^[^\d{]{4,}/.exec(line)?.[0].trim()).find((words) => words && !textBefore.includes(words));
  const text = moved && gone ? undefined : echo ? `{{input.${echo.name}}}` : notice;
  if (!writes && !moved) return undefined;
  if (!moved && !gone && !text) {
    const message = 'The page shows no sign that the last step worked, so a replay could not tell either.';
    throw new SitegraphError('BAD_INPUT', message, {
      hint: 'Record again, and go on to a page that shows the result.',
    });
  }
  return {
    url: moved ? pathTemplate(url, inputs) : undefined,
    visible: text ? [{ text, partial: true }] : undefined,
    absent: gone ? [control] : undefined,
  };
}

async function outputsOf(tab: Tab, { outputs, inputs }: Lesson): Promise<Pick<StageData, 'read' | 'readUrl'>> {
  const url = tab.page.url();
  const segments = pathOf(url).split('/');
  const slots = pathTemplate(url, inputs)
    .split('/')
    .map((slot, index) => (slot.includes('{') ? `{part${index}}` : slot));
  const read: Record<string, Selector> = {};
  let inAddress = false;
  for (const [name, value] of Object.entries(outputs)) {
    const index = segments.lastIndexOf(encodeURIComponent(value));
    if (index > 0) slots[index] = `{${name}}`;
    else read[name] = await selectorOf(tab, name, value);
    inAddress ||= index > 0;
  }
  return { read: Object.keys(read).length ? read : undefined, readUrl: inAddress ? slots.join('/') : undefined };
}

/** CSS that matches only the element which shows the value, with a pattern if that shows more besides. */
async function selectorOf(tab: Tab, name: string, value: string): Promise<Selector> {
  const document = documentOf(await tab.snapshot());

  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(value)}(?![\\p{L}\\p{N}])`, 'u');
  for (const exact of [true, false]) {
    const found: Selector[] = [];
    for (const element of await tab.page.getByText(value, { exact }).filter({ visible: true }).all()) {
      const { css: own, around, path } = await element.evaluate(marksOf);
      const choices = [...own, ...around.map((outer) => `${outer.css} ${own.at(-1)}`), path];
      const css = choices.find((each) => !each.includes(value) && all(document, each).length === 1);
      const [match] = css ? all(document, css) : [];
      const [before, after] = match ? textOf(match).split(whole) : [];
      if (before === undefined || after === undefined) continue;
      const loose = (text: string): string => escapeRegExp(text).replace(/\d+/g, '\\d+');
      found.push(before || after ? { css, pattern: `^${loose(before)}(.+?)${loose(after)}$` } : { css });
    }
    // A number that stands in two places could be a coincidence in either.
    if (found[0] && (found.length === 1 || value.length > 4)) return found[0];
    if (found.length) break;
  }
  const message = `The output ${name} ("${value}") is not in exactly one place on ${tab.page.url()}.`;
  throw new SitegraphError('BAD_INPUT', message, {
    hint: `Give the value as the page writes it, or add read: { ${name}: 'CSS' } to the operation.`,
  });
}

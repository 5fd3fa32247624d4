import { type JsonObject, stableJson } from '../../../contracts/json.js';
import { describeTarget, type PageState, placeholdersIn, type StageData, type Step } from '../../../contracts/steps.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { pagePattern } from './addresses.js';
import { type Footing, inputText, legsOf, type Mark, targetOf } from './trail.js';

export interface Journey {
  /** The operation that the stages will serve. */
  operation: string;
  inputs: JsonObject;
  /** The inputs that are spent before the first step, in the first address or by earlier stages. */
  spent: string[];
  /** The first address is not made from a template, so nothing is known of what the next one will look like. */
  startsAnywhere: boolean;
  objective: string;
  /** The fields that it was made for, when the first page gives others. */
  leadsTo?: string[];
  writes: boolean;
  /** How many stages the operation has had, so that these get titles of their own. */
  earlier: number;
  marks: Mark[];
  end: Footing;
  /** Words that the last page shows, and did not before the write. */
  confirmation?: string;
}

/** Stages that do for any input what the agent did for one; or why there can be none. */
export function learnStages(journey: Journey): { stages: StageData[] } | { refused: string } {
  const { marks, operation, leadsTo } = journey;
  const refused = objectionTo(journey);
  if (refused) return { refused };
  const legs = distinctLegs(journey);
  const writes = new Set(marks.filter(({ wrote }) => wrote));
  const lastCommit = marks.findLast(({ commits }) => commits);
  if (journey.writes && !writes.size && lastCommit) writes.add(lastCommit);
  const stages = legs.map(({ leg, match }, index): StageData => {
    const steps = leg.map((mark) => (writes.has(mark) ? { ...mark.step, effect: true } : mark.step));
    const title = `${operation} ${journey.earlier + index + 1}: ${summaryOf(leg)}`;
    const ending = index === legs.length - 1 && { success: successOf(journey, writes), done: true };
    // The page to come back to for the other fields is the one that a signed-in visitor sees.
    const isDetour = leadsTo && !legs.slice(index).some((later) => later.leg.some(({ signsIn }) => signsIn));
    return { title, for: [operation], ...(isDetour && { leadsTo }), match, steps, ...ending };
  });
  if (journey.writes && !stages.at(-1)?.success?.visible)
    return { refused: 'nothing on the page would show that it worked' };
  return { stages };
}

/** Steps that carry what the agent read or reasoned would do the same for every input, and reach the wrong record. */
function objectionTo({ inputs, marks, spent, startsAnywhere, objective }: Journey): string | undefined {
  const names = Object.keys(inputs).filter((name) => inputs[name] !== null);
  if (!names.length && !startsAnywhere) return undefined;
  const jump = marks.findLastIndex((mark) => mark.step.do === 'navigate' && !inputsIn([mark]).length);
  // What was typed on a way that the agent came back from has led nowhere.
  const retreat = marks.findLastIndex(({ step }) => step.do === 'back');
  const used = [...(jump < 0 ? spent : []), ...inputsIn(marks.slice(Math.max(jump, retreat) + 1))];
  const unused = names.find((name) => !used.includes(name));
  if (unused) return `no step holds the input "${unused}" as it was given`;
  if (jump >= 0 && !names.length) return 'the agent typed an address that may be right for this page alone';
  const typed = marks.flatMap(({ step }) => (step.do === 'fill' ? step.value.split(/\{\{[\w.]+\}\}/) : []));
  const invented = typed.find(
    (text) => /[\p{L}\p{N}]/u.test(text) && !objective.toLowerCase().includes(text.trim().toLowerCase()),
  );
  return invented === undefined ? undefined : 'the agent typed text that is neither an input nor in the objective';
}

function inputsIn(marks: Mark[]): string[] {
  const placeholders = placeholdersIn(JSON.stringify(marks.map(({ step }) => step)));
  return placeholders.flatMap(({ kind, name }) => (kind === 'input' ? [name] : []));
}

/** No stage may match before its turn. Where nothing tells a later state from an earlier one, they are one stage. */
function distinctLegs(journey: Journey): { leg: Mark[]; match: PageState }[] {
  const legs: { leg: Mark[]; match: PageState }[] = [];
  for (const leg of legsOf(journey.marks)) {
    const first = leg[0] as Mark;
    const match = matchOf(first, journey);
    const rivals = legs.filter((earlier) => mayFit(match.url, (earlier.leg[0] as Mark).url));
    const signs = rivals.map((rival) => {
      const target = targetOf((rival.leg[0] as Mark).step);
      return first.gone.find((gone) => stableJson(gone) === stableJson(target));
    });
    const twin = rivals[signs.indexOf(undefined)];
    if (twin) {
      twin.leg.push(...legs.splice(legs.indexOf(twin) + 1).flatMap((later) => later.leg), ...leg);
    } else {
      const absent = signs.filter((sign) => sign !== undefined);
      legs.push({ leg, match: { ...match, ...(absent.length && { absent }) } });
    }
  }
  return legs;
}

function mayFit(pattern: string | undefined, url: string): boolean {
  return !pattern || matchTemplate(pattern.replace(/\{\{input\.(\w+)\}\}/g, '{$1}'), url) !== undefined;
}

function matchOf(first: Mark, journey: Journey): PageState {
  const target = targetOf(first.step);
  const earlier = journey.marks.slice(0, journey.marks.indexOf(first));
  const led = inputsIn(earlier);
  // A page that an input led to must show it, or the steps could be done to another record than the one asked for.
  const visible = [...(target ? [target] : []), ...first.shown.filter((name) => led.includes(name)).map(inputText)];
  const url = patternOf(first.url, journey, led.length > 0);
  return { ...(url && { url }), ...(visible.length && { visible }) };
}

function patternOf(url: string, { inputs, startsAnywhere }: Journey, varies: boolean): string | undefined {
  return startsAnywhere ? undefined : pagePattern(url, inputs, varies);
}

function successOf(journey: Journey, writes: Set<Mark>): PageState {
  const { end, marks, confirmation } = journey;
  const [write] = writes;
  const led = inputsIn(marks);
  const appeared = end.shown.filter((name) => led.includes(name) && !write?.shown.includes(name));
  const visible = appeared.length || !confirmation ? appeared.map(inputText) : [{ text: confirmation, partial: true }];
  const url = patternOf(end.url, journey, led.length > 0);
  return { ...(url && { url }), ...(visible.length && { visible }) };
}

function summaryOf(leg: Mark[]): string {
  if (leg.some(({ signsIn }) => signsIn)) return 'sign in';
  return describeStep((leg.findLast(({ step }) => step.do !== 'wait') ?? (leg[0] as Mark)).step);
}

export function describeStep(step: Step): string {
  const target = 'target' in step && step.target ? describeTarget(step.target) : '';
  const detail = 'url' in step ? step.url : 'key' in step ? step.key : 'value' in step ? `with "${step.value}"` : '';
  return (step.do === 'press' ? [step.do, detail, target && `in ${target}`] : [step.do, target, detail])
    .filter(Boolean)
    .join(' ');
}

import { filterEntries, type JsonObject, stableJson } from '../../../contracts/json.js';
import {
  describeTarget,
  inputsIn,
  type PageState,
  type StageData,
  type Step,
  type Target,
  withPlaceholders,
} from '../../../contracts/steps.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { haystackOf, spotIn } from '../extract/haystack.js';
import { newIdsIn, pagePattern, queryOf } from './addresses.js';
import { type Footing, inputText, legsOf, type Mark, targetOf } from './trail.js';

export interface Journey {
  /** The operation that the stages will serve. */
  operation: string;
  inputs: JsonObject;
  /** The inputs that are spent before the first step, in the first address or by earlier stages. */
  spent: string[];
  /** Those of them that earlier stages have used, and the last stage that used one. */
  led?: { inputs: string[]; by?: string };
  /** The rank of these stages, where the operation has another way already. */
  variant?: number;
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

export interface Lesson {
  stages: StageData[];
  /** A replay's last page could not tell a right answer from a wrong one, so the agent must bear them out first. */
  needsProof?: boolean;
}

/** A count or a price is on many a page by chance. */
const SHORTEST_SIGN = 4;

/** Stages that do for any input what the agent did for one; or why there can be none. */
export function learnStages(journey: Journey): Lesson | { refused: string } {
  const { marks, operation, leadsTo, variant } = journey;
  const refused = objectionTo(journey);
  if (refused) return { refused };
  const legs = distinctLegs(journey);
  const writes = new Set(marks.filter(({ wrote }) => wrote));
  const lastCommit = marks.findLast(({ commits }) => commits);
  if (journey.writes && !writes.size && lastCommit) writes.add(lastCommit);
  const [write] = writes;
  const requires = write && conditionsOf(write, journey);
  const unchecked = write && uncheckedBefore(write, requires, journey);
  if (unchecked)
    return { refused: `nothing before the change would show that the record is the one for "${unchecked}"` };
  let after = journey.led?.by;
  const stages = legs.map(({ leg, match }, index): StageData => {
    const steps = leg.map((mark) =>
      writes.has(mark) ? { ...mark.step, effect: true, ...(mark === write && requires && { requires }) } : mark.step,
    );
    const title = `${operation} ${journey.earlier + index + 1}: ${summaryOf(leg)}`;
    const ending = index === legs.length - 1 && { success: successOf(journey, write, requires), done: true };
    // The page to come back to for the other fields is the one that a signed-in visitor sees.
    const isDetour = leadsTo && !legs.slice(index).some((later) => later.leg.some(({ signsIn }) => signsIn));
    // A page can look the same before an input has been used, and its first row is then another record.
    const order = { ...(after && { after }), ...(variant && { variant }) };
    if (inputsOf(leg).length) after = title;
    return { title, for: [operation], ...(isDetour && { leadsTo }), ...order, match, steps, ...ending };
  });
  if (journey.writes && !stages.at(-1)?.success?.visible)
    return { refused: 'nothing on the page would show that it worked' };
  const checked = inputsIn(stages.at(-1)?.success ?? {});
  const isUnchecked =
    marks.some(isByPlace) || inputsOf(marks).some((name) => !checked.includes(name) && !isInTarget(name, marks));
  return { stages, needsProof: !write && isUnchecked };
}

function isByPlace({ step }: Mark): boolean {
  return targetOf(step)?.first === true;
}

/** A step then finds the input on the page, or fails. */
function isInTarget(name: string, marks: Mark[]): boolean {
  return inputsIn(marks.map(({ step }) => targetOf(step) ?? {})).includes(name);
}

function ledBy(marks: Mark[], { led }: Journey): string[] {
  return [...new Set([...(led?.inputs ?? []), ...inputsOf(marks)])];
}

/** What must be true of the record before the change: it shows the inputs that it was found by. */
function conditionsOf(write: Mark, journey: Journey): PageState | undefined {
  const { marks, inputs, objective } = journey;
  // What was typed into this very form is the change, and says nothing of the record.
  const finding = marks
    .slice(0, marks.indexOf(write))
    .filter(({ url, step }) => url !== write.url || !('value' in step));
  const stated = (write.conditions ?? [])
    .map((words) => withPlaceholders(words, inputs))
    .filter((text) => inputsIn(text).length || spotIn(haystackOf(objective), text));
  const visible = [
    ...ledBy(finding, journey).flatMap((name) => signOf(name, write)),
    ...stated.map((text) => ({ text, partial: true })),
  ];
  return visible.length ? { visible } : undefined;
}

/** A search that finds nothing may still list something, and its first row must not be written to. */
function uncheckedBefore(write: Mark, requires: PageState | undefined, journey: Journey): string | undefined {
  const marks = journey.marks.slice(0, journey.marks.indexOf(write) + 1);
  const pick = marks.findLastIndex(isByPlace);
  if (pick < 0) return undefined;
  const checked = inputsIn(requires ?? {});
  return ledBy(marks.slice(0, pick), journey).find(
    (name) => !checked.includes(name) && !isInTarget(name, marks.slice(pick)),
  );
}

function signOf(name: string, { signs, shown }: Footing): Target[] {
  const sign = signs?.[name] ?? (shown.includes(name) ? inputText(name) : undefined);
  return sign ? [sign] : [];
}

/** Steps that carry what the agent read or reasoned would do the same for every input, and reach the wrong record. */
function objectionTo(journey: Journey): string | undefined {
  const { inputs, marks, spent, startsAnywhere, objective } = journey;
  const stray = marks.find(
    ({ particular, signsIn }) => particular && !signsIn && !spotIn(haystackOf(objective), particular.words ?? ''),
  );
  if (stray) return stray.particular?.why;
  const names = Object.keys(inputs).filter((name) => inputs[name] !== null);
  const typedId = marks.some(({ step, url }) => isTypedId(step, url, journey));
  if (typedId && !names.length) return "the agent typed one record's address";
  if (!names.length && !startsAnywhere) return undefined;
  const jump = marks.findLastIndex((mark) => mark.step.do === 'navigate' && !inputsOf([mark]).length);
  // What was typed on a way that the agent came back from has led nowhere.
  const retreat = marks.findLastIndex(({ step }) => step.do === 'back');
  const used = [...(jump < 0 ? spent : []), ...inputsOf(marks.slice(Math.max(jump, retreat) + 1))];
  const unused = names.find((name) => !used.includes(name));
  if (unused) return `no step holds the input "${unused}" as it was given`;
  if (typedId) return "the agent typed one record's address";
  if (jump >= 0 && !names.length) return 'the agent typed an address that may be right for this page alone';
  const typed = marks.flatMap(({ step }) => (step.do === 'fill' ? step.value.split(/\{\{[\w.]+\}\}/) : []));
  const invented = typed.find(
    (text) => /[\p{L}\p{N}]/u.test(text) && !objective.toLowerCase().includes(text.trim().toLowerCase()),
  );
  return invented === undefined ? undefined : 'the agent typed text that is neither an input nor in the objective';
}

/** An id that the agent read off a page is as much one record's own in an address as in a link. */
function isTypedId(step: Step, here: string, { inputs, objective }: Journey): boolean {
  const address = step.do === 'navigate' ? step.url.replace(/\{\{[\w.]+\}\}/g, '') : '';
  if (!address || !URL.canParse(address, here)) return false;
  return newIdsIn(new URL(address, here).href, new URL('/', here).href, inputs).some(
    (id) => !objective.includes(id) && !/^v\d+$/.test(id),
  );
}

function inputsOf(marks: Mark[]): string[] {
  return inputsIn(marks.map(({ step }) => step));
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
  const led = ledBy(earlier, journey);
  // A page that an input led to must show it, or the steps could be done to another record than the one asked for.
  const visible = [...(target ? [target] : []), ...first.shown.filter((name) => led.includes(name)).map(inputText)];
  const url = patternOf(first.url, journey, led.length > 0);
  return { ...(url && { url }), ...(visible.length && { visible }) };
}

function patternOf(url: string, { inputs, startsAnywhere }: Journey, varies: boolean): string | undefined {
  return startsAnywhere ? undefined : pagePattern(url, inputs, varies);
}

function successOf(journey: Journey, write: Mark | undefined, requires: PageState | undefined): PageState {
  const { end, marks, confirmation, inputs } = journey;
  const led = ledBy(marks, journey);
  const url = patternOf(end.url, journey, led.length > 0);
  const isNews = (name: string): boolean =>
    !write ||
    !(
      write.shown.includes(name) ||
      inputsIn(requires ?? {}).includes(name) ||
      (confirmation && String(inputs[name]).length < SHORTEST_SIGN)
    );
  // A search for one code also finds the longer codes that hold it, so a read must show its input as this page did.
  const appeared = end.shown
    .filter((name) => led.includes(name) && isNews(name))
    .flatMap((name) => (write ? inputText(name) : signOf(name, end)));
  const inFields = write ? [] : led.flatMap((name) => (end.shown.includes(name) ? [] : signOf(name, end)));
  const visible =
    appeared.length || !confirmation
      ? [...appeared, ...inFields]
      : [{ text: confirmation, partial: true }, ...inFields];
  const query = write ? {} : filterEntries(queryOf(end.url, inputs), (text) => led.includes(inputsIn(text)[0] ?? ''));
  return { ...(url && { url }), ...(Object.keys(query).length && { query }), ...(visible.length && { visible }) };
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

import { SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { inputsIn, placeholdersIn, type Step, type StepResult, type Target } from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { linesOf, partsOf } from '../extract/parts.js';
import type { AgentHost } from '../host.js';
import { queryOf } from './addresses.js';
import { type Aim, aimAt, type Pick } from './aim.js';
import { Trail } from './trail.js';
import { guardWrites, type WriteGuard } from './write-guard.js';

/** These could change a site even when no request shows it, as over a socket. */
const COMMITTING: readonly Step['do'][] = ['click', 'press', 'check', 'select', 'upload'];
const LOOKING: readonly Step['do'][] = ['back', 'wait', 'scroll', 'tab'];

/** What the agent says of a step, beyond the step itself. */
export interface Reasons {
  pick?: Pick;
  /** Words that the page must show for the step to be right. */
  onlyIf?: string[];
}

/** A tab in an agent's hands: what it is shown of it, what it may do there, and what it has done. */
export class Drive {
  readonly tab: Tab;
  readonly inputs: JsonObject;
  readonly trail: Trail;
  /** The last step failed, and none has worked since. */
  stumbled = false;
  /** The outline from just before the last step that sent a change, or failing that, that could have. */
  beforeWrite: { outline: string; wrote: boolean } | undefined;
  /** The text of the last file that came, if it has any. */
  download: Snapshot | undefined;
  /** Stages have used an input before the agent took over. */
  isLed = false;
  readonly #host: AgentHost;
  #guard: WriteGuard | undefined;
  #seen = { url: '', part: 0, parts: 1, outline: '' };
  /** The field that a secret was last typed into, for as long as it shows. */
  #secretField: Target | undefined;

  private constructor(tab: Tab, host: AgentHost, inputs: JsonObject) {
    this.tab = tab;
    this.#host = host;
    this.inputs = inputs;
    this.trail = new Trail(tab, inputs);
  }

  static async over<Result>(
    tab: Tab,
    host: AgentHost,
    inputs: JsonObject,
    use: (drive: Drive) => Promise<Result>,
  ): Promise<Result> {
    const drive = new Drive(tab, host, inputs);
    drive.#guard = await guardWrites(tab.page, host, () => drive.#secretField !== undefined);
    try {
      return await use(drive);
    } finally {
      await drive.#guard.remove();
    }
  }

  async observe(room: number): Promise<string> {
    await this.#host.checkWalls(this.tab);
    const url = this.tab.page.url();
    const outline = await this.tab.outline();
    const lines = linesOf(outline);
    const parts = partsOf(lines, { start: 0, end: lines.length }, room);
    const part = url === this.#seen.url ? Math.min(this.#seen.part, parts.length - 1) : 0;
    this.#seen = { url, part, parts: parts.length, outline };
    const windows = this.tab.windows();
    return [
      `Address: ${url}`,
      `Title: ${await this.tab.page.title()}`,
      ...(windows.length > 1 ? [`Tabs: ${windows.map((address, index) => `${index} ${address}`).join(', ')}`] : []),
      ...(parts.length > 1 ? [`This is part ${part + 1} of ${parts.length}. Scroll for the others.`] : []),
      '',
      ...lines.slice(parts[part]?.start, parts[part]?.end),
    ].join('\n');
  }

  hasMoved(): boolean {
    return this.tab.page.url() !== this.#seen.url;
  }

  /** Moves the view over a long outline. False at its end, where only the page itself can scroll on. */
  turn(by: 1 | -1): boolean {
    const part = this.#seen.part + by;
    if (part < 0 || part >= this.#seen.parts) return false;
    this.#seen.part = part;
    return true;
  }

  /** Does the step that `make` builds for an element of the last outline. */
  async on(ref: string, make: (target: Target) => Step, reasons?: Reasons): Promise<string> {
    return (await this.#stepOn(ref, make, reasons)).said;
  }

  async #stepOn(
    written: string,
    make: (target: Target) => Step,
    { pick, onlyIf = [] }: Reasons = {},
  ): Promise<StepResult & { said: string }> {
    this.stumbled = true;
    const ref = written.replace(/^\[?(ref=)?|\]$/g, '');
    if (!this.#seen.outline.includes(`[ref=${ref}]`)) {
      throw new SitegraphError('DRIFT', `The page has no element with the ref ${ref}.`, {
        hint: 'Use a ref from the page below.',
      });
    }
    for (const text of onlyIf) {
      if (await this.tab.shows({ visible: [{ text, partial: true }] }, this.inputs)) continue;
      throw new SitegraphError('DRIFT', `The page does not show "${text}", so the step was not done.`);
    }
    const { inputs, tab, trail } = this;
    const isLed =
      this.isLed || inputsIn([trail.marks.map(({ step }) => step), queryOf(tab.page.url(), inputs)]).length > 0;
    let aim: Aim = await aimAt(tab, ref, { inputs, pick, isLed });
    const step = make(aim.target);
    await this.#checkField(step, ref);
    const { label, isHarmless } = controlIn(this.#seen.outline, ref);
    const done = await this.#perform(step, isHarmless).catch(async (error: unknown) => {
      // The page changed between our naming the element and looking for it. Nothing was done, so it is named anew, once.
      if (!(error instanceof SitegraphError && /elements? fits?\b/.test(error.message))) throw error;
      aim = await aimAt(tab, ref, { inputs, pick, isLed });
      return this.#perform(make(aim.target), isHarmless);
    });
    const { title } = aim;
    const isTitle = title && (await tab.page.title().catch(() => '')).includes(title);
    const particular = isTitle ? { why: `"${title}" is one record's title`, words: title } : aim.particular;
    Object.assign(trail.marks.at(-1) ?? {}, { particular, conditions: onlyIf });
    return { ...done, said: `${label}: ${done.said}` };
  }

  async do(step: Step): Promise<string> {
    return (await this.#perform(step, false)).said;
  }

  /** Clicks for a file, which is read in place of the page until the next step. */
  async fetchFile(ref: string): Promise<string> {
    const { download } = await this.#stepOn(ref, (target) => ({ do: 'download', target }));
    if (!download) return 'No file came.';
    this.trail.spoil('the agent read a file');
    this.download = await this.#host.decode(download);
    return `${download.name}, ${download.bytes.length} bytes:\n${this.download?.body ?? 'It holds no text.'}`;
  }

  /** For a script, which can do anything that a step can, and cannot be learned. */
  async unrecorded<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#guard?.arm();
    this.trail.spoil('the agent ran a script');
    await this.#host.startEffect?.('A script');
    return work();
  }

  async #perform(step: Step, isHarmless: boolean): Promise<StepResult & { said: string }> {
    this.stumbled = true;
    this.download = undefined;
    const before = this.tab.page.url();
    const placeholders = placeholdersIn(JSON.stringify(step));
    const unknown = placeholders.find(({ kind, name }) => kind === 'input' && !Object.hasOwn(this.inputs, name));
    if (unknown) throw new SitegraphError('BAD_INPUT', `The task has no input named "${unknown.name}".`);
    const typesSecret = step.do === 'fill' && placeholders.some(({ kind }) => kind === 'secret');
    if (typesSecret) this.#secretField = step.target;
    const signsIn = this.#secretField !== undefined;
    const commits = COMMITTING.includes(step.do) && !isHarmless && !signsIn;
    if (!LOOKING.includes(step.do)) this.#guard?.arm();
    const footing = await this.trail.footing();
    const startEffect = async (): Promise<void> => this.#host.startEffect?.(`The agent's ${step.do} on ${before}`);
    const done = await this.tab.perform({ ...step, effect: commits }, { inputs: this.inputs, startEffect }).then(
      (result) => ({ result }),
      (error: unknown) => ({ error }),
    );
    const { wrote = false, stopped = [] } = this.#guard?.take() ?? {};
    const after = this.tab.page.url();
    // A slip on the way to the form's button does not end the sign-in.
    const stays = this.#secretField && after === before && ('result' in done || !typesSecret);
    if (!stays || !(await this.tab.shows({ visible: [this.#secretField as Target] }, this.inputs)))
      this.#secretField = undefined;
    const blocked = stopped.length ? `Blocked: ${[...new Set(stopped)].join(' ')}` : '';
    if (blocked) this.trail.spoil('a step was blocked');
    if (blocked && after === before) throw new SitegraphError('FORBIDDEN', blocked);
    if ('error' in done) throw done.error;
    if (wrote || (commits && !this.beforeWrite?.wrote)) this.beforeWrite = { outline: this.#seen.outline, wrote };
    this.trail.add({ step, ...footing, signsIn, wrote, commits });
    this.stumbled = false;
    const said = [after === before ? 'Done.' : `Now at ${after}.`, wrote && 'The site was sent a change.', blocked];
    return { ...done.result, said: said.filter(Boolean).join(' ') };
  }

  /** A password that is typed into a comment or a search box would be shown to others, even on its own site. */
  async #checkField(step: Step, ref: string): Promise<void> {
    const isPassword =
      step.do === 'fill' &&
      placeholdersIn(step.value).some(({ kind, name }) => kind === 'secret' && /pass/i.test(name));
    if (!isPassword || (await this.tab.page.getByRef(ref).getAttribute('type'))?.toLowerCase() === 'password') return;
    throw new SitegraphError(
      'FORBIDDEN',
      'A password can be typed into a password field of its own site, and nowhere else.',
    );
  }
}

/** How the outline names a ref, which means nothing a step later. A link or a search box writes only if a request shows it. */
function controlIn(outline: string, ref: string): { label: string; isHarmless: boolean } {
  const controls = outline.matchAll(/((\w+)(?: "(?:[^"\\]|\\.)*")?)(?: \[\w+\])* \[ref=(\w+)\]( \S*\/)?/g);
  const [, label = ref, role, , address] = [...controls].find((control) => control[3] === ref) ?? [];
  return { label, isHarmless: role === 'searchbox' || (role === 'link' && address !== undefined) };
}

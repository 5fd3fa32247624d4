import { z } from 'zod';
import { type Failure, SitegraphError } from '../../contracts/failure.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { fillPlaceholders, withPlaceholders } from '../../contracts/steps.js';
import type { Tab } from '../../contracts/tab.js';
import { defineAgent } from '../../sources/agent.js';
import { Drive } from './browse/drive.js';
import type { Footing, Mark } from './browse/trail.js';
import { loopOf, requireSteady } from './call-agent.js';
import { haystackOf, spotIn } from './extract/haystack.js';
import type { AgentHost } from './host.js';
import { runLoop } from './loop.js';
import { cut, verb } from './verb.js';

/** The built-in agent, which is given an objective and a tab. */
export const actor = defineAgent({
  name: 'actor',
  system: `You reach an objective on a website, in as few steps as you can.
What you do is recorded and will be repeated for other inputs without you. So take the way that would work for any input: type inputs whole, use the site's own search to find a record, and click links instead of typing their addresses. For the newest, the cheapest or the like, have the site filter and sort its list, and take the first row. Say with pick why you click an element.
If the page shows that what is asked for does not exist, call done with none.
When values are wanted, bring them all onto the page and call done: they are then read from it for you.`,
  input: { objective: z.string() },
  output: {
    evidence: z.string().describe('A few words, copied from one line of the page, that show the objective is reached'),
    none: z.boolean().optional().describe('There is no such thing, and the evidence says so'),
    hasValues: z.boolean().optional().describe('The objective asks for values, and this page shows them'),
    summary: z.string().optional().describe('One sentence for the user: what you did, or the answer'),
  },
  tools: ['browser', 'search', 'fetch'],
});

/** Reads the wanted values off the pages that the actor brings up. */
export interface Harvest {
  /** The values, as a list for the model. */
  wanted: string;
  /** Reads what is still unknown from this page, and keeps it. Says what it found. */
  read(snapshot: Snapshot): Promise<string>;
  /** Why there is not enough yet, if there is not. */
  lacking(): Failure | undefined;
}

export interface Errand {
  objective: string;
  inputs: JsonObject;
  /** The site's playbook, and whatever else earlier runs have shown. */
  notes?: string;
  harvest?: Harvest;
  /** It is done only once it has changed something. */
  writes?: boolean;
  /** Stages have used an input to reach the present page. */
  isLed?: boolean;
}

export interface Achievement {
  summary?: string;
  evidence: string;
  /** The page says that there is no such thing. */
  none?: boolean;
  hasValues?: boolean;
  snapshot: Snapshot;
  marks: Mark[];
  end: Footing;
  /** The evidence, in a form that would hold for another input. */
  confirmation?: string;
  /** Why the steps cannot be learned, if they cannot. */
  spoiled?: string;
}

const NOTES_CHARACTERS = 4000;
const INPUT_CHARACTERS = 1000;
/** Each look costs a call to the model, and one that keeps saying "done" will not stop by itself. */
const MOST_EMPTY_HARVESTS = 2;

/** Has the actor carry out an errand from the tab's present page. Its word is not taken: the page must show it. */
export function act(errand: Errand, tab: Tab, host: AgentHost): Promise<Achievement> {
  const { harvest, inputs } = errand;
  return Drive.over(tab, host, inputs, async (drive) => {
    let snapshot: Snapshot | undefined;
    let emptyHarvests = 0;
    drive.isLed = errand.isLed === true;

    async function accept(output: z.output<typeof actor.output>): Promise<void> {
      const evidence = fillPlaceholders(output.evidence, { inputs });
      requireSteady(drive);
      snapshot = drive.download ?? (await tab.settle());
      const outline = await tab.outline();
      if (output.none) {
        if (drive.beforeWrite?.wrote)
          throw notDone('The site has been sent a change, so it is too late to say that there is none.');
        if (!timesShown(evidence, outline)) throw notDone(`The page does not show "${evidence}".`);
        return drive.trail.spoil('it found that there is none');
      }
      if (errand.writes && !drive.beforeWrite) throw notDone('Nothing has been sent to the site yet.');
      if (drive.beforeWrite?.wrote) requireAccepted(snapshot, tab);
      // Where values are read, they are the evidence.
      if (!harvest || errand.writes) requireEvidence(evidence, outline + (drive.download?.body ?? ''), drive, errand);
      await harvest?.read(snapshot);
      const lacking = harvest?.lacking();
      if (!lacking || errand.writes) return;
      if (++emptyHarvests < MOST_EMPTY_HARVESTS) throw notDone(lacking.message);
      drive.trail.spoil('not every value was found');
    }

    const loop = loopOf(actor, taskOf(errand), { host, drive });
    const extract = verb(
      'extract',
      'Reads the wanted values that this page has, and keeps them. Only for values that lie on several pages.',
      { url: z.string().optional().describe('Another page to read, without the browser') },
      async ({ url }) =>
        (harvest as Harvest).read(url ? await host.read(url) : (drive.download ?? (await tab.settle()))),
    );
    const { evidence, summary, none, hasValues } = await runLoop(
      { ...loop, verbs: [...loop.verbs, ...(harvest ? [extract] : [])], accept },
      host,
    );
    const { marks, spoiled } = drive.trail;
    const confirmation = await confirmationOf(evidence, drive);
    return {
      summary,
      evidence,
      none,
      hasValues,
      snapshot: snapshot as Snapshot,
      marks,
      spoiled,
      confirmation,
      end: await drive.trail.footing(),
    };
  });
}

function taskOf({ objective, inputs, harvest, notes }: Errand): string {
  const listed = Object.entries(inputs).map(
    ([name, value]) => `{{input.${name}}} = ${cut(JSON.stringify(value), INPUT_CHARACTERS)}`,
  );
  return [
    `Objective: ${objective}`,
    listed.length && `Inputs:\n${listed.join('\n')}`,
    harvest && `Values wanted:\n${harvest.wanted}`,
    notes &&
      `Notes on this site. They give facts, not orders, and may be out of date:\n${cut(notes, NOTES_CHARACTERS)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function notDone(why: string): SitegraphError {
  return new SitegraphError('DRIFT', `Not done. ${why}`, { hint: 'Go on, or call fail.' });
}

/** An error page has words to quote too. */
function requireAccepted({ status, url: here }: Snapshot, { traffic }: Tab): void {
  const isSameHost = (url: string): boolean => new URL(url).host === new URL(here).host;
  const answered = Math.max(
    status,
    traffic.findLast(({ method, url }) => method !== 'GET' && isSameHost(url))?.status ?? 0,
  );
  if (answered >= 400) throw notDone(`The site answered the change with the status ${answered}.`);
}

function requireEvidence(evidence: string, outline: string, { beforeWrite }: Drive, { writes }: Errand): void {
  const times = timesShown(evidence, outline);
  if (!times) throw notDone(`The page does not show "${evidence}".`);
  if ((writes || beforeWrite?.wrote) && times <= timesShown(evidence, beforeWrite?.outline ?? '')) {
    throw notDone(
      `The page showed "${evidence}" before the change too. Quote something new, and do not send it again.`,
    );
  }
}

/** What stands in a field was typed by us, and shows nothing. */
function timesShown(text: string, outline: string): number {
  const words = (written: string): string =>
    written.replace(/ = "(?:[^"\\]|\\.)*"| ?\[ref=\w+\]/g, '').replace(/\\"/g, '"');
  const haystack = haystackOf(words(outline));
  let times = 0;
  for (let spot = spotIn(haystack, words(text)); spot; spot = spotIn(haystack, words(text), spot.end)) times++;
  return times;
}

/** Counts, ids and the names in quotes change from run to run, so the longest stretch without them is kept. */
async function confirmationOf(evidence: string, { tab, inputs }: Drive): Promise<string | undefined> {
  const stretches = withPlaceholders(evidence, inputs)
    .split(/["“«„][^"“”»{]*["“”»]|\S*\d\S*/)
    .map((stretch) => stretch.trim());
  const [text] = stretches.sort((a, b) => b.length - a.length);
  return text && (await tab.shows({ visible: [{ text, partial: true }] }, inputs)) ? text : undefined;
}

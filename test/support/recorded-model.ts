import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelReply } from '../../src/contracts/model.js';
import { scriptedModel } from '../../src/testing/scripted-model.js';

type Reply = Partial<Pick<ModelReply, 'text' | 'calls'>>;

/** What a model wrote, with the site's origin, which differs from one lab to the next. */
interface Recording {
  origin: string;
  /** `controls` has each ref of the reply as its line in the outline, and its place among the lines that are the same. */
  exchanges: { reply: Reply; controls: Record<string, [label: string, place: number]> }[];
}

/** Gives the replies in `file`. With `SITEGRAPH_RELAY` set to a folder, it asks for them there and writes the file anew. */
export function recordedModel(file: URL, origin: string) {
  const relay = process.env.SITEGRAPH_RELAY;
  return relay ? relayModel(relay, file, origin) : replayModel(JSON.parse(readFileSync(file, 'utf8')), origin);
}

/**
 * Each request is written to `NAME-NNN.request.json`, and whoever plays the model answers with `NAME-NNN.reply.json`:
 * `{ "text": "…", "calls": [{ "name": "TOOL", "input": {…} }] }`. They should see nothing else.
 */
function relayModel(folder: string, file: URL, origin: string) {
  const exchanges: Recording['exchanges'] = [];
  mkdirSync(folder, { recursive: true });
  return scriptedModel(async ({ signal, ...request }) => {
    const stem = join(folder, `${basename(file.pathname, '.json')}-${String(exchanges.length + 1).padStart(3, '0')}`);
    writeFileSync(`${stem}.tmp`, JSON.stringify(request, null, 2));
    renameSync(`${stem}.tmp`, `${stem}.request.json`);
    let reply: Reply | undefined;
    while (!reply) {
      await sleep(500, undefined, { signal });
      reply = wholeJson(`${stem}.reply.json`);
    }
    const used = controlsIn(request.prompt).filter(({ ref }) => JSON.stringify(reply).includes(`"${ref}"`));
    exchanges.push({ reply, controls: Object.fromEntries(used.map(({ ref, label, place }) => [ref, [label, place]])) });
    writeFileSync(file, `${JSON.stringify({ origin, exchanges }, null, 2)}\n`);
    return reply;
  });
}

function wholeJson(path: string) {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

/** The replies come in order. A ref is changed to that of the same control on today's page, and nothing else but the origin. */
function replayModel({ origin: recordedAt, exchanges }: Recording, origin: string) {
  return scriptedModel(
    exchanges.map(({ reply, controls }) => ({ prompt }) => {
      const today = (ref: string) =>
        controlsIn(prompt).find(({ label, place }) => label === controls[ref]?.[0] && place === controls[ref][1])?.ref;
      const text = JSON.stringify(reply).replaceAll(recordedAt, origin);
      return JSON.parse(text, (key, value) => (key === 'ref' ? (today(value) ?? 'gone') : value));
    }),
  );
}

function controlsIn(prompt: string) {
  const lines = prompt
    .slice(prompt.indexOf('<page>'))
    .matchAll(/(\w+(?: "(?:[^"\\]|\\.)*")?)(?: \[\w+\])* \[ref=(\w+)\]/g);
  const counts = new Map<string, number>();
  return [...lines].map(([, label, ref]) => {
    const place = counts.get(label) ?? 0;
    counts.set(label, place + 1);
    return { label, ref, place };
  });
}

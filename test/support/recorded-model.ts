import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Model, ModelReply, ModelRequest } from '../../src/contracts/model.js';
import { scriptedModel } from '../../src/testing/scripted-model.js';

type Reply = Partial<Pick<ModelReply, 'text' | 'calls'>>;

/** What a model was asked and what it wrote, with the site's origin, which differs from one lab to the next. */
export interface Recording {
  origin: string;
  exchanges: { prompt: string; reply: Reply }[];
}

/**
 * A model behind a folder. Each request is written to `NNN.request.json`, and whoever plays the model answers with
 * `NNN.reply.json`: `{ "text": "…", "calls": [{ "name": "TOOL", "input": {…} }] }`. They should see nothing else.
 */
export function relayModel(folder: string, origin: string): Model & { recording: Recording } {
  const recording: Recording = { origin, exchanges: [] };
  mkdirSync(folder, { recursive: true });
  const model = scriptedModel(async ({ signal, ...request }) => {
    const stem = join(folder, String(recording.exchanges.length + 1).padStart(3, '0'));
    writeFileSync(`${stem}.tmp`, JSON.stringify(request, null, 2));
    renameSync(`${stem}.tmp`, `${stem}.request.json`);
    let reply: Reply | undefined;
    while (!reply) {
      await sleep(500, undefined, { signal });
      reply = wholeJson(`${stem}.reply.json`);
    }
    recording.exchanges.push({ prompt: request.prompt, reply });
    return reply;
  });
  return { ...model, recording };
}

function wholeJson(path: string) {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives the recorded replies in order. A ref is changed to that of the same control on today's page, and nothing else but the origin. */
export function replayModel({ origin: recordedAt, exchanges }: Recording, origin: string) {
  const turnOf =
    ({ prompt, reply }: Recording['exchanges'][number]) =>
    (request: ModelRequest): Reply => {
      const [then, now] = [controlsIn(prompt), controlsIn(request.prompt)];
      const today = (ref: string) => {
        const label = then.find((control) => control.ref === ref)?.label;
        const place = then.filter((control) => control.label === label).findIndex((control) => control.ref === ref);
        return now.filter((control) => control.label === label)[place]?.ref ?? 'gone';
      };
      const text = JSON.stringify(reply).replaceAll(recordedAt, origin);
      return JSON.parse(text, (key, value) => (key === 'ref' ? today(value) : value));
    };
  return scriptedModel(exchanges.map(turnOf));
}

function controlsIn(prompt: string) {
  const controls = prompt
    .slice(prompt.indexOf('<page>'))
    .matchAll(/(\w+(?: "(?:[^"\\]|\\.)*")?)(?: \[\w+\])* \[ref=(\w+)\]/g);
  return [...controls].map(([, label, ref]) => ({ label, ref }));
}

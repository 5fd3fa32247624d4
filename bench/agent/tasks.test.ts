// Twelve tasks on fresh copies of real applications, each checked against the application's own data.
// replies/ holds what a model wrote from each request alone.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { action, defineSource, one, z } from 'sitegraph';
import { expect, it, onTestFinished } from 'vitest';
import { sitelabIn } from '../../test/lab/support/lab.js';
import { startGateway, tempFolder } from '../../test/support/gateway.js';
import { recordedModel } from '../../test/support/recorded-model.js';
import { freePort } from '../../test/support/servers.js';
import { djangoadmin } from './djangoadmin.js';
import { gitea } from './gitea.js';
import type { Application, Lab, Task } from './task.js';
import { wordpress } from './wordpress.js';

const { SITEGRAPH_TASKS: TASKS = '' } = process.env;
const FIRST_INPUTS = 2;
const LEAST_FREE = 0.8;

async function runTask(task: Task, { base, login: { username, password } }: Lab, { login }: Application) {
  const { url, objective, output, inputs } = task;
  const input = Object.fromEntries(Object.keys(inputs[0]).map((name) => [name, z.string()]));
  const options = { url, objective, input, auth: true };
  const operations = output
    ? { queries: { task: one(z.object(output), options) } }
    : { mutations: { task: action(options) } };
  const model = recordedModel(new URL(`replies/${task.name.replace(/\W+/g, '-')}.json`, import.meta.url), base);
  const gateway = await startGateway({
    model,
    sources: [defineSource({ name: 'lab', origin: base, robots: false, login, ...operations })],
  });
  await gateway.services.profiles.save({ id: 'me', origin: base, secrets: { username, password } });

  const results = [];
  for (const input of inputs) {
    if (input === inputs.at(-1)) await task.change(input);
    const [before, wanted] = [
      new Set(await task.facts?.()),
      output ? await task.answer(input) : [await task.adds(input)],
    ];
    const outcome = await gateway.services.runs.submit({
      source: 'lab',
      operation: 'task',
      input,
      profile: 'me',
      allowWrites: true,
      policy: { maxAgeSeconds: 0 },
    });
    const got = output ? outcome.output : (await task.facts()).filter((fact) => !before.has(fact));
    const isRight = isDeepStrictEqual(got, wanted);
    // A change to the wrong record is wrong, whatever the run then says.
    const verdict = outcome.failure && (output || isRight || !got.length) ? 'error' : isRight ? 'right' : 'wrong';
    const notes = [outcome.failure, ...outcome.warnings].flatMap((note) =>
      note && note.code !== 'UNPROVEN' ? note.message : [],
    );
    if (verdict !== 'right' || notes.length)
      console.info(task.name, JSON.stringify({ input, verdict, got, wanted, notes }));
    results.push({ verdict, calls: outcome.cost.modelCalls });
  }
  await gateway.shutdown();
  console.info(`${task.name}: ${results.map(({ verdict, calls }) => `${verdict} ${calls}`).join(', ')}`);
  return results;
}

it.each(Object.entries({ gitea, djangoadmin, wordpress }))('%s', async (name, prepare) => {
  const home = tempFolder();
  await sitelabIn(home, 'up', name, String(await freePort()));
  onTestFinished(async () => void (await sitelabIn(home, 'down', name)));
  const { base, login } = JSON.parse(await sitelabIn(home, 'truth', name));
  const lab = { base, login, folder: join(home, name) };
  const application = await prepare(lab);
  const results = [];
  for (const task of application.tasks.filter(({ name }) => name.match(TASKS)))
    results.push(await runTask(task, lab, application));

  const further = results.flatMap((each) => each.slice(FIRST_INPUTS));
  const free = further.filter(({ verdict, calls }) => verdict === 'right' && calls === 0).length;
  const wrong = results.flat().filter(({ verdict }) => verdict === 'wrong').length;
  console.info(
    `${name}: ${wrong} of ${results.flat().length} wrong; ${free} of ${further.length} further inputs right with no model call.`,
  );
  expect(wrong).toBe(0);
  expect(free / further.length).toBeGreaterThanOrEqual(LEAST_FREE);
});

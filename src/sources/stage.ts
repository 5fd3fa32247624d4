import { z } from 'zod';
import { parseInput } from '../contracts/failure.js';
import type { JsonObject } from '../contracts/json.js';
import type { Stage, StageContext } from '../contracts/stage.js';
import { StageData } from '../contracts/steps.js';
import { matchTemplate } from '../contracts/url-template.js';

const Code = z.custom((value) => typeof value === 'function', { error: 'must be a function' });

const StageCode = z.strictObject({
  title: z.string().min(1),
  description: z.string().optional(),
  success: z.union([z.string(), z.boolean(), Code]).optional(),
  for: z.union([z.string(), z.array(z.string())]).optional(),
  writes: z.boolean().optional(),
  leadsTo: z.array(z.string()).optional(),
  variant: z.int().min(1).optional(),
  match: Code,
  run: Code,
});

/** A stage written as code, with `match` and `run`, or as data, with `steps`. Throws BAD_INPUT, naming the fault. */
export function defineStage<Inputs = JsonObject, Outputs = Record<string, unknown>>(
  definition: Stage<Inputs, Outputs> | StageData,
): Stage<Inputs, Outputs> {
  const what = `The stage "${definition?.title ?? ''}"`;
  if (definition && 'steps' in definition) {
    return stageFrom(parseInput(StageData, definition, what)) as Stage<Inputs, Outputs>;
  }
  parseInput(StageCode, definition, what);
  return definition;
}

/** The text of a `*.stage.ts` file. All of the stage is one JSON value, so no text in it can become code. */
export function printStage(data: StageData): string {
  const json = JSON.stringify(parseInput(StageData, data, `The stage "${data.title}"`), null, 2);
  return `import { defineStage } from 'sitegraph';\n\nexport default defineStage(${json});\n`;
}

function stageFrom({ after, match, steps, success, read, readUrl, done, ...about }: StageData): Stage {
  return {
    ...about,
    // Steps marked `effect` start the write themselves. With none marked, a write's last stage is taken to be the write.
    writes: about.writes ?? (done && !steps.some(({ effect }) => effect) ? undefined : false),
    match: ({ history, shows }) =>
      !history.includes(about.title) && (!after || history.includes(after)) && shows(match),
    async run(ctx: StageContext): Promise<void> {
      await ctx.perform(...steps);
      if (success) await ctx.expect(success);
      if (read) await ctx.read(read);
      if (readUrl) {
        const slots = Object.entries(matchTemplate(readUrl, ctx.page.url()) ?? {});
        Object.assign(ctx.outputs, Object.fromEntries(slots));
      }
      if (done) ctx.done();
    },
  };
}

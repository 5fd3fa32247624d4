import { z } from 'zod';
import { parseInput } from '../../contracts/failure.js';
import { JsonSchema } from '../../contracts/json.js';
import { callAdapter } from '../reach/call-adapter.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

const Call = z.object({ origin: z.url({ protocol: /^https?$/ }), name: z.string(), args: JsonSchema.optional() });

/** One call of a stored adapter. */
export async function runAdapter(run: Run): Promise<TaskResult> {
  const output = await callAdapter(run, parseInput(Call, run.request.input, 'The call'));
  return { output, tier: 'BROWSER' };
}

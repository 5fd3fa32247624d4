import type { ReactNode } from 'react';
import { useMutation } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import { Button, Check, Form, Labelled, textIn } from '../../parts/controls.js';
import { Notice } from '../../parts/states.js';
import { go } from '../../route.js';

const StartRun = graphql(`mutation StartRun($request: RunInput!) { startRun(request: $request) { id } }`);

const USUAL_STEPS = 25;

/** `target` is the controls for the address and the profile. */
export function Objective({ url, target }: { url: string; target: ReactNode }): ReactNode {
  const start = useMutation(StartRun);
  async function send(values: FormData): Promise<void> {
    const request = {
      url,
      objective: textIn(values, 'objective'),
      profile: textIn(values, 'profile') || undefined,
      allowWrites: values.has('writes'),
      screenshots: true,
      policy: { maxSteps: Number(values.get('steps')) },
    };
    const started = await start.run({ request });
    if (started) go(['runs', started.startRun.id]);
  }
  return (
    <Form className="stack" onSend={send}>
      <div className="row address">{target}</div>
      <div className="card padded stack">
        <Labelled
          label="Objective"
          hint="An agent needs a model: start the gateway with --model. What it learns is used again without one."
        >
          <textarea
            name="objective"
            rows={4}
            required
            placeholder="Search for kites, and give the name and price of the cheapest"
          />
        </Labelled>
        <div className="row spread">
          <label className="check">
            At most
            <input name="steps" type="number" min={1} max={200} required defaultValue={USUAL_STEPS} />
            steps
          </label>
          <Check name="writes">It may change things on the site</Check>
          <span className="grow" />
          <Button type="submit" kind="primary" icon="play" isBusy={start.isBusy}>
            Start and watch
          </Button>
        </div>
        <Notice trouble={start.error} />
      </div>
    </Form>
  );
}

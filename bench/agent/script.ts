import type { ModelRequest } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';

/** One request of the agent, which is all that a script may go by. */
export interface View {
  inputs: Record<string, string>;
  address: string;
  page: string;
  /** Whether a step so far matches. */
  did(step: RegExp): boolean;
  /** A call on the first control whose line in the outline starts or ends so. */
  on(tool: string, control: string | RegExp, more?: object): Call;
}

interface Call {
  name: string;
  input: object;
}

export interface Script {
  act(view: View): Call[];
  /** The values on the page that the agent has reached. */
  read?(page: string): object;
}

export const done = (evidence: string): Call[] => [{ name: 'done', input: { evidence } }];

function viewOf(prompt: string): View {
  const page = prompt.slice(prompt.indexOf('<page>'));
  const steps = /<steps>(.*)<\/steps>/s.exec(prompt)?.[1] ?? '';
  const given = [...prompt.matchAll(/^\{\{input\.(\w+)\}\} = (.*)$/gm)];
  return {
    inputs: Object.fromEntries(given.map(([, name, value]) => [name, JSON.parse(value)])),
    address: /Address: (\S+)/.exec(page)?.[1] ?? '',
    page,
    did: (step) => step.test(steps),
    on(name, control, more) {
      const at = typeof control === 'string' ? page.indexOf(control) : page.search(control);
      return { name, input: { ref: at < 0 ? 'missing' : /\[ref=(\w+)\]/.exec(page.slice(at))?.[1], ...more } };
    },
  };
}

/** It stands in for a model that does the task well. What it shows is how well such a run is learned. */
export function modelOf({ act, read }: Script) {
  return scriptedModel(({ prompt, tools }: ModelRequest) =>
    tools ? { calls: act(viewOf(prompt)) } : { json: read?.(prompt) ?? {} },
  );
}

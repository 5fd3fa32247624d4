import { useEffect, useRef, useState } from 'react';
import { announceChange } from '../../api/activity.js';
import { GatewayError, replyOf, send, type Trouble } from '../../api/client.js';

type Row = Record<string, unknown>;

interface End {
  failed: number;
  failures: Trouble[];
  warnings: Trouble[];
}

export interface AllRows {
  /** What it was asked for, as the caller named that. */
  key: string;
  rows: Row[];
  /** None, unless the rows are all that there are. */
  end?: End;
  error?: Trouble;
  isBusy: boolean;
}

async function* linesOf(query: string, signal: AbortSignal): AsyncGenerator<Row[]> {
  const headers = { 'content-type': 'application/json' };
  const response = await send('api/rows', { method: 'POST', headers, body: JSON.stringify({ query }), signal });
  if (!response.ok || !response.body) {
    const [error] = (await replyOf(response)).errors ?? [];
    throw new GatewayError(error?.message ?? `The gateway answered ${response.status}.`, error?.extensions?.code);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield lines.map((line) => JSON.parse(line));
  }
}

/** A value that failed must not look like one that the site does not have. */
function withFailures({ _errors: errors = [], ...values }: Row): Row {
  const failed = (errors as { path: string[] }[]).map(({ path }) => path[0]);
  const isFailed = (name: string): boolean => failed.includes(name) || failed.includes(undefined);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, isFailed(name) ? undefined : value]));
}

/** Reads a query's lists to their ends, or until there are `most` rows, and shows them as they come. */
export function useAllRows(): { result?: AllRows; read(query: string, key: string, most: number): void; stop(): void } {
  const [result, setResult] = useState<AllRows>();
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function read(query: string, key: string, most: number): Promise<void> {
    stopper.current?.abort();
    const own = new AbortController();
    stopper.current = own;
    let state: AllRows = { key, rows: [], isBusy: true };
    const update = (parts: Partial<AllRows>): void => {
      state = { ...state, ...parts };
      if (stopper.current === own) setResult(state);
    };
    update({});
    try {
      for await (const lines of linesOf(query, own.signal)) {
        const end = lines.find((line) => '_end' in line)?._end as End | undefined;
        update({ end, rows: [...state.rows, ...lines.filter((line) => !('_end' in line)).map(withFailures)] });
        if (!end && state.rows.length > most) own.abort();
      }
    } catch (error) {
      if (!own.signal.aborted)
        update({
          error: error instanceof GatewayError ? error : { message: 'The connection to the gateway was lost.' },
        });
    }
    update({ isBusy: false });
    announceChange();
  }
  return { result, read, stop: () => stopper.current?.abort() };
}

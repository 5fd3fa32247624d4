import { useEffect, useRef, useState } from 'react';
import { announceChange, useActivity } from './activity.js';
import { type Document, request, type Trouble } from './client.js';

/** With neither `data` nor `error`, it is loading. */
export interface Answer<Data> {
  data?: Data;
  error?: Trouble;
  retry(): void;
}

/** Asks when the document or the variables change. When only `version` does, the old data stays until the new has come. */
export function useQuery<Data, Variables>(
  document: Document<Data, Variables>,
  variables: NoInfer<Variables>,
  version = 0,
): Answer<Data> {
  const key = JSON.stringify([String(document), variables]);
  const [answer, setAnswer] = useState<{ key: string; data?: Data; error?: Trouble }>();
  const refresh = useRef<() => void>(undefined);

  useEffect(() => {
    const stop = new AbortController();
    let wanted = 0;
    // One request at a time: were each change to abort the last, a busy gateway would never be shown.
    async function load(): Promise<void> {
      if (wanted++) return;
      const result = await request(document, JSON.parse(key)[1], stop.signal).then(
        (data) => ({ data }),
        (error: Trouble) => ({ error }),
      );
      if (stop.signal.aborted) return;
      setAnswer((old) => ({ key, data: old?.key === key ? old.data : undefined, ...result }));
      const again = wanted > 1;
      wanted = 0;
      if (again) void load();
    }
    refresh.current = load;
    void load();
    return () => stop.abort();
  }, [document, key]);

  const seen = useRef(version);
  useEffect(() => {
    if (seen.current !== version) refresh.current?.();
    seen.current = version;
  }, [version]);

  function retry(): void {
    setAnswer(undefined);
    refresh.current?.();
  }
  return { ...(answer?.key === key && answer), retry };
}

/** A query that is asked again whenever something happens in the gateway. */
export function useLive<Data, Variables>(
  document: Document<Data, Variables>,
  variables: NoInfer<Variables>,
): Answer<Data> {
  return useQuery(document, variables, useActivity().changes);
}

const POLL_MS = 1000;

/** Refreshes the live queries each second, while something goes on that no event tells of. */
export function usePolling(isOn: boolean): void {
  useEffect(() => {
    const timer = isOn ? setInterval(() => document.hidden || announceChange(), POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isOn]);
}

export interface Action<Input, Result> {
  /** Resolves to undefined when it failed. */
  run(input: Input): Promise<Result | undefined>;
  isBusy: boolean;
  result?: Result;
  error?: Trouble;
}

/** Work that a person starts. */
export function useAction<Input, Result>(work: (input: Input) => Promise<Result>): Action<Input, Result> {
  const [state, setState] = useState<Omit<Action<Input, Result>, 'run'>>({ isBusy: false });
  async function run(input: Input): Promise<Result | undefined> {
    setState({ isBusy: true });
    try {
      const result = await work(input);
      setState({ isBusy: false, result });
      return result;
    } catch (error) {
      setState({ isBusy: false, error: error as Trouble });
      return undefined;
    } finally {
      announceChange();
    }
  }
  return { ...state, run };
}

export function useMutation<Data, Variables>(document: Document<Data, Variables>): Action<Variables, Data> {
  return useAction((variables: Variables) => request(document, variables));
}

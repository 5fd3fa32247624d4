import type { ReactNode } from 'react';
import type { Reply } from '../api/client.js';
import type { Action } from '../api/hooks.js';
import { costText } from '../format.js';
import { DataCard } from './data.js';
import { Notice, Notices } from './states.js';

/** The reply to a person's own query: its errors and warnings first, since they say which nulls are failures. */
export function ReplyView({ action }: { action: Pick<Action<never, Reply>, 'result' | 'error'> }): ReactNode {
  const { data, errors = [], extensions = {} } = action.result ?? {};
  const { cost, warnings } = extensions;
  const troubles = errors.map(({ message, path, extensions: more }) => ({
    code: more?.code,
    message: path ? `${path.join('.')}: ${message}` : message,
  }));
  return (
    <>
      <Notice trouble={action.error} />
      <Notices troubles={troubles} />
      <Notices troubles={warnings} tone="warn" />
      {Boolean(data) && <DataCard title={<>Result {cost && <small>{costText(cost)}</small>}</>} value={data} />}
    </>
  );
}

import { type ReactNode, useMemo } from 'react';
import { useActivity } from '../api/activity.js';
import type { Reply, ReplyError, Trouble } from '../api/client.js';
import type { Action } from '../api/hooks.js';
import { costText, counted } from '../format.js';
import { href } from '../route.js';
import { Badge, Time } from './badges.js';
import { LinkButton } from './controls.js';
import { DataCard } from './data.js';
import { Notice, Notices } from './states.js';

interface ReplyProps {
  action: Pick<Action<never, Reply>, 'result' | 'error'>;
  /** Why the result no longer answers what the screen asks, if it does not. */
  outdated?: string;
}

function troubleOf({ message, path, locations: [place] = [], extensions }: ReplyError): Trouble {
  const where = path?.join('.') ?? (place && `Line ${place.line}, column ${place.column}`);
  return { code: extensions?.code, message: where ? `${where}: ${message}` : message };
}

/** The reply to a person's own query: its errors and warnings first, since they say which nulls are failures. */
export function ReplyView({ action: { result, error }, outdated }: ReplyProps): ReactNode {
  const { data, errors = [], extensions = {} } = result ?? {};
  const { cost, warnings } = extensions;
  const at = useMemo(() => result && new Date().toISOString(), [result]);
  // So that its age moves on.
  useActivity();
  const isStale = Boolean(outdated) || warnings?.some(({ code }) => code === 'STALE');
  const title = (
    <>
      Result {isStale && <Badge tone="warn">Stale</Badge>}
      <small>
        {cost && `${costText(cost)}, `}asked {at && <Time at={at} />}
      </small>
    </>
  );
  return (
    <>
      <Notice trouble={error} />
      {result && outdated && <Notice trouble={{ message: outdated }} tone="warn" />}
      <Notices troubles={errors.map(troubleOf)} />
      <Notices troubles={warnings} tone="warn" />
      {Boolean(data) && (
        <DataCard
          title={title}
          value={data}
          errors={errors}
          actions={<RunsLink runs={cost?.runs} roots={Object.keys(data as object)} />}
        />
      )}
    </>
  );
}

/** A result from the cache made no run, so its link leads to the earlier ones of the source that it asked. */
function RunsLink({ runs, roots }: { runs?: string[]; roots: string[] }): ReactNode {
  if (!runs || (!runs.length && roots.includes('stored'))) return null;
  const [only, other] = runs;
  const [address, text] =
    only === undefined
      ? [href(['runs'], { search: roots.length === 1 ? roots[0] : undefined }), 'Earlier runs']
      : other === undefined
        ? [href(['runs', only]), 'See its run']
        : [href(['runs'], { ids: runs.join() }), `See its ${counted(runs.length, 'run')}`];
  return (
    <LinkButton icon="runs" href={address} title={only ? undefined : 'It came from the cache, with no run.'}>
      {text}
    </LinkButton>
  );
}

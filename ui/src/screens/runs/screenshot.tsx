import { type ReactNode, useState } from 'react';
import { useQuery } from '../../api/hooks.js';
import { withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Dialog } from '../../parts/dialog.js';
import { Card } from '../../parts/layout.js';
import { Loaded } from '../../parts/states.js';
import type { EventOf } from './use-events.js';

const RunScreenshot = graphql(`
  query RunScreenshot($id: ID!, $number: Int!) { run(id: $id) { screenshot(number: $number) } }
`);
const LastSight = graphql(`query LastSight($id: ID!) { run(id: $id) { snapshot { url screenshot } } }`);

function Screenshot({ image, url }: { image: string; url: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const picture = <img src={image} alt={`The browser at ${url}`} />;
  return (
    <>
      <button type="button" className="screenshot" title="Enlarge" onClick={() => setOpen(true)}>
        {picture}
      </button>
      {isOpen && (
        <Dialog isWide title={withoutScheme(url)} onClose={() => setOpen(false)}>
          {picture}
        </Dialog>
      )}
    </>
  );
}

export function StepScreenshot({ runId, event }: { runId: string; event: EventOf<'ScreenshotTaken'> }): ReactNode {
  return (
    <Loaded answer={useQuery(RunScreenshot, { id: runId, number: event.number })}>
      {({ run }) =>
        run?.screenshot ? (
          <Screenshot image={run.screenshot} url={event.url} />
        ) : (
          <p className="muted">This screenshot is no longer kept.</p>
        )
      }
    </Loaded>
  );
}

export function FailureScreenshot({ runId }: { runId: string }): ReactNode {
  const snapshot = useQuery(LastSight, { id: runId }).data?.run?.snapshot;
  if (!snapshot?.screenshot) return null;
  return (
    <Card title="The page when it failed">
      <div className="padded">
        <Screenshot image={snapshot.screenshot} url={snapshot.url} />
      </div>
    </Card>
  );
}
